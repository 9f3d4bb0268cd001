import Database from 'better-sqlite3';
import type { AuditRule } from '../../../src-shared/audit/model';
import type { Settings } from '../../../src-shared/settings';
import { Db } from '../database';
import { Dictionary } from '../crawl/dictionary';
import { createTemporarySchema } from '../migrations/run';
import { addScopeRoots, getSession, insertSession, savePlan, type Plan } from '../workspace/sessions';
import { SitemapQueue } from '../crawl/sitemap-queue';
import type { StartUrl } from '../../../src-shared/urls/start-url';

/** What a recrawl takes over from the crawl that it repeats a part of. */
export interface RecrawlSetup {
  startUrl: string;
  settings: Settings;
  plan: Plan;
  roots: string[];
  rules: AuditRule[];
}

/** Makes a session in a temporary database, which SQLite removes however the process ends. */
export function temporaryCrawl(
  starts: StartUrl[],
  rules: AuditRule[],
  settings: Settings,
): { db: Db; sessionId: number } {
  const db = new Db(new Database(''), '');
  createTemporarySchema(db.sqlite);
  const sessionId = insertSession(db, starts, settings);
  const { projectId } = getSession(db, sessionId);
  db.run('INSERT INTO audit_rules (project_id, rules) VALUES (?, ?)', projectId, JSON.stringify(rules));
  return { db, sessionId };
}

/** A temporary crawl of a few chosen URLs. */
export class RecrawlStore {
  readonly db: Db;
  readonly sessionId: number;

  constructor(
    { startUrl, settings, plan, roots, rules }: RecrawlSetup,
    private readonly isInternal: (url: string) => boolean,
  ) {
    const { db, sessionId } = temporaryCrawl([{ url: startUrl, schemeGuessed: false }], rules, settings);
    this.db = db;
    this.sessionId = sessionId;
    savePlan(db, sessionId, plan);
    addScopeRoots(db, sessionId, roots);
  }

  /** Returns how many of them had not been asked for already. */
  queuePages(urls: Iterable<string>, rank: number, isStart = false): number {
    const { db, sessionId } = this;
    const dictionary = new Dictionary(db, sessionId, this.isInternal);
    const sql = `INSERT INTO page_rows (id, session_id, outcome, queue_rank, is_start) VALUES (?, ?, 'queued', ?, ?)
      ON CONFLICT DO UPDATE SET outcome = 'queued', skip_reason = NULL, queue_rank = excluded.queue_rank
      WHERE skip_reason = 'max-depth'`;
    return db.write(() =>
      [...urls].reduce(
        (count, url) => count + db.run(sql, dictionary.url(url).id, sessionId, rank, Number(isStart)).changes,
        0,
      ),
    );
  }

  queueSitemaps(sitemaps: Parameters<SitemapQueue['add']>[]): void {
    const queue = new SitemapQueue(this.db, this.sessionId);
    for (const sitemap of sitemaps) queue.add(...sitemap);
  }

  /** Queues these links and resources, and the sitemaps on other hosts, which were passed over while the pages were read. */
  queueNonPageUrls(urls: string[]): void {
    this.db.run(
      `UPDATE non_page_urls SET is_queued = 1, skip_reason = NULL WHERE skip_reason IN ('no-external', 'no-resources')
         AND url_id IN (SELECT id FROM urls WHERE url IN (SELECT value FROM json_each(?)))`,
      JSON.stringify(urls),
    );
    this.db.run("UPDATE sitemap_rows SET is_queued = 1, skip_reason = NULL WHERE skip_reason = 'no-external'");
  }

  isHtml = (pageId: number): boolean =>
    this.db.value('SELECT word_count IS NOT NULL FROM pages WHERE id = ?', pageId) === 1;
  isListed = (url: string): boolean => this.db.value('SELECT 1 FROM sitemap_urls WHERE url = ?', url) === 1;

  linksOn = (pageId: number): { url: string; path: string }[] =>
    this.db.all('SELECT DISTINCT target_url AS url, path FROM links WHERE source_page_id = ?', pageId);

  relatedOn = (pageId: number): string[] =>
    this.db.column('SELECT target_url FROM related_pages WHERE source_page_id = ?', pageId);

  resourcesOn = (pageId: number): { url: string; kind: string }[] =>
    this.db.all(
      'SELECT url, kind FROM page_resources JOIN resources USING (session_id, url) WHERE page_id = ?',
      pageId,
    );

  /** The pages that a page names in its markup, its headers or a sitemap, and those that their canonicals lead to. */
  referencesOn(pageId: number, lists: string[]): string[] {
    const sql = `WITH RECURSIVE named (url) AS (
        SELECT canonical FROM pages WHERE id = @pageId
        UNION SELECT each.value ->> 'url' FROM pages, json_each(@lists) list, json_each(seo_data, '$.' || list.value) each
          WHERE pages.id = @pageId
        UNION SELECT value ->> 'url' FROM sitemap_entries, json_each(alternates)
          WHERE url_id = @pageId AND instr(@lists, 'hreflang')
        UNION SELECT canonical FROM named JOIN pages ON session_id = @sessionId AND pages.url = named.url
      ) SELECT url FROM named WHERE url IS NOT NULL`;
    return this.db.column(sql, { pageId, sessionId: this.sessionId, lists: JSON.stringify(lists) });
  }
}

export const firstStartUrl = (db: Db, sessionId: number): string | undefined =>
  db.value(
    'SELECT url FROM page_rows p JOIN urls USING (id) WHERE p.session_id = ? AND is_start ORDER BY id LIMIT 1',
    sessionId,
  );

export const hasSitemapAlternates = (db: Db, sessionId: number): boolean =>
  db.value(
    `SELECT 1 FROM sitemap_rows s CROSS JOIN sitemap_entries ON sitemap_id = s.id
     WHERE session_id = ? AND alternates IS NOT NULL AND alternates <> '[]'`,
    sessionId,
  ) === 1;

/** For each of some resources, how many pages load it or the stylesheet that names it, and the first of them. */
export function loadersOf(db: Db, sessionId: number, urlIds: number[], most: number) {
  const sql = `WITH RECURSIVE via (id, root) AS (
      SELECT value, value FROM json_each(@ids)
      UNION SELECT c.url_id, root FROM via JOIN resource_imports i ON i.url_id = via.id JOIN non_page_urls c ON c.id = i.stylesheet_id
    ), loaded AS (
      SELECT root, page_id, count(*) OVER (PARTITION BY root) AS count, row_number() OVER (PARTITION BY root) AS place
      FROM page_rows p CROSS JOIN resource_uses r ON r.page_id = p.id CROSS JOIN via ON via.id = r.url_id
      WHERE p.session_id = @sessionId AND +r.url_id IN (SELECT id FROM via)
    ) SELECT root AS id, count, url FROM loaded JOIN urls ON urls.id = page_id WHERE place <= @most`;
  const rows = db.all<{ id: number; count: number; url: string }>(sql, {
    sessionId,
    most,
    ids: JSON.stringify(urlIds),
  });
  return Map.groupBy(rows, ({ id }) => id);
}
