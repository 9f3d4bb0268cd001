import type { DataSource } from './data-sources';

export type Cell = string | number | null;
export type Row = Record<string, Cell>;

export interface Column {
  /** The heading in exports. Where Screaming Frog exports the same fact, this is its heading, so users' sheets keep working. */
  header: string;
  /** The heading on screen. */
  label: string;
  /** A `choice` has few values, and a `flag` is "true" or "false". An `id` serves the window, and is never shown. */
  type: 'text' | 'url' | 'number' | 'choice' | 'flag' | 'id';
  width: number;
  /**
   * The sources of its values, if it reads any besides those of its table's rows. A column of the pages that names `traffic`
   * or `content` must be empty in a crawl that has none of that, because it is then packed without being read.
   */
  sources?: DataSource[];
  /** It can be asked for by its key, but is not offered in the window or exported by default. */
  isHidden?: boolean;
  /** It is in a row only if it is asked for. */
  isOnRequest?: boolean;
  /** Its values are too large to pack, or depend on the query. */
  isNeverPacked?: boolean;
  /** For a column of codes: the words that the window shows for each. A test of text passes on either. */
  words?: Record<string, string>;
  /** For an extraction: its place among the session's extraction rules, from 0. */
  extraction?: number;
  /** How a number is shown. A `code` is an HTTP status, and a `status` one that has its words beside it. */
  unit?: 'bytes' | 'seconds' | 'rank' | 'percent' | 'ratio' | 'decimal' | 'status' | 'code';
}

/** Returns a function that declares a column of this type. The column is made wider if its label needs it. */
const column =
  (type: Column['type'], width: number) =>
  (header: string, label = header, more: Partial<Column> = {}): Column => ({
    header,
    label,
    type,
    width: Math.max(width, Math.ceil(label.length * 6.6) + 46),
    ...more,
  });

export const text = column('text', 260);
export const url = column('url', 300);
export const number = column('number', 70);
export const choice = column('choice', 130);
export const flag = column('flag', 76);
export const id = column('id', 0)('');

/** Whether a number column's values can have a fraction, which decides how a typed "1.500" is read. */
export const hasFractions = ({ unit, extraction }: Column): boolean =>
  extraction !== undefined || (unit !== undefined && !['bytes', 'status', 'code'].includes(unit));

/** The columns that give the result of a request. `outcome` is a key of `PAGE_OUTCOMES`. */
export const STATUS = {
  status_code: number('Status Code', 'Status', { unit: 'status', width: 146 }),
  status: choice('Status', 'Status text', { width: 160 }),
  outcome: id,
};

export interface Table<Key extends string = string> {
  /** What one row is. */
  noun: string;
  /** The sources of its rows, and so of every column. */
  sources: DataSource[];
  columns: Record<Key, Column>;
  /** The URL that places a row in a folder. */
  address: NoInfer<Key>;
  /** The columns that a search looks in. */
  searched: NoInfer<Key>[];
}

export const table = <Key extends string>(declared: Table<Key>): Table<Key> => declared;

/** Every source whose change can change a column's values. */
export const sourcesOfColumn = (table: Table, key: string): DataSource[] => [
  ...new Set([...table.sources, ...(table.columns[key]!.sources ?? [])]),
];

/** Every source whose change can change anything in a table. */
export const sourcesOfTable = (table: Table): DataSource[] => [
  ...new Set(Object.keys(table.columns).flatMap((key) => sourcesOfColumn(table, key))),
];

/** The columns that a row has when none are named. */
export const defaultColumns = (table: Table): string[] =>
  openColumns(table).filter((key) => !table.columns[key]!.isOnRequest);

/** The columns that a user can show, filter on and export. */
export const openColumns = ({ columns }: Table): string[] =>
  Object.keys(columns).filter((key) => columns[key]!.type !== 'id' && !columns[key]!.isHidden);
