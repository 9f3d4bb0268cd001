import { SilkmapError } from '../../../src-shared/errors';
import { LIMITS } from '../../../src-shared/limits';
import { tableNamed, type TableName } from '../../../src-shared/tables';
import { all, any, conditionsOf, type Condition, type Filter, type Query } from '../../../src-shared/tables/query';
import { columnSql, SOURCES } from '.';

type TextCondition = Extract<Condition, { text: string }>;

/** The tests that pass just what another fails. */
export const OPPOSITES: Partial<Record<Condition['test'], Condition['test']>> = {
  lacks: 'contains',
  'is-not': 'is',
  fails: 'matches',
  'not-in': 'in',
  'not-empty': 'empty',
};

/** A query's filter and search together. */
export function wholeFilter({ table, filter, search = '' }: Query): Filter {
  const text = search.trim();
  const found = tableNamed(table).searched.map((column): Filter => ({ column, test: 'contains', text }));
  return all(filter, text && any(...found));
}

const required = (filter: Filter): Condition[] =>
  !('join' in filter) ? [filter] : filter.join === 'and' ? filter.filters.flatMap(required) : [];

/** The id of the one row of its table's lead that a query keeps to, such as the page whose links it lists. */
export function onlyLeadOf(query: Query): number | undefined {
  const { columns } = SOURCES[query.table];
  const ids = required(wholeFilter(query)).map(
    (each) => each.test === 'in' && columns[each.column] === 'p.id' && each.values.length === 1 && each.values[0],
  );
  return ids.find((id): id is number => Number.isSafeInteger(id));
}

/**
 * URLs are stored whole and escaped, and shown by their paths, readably. Text that starts as a path does is held
 * against the path, and text that no stored URL could hold against the readable form.
 */
export function readingOf(table: TableName, { column, test, text }: TextCondition) {
  const isUrl = tableNamed(table).columns[column]!.type === 'url';
  const path = test === 'matches' ? /^[(?:]*\^[(?:\\]*\// : /^\/(?!\/)/;
  return { isPath: isUrl && path.test(text), isUnescaped: isUrl && /[^!-~]/.test(text) };
}

const endsOf = ({ test }: TextCondition) => ({
  starts: test === 'is' || test === 'starts',
  ends: test === 'is' || test === 'ends',
});

/** The regular expression that does a test of text. */
export function patternOf(condition: TextCondition): string {
  if (condition.test === 'matches') return condition.text;
  const { starts, ends } = endsOf(condition);
  return `${starts ? '^' : ''}${RegExp.escape(condition.text)}${ends ? '$' : ''}`;
}

/** Turns filters into SQL. What the user typed goes into `values`, never into the text. */
export class FilterWriter {
  readonly values: Record<string, unknown> = {};
  /** The user's own regular expressions among them. */
  readonly patterns: string[] = [];
  #bound = 0;

  constructor(private readonly table: TableName) {}

  bind(value: unknown): string {
    const name = `v${this.#bound++}`;
    this.values[name] = value;
    return `@${name}`;
  }

  query(query: Query): string {
    return this.filter(wholeFilter(query));
  }

  filter(filter: Filter): string {
    if (conditionsOf(filter).length > 2 * LIMITS.filterConditions)
      throw new SilkmapError('usage', 'The filter has too many conditions.');
    if (!('join' in filter)) return this.#condition(filter);
    return `(${filter.filters.map((each) => this.filter(each)).join(` ${filter.join} `) || 'true'})`;
  }

  #condition(condition: Condition): string {
    const value = columnSql(this.table, condition.column);
    const opposite = OPPOSITES[condition.test];
    if (opposite) return `NOT (${this.#condition({ ...condition, test: opposite } as Condition)})`;
    if ('values' in condition) {
      const [first, ...others] = condition.values;
      const list = () => `(SELECT value FROM json_each(${this.bind(JSON.stringify(condition.values))}))`;
      return first !== undefined && !others.length
        ? `${value} IS ${this.bind(first)}`
        : `iif(${value} IS NULL, ${condition.values.includes(null)}, ${value} IN ${list()} IS 1)`;
    }
    if (condition.test === 'range') {
      const bounds = Object.entries({ '>=': condition.min, '<=': condition.max, '<': condition.below });
      const tests = bounds.flatMap(([sign, bound]) =>
        bound === undefined ? [] : `${value} ${sign} ${this.bind(bound)}`,
      );
      return `(${tests.join(' AND ') || `${value} IS NOT NULL`})`;
    }
    if (!('text' in condition)) return `coalesce(${value}, '') = ''`;
    return condition.test === 'under'
      ? `instr(${value}, ${this.bind(condition.text)}) = 1`
      : this.#text(value, condition);
  }

  #text(whole: string, condition: TextCondition): string {
    const { test, text } = condition;
    const { isPath, isUnescaped } = readingOf(this.table, condition);
    const part = isPath ? `substr(${whole}, instr(substr(${whole}, 9), '/') + 8)` : whole;
    const value = isUnescaped ? `unescaped(${part})` : part;
    if (test === 'matches') this.patterns.push(text);
    // LIKE is several times quicker, but knows the letter case of ASCII alone.
    if (test === 'matches' || /[^ -~]/.test(text)) return `regexp(${this.bind(patternOf(condition))}, ${value})`;
    const { starts, ends } = endsOf(condition);
    const pattern = `${starts ? '' : '%'}${text.replace(/[\\%_]/g, '\\$&')}${ends ? '' : '%'}`;
    return `coalesce(${value}, '') LIKE ${this.bind(pattern)} ESCAPE '\\'`;
  }
}
