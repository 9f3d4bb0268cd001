import { SilkmapError } from '../../../src-shared/errors';
import { LIMITS } from '../../../src-shared/limits';
import { tableNamed } from '../../../src-shared/tables';
import type { Column } from '../../../src-shared/tables/column';
import { all, any, conditionsOf, type Condition, type Filter, type Query } from '../../../src-shared/tables/query';
import { isTypedDecoded } from '../../../src-shared/urls/url-pattern';
import { TABLE_SQL } from '.';
import { indexQuery } from '../content/functions';
import type { Catalogue } from './catalogue';
import { IS_CONTENT_ANALYSED } from './content';
import { mapped } from './table-sql';

type TextCondition = Extract<Condition, { text: string }>;

/** Each of these tests passes exactly the rows that its opposite fails. */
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

/** The same filter, with each column under the key that `keyOf` gives for it. */
export const withColumnsRenamed = (filter: Filter, keyOf: (column: string) => string): Filter =>
  'join' in filter
    ? { ...filter, filters: filter.filters.map((each) => withColumnsRenamed(each, keyOf)) }
    : { ...filter, column: keyOf(filter.column) };

/** The conditions that every row must meet to pass a filter. */
function requiredConditions(filter: Filter): Condition[] {
  if (!('join' in filter)) return [filter];
  return filter.join === 'and' ? filter.filters.flatMap(requiredConditions) : [];
}

/** The condition that the column `text_match` shows a snippet for, as JSON: the query's first search of the pages' text. */
export function textSearchOf({ filter }: Query): string | null {
  const searches = conditionsOf(filter).filter((each) => each.column === 'page_text' && 'text' in each);
  const search = searches.find(({ test }) => !OPPOSITES[test]);
  return search ? JSON.stringify(search) : null;
}

/** If a query is limited to one row of its driving table, such as the page whose links it lists: that row's id. */
export function singleDrivingId(query: Query): number | undefined {
  const { columns } = TABLE_SQL[query.table];
  for (const condition of requiredConditions(wholeFilter(query))) {
    if (condition.test !== 'in' || columns[condition.column] !== 'p.id') continue;
    const [id, ...others] = condition.values;
    if (!others.length && Number.isSafeInteger(id)) return id as number;
  }
  return undefined;
}

/**
 * Which form of a URL a plain text is compared with: the path alone if the text starts with "/", and the decoded form if
 * it was typed so. For a regular expression `urlMatcher` decides.
 */
export function urlFormFor({ type }: Column, { test, text }: TextCondition) {
  const applies = type === 'url' && test !== 'matches';
  return { isPath: applies && /^\/(?!\/)/.test(text), isUnescaped: applies && isTypedDecoded(text) };
}

const anchorsOf = ({ test }: TextCondition) => ({
  starts: test === 'is' || test === 'starts',
  ends: test === 'is' || test === 'ends',
});

/** The regular expression that does a test of text. */
export function patternOf(condition: TextCondition): string {
  if (condition.test === 'matches') return condition.text;
  const { starts, ends } = anchorsOf(condition);
  return `${starts ? '^' : ''}${RegExp.escape(condition.text)}${ends ? '$' : ''}`;
}

/** Turns filters into SQL. What the user typed goes into `values`, never into the text. */
export class FilterWriter {
  readonly values: Record<string, unknown> = {};
  /** The user's own regular expressions among them. */
  readonly patterns: string[] = [];
  #bound = 0;

  constructor(readonly catalogue: Catalogue) {}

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
    const value = this.catalogue.sql(condition.column);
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
    if (condition.test === 'under') return `instr(${value}, ${this.bind(condition.text)}) = 1`;
    if (condition.test === 'has-words') return this.#hasWords(value, condition);
    const { words } = this.catalogue.column(condition.column);
    const forms = words ? [value, `coalesce(${mapped(value, words)}, ${value})`] : [value];
    return `(${forms.map((form) => this.#text(form, condition)).join(' OR ')})`;
  }

  #hasWords(value: string, { column, text }: TextCondition): string {
    const byReading = `has_words(${this.bind(text)}, ${value})`;
    if (column !== 'page_text') return byReading;
    const indexed = `SELECT rowid FROM text_index WHERE text_index MATCH ${this.bind(indexQuery(text))}
      AND rowid > CAST(@after AS INTEGER) AND rowid <= CAST(@last AS INTEGER)`;
    return `iif(${IS_CONTENT_ANALYSED}, p.id IN (${indexed}), ${byReading})`;
  }

  #text(whole: string, condition: TextCondition): string {
    const { test, text } = condition;
    const column = this.catalogue.column(condition.column);
    const { isPath, isUnescaped } = urlFormFor(column, condition);
    const part = isPath ? `substr(${whole}, instr(substr(${whole}, 9), '/') + 8)` : whole;
    const value = isUnescaped ? `unescaped(${part})` : part;
    if (test === 'matches') this.patterns.push(text);
    if (test === 'matches' && column.type === 'url') return `url_matches(${this.bind(text)}, ${value})`;
    // LIKE is several times quicker, but ignores letter case only for ASCII.
    if (test === 'matches' || /[^ -~]/.test(text)) return `regexp(${this.bind(patternOf(condition))}, ${value})`;
    const { starts, ends } = anchorsOf(condition);
    const pattern = `${starts ? '' : '%'}${text.replace(/[\\%_]/g, '\\$&')}${ends ? '' : '%'}`;
    return `coalesce(${value}, '') LIKE ${this.bind(pattern)} ESCAPE '\\'`;
  }
}
