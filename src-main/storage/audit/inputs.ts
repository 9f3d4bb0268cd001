import type { TlsInspection } from '../../../src-shared/audit/model';
import type { RobotsRecord } from '../../../src-shared/crawl/robots';
import { INDEXABILITY_REASON } from '../../../src-shared/crawl/indexability';
import { ERROR_MARKER } from '../../../src-shared/crawl/stored-errors';
import type { SitemapEntry } from '../../extract/sitemap';
import { BINS } from '../../extract/words';
import type { Headers } from '../../fetch/headers';
import { betweenInputs } from '../compare/between';
import type { Db } from '../database';
import { lastUrlId, relatedPairs } from '../pages/graph';
import { isIsolatedSql, isOrphanSql } from '../pages/reach';
import { trialOf } from '../site/ai-crawlers';
import { countRenderings, getRendering } from '../pages/renderings';
import { contentsOf } from './contents';
import type { CrawledRow, Facts, Measures, NonPageRow, Place, SitemapRow, Span, UrlRow } from './input-rows';
import { landingUrl, type Probe } from './observations';
import { TrafficInputs } from '../traffic/audit-inputs';

const BATCH = 250;

const ANSWER = `u.id, u.url, status_code AS status, error_kind AS errorKind, error, skip_reason AS skipReason,
  content_type AS contentType, size_bytes AS size`;
const URL_ROW = `${ANSWER}, transferred_bytes AS transferred, common_headers_id AS headersId,
  http_faults AS httpFaults`;
const PAGE_ROW = `${URL_ROW}, is_start AS isStart, is_indexable AS isIndexable, redirect_id AS redirectId,
  indexability_reason AS indexabilityReason, refresh_id AS refreshId, hop_id AS hopId, title, meta_description AS description,
  h1, canonical, word_count AS wordCount, content_hash AS contentHash, first_byte_ms AS firstByteMs,
  load_delay_ms AS loadDelayMs, facts`;
const MEASURES = `depth, inbound_count AS inboundCount, pagerank, ${isOrphanSql('m')} AS isOrphan,
  ${isIsolatedSql('p', 'm')} AS isIsolated`;
const PAGES = 'page_rows p CROSS JOIN urls u ON u.id = p.id LEFT JOIN page_details d ON d.id = p.id';
const AND_METRICS = 'LEFT JOIN page_metrics m ON m.id = p.id';
const NEXT_PAGES = `WHERE p.session_id = ? AND p.id > ? ORDER BY p.id LIMIT ${BATCH}`;
const HEADERS = `coalesce(json_patch((SELECT text FROM texts WHERE id = common_headers_id), own_headers), '{}')`;

const parseFacts = (json: string | null | undefined): Facts => JSON.parse(json ?? '{}') as Facts;

/** Removes each row from the array as it is yielded, so that the row and what is added to it can be freed cheaply. */
function* drained<Row>(rows: Row[]): Generator<Row> {
  rows.reverse();
  while (rows.length) yield rows.pop()!;
}

function withFacts<Row extends { facts: Facts }>(row: Row): Row {
  row.facts = parseFacts(row.facts as string | null);
  return row;
}

/** What a crawl stored, as the audit reads it. Long lists come in batches, so no read stays open while findings are written. */
export class AuditInputs {
  readonly traffic: TrafficInputs;

  constructor(
    private readonly db: Db,
    private readonly sessionId: number,
  ) {
    this.traffic = new TrafficInputs(db, sessionId);
  }

