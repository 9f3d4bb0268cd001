import type { ColumnKey, TableName } from '../tables';
import type { Filter } from '../tables/query';

export interface Tab {
  label: string;
  table: TableName;
  filter?: Filter;
  columns: string[];
  presets: Record<string, [label: string, filter: Filter]>;
  /** What to say when it has no rows. */
  empty: string;
}

export const tab = <Name extends TableName>(declared: Tab & { table: Name; columns: ColumnKey<Name>[] }): Tab =>
  declared;
