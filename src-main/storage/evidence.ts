import type { PageFacts } from '../extract/facts';
import type { Db } from './database';

export interface PageEvidence {
  url: string;
  status: number | null;
  error: string | null;
  skipReason: string | null;
  redirectUrl: string | null;
  contentType: string | null;
  wordCount: number | null;
  linkCount: number | null;
  facts: Partial<PageFacts>;
}

/** What a very short crawl left behind, from which to tell why it was short. */
export interface Evidence {
  anyAnswered: boolean;
  /** At most two of the pages that answered without redirecting. */
  destinations: PageEvidence[];
  /** The end of the first start URL's redirects. */
  landing: PageEvidence | undefined;
  skipped: Record<string, number>;
  failed: number;
  externalUrls: number;
  /** The sitemap most likely to explain an empty crawl. */
  sitemap:
    | { url: string; status: number | null; error: string | null; skipReason: string | null; listed: number | null }
    | undefined;
}

const PAGE = `SELECT url, status_code AS status, error, skip_reason AS skipReason, redirect_url AS redirectUrl,
  content_type AS contentType, word_count AS wordCount, link_count AS linkCount, seo_data AS facts FROM pages WHERE session_id = ?`;

type PageRow = Omit<PageEvidence, 'facts'> & { facts: string | null };
const withFacts = (row: PageRow): PageEvidence => ({
  ...row,
  facts: JSON.parse(row.facts ?? '{}') as Partial<PageFacts>,
});

function landingOf(db: Db, sessionId: number): PageEvidence | undefined {
  const seen = new Set<string>();
  let page = db.get<PageRow>(`${PAGE} ORDER BY id LIMIT 1`, sessionId);
  while (page?.redirectUrl && !seen.has(page.url)) {
    seen.add(page.url);
    page = db.get<PageRow>(`${PAGE} AND url = ?`, sessionId, page.redirectUrl) ?? page;
  }
  return page && withFacts(page);
}

export function gatherEvidence(db: Db, sessionId: number): Evidence {
  const skipped = db.all<{ reason: string; count: number }>(
    "SELECT skip_reason AS reason, count(*) AS count FROM page_rows WHERE session_id = ? AND outcome = 'skipped' GROUP BY 1",
    sessionId,
  );
  return {
    anyAnswered: Boolean(
      db.value('SELECT 1 FROM page_rows WHERE session_id = ? AND status_code IS NOT NULL', sessionId),
    ),
    destinations: db
      .all<PageRow>(`${PAGE} AND status_code IS NOT NULL AND redirect_url IS NULL LIMIT 2`, sessionId)
      .map(withFacts),
    landing: landingOf(db, sessionId),
    skipped: Object.fromEntries(skipped.map(({ reason, count }) => [reason, count])),
    failed: db.value(
      "SELECT count(*) FROM page_rows WHERE session_id = ? AND outcome = 'failed' AND status_code IS NULL",
      sessionId,
    ),
    externalUrls: db.value('SELECT count(*) FROM checks WHERE session_id = ? AND is_resource = 0', sessionId),
    sitemap: db.get(
      `SELECT url, status_code AS status, error, skip_reason AS skipReason, entry_count AS listed FROM sitemap_rows
       WHERE session_id = ? AND format IS NOT 'index' ORDER BY entry_count DESC, source = 'guess', id LIMIT 1`,
      sessionId,
    ),
  };
}
