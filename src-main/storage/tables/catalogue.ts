import { SilkmapError } from '../../../src-shared/errors';
import type { TableName } from '../../../src-shared/tables';
import type { Column, Table } from '../../../src-shared/tables/column';
import { DATA_PREFIX } from '../../../src-shared/tables/data-columns';
import { ownColumnsOf, tableWith, type OwnColumns } from '../../../src-shared/tables/own-columns';
import type { Query } from '../../../src-shared/tables/query';
import { TABLE_SQL } from '.';
import type { Db } from '../database';
import { getSession } from '../workspace/sessions';
import { extractionSql } from './pages';
import { dataColumnSql } from './traffic';

/** Columns that no table declares, each with its SQL. Only the column store has any. */
export type ExtraColumns = Record<string, Column & { sql: string }>;

/** The columns that one table has in one session: those that are declared, and the session's own. */
export class Catalogue {
  readonly table: Table;

  constructor(
    readonly name: TableName,
    own: OwnColumns = {},
    private readonly extra: ExtraColumns = {},
  ) {
    const table = tableWith(name, own);
    this.table = { ...table, columns: { ...table.columns, ...extra } };
  }

  static of(db: Db, { sessionId, table }: Pick<Query, 'sessionId' | 'table'>, extra?: ExtraColumns): Catalogue {
    return new Catalogue(table, ownColumnsOf(getSession(db, sessionId)), extra);
  }

  /** Throws a usage error if there is no such column. */
  column(key: string): Column {
    if (!Object.hasOwn(this.table.columns, key))
      throw new SilkmapError('usage', `The ${this.name} table has no column "${key.slice(0, 100)}".`);
    return this.table.columns[key]!;
  }

  /** Whether a column holds free text, as opposed to numbers or a few values. */
  isText(key: string): boolean {
    const { type } = this.column(key);
    return type === 'text' || type === 'url';
  }

  /** The only way from a caller's column name to SQL. */
  sql(key: string): string {
    const { extraction, type } = this.column(key);
    if (extraction !== undefined) return extractionSql(extraction, type === 'number');
    if (key.startsWith(DATA_PREFIX)) return dataColumnSql(key);
    return `(${this.extra[key]?.sql ?? TABLE_SQL[this.name].columns[key]})`;
  }

  /** The list for a SELECT of these columns, each under its key. */
  selectList(keys: string[]): string {
    return keys.map((key) => `${this.sql(key)} AS "${key}"`).join();
  }

  /**
   * The columns whose SQL is exactly this expression. The column store finds the columns that it has a shortcut for in
   * this way, so a column whose SQL is changed loses its shortcut and is read by that SQL.
   */
  columnsWithSql(expression: string): string[] {
    const { columns } = TABLE_SQL[this.name];
    return Object.keys(this.table.columns).filter((key) => columns[key] === expression);
  }
}