  lastUrlId = (): number => lastUrlId(this.db);
  rendering = (pageId: number) => getRendering(this.db, { sessionId: this.sessionId, pageId });
  renderingCounts = () => countRenderings(this.db, this.sessionId);
  /** How many URLs or texts the session has, and the ids between which they lie. */
  span = (table: 'urls' | 'texts'): Span =>
    this.db.get(
      `SELECT count(*) AS count, coalesce(min(id), 0) AS first, coalesce(max(id), 0) AS last FROM ${table} WHERE session_id = ?`,
      this.sessionId,
    )!;
  pageCount = (): number => this.db.value('SELECT count(*) FROM page_rows WHERE session_id = ?', this.sessionId);
  relatedPairs = () => relatedPairs(this.db, this.sessionId);
  inlinkCount = (id: number): number => this.db.value('SELECT inlink_count FROM page_metrics WHERE id = ?', id);
  inboundCount = (id: number): number => this.db.value('SELECT inbound_count FROM page_metrics WHERE id = ?', id);
  contentsOf = (pageIds: number[]) => contentsOf(this.db, pageIds);
  between = () => betweenInputs(this.db, this.sessionId);
  crawlerTrial = () => trialOf(this.db, this.sessionId);
  landingUrl = () => landingUrl(this.db, this.sessionId);
  url = (id: number): string => this.db.value('SELECT url FROM urls WHERE id = ?', id);
  urlsAt = (ids: number[]): string[] =>
    this.db.column('SELECT url FROM json_each(?) j CROSS JOIN urls u ON u.id = j.value', JSON.stringify(ids));
  sortByUrl = (ids: number[]): number[] =>
    this.db.column(
      'SELECT u.id FROM json_each(?) j CROSS JOIN urls u ON u.id = j.value ORDER BY url',
      JSON.stringify(ids),
    );
  text = (id: number): string => this.db.value('SELECT text FROM texts WHERE id = ?', id);
  facts = (id: number): Facts => parseFacts(this.db.value('SELECT facts FROM page_details WHERE id = ?', id));
  signature = (id: number): Uint8Array | null | undefined =>
    this.db.value('SELECT signature FROM page_details WHERE id = ?', id);
  /** The signatures of these pages in one buffer, since they cross into JavaScript much faster together. */
  signatures = (ids: Uint32Array): Uint8Array =>
    this.db.value(
      `SELECT unhex(group_concat(hex(coalesce(signature, zeroblob(${BINS}))), ''))
       FROM json_each(?) j CROSS JOIN page_details d ON d.id = j.value`,
      `[${ids.join()}]`,
    );
  place = (id: number): Place => this.db.get('SELECT flags, region, rel, path FROM link_places WHERE id = ?', id)!;

  pageText(id: number, field: 'title' | 'description' | 'h1'): string {
    return this.db.value(
      `SELECT ${field === 'description' ? 'meta_description' : field} FROM page_rows WHERE id = ?`,
      id,
    );
  }

  headers(id: number): Headers {
    const json = this.db.value<string | undefined>(`SELECT ${HEADERS} FROM page_details WHERE id = ?`, id);
    return JSON.parse(json ?? '{}') as Headers;
  }

  /** The headers that tend to be the same across a site, content-encoding among them. */
  sharedHeaders = (headersId: number): Headers => JSON.parse(this.text(headersId)) as Headers;

  urls = (span: Span) =>
    this.#spanned<{ url: string; isInternal: number }>('urls', 'url, is_internal AS isInternal', span);
  texts = (span: Span) => this.#spanned<{ text: string }>('texts', 'text', span);

  /** The pages with these ids, in the same order. */
  *urlRows(batches: number[][]): Generator<UrlRow> {
    const sql = `SELECT ${URL_ROW}, ${MEASURES} FROM json_each(?) j CROSS JOIN ${PAGES} ${AND_METRICS} WHERE p.id = j.value`;
    for (const ids of batches) yield* drained(this.db.all<UrlRow>(sql, JSON.stringify(ids)));
  }

  measures = (): Iterable<Measures> =>
    this.#batches(`SELECT p.id, ${MEASURES} FROM page_rows p ${AND_METRICS} ${NEXT_PAGES}`, 'id', 0);

