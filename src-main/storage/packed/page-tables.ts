/*
 * Some tables have one row for each of certain pages. They are packed as further columns of the pages table, so that they
 * share its URLs and are read in the same pass. A request for such a table becomes one for the pages.
 */
import { tableNamed, type TableName } from '../../../src-shared/tables';
import { number } from '../../../src-shared/tables/column';
import { all, any, filled, is, range, type Filter, type Query } from '../../../src-shared/tables/query';
import { TABLE_SQL } from '../tables';
import type { ExtraColumns } from '../tables/catalogue';
import { wholeFilter, withColumnsRenamed } from '../tables/filter';
import { DECLARED_ALTERNATES } from '../tables/page-elements';

const PAGE_TABLES = ['canonicals', 'structured-data', 'pagination'] as const satisfies TableName[];
type PageTable = (typeof PAGE_TABLES)[number];

const isPageTable = (table: TableName): table is PageTable => PAGE_TABLES.includes(table as PageTable);

/**
 * The columns that the pages table gains: each page's count of alternates, and every column of these tables whose SQL it
 * lacks. A column takes only the sources that it declares itself, and not those of its table.
 */
const ADDED: ExtraColumns = { alternate_count: { ...number('Alternates'), sql: DECLARED_ALTERNATES } };
const keysBySql = new Map(Object.entries(TABLE_SQL.pages.columns).map(([key, sql]) => [sql, key]));
for (const table of PAGE_TABLES) {
  for (const [key, sql] of Object.entries(TABLE_SQL[table].columns)) {
    if (keysBySql.has(sql)) continue;
    keysBySql.set(sql, `${table}:${key}`);
    ADDED[`${table}:${key}`] = { ...tableNamed(table).columns[key]!, sql };
  }
}

/** The columns that the column store has for a table, besides those that it declares. */
export const extraColumnsOf = (table: TableName): ExtraColumns => (table === 'pages' ? ADDED : {});

const keyInPages = (table: PageTable, key: string): string => keysBySql.get(TABLE_SQL[table].columns[key]!)!;

const HTML_PAGES = all(is('status_code', 200), filled('word_count'));

/** The pages that have rows in a table. Each filter must agree with that table's SQL. */
export const PAGES_WITH_ROWS = {
  canonicals: HTML_PAGES,
  'structured-data': HTML_PAGES,
  pagination: all(
    HTML_PAGES,
    any(is('is_later_page', 'true'), ...['prev_url', 'next_url'].map((key) => filled(keyInPages('pagination', key)))),
  ),
  hreflang: all(HTML_PAGES, range('alternate_count', { min: 1 })),
};

/** A query, and the other things that a request may ask of its rows. */
export interface Question {
  query: Query;
  filters?: Filter[];
  column?: string;
  sum?: string;
}

/** The same question, asked of the pages table if its own is one of these. Its columns must be known to exist. */
export function askedOfPages<Asked extends Question>(question: Asked): Asked {
  const { query, filters, column, sum } = question;
  const { table, sort } = query;
  if (!isPageTable(table)) return question;
  const renamed = (filter: Filter) => withColumnsRenamed(filter, (key) => keyInPages(table, key));
  return {
    ...question,
    query: {
      ...query,
      table: 'pages',
      filter: all(PAGES_WITH_ROWS[table], renamed(wholeFilter(query))),
      search: undefined,
      sort: sort && { ...sort, column: keyInPages(table, sort.column) },
    },
    filters: filters?.map(renamed),
    column: column && keyInPages(table, column),
    sum: sum && keyInPages(table, sum),
  };
}
