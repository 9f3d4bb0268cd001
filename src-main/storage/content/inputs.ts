import type { PageType } from '../../../src-shared/audit/page-types';
import { CURRENT_AUDIT } from '../audit/results';
import type { Db } from '../database';

/** A page as the analysis of content needs it. */
export interface ContentPage {
  id: number;
  url: string;
  status: number | null;
  isIndexable: number | null;
  /** The target of its redirect, or the page that it names as canonical. */
  standsForId: number | null;
  hasText: number;
  title: string | null;
  h1: string | null;
  language: string | null;
  type: PageType | null;
  isLaterPage: number | null;
  template: string | null;
  /** Pages with the same one are duplicates, exact or near. */
  clusterId: number | null;
  pagerank: number | null;
  clicks: number | null;
  impressions: number | null;
}

const BATCH = 2000;

/** Every page of a crawl, in the order of their ids. */
export function contentPages(db: Db, sessionId: number): ContentPage[] {
  const sql = `SELECT p.id, u.url, p.status_code AS status, p.is_indexable AS isIndexable, p.title, p.h1,
      coalesce(p.hop_id, (SELECT id FROM urls WHERE session_id = @sessionId AND url = p.canonical AND id <> p.id)) AS standsForId,
      p.status_code IS 200 AND p.id IN (SELECT id FROM page_texts) AS hasText,
      (SELECT facts ->> 'lang' FROM page_details WHERE id = p.id) AS language,
      l.page_type AS type, l.is_later_page AS isLaterPage, l.template, m.pagerank, t.clicks, t.impressions,
      (SELECT max(k.id) FROM cluster_members n CROSS JOIN cluster_rows k ON k.id = n.cluster_id
        WHERE n.page_id = p.id AND k.audit_id = ${CURRENT_AUDIT}) AS clusterId
    FROM page_rows p CROSS JOIN urls u ON u.id = p.id LEFT JOIN page_labels l ON l.id = p.id
      LEFT JOIN page_metrics m ON m.id = p.id LEFT JOIN traffic_rows t ON t.id = p.id
    WHERE p.session_id = @sessionId AND p.id > @after ORDER BY p.id LIMIT ${BATCH}`;
  const pages: ContentPage[] = [];
  for (;;) {
    const batch = db.all<ContentPage>(sql, { sessionId, after: pages.at(-1)?.id ?? 0 });
    pages.push(...batch);
    if (batch.length < BATCH) return pages;
  }
}

export const textWithId = (db: Db, id: number): string => db.value('SELECT text FROM texts WHERE id = ?', id);
export const regionOfPlace = (db: Db, id: number): string =>
  db.value('SELECT region FROM link_places WHERE id = ?', id);

/** The queries that a page is shown for most. */
export const topQueriesOf = (db: Db, id: number): string[] =>
  db.column(
    'SELECT query FROM query_rows WHERE page_id = ? ORDER BY clicks DESC, impressions DESC, query LIMIT 10',
    id,
  );

/** The pages whose HTML is stored and whose text is not. */
export const pagesWithOnlyHtml = (db: Db, sessionId: number): number[] =>
  db.column(
    `SELECT id FROM page_rows WHERE session_id = ? AND id IN (SELECT id FROM page_html) AND id NOT IN (SELECT id FROM page_texts)`,
    sessionId,
  );

export const pageIdsOf = (db: Db, sessionId: number): { id: number; status: number | null }[] =>
  db.all('SELECT id, status_code AS status FROM page_rows WHERE session_id = ? ORDER BY id', sessionId);

/** The words in each page's main text, in the order of their ids. They are there once the search index is. */
export const wordCountsOf = (db: Db, sessionId: number): Uint32Array =>
  new Uint32Array(
    db.column<number>('SELECT coalesce(word_count, 0) FROM content_rows WHERE session_id = ? ORDER BY id', sessionId),
  );