  *crawledPages(): Generator<CrawledRow> {
    for (const row of this.#batches<CrawledRow>(`SELECT ${PAGE_ROW} FROM ${PAGES} ${NEXT_PAGES}`, 'id', 0))
      yield withFacts(row);
  }

  /** The pages with these ids, in the same order. The lists that a `Page` adds start as null, which keeps V8's object shape stable. */
  *pagesAt(ids: number[]): Generator<CrawledRow> {
    const sql = `SELECT ${PAGE_ROW}, NULL AS links, NULL AS images, NULL AS resourceIds
      FROM json_each(?) j CROSS JOIN ${PAGES} WHERE p.id = j.value`;
    for (const row of drained(this.db.all<CrawledRow>(sql, JSON.stringify(ids)))) yield withFacts(row);
  }

  /** In order of URL, so that an audit's examples do not depend on the order of the crawl. */
  *nonPageUrls(which: 'resources' | 'links'): Generator<NonPageRow> {
    const from = 'non_page_urls c CROSS JOIN urls u ON u.id = c.url_id';
    const ids = this.db.column<number>(
      `SELECT c.id FROM ${from} WHERE c.session_id = ? AND is_resource = ? ORDER BY u.url`,
      this.sessionId,
      Number(which === 'resources'),
    );
    const sql = `SELECT ${ANSWER}, kind, is_off_site AS isOffSite, hops IS NOT NULL AS redirects, ${HEADERS} AS headers
      FROM json_each(?) j CROSS JOIN ${from} WHERE c.id = j.value`;
    for (let first = 0; first < ids.length; first += BATCH) {
      const batch = JSON.stringify(ids.slice(first, first + BATCH));
      for (const row of this.db.all<Omit<NonPageRow, 'headers'> & { headers: string }>(sql, batch))
        yield Object.assign(row, { headers: JSON.parse(row.headers) as Headers });
    }
  }

  queuedNonPageCount(): number {
    return this.db.value('SELECT count(*) FROM non_page_urls WHERE session_id = ? AND is_queued', this.sessionId);
  }

  scriptsAndStylesheets(pageId: number): string[] {
    const sql = `SELECT url FROM resource_uses r CROSS JOIN non_page_urls c ON c.url_id = r.url_id AND is_resource = 1
      CROSS JOIN urls u ON u.id = r.url_id WHERE page_id = ? AND kind IN ('script', 'stylesheet')`;
    return this.db.column(sql, pageId);
  }

  /** The pages whose canonical names a URL that redirects straight back to them. */
  pagesWithReturningCanonical(): number[] {
    const sql = `SELECT p.id FROM page_rows p CROSS JOIN urls u ON u.session_id = p.session_id AND u.url = p.canonical
      CROSS JOIN page_rows t ON t.id = u.id
      WHERE p.session_id = ? AND p.indexability_reason IN ('${INDEXABILITY_REASON.canonicalised}', '${INDEXABILITY_REASON.noindex}') AND t.hop_id = p.id`;
    return this.db.column(sql, this.sessionId);
  }

  imports(): { parent: number; child: number }[] {
    const sql = `SELECT c.url_id AS parent, i.url_id AS child FROM non_page_urls c JOIN resource_imports i ON i.stylesheet_id = c.id
      JOIN urls u ON u.id = c.url_id WHERE c.session_id = ? AND is_resource = 1 ORDER BY u.url`;
    return this.db.all(sql, this.sessionId);
  }

  /** The texts that are one of these lower-case phrases, whatever their case and the signs around them. */
  textIds(phrases: string[]): number[] {
    const sql = `SELECT id FROM texts WHERE session_id = ?
      AND lower(trim(text, ' .…!:>»›→')) IN (SELECT value FROM json_each(?))`;
    return this.db.column(sql, this.sessionId, JSON.stringify(phrases));
  }

  emptyTextId = (): number | undefined =>
    this.db.value("SELECT id FROM texts WHERE session_id = ? AND text = ''", this.sessionId);

  /** For each kind of endless URL that the crawl cut off, how many it met and the shortest. */
  trapped(): { reason: string; count: number; url: string }[] {
    const sql = `SELECT error AS reason, count(*) AS count, url, min(format('%05d', length(url)) || url) FROM page_rows p JOIN urls USING (id)
      WHERE p.session_id = ? AND outcome = 'skipped' AND skip_reason = 'trap'
        AND error NOT LIKE '%${ERROR_MARKER.redirectLimit}%' AND error NOT LIKE '%${ERROR_MARKER.lengthLimit}' GROUP BY error`;
    return this.db.all(sql, this.sessionId);
  }

  /** The paths that return pages under more than `most` queries. */
  queryVariants(most: number): { path: string; pages: number; contents: number; indexable: number }[] {
    const sql = `SELECT substr(url, 1, instr(url, '?') - 1) AS path, count(*) AS pages, count(DISTINCT content_hash) AS contents,
        total(is_indexable) AS indexable
      FROM page_rows p CROSS JOIN urls USING (id) WHERE p.session_id = ? AND instr(url, '?') AND status_code = 200
        AND word_count IS NOT NULL AND indexability_reason IS NOT '${INDEXABILITY_REASON.blocked}' GROUP BY 1 HAVING pages > ?`;
    return this.db.all(sql, this.sessionId, most);
  }

  /** Some of a path's URLs that have a query, in order: those that are indexable, or those that are not. */
  urlsWithQuery(path: string, areIndexable: boolean): string[] {
    const sql = `SELECT url FROM urls u CROSS JOIN page_rows USING (id)
      WHERE u.session_id = @sessionId AND url > @path || '?' AND url < @path || '@' AND is_indexable = @isIndexable
      ORDER BY url LIMIT 100000`;
    return this.db.column(sql, { sessionId: this.sessionId, path, isIndexable: Number(areIndexable) });
  }

  /** The origins at which some page's response had this `HttpFault`. */
  originsWithFault(fault: string): string[] {
    const sql = `SELECT DISTINCT substr(url, 1, 7 + instr(substr(url, 9), '/')) FROM page_details CROSS JOIN urls USING (id)
      WHERE http_faults IS NOT NULL AND instr(http_faults, ?) AND session_id = ? ORDER BY 1`;
    return this.db.column(sql, fault, this.sessionId);
  }

  robotsFiles(): (RobotsRecord & { origin: string })[] {
    const sql = `SELECT origin, status_code AS status, error, is_cut AS isCut, content FROM robots_rows
      WHERE session_id = ? ORDER BY origin`;
    return this.db.all(sql, this.sessionId);
  }

  sitemaps(): SitemapRow[] {
    const sql = `SELECT id, url, source, parent_id AS parentId, status_code AS status, error, skip_reason AS skipReason, format,
      entry_count AS entryCount, size_bytes AS size, fetched_at AS fetchedAt FROM sitemap_rows WHERE session_id = ? ORDER BY url`;
    return this.db.all(sql, this.sessionId);
  }

  sitemapEntries(sitemapId: number): SitemapEntry[] {
    const sql =
      'SELECT url, lastmod, alternates FROM sitemap_entries JOIN urls ON id = url_id WHERE sitemap_id = ? ORDER BY url';
    return this.db
      .all<{ url: string; lastmod: string | null; alternates: string | null }>(sql, sitemapId)
      .map((row) => ({ ...row, alternates: JSON.parse(row.alternates ?? '[]') as SitemapEntry['alternates'] }));
  }

  probes(): (Omit<Probe, 'facts'> & { facts: Facts })[] {
    const sql = `SELECT kind, url, final_url AS finalUrl, status_code AS status, canonical, facts, signature,
      indexable_at AS indexableAt FROM probe_rows WHERE session_id = ? ORDER BY url`;
    return this.db.all<Probe>(sql, this.sessionId).map((row) => ({ ...row, facts: parseFacts(row.facts) }));
  }

  /** Of the site's own hosts. */
  inspections(): TlsInspection[] {
    const sql = 'SELECT inspection FROM tls_rows WHERE session_id = ? AND is_internal ORDER BY host';
    return this.db.column<string>(sql, this.sessionId).map((json) => JSON.parse(json) as TlsInspection);
  }

  /** In order of id, which reads the table straight through, as the index on its text would not. */
  *#spanned<Row>(table: string, columns: string, { first, last }: Span): Generator<Row & { id: number }> {
    const sql = `SELECT id, ${columns} FROM ${table} WHERE +session_id = ? AND id >= ? AND id < ?`;
    for (let from = first; from <= last; from += 4 * BATCH)
      yield* this.db.all<Row & { id: number }>(sql, this.sessionId, from, from + 4 * BATCH);
  }

  *#batches<Row>(sql: string, key: keyof Row, start: unknown): Generator<Row> {
    for (let rows = this.db.all<Row>(sql, this.sessionId, start); rows.length;) {
      const last = rows.at(-1)![key];
      yield* drained(rows);
      rows = this.db.all(sql, this.sessionId, last);
    }
  }
}
