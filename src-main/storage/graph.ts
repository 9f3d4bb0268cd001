import { LINK_FLAGS } from '../extract/links';
import { retireAudit } from './audit/writer';
import type { Db } from './database';
import { setAnalysed } from './sessions';

export interface GraphPage {
  id: number;
  isStart: number;
  hasStatus: number;
  redirectId: number | null;
  refreshId: number | null;
}

export interface PageMetrics {
  inboundCount: number;
  inlinkCount: number;
  pagerank: number;
  linkScore: number;
  isOrphan: boolean;
}

const BATCH = 5000;

/** In rising order of id. */
export function* graphPages(db: Db, sessionId: number): Generator<GraphPage> {
  const sql = `SELECT id, is_start AS isStart, status_code IS NOT NULL AS hasStatus, redirect_id AS redirectId,
    refresh_id AS refreshId FROM page_rows WHERE session_id = ? AND id > ? ORDER BY id LIMIT ${BATCH}`;
  for (let pages = db.all<GraphPage>(sql, sessionId, 0); pages.length; pages = db.all(sql, sessionId, pages.at(-1)!.id))
    yield* pages;
}

export const pageIds = (db: Db, sessionId: number): number[] =>
  db.column('SELECT id FROM page_rows WHERE session_id = ? ORDER BY id', sessionId);

/** A page's links, each as twice its target's id, plus one if it is followed. One JSON text is far quicker than a row for each. */
export function outlinks(db: Db, pageId: number): number[] {
  const sql = `SELECT json_group_array(target_id * 2 + (flags & ${LINK_FLAGS.followed}))
    FROM link_rows JOIN link_places ON link_places.id = place_id WHERE source_id = ?`;
  return JSON.parse(db.value<string>(sql, pageId)) as number[];
}

export function clearMetrics(db: Db, sessionId: number): void {
  db.run('DELETE FROM page_metrics WHERE id IN (SELECT id FROM page_rows WHERE session_id = ?)', sessionId);
  retireAudit(db, sessionId);
  setAnalysed(db, sessionId, false);
}

export function saveMetrics(
  db: Db,
  sessionId: number,
  pages: Iterable<{ id: number; depth: number | null; metrics?: PageMetrics }>,
): void {
  db.write(() => {
    clearMetrics(db, sessionId);
    for (const { id, depth, metrics } of pages) {
      db.run('UPDATE page_rows SET depth = ? WHERE id = ? AND depth IS NOT ?', depth, id, depth);
      if (!metrics) continue;
      const { inboundCount, inlinkCount, pagerank, linkScore, isOrphan } = metrics;
      db.run(
        'INSERT INTO page_metrics VALUES (?, ?, ?, ?, ?, ?)',
        id,
        inboundCount,
        inlinkCount,
        pagerank,
        linkScore,
        Number(isOrphan),
      );
    }
  });
}
