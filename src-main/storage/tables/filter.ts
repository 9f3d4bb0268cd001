import { SilkmapError } from '../../../src-shared/errors';
import { LIMITS } from '../../../src-shared/limits';
import { tableNamed, type TableName } from '../../../src-shared/tables';
import { all, any, conditionsOf, type Condition, type Filter, type Query } from '../../../src-shared/tables/query';
import { columnSql } from '.';

const ANCHORS = { contains: '', lacks: '', is: '^$', 'is-not': '^$', starts: '^', ends: '$' };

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

  /** A query's filter and search together. */
  query({ filter, search = '' }: Query): string {
    const text = search.trim();
    const found = tableNamed(this.table).searched.map((column): Filter => ({ column, test: 'contains', text }));
    return this.filter(all(filter, text && any(...found)));
  }

  filter(filter: Filter): string {
    if (conditionsOf(filter).length > 2 * LIMITS.filterConditions)
      throw new SilkmapError('usage', 'The filter has too many conditions.');
    if (!('join' in filter)) return this.#condition(filter);
    return `(${filter.filters.map((each) => this.filter(each)).join(` ${filter.join} `) || 'true'})`;
  }

  #condition(condition: Condition): string {
    const value = columnSql(this.table, condition.column);
    switch (condition.test) {
      case 'empty':
      case 'not-empty':
        return `coalesce(${value}, '') ${condition.test === 'empty' ? '=' : '<>'} ''`;
      case 'in':
      case 'not-in': {
        const [first, ...others] = condition.values;
        const list = () => `(SELECT value FROM json_each(${this.bind(JSON.stringify(condition.values))}))`;
        const isIn =
          first !== undefined && !others.length
            ? `${value} IS ${this.bind(first)}`
            : `iif(${value} IS NULL, ${condition.values.includes(null)}, ${value} IN ${list()} IS 1)`;
        return condition.test === 'in' ? isIn : `NOT (${isIn})`;
      }
      case 'range': {
        const bounds = Object.entries({ '>=': condition.min, '<=': condition.max, '<': condition.below });
        const tests = bounds.flatMap(([sign, bound]) =>
          bound === undefined ? [] : `${value} ${sign} ${this.bind(bound)}`,
        );
        return `(${tests.join(' AND ') || `${value} IS NOT NULL`})`;
      }
      case 'under':
        return `instr(${value}, ${this.bind(condition.text)}) = 1`;
      case 'matches':
      case 'fails':
        this.patterns.push(condition.text);
        return `${condition.test === 'fails' ? 'NOT ' : ''}regexp(${this.bind(condition.text)}, ${this.#asTyped(condition)})`;
      default: {
        const { test, text } = condition;
        return `${test === 'lacks' || test === 'is-not' ? 'NOT ' : ''}(${this.#text(this.#asTyped(condition), text, ANCHORS[test])})`;
      }
    }
  }

  /**
   * URLs are stored whole and escaped, and shown by their paths, readably. Text that starts as a path does is held
   * against the path, and text that no stored URL could hold against the readable form.
   */
  #asTyped({ column, test, text }: { column: string; test: string; text: string }): string {
    const value = columnSql(this.table, column);
    if (tableNamed(this.table).columns[column]!.type !== 'url') return value;
    const isPath = (test === 'matches' || test === 'fails' ? /^[(?:]*\^[(?:\\]*\// : /^\/(?!\/)/).test(text);
    const part = isPath ? `substr(${value}, instr(substr(${value}, 9), '/') + 8)` : value;
    return /[^!-~]/.test(text) ? `unescaped(${part})` : part;
  }

  /** LIKE is several times quicker, but knows the letter case of ASCII alone. */
  #text(value: string, text: string, anchors: string): string {
    const [starts, ends] = [anchors.includes('^'), anchors.includes('$')];
    if (/[^ -~]/.test(text))
      return `regexp(${this.bind(`${starts ? '^' : ''}${RegExp.escape(text)}${ends ? '$' : ''}`)}, ${value})`;
    const pattern = `${starts ? '' : '%'}${text.replace(/[\\%_]/g, '\\$&')}${ends ? '' : '%'}`;
    return `coalesce(${value}, '') LIKE ${this.bind(pattern)} ESCAPE '\\'`;
  }
}
