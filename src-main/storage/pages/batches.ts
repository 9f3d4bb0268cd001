import type { Db } from '../database';

export const PAGES_AT_ONCE = 250;
export const LINKS_AT_ONCE = 25_000;

/** Some columns of a session's next few pages, in rising order of id. There are fewer where they have many links. */
export function pagesAfter<Row>(
  db: Db,
  sessionId: number,
  afterId: number,
  columns: string,
): (Row & { id: number; linkCount: number })[] {
  const sql = `SELECT id, coalesce(link_count, 0) AS linkCount, ${columns} FROM page_rows p
    WHERE session_id = ? AND id > ? ORDER BY id LIMIT ${PAGES_AT_ONCE}`;
  const pages: (Row & { id: number; linkCount: number })[] = [];
  let links = 0;
  for (const page of db.statement(sql).iterate(sessionId, afterId) as Iterable<(typeof pages)[number]>) {
    pages.push(page);
    links += page.linkCount;
    if (links >= LINKS_AT_ONCE) break;
  }
  return pages;
}
