import { INDEXABILITY_REASON } from '../../../src-shared/crawl/indexability';
import type { SavedPlan } from '../../../src-shared/planning/plan';
import type { Db } from '../database';
import { literal } from '../tables/table-sql';

/** A page as it is today. */
export interface StoredPage {
  id: number;
  url: string;
  status: number | null;
  isHtml: number;
  isIndexable: number | null;
  /** What it would be if robots.txt did not keep Googlebot from it. */
  isIndexableIfAllowed: number | null;
  isSkippedByRobots: number;
  /** Where its redirect, or a refresh with no delay, leads. */
  hopId: number | null;
  depth: number | null;
  pagerank: number | null;
  isOrphan: number | null;
  clicks: number | null;
}

const BATCH = 5000;
const IF_ALLOWED = `iif(p.indexability_reason IS ${literal(INDEXABILITY_REASON.blocked)}, iif(p.status_code IS NULL, NULL, p.status_code = 200 AND p.hop_id IS NULL
  AND coalesce(p.canonical, u.url) = u.url AND (SELECT facts ->> 'noindex' FROM page_details WHERE id = p.id) IS NOT 1), p.is_indexable)`;

/** In rising order of id, as the link graph numbers them. */
export function* storedPages(db: Db, sessionId: number): Generator<StoredPage> {
  const sql = `SELECT p.id, u.url, p.status_code AS status, p.link_count IS NOT NULL AS isHtml, p.is_indexable AS isIndexable,
      ${IF_ALLOWED} AS isIndexableIfAllowed, p.skip_reason IS 'robots' AS isSkippedByRobots, p.hop_id AS hopId, p.depth, m.pagerank,
      m.is_orphan AS isOrphan, t.clicks
    FROM page_rows p CROSS JOIN urls u ON u.id = p.id LEFT JOIN page_metrics m ON m.id = p.id LEFT JOIN traffic_rows t ON t.id = p.id
    WHERE p.session_id = ? AND p.id > ? ORDER BY p.id LIMIT ${BATCH}`;
  for (
    let pages = db.all<StoredPage>(sql, sessionId, 0);
    pages.length;
    pages = db.all(sql, sessionId, pages.at(-1)!.id)
  )
    yield* pages;
}

export const idOfUrl = (db: Db, sessionId: number, url: string): number | undefined =>
  db.value('SELECT id FROM urls WHERE session_id = ? AND url = ?', sessionId, url);

/** The URLs outside the crawl's scope, which links lead to. Reading the table in its order is far quicker than by its index. */
export const externalUrls = (db: Db, sessionId: number): { id: number; url: string }[] =>
  db.all(
    `SELECT id, url FROM urls WHERE id >= (SELECT min(id) FROM urls WHERE session_id = @sessionId)
       AND +session_id = @sessionId AND NOT is_internal`,
    { sessionId },
  );

export const listedIds = (db: Db, sessionId: number): number[] =>
  db.column(
    'SELECT url_id FROM sitemap_rows s CROSS JOIN sitemap_entries ON sitemap_id = s.id WHERE session_id = ?',
    sessionId,
  );

/** The pages that a page names by a canonical or hreflang, from which a crawl learns of them too. */
export const referencePairs = (db: Db, sessionId: number): { sourceId: number; targetId: number }[] =>
  db.all(
    `SELECT sourceId, t.id AS targetId FROM (
       SELECT id AS sourceId, canonical AS url FROM page_rows p CROSS JOIN urls own USING (id)
         WHERE p.session_id = @sessionId AND canonical <> own.url
       UNION ALL SELECT p.id, value ->> 'url' FROM page_rows p CROSS JOIN page_details d ON d.id = p.id, json_each(d.facts, '$.hreflang')
         WHERE p.session_id = @sessionId AND instr(d.facts, '"hreflang":')
     ) r CROSS JOIN urls t ON t.session_id = @sessionId AND t.url = r.url WHERE t.id <> sourceId`,
    { sessionId },
  );

export const isNofollowPage = (db: Db, id: number): boolean =>
  db.value(
    "SELECT instr(facts, '\"nofollow\":true') > 0 AND facts ->> 'nofollow' FROM page_details WHERE id = ?",
    id,
  ) === 1;

export const acceptedLinks = (db: Db, projectId: number): { from: string; to: string }[] =>
  db.all(
    `SELECT source_url AS "from", target_url AS "to" FROM link_decisions WHERE project_id = ? AND decision = 'accepted'`,
    projectId,
  );

export const listPlans = (db: Db, projectId: number): SavedPlan[] =>
  db
    .all<{ name: string; plan: string }>('SELECT name, plan FROM plans WHERE project_id = ? ORDER BY name', projectId)
    .map(({ name, plan }) => ({ name, plan: JSON.parse(plan) as SavedPlan['plan'] }));

/** A null plan removes the one with this name. */
export function savePlan(db: Db, projectId: number, name: string, plan: SavedPlan['plan'] | null): null {
  if (plan)
    db.run(
      'INSERT OR REPLACE INTO plans (project_id, name, plan) SELECT id, ?, ? FROM projects WHERE id = ?',
      name,
      JSON.stringify(plan),
      projectId,
    );
  else db.run('DELETE FROM plans WHERE project_id = ? AND name = ?', projectId, name);
  return null;
}
