import type { Database } from 'better-sqlite3';

/** What a session's file does not carry: what is the installation's or a project's, or can be worked out again. */
export const NOT_CARRIED = [
  'projects',
  'preferences',
  'audit_rules',
  'fix_state_rows',
  'comparisons',
  'change_rows',
  'fix_change_rows',
  'regression_rows',
  'api_keys',
  'api_switch',
  'packs',
  'packed_parts',
  'packed_lookups',
];

/** Where id columns that declare no foreign key lead. Null is for one that holds no row's id. */
export const UNDECLARED: Record<string, string | null> = {
  url_id: 'urls',
  page_id: 'urls',
  target_id: 'urls',
  redirect_id: 'urls',
  refresh_id: 'urls',
  anchor_id: 'texts',
  fragment_id: 'texts',
  written_id: 'texts',
  alt_id: 'texts',
  path_id: 'texts',
  common_headers_id: 'texts',
  place_id: 'link_places',
  parent_id: 'sitemap_rows',
  fix_id: 'fix_rows',
  cause_id: 'cause_rows',
  cluster_id: 'cluster_rows',
};

/** JSON arrays whose numbers are ids. */
const ID_LISTS: Record<string, string> = { 'fix_rows.top_pages': 'urls' };

export interface Column {
  name: string;
  /** The table that hands out the ids that it holds. */
  space?: string;
  /** The table whose row it names, unless it is that row's own id. */
  parent?: string;
  isList: boolean;
}

export interface CarriedTable {
  name: string;
  columns: Column[];
  /** The first column of its primary key. */
  key: string;
  /** Its rows are a session's if this column's parents are. Only `sessions` has none. */
  owner?: Column;
}

interface ColumnInfo {
  name: string;
  type: string;
  pk: number;
  notnull: number;
  declared: string | null;
}

/** Reads from the schema which rows make up a session. Each table comes after all that it refers to. */
export function carriedTables(sqlite: Database): CarriedTable[] {
  const names = sqlite
    .prepare("SELECT name FROM main.sqlite_schema WHERE type = 'table' AND name NOT LIKE 'sqlite%' ORDER BY name")
    .pluck()
    .all() as string[];
  const columnsOf = sqlite.prepare(
    `SELECT name, type, pk, "notnull",
       (SELECT "table" FROM pragma_foreign_key_list(@table, 'main') WHERE "from" = name) AS declared
     FROM pragma_table_info(@table, 'main')`,
  );
  const tables = new Map<string, CarriedTable>();

  function add(table: string): CarriedTable {
    if (tables.has(table)) return tables.get(table)!;
    const infos = columnsOf.all({ table }) as ColumnInfo[];
    const columns = infos.map(({ name, type, declared }): Column => {
      const list = ID_LISTS[`${table}.${name}`];
      const isId = type === 'INTEGER' && name.endsWith('_id');
      const parent = declared ?? list ?? (isId ? UNDECLARED[name] : null);
      if (parent === undefined) throw new Error(`Nothing says what ${table}.${name} refers to.`);
      if (!parent) return { name, space: name === 'id' ? table : undefined, isList: false };
      if (NOT_CARRIED.includes(parent)) {
        if (table !== 'sessions') throw new Error(`${table} refers to ${parent}, which is not carried.`);
        return { name, isList: false };
      }
      const space = parent === table ? table : add(parent).columns.find((column) => column.name === 'id')?.space;
      return { name, space, parent, isList: list !== undefined };
    });
    const owner =
      columns.find(({ name }) => name === 'session_id') ??
      columns.find(({ parent, isList }, at) => parent && !isList && (infos[at]!.notnull || infos[at]!.pk));
    if (!owner && table !== 'sessions') throw new Error(`Nothing says which session a row of ${table} belongs to.`);
    const carried = { name: table, columns, key: infos.find(({ pk }) => pk === 1)?.name ?? 'rowid', owner };
    tables.set(table, carried);
    return carried;
  }

  for (const name of names) if (!NOT_CARRIED.includes(name)) add(name);
  return [...tables.values()];
}
