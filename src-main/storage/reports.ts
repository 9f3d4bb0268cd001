import { STATUS_CODES } from 'node:http';
import type { CheckedInput, PageRow, ReportRequest } from '../../src-shared/contract';
import type { LinkColumn, PageColumn, Row } from '../../src-shared/reports';
import { PAGE_OUTCOME_KEYS, type PageCounts } from '../../src-shared/session';
import { LINK_FLAGS } from '../extract/links';
import type { Db } from './database';

const SKIP_TEXT: Record<string, string> = {
  robots: 'Blocked by robots.txt',
  excluded: 'Excluded',
  'max-depth': 'Beyond the depth limit',
  'max-pages': 'Beyond the page limit',
  trap: 'Crawl trap',
};

export function addReportFunctions(db: Db): void {
  db.sqlite.function(
    'status_text',
    { deterministic: true },
    (status: number | null, error: string | null, skip: string | null) => {
      if (error) return error;
      if (status !== null) return STATUS_CODES[status] ?? 'Unknown status';
      return skip ? (SKIP_TEXT[skip] ?? 'Not checked') : 'Queued';
    },
  );
}

const detail = (expression: string) => `(SELECT ${expression} FROM page_details WHERE id = p.id)`;
const metric = (column: string) => `(SELECT ${column} FROM page_metrics WHERE id = p.id)`;
const firstOf = (list: string, field: string, condition: string) =>
  detail(`(SELECT value ->> '${field}' FROM json_each(facts, '$.${list}') WHERE ${condition})`);

const PAGE_SQL: Record<PageColumn, string> = {
  url: '(SELECT url FROM urls WHERE id = p.id)',
  content_type: 'content_type',
  status_code: 'status_code',
  status: 'status_text(status_code, error, skip_reason)',
  indexability: "CASE is_indexable WHEN 1 THEN 'Indexable' WHEN 0 THEN 'Non-Indexable' END",
  indexability_reason: 'indexability_reason',
  title: 'title',
  title_length: 'length(title)',
  meta_description: 'meta_description',
  meta_description_length: 'length(meta_description)',
  h1: 'h1',
  h1_length: 'length(h1)',
  h2: firstOf('headings', 'text', "value ->> 'level' = 2 AND value ->> 'aria' IS NULL"),
  meta_robots: firstOf('robots', 'content', "value ->> 'agent' = 'robots' AND value ->> 'source' <> 'header'"),
  x_robots_tag: detail(`coalesce(own_headers ->> '$."x-robots-tag"[0]', own_headers ->> '$."x-robots-tag"')`),
  canonical: 'canonical',
  size_bytes: 'size_bytes',
  transferred_bytes: 'transferred_bytes',
  word_count: 'word_count',
  depth: 'depth',
  link_score: metric('link_score'),
  inlink_count: metric('inlink_count'),
  inbound_count: metric('inbound_count'),
  link_count: 'link_count',
  content_hash: 'content_hash',
  response_time_s: 'response_time_ms / 1000.0',
  last_modified: detail(`own_headers ->> '$."last-modified"'`),
  redirect_url: '(SELECT url FROM urls WHERE id = redirect_id)',
  language: detail("facts ->> 'lang'"),
  http_version: detail('http_version'),
  fetched_at: "datetime(fetched_at, 'unixepoch')",
  pagerank: metric('round(pagerank, 4)'),
  is_orphan: metric('is_orphan'),
  skip_reason: 'skip_reason',
  error: 'error',
};

const LINK_SQL: Record<LinkColumn, string> = {
  source_url: '(SELECT url FROM urls WHERE id = p.id)',
  target_url: 'u.url',
  anchor_text: '(SELECT text FROM texts WHERE id = l.anchor_id)',
  status_code: 'coalesce(t.status_code, c.status_code)',
  status: `status_text(coalesce(t.status_code, c.status_code), coalesce(t.error, c.error),
    iif(coalesce(t.id, c.id) IS NULL, 'unlisted', coalesce(t.skip_reason, c.skip_reason)))`,
  follow: `iif(place.flags & ${LINK_FLAGS.followed}, 'true', 'false')`,
  target: "nullif(place.target, '')",
  rel: "nullif(place.rel, '')",
  path: 'place.path',
  region: 'upper(substr(place.region, 1, 1)) || substr(place.region, 2)',
};

const selectList = <Key extends string>(sql: Record<Key, string>, keys = Object.keys(sql) as Key[]): string[] =>
  keys.map((key) => `${sql[key]} AS ${key}`);

export function countPages(db: Db, sessionId: number): PageCounts {
  const sql = 'SELECT count(*) FROM page_rows WHERE session_id = ? AND outcome = ?';
  return Object.fromEntries(
    PAGE_OUTCOME_KEYS.map((outcome) => [outcome, db.value(sql, sessionId, outcome)]),
  ) as PageCounts;
}

export function listPages(
  db: Db,
  { sessionId, columns, outcome, sort, offset, limit }: CheckedInput<'listPages'>,
): PageRow[] {
  const order = sort ? `${PAGE_SQL[sort.column]} ${sort.descending ? 'DESC' : 'ASC'} NULLS LAST, p.id` : 'p.id';
  // The inner query finds the rows, so that the columns are worked out only for those shown.
  const sql = `SELECT ${['p.id', 'outcome', ...selectList(PAGE_SQL, columns)].join()} FROM page_rows p WHERE p.id IN (
      SELECT p.id FROM page_rows p WHERE session_id = @sessionId ${outcome ? 'AND outcome = @outcome' : ''}
      ORDER BY ${order} LIMIT @limit OFFSET @offset
    ) ORDER BY ${order}`;
  return db.sqlite.prepare(sql).all({ sessionId, outcome, limit, offset }) as PageRow[];
}

/** The last row read: its page, and its place among that page's links. */
export type Cursor = [pageId: number, position: number];

export const BATCH_ROWS = 2000;

const PAGES_AFTER = `SELECT p.id AS page_id, 0 AS position, ${selectList(PAGE_SQL).join()} FROM page_rows p
  WHERE session_id = @sessionId AND p.id > @pageId ORDER BY p.id LIMIT ${BATCH_ROWS}`;

const LINKS_AFTER = `SELECT p.id AS page_id, l.position, ${selectList(LINK_SQL).join()}
  FROM page_rows p CROSS JOIN link_rows l ON l.source_id = p.id CROSS JOIN urls u ON u.id = l.target_id
    CROSS JOIN link_places place ON place.id = l.place_id
    LEFT JOIN page_rows t ON t.id = u.id LEFT JOIN checks c ON c.url_id = u.id AND c.is_resource = 0
  WHERE p.session_id = @sessionId AND p.id >= @pageId AND l.position > iif(p.id = @pageId, @position, -1)
    AND u.is_internal = @internal
  ORDER BY p.id, l.position LIMIT ${BATCH_ROWS}`;

/** The next rows of a report. Each batch is its own short read, so an export never pins the write-ahead log. */
export function reportBatch(
  db: Db,
  { sessionId, report }: ReportRequest,
  after: Cursor,
): { rows: Row[]; next: Cursor | null } {
  const [pageId, position] = after;
  const values = { sessionId, pageId, position, internal: Number(report === 'internal-links') };
  let last = after;
  const rows = db
    .all<Row & { page_id: number; position: number }>(report === 'pages' ? PAGES_AFTER : LINKS_AFTER, values)
    .map(({ page_id, position, ...row }) => {
      last = [page_id, position];
      return row;
    });
  return { rows, next: rows.length < BATCH_ROWS ? null : last };
}
