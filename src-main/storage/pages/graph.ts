import type { RelatedKind } from '../../../src-shared/crawl/related-pages';
import { LINK_FLAGS } from '../../extract/links';
import { retireAudit } from '../audit/writer';
import { forgetContentAnalysis } from '../content/texts';
import type { Db } from '../database';
import { readIds } from '../id-lists';
import { pagesAfter } from './batches';
import { LINK_LISTS_OF_PAGE, parseLinkLists, type StoredLinks } from './link-lists';
import { raiseRevision } from '../tables/revisions';
import { setAnalysed } from '../workspace/sessions';

export interface GraphPage {
  id: number;
  isStart: number;
  hasStatus: number;
  redirectId: number | null;
  refreshId: number | null;
  links: [targets: number[], places: number[]];
}

export interface RelatedPair {
  sourceId: number;
  targetId: number;
  kind: RelatedKind;
}

export interface PageMetrics {
  inboundCount: number;
  inlinkCount: number;
  pagerank: number;
  linkScore: number;
  isOrphan: boolean;
  /** The page before it on a shortest click path. */
  parentId: number | null;
}

export interface MeasuredPage {
  id: number;
  depth: number | null;
  metrics?: PageMetrics;
}

const PAGES_PER_TRANSACTION = 5000;
const PAGES_PER_STATEMENT = 100;

const GRAPH_PAGE = `is_start AS isStart, status_code IS NOT NULL AS hasStatus, redirect_id AS redirectId,
  refresh_id AS refreshId, ${LINK_LISTS_OF_PAGE} AS links`;

/** In rising order of id. */
export function* graphPages(db: Db, sessionId: number): Generator<GraphPage> {
  const after = (id: number) => pagesAfter<{ links: unknown }>(db, sessionId, id, GRAPH_PAGE);
  for (let pages = after(0); pages.length; pages = after(pages.at(-1)!.id)) {
    for (const page of pages) {
      const [targets, , , places] = parseLinkLists(page.links as StoredLinks);
      page.links = [targets, places];
      yield page as unknown as GraphPage;
    }
  }
}

/** The highest id that a URL of any session has. */
export const lastUrlId = (db: Db): number => db.value('SELECT coalesce(max(id), 0) FROM urls');

export const urlWithId = (db: Db, id: number): string => db.value('SELECT url FROM urls WHERE id = ?', id);

export const pageIds = (db: Db, sessionId: number): Uint32Array =>
  readIds(db, 'SELECT id FROM page_rows WHERE session_id = ? ORDER BY id', sessionId);

export const linkCount = (db: Db, sessionId: number): number =>
  db.value('SELECT coalesce(sum(link_count), 0) FROM page_rows WHERE session_id = ?', sessionId);

/** Each frame and alternate of a session's pages, in rising order of the page's id. */
export const relatedPairs = (db: Db, sessionId: number): RelatedPair[] =>
  db.all(
    `SELECT source_id AS sourceId, target_id AS targetId, kind FROM related_page_rows CROSS JOIN page_rows p ON p.id = source_id
     WHERE p.session_id = ? ORDER BY source_id`,
    sessionId,
  );

export const isFollowed = (db: Db, placeId: number): boolean =>
  (db.value<number>('SELECT flags FROM link_places WHERE id = ?', placeId) & LINK_FLAGS.followed) !== 0;

function markAnalysisStale(db: Db, sessionId: number): void {
  retireAudit(db, sessionId);
  raiseRevision(db, sessionId, 'link-metrics');
  setAnalysed(db, sessionId, false);
}

export function clearMetrics(db: Db, sessionId: number): void {
  db.run('DELETE FROM page_metrics WHERE id IN (SELECT id FROM page_rows WHERE session_id = ?)', sessionId);
  // Metrics are cleared because the crawl is about to go on, and a crawl also writes these two sources.
  raiseRevision(db, sessionId, 'crawl');
  raiseRevision(db, sessionId, 'rendering');
  forgetContentAnalysis(db, sessionId);
  markAnalysisStale(db, sessionId);
}

/** The placeholders for a VALUES clause of `rows` rows, each of `width` values. */
function placeholders(rows: number, width: number): string {
  const row = `(${Array<string>(width).fill('?').join()})`;
  return Array<string>(rows).fill(row).join();
}

/** Returns how many rows changed. */
function saveDepths(db: Db, pages: MeasuredPage[]): number {
  const values: unknown[] = [];
  for (const { id, depth } of pages) values.push(id, depth);
  const sql = `UPDATE OR FAIL page_rows SET depth = column2 FROM (VALUES ${placeholders(pages.length, 2)})
    WHERE id = column1 AND depth IS NOT column2`;
  return db.run(sql, values).changes;
}

const METRIC_COLUMNS = ['inbound_count', 'inlink_count', 'pagerank', 'link_score', 'is_orphan', 'parent_id'];
const OLD_METRICS = METRIC_COLUMNS.join();
const NEW_METRICS = METRIC_COLUMNS.map((name) => `excluded.${name}`).join();

/** Returns how many rows changed. */
function saveLinkMetrics(db: Db, pages: MeasuredPage[]): number {
  const values: unknown[] = [];
  for (const { id, metrics } of pages) {
    if (!metrics) continue;
    values.push(
      id,
      metrics.inboundCount,
      metrics.inlinkCount,
      metrics.pagerank,
      metrics.linkScore,
      Number(metrics.isOrphan),
      metrics.parentId,
    );
  }
  if (values.length === 0) return 0;
  const width = 1 + METRIC_COLUMNS.length;
  const sql = `INSERT OR FAIL INTO page_metrics (id, ${OLD_METRICS}) VALUES ${placeholders(values.length / width, width)}
    ON CONFLICT DO UPDATE SET (${OLD_METRICS}) = (${NEW_METRICS}) WHERE (${OLD_METRICS}) IS NOT (${NEW_METRICS})`;
  return db.run(sql, values).changes;
}

/**
 * Writes in short transactions, and yields after each how many pages are saved. The earlier analysis stands until a
 * measure changes, and from then on the session counts as not analysed.
 */
export function* saveMetrics(
  db: Db,
  sessionId: number,
  count: number,
  pageAt: (index: number) => MeasuredPage,
): Generator<number> {
  for (let first = 0; first < count; first += PAGES_PER_TRANSACTION) {
    const pages = Array.from({ length: Math.min(PAGES_PER_TRANSACTION, count - first) }, (_, index) =>
      pageAt(first + index),
    );
    db.write(() => {
      let changes = 0;
      for (let at = 0; at < pages.length; at += PAGES_PER_STATEMENT) {
        const some = pages.slice(at, at + PAGES_PER_STATEMENT);
        changes += saveDepths(db, some) + saveLinkMetrics(db, some);
      }
      if (changes) markAnalysisStale(db, sessionId);
    });
    yield first + pages.length;
  }
}
