import { legacyHookDecode } from '@exodus/bytes/encoding.js';
import { zstdDecompressSync } from 'node:zlib';
import type { PageDetail, Step } from '../../src-shared/calls/explore';
import { SilkmapError } from '../../src-shared/errors';
import { TABLES } from '../../src-shared/tables';
import type { Db } from './database';
import { columnSql, SOURCES } from './tables';
import { FilterWriter } from './tables/filter';
import type { Scanner } from './tables/scanner';

interface OnePage {
  sessionId: number;
  pageId: number;
}

const THIS_PAGE = 'session_id = @sessionId AND id = @pageId';

const COLUMNS = Object.keys(TABLES.pages.columns).map((key) => `${columnSql('pages', key)} AS ${key}`);

export function getPage(scanner: Scanner, page: OnePage): PageDetail {
  const { db } = scanner;
  const [row] = scanner.prepare(
    { query: { sessionId: page.sessionId, table: 'pages' }, writer: new FilterWriter('pages') },
    `SELECT ${COLUMNS.join()} FROM page_rows p ${SOURCES.pages.joins} WHERE p.session_id = @sessionId AND p.id = @pageId`,
  )(page);
  if (!row) throw new SilkmapError('not-found', 'This crawl has no such page.');
  const json = <Value>(sql: string, otherwise: Value) =>
    (JSON.parse(db.value<string | null>(sql, page) ?? 'null') ?? otherwise) as Value;
  return {
    row,
    facts: json(`SELECT seo_data FROM pages WHERE ${THIS_PAGE}`, {}),
    headers: json(`SELECT headers FROM pages WHERE ${THIS_PAGE}`, {}),
    chain: json('SELECT chain_data FROM redirect_chains WHERE session_id = @sessionId AND page_id = @pageId', []),
    hasHtml: db.value('SELECT 1 FROM page_html WHERE id = ?', page.pageId) === 1,
  };
}

export function getPageHtml(db: Db, page: OnePage): string | null {
  const stored = db.get<{ zstd: Buffer; charset: string | null }>(
    `SELECT zstd, facts ->> 'charset' AS charset FROM page_rows JOIN page_details USING (id) JOIN page_html USING (id)
     WHERE ${THIS_PAGE}`,
    page,
  );
  return stored ? legacyHookDecode(zstdDecompressSync(stored.zstd), stored.charset ?? undefined) : null;
}

/** A chain of pages that are each one click further can be as long as the crawl. */
const MOST_STEPS = 1000;

/** Walks back from the page, each time to a page that is one click nearer the start or redirects to it. */
export function getClickPath(db: Db, { sessionId, pageId }: OnePage): Step[] {
  type Way = Omit<Step, 'pageId' | 'url'> & { id: number };
  const pathTo = (id: number, passed: Set<number>): Step[] | undefined => {
    const page = db.get<{ url: string; depth: number | null; isStart: number }>(
      `SELECT url, depth, is_start AS isStart FROM page_rows p JOIN urls USING (id) WHERE p.session_id = ? AND id = ?`,
      sessionId,
      id,
    );
    if (!page || page.depth === null || passed.has(id) || passed.size > MOST_STEPS) return undefined;
    const here = { pageId: id, url: page.url };
    if (page.isStart) return [{ ...here, by: 'start', anchor: null, region: null }];
    passed.add(id);
    const values = { sessionId, id, depth: page.depth };
    const click = db.get<Way>(
      `SELECT p.id, 'link' AS by, (SELECT text FROM texts WHERE id = anchor_id) AS anchor,
         (SELECT region FROM link_places WHERE id = place_id) AS region
       FROM page_rows p CROSS JOIN link_rows ON source_id = p.id
       WHERE session_id = @sessionId AND depth = @depth - 1 AND +target_id = @id LIMIT 1`,
      values,
    );
    const ways = click
      ? [click]
      : db.all<Way>(
          `SELECT id, iif(redirect_id = @id, 'redirect', 'refresh') AS by, NULL AS anchor, NULL AS region FROM page_rows
           WHERE session_id = @sessionId AND depth = @depth AND @id IN (redirect_id, refresh_id)`,
          values,
        );
    for (const { id: from, ...way } of ways) {
      const before = pathTo(from, passed);
      if (before) return [...before, { ...here, ...way }];
    }
    return undefined;
  };
  return pathTo(pageId, new Set()) ?? [];
}
