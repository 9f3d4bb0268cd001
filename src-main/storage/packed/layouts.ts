import type { TableName } from '../../../src-shared/tables';
import { CURRENT_AUDIT } from '../audit/results';
import type { Db } from '../database';
import { linkListsOf } from '../pages/link-lists';
import { TABLE_SQL } from '../tables';
import { LINK_JOINS, joinResource } from '../tables/links';

/** A column of text is stored in parts of this many rows. */
export const ROWS_PER_PART = 2000;
/** An inverted table's postings are stored in parts of this many. */
export const POSTINGS_PER_PART = 1 << 14;

/** The packed columns that hold the id of a URL, or nothing. */
export const URL_ID_COLUMNS = ['page_id', 'target_id', 'target_page_id', 'resource_id'];

/** A table that is packed row by row. */
export interface FlatLayout {
  /** The keys of its rows, in the order of the table. */
  keys: string;
  /** A FROM clause that gives the rows of the keys in `@keys`. */
  from: string;
}

export const FLAT = {
  pages: {
    keys: 'SELECT id FROM page_rows WHERE session_id = @sessionId ORDER BY id',
    from: `json_each(@keys) k CROSS JOIN page_rows p ON p.id = k.value ${TABLE_SQL.pages.joins}`,
  },
  findings: {
    keys: `SELECT f.id FROM cause_rows p CROSS JOIN finding_rows f ON f.cause_id = p.id WHERE p.audit_id = ${CURRENT_AUDIT}
      ORDER BY p.id, f.id`,
    from: 'json_each(@keys) k CROSS JOIN finding_rows f ON f.id = k.value CROSS JOIN cause_rows p ON p.id = f.cause_id',
  },
} satisfies Partial<Record<TableName, FlatLayout>>;

/** The key of an alternate is its page's id times this, plus its position among that page's alternates. */
export const KEYS_PER_PAGE = 2 ** 21;
const ALTERNATE_KEY = `p.id * ${KEYS_PER_PAGE} + a.key`;
const alternatesOf = (pageId: string) => `CROSS JOIN page_rows p ON p.id = ${pageId} ${TABLE_SQL.hreflang.joins}`;

/** The `hreflang` table is packed row by row too. SQL can only list all of a page's alternates, so it is read by pages. */
export const ALTERNATES = {
  /** The keys of the rows of the pages in `@pageIds`. */
  keys: `SELECT json_group_array(${ALTERNATE_KEY}) AS keys FROM json_each(@pageIds) k ${alternatesOf('k.value')}`,
  /** The rows of the keys in `@keys`, which must follow each other in the table. */
  from: `(SELECT DISTINCT value / ${KEYS_PER_PAGE} AS id FROM json_each(@keys)) k ${alternatesOf('k.id')}
    WHERE ${ALTERNATE_KEY} BETWEEN @keys ->> 0 AND @keys ->> -1`,
};

/** One whole number in a row, such as a link's target, and the columns that follow from it alone. */
export interface Facet {
  by: string;
  /** A FROM clause that gives a stand-in row for each number in `@keys`, with the joins that those columns need. */
  from: string;
  /** A column that no facet lists is read by scans. */
  columns: string[];
}

/** A table with many rows to a page, too many to pack one by one. Its other columns are left to scans. */
export interface InvertedLayout {
  /** Its rows, and their column that names the page. */
  rows: string;
  page: string;
  facets: Facet[];
  /** A quicker way than SQL to the facets' numbers. For each page in a JSON array of ids, it gives a list for each facet. */
  read?: (db: Db, pageIds: string) => Iterable<number[][]>;
}

/** The columns of such a table that are its page's, and their names in the pages table. */
export const PAGE_COLUMNS: Record<string, string> = { page_id: 'page_id', source_url: 'url' };

const standIn = (alias: string, fields: string, joins = '') =>
  `(SELECT ${fields} FROM json_each(@keys)) ${alias} ${joins}`;

/** For a field that may be NULL, and is never below 0. */
const ofImage = (field: string, ...columns: string[]): Facet => ({
  by: `coalesce(i.${field}, -1)`,
  from: standIn('i', `nullif(value, -1) AS ${field}`),
  columns,
});

const LINK = standIn('l', 'value AS target_id, value AS anchor_id, value AS place_id', LINK_JOINS);
const STATUS = ['status_code', 'status', 'outcome', 'verdict'];
const FILE = ['url', 'content_type', 'size_bytes', ...STATUS];

/** Kinds are sorted by a table's first facet, so rows are found most quickly by that one. */
export const INVERTED = {
  links: {
    rows: 'link_rows l',
    page: 'l.source_id',
    read: (db, pageIds) => linkListsOf(db, pageIds).map(([targets, anchors, , places]) => [targets, anchors, places]),
    facets: [
      {
        by: 'l.target_id',
        from: LINK,
        columns: [
          'target_id',
          'target_page_id',
          'is_internal',
          'target_url',
          'final_url',
          'final_status_code',
          ...STATUS,
        ],
      },
      { by: 'l.anchor_id', from: LINK, columns: ['anchor_text'] },
      { by: 'l.place_id', from: LINK, columns: ['type', 'follow', 'target', 'rel', 'path', 'region'] },
    ],
  },
  images: {
    rows: 'image_rows i',
    page: 'page_id',
    facets: [
      {
        by: 'coalesce(i.url_id, -i.written_id, 0)',
        from: standIn('i', 'value AS url_id, -value AS written_id', joinResource('i')),
        columns: FILE,
      },
      ofImage('alt_id', 'alt', 'alt_text', 'alt_length'),
      ofImage('width', 'width'),
      ofImage('height', 'height'),
      ofImage('path_id', 'path'),
      ofImage('flags', 'type', 'is_lazy'),
    ],
  },
  'resource-uses': {
    rows: 'resource_uses r',
    page: 'page_id',
    facets: [
      {
        by: 'r.url_id',
        from: standIn('r', 'value AS url_id', joinResource('r')),
        columns: ['resource_id', 'kind', ...FILE],
      },
    ],
  },
} satisfies Partial<Record<TableName, InvertedLayout>>;
