import { withoutCookieValues, type Headers } from '../../fetch/headers';
import type { Db } from '../database';
import { Recent } from './recent';
import { IdCache } from './id-cache';

export interface KnownUrl {
  id: number;
  internal: boolean;
  /** Its page's place in the queue. Null if the URL has not been found as a page. */
  rank: number | null;
  /** True while its page is skipped by a URL rule. */
  isExcluded?: boolean;
  /** Set once this run has made sure that it has a row in `non_page_urls`. */
  isStoredAsLink?: boolean;
  isStoredAsResource?: boolean;
}

/** Headers that tend to be the same on every page of a site. */
const COMMON_HEADER =
  /^(?:accept-ranges|access-control-.*|alt-svc|cache-control|connection|content-(?:encoding|language|security-policy.*|type)|cross-origin-.*|keep-alive|permissions-policy|pragma|referrer-policy|server|strict-transport-security|transfer-encoding|vary|x-(?:content-type-options|frame-options|powered-by|xss-protection))$/;

const CACHE_CHARACTERS = 1_000_000;

/**
 * Gives each URL, text and link place of a session its one row. This is also the crawl's seen-set: the unique
 * indexes hold all of it, and memory only caches them.
 */
export class Dictionary {
  readonly #urls = new Recent<KnownUrl>(CACHE_CHARACTERS);
  readonly #texts = new IdCache();
  readonly #places = new Recent<number>(CACHE_CHARACTERS);

  constructor(
    private readonly db: Db,
    private readonly sessionId: number,
    private readonly isInternal: (url: string) => boolean,
  ) {}

  url = (url: string): KnownUrl => this.#urls.get(url, this.#loadUrl);
  text = (text: string): number => this.#texts.find(text) || this.#loadText(text);
  /** `place` is an entry of `PackedLinks.places`. */
  place = (place: string): number => this.#places.get(place, this.#loadPlace);

  /** Stores the headers that responses tend to share as one text. Returns its id, and the other headers as JSON. */
  headers(headers: Headers): [commonId: number, own: string] {
    const entries = Object.entries(withoutCookieValues(headers));
    const { common = [], own = [] } = Object.groupBy(entries, ([name]) =>
      COMMON_HEADER.test(name) ? 'common' : 'own',
    );
    return [this.text(JSON.stringify(Object.fromEntries(common))), JSON.stringify(Object.fromEntries(own))];
  }

  externalUrls(): string[] {
    return this.db.column('SELECT url FROM urls WHERE session_id = ? AND NOT is_internal', this.sessionId);
  }

  markInternal(known: KnownUrl): void {
    known.internal = true;
    this.db.run('UPDATE urls SET is_internal = 1 WHERE id = ?', known.id);
  }

  /** Reads again what is known of a URL, after its rows were deleted. */
  reload(url: string): void {
    const cleared = { isStoredAsLink: false, isStoredAsResource: false };
    Object.assign(this.url(url), cleared, this.#loadUrl(url));
  }

  readonly #loadUrl = (url: string): KnownUrl => {
    // SQLite compares a bare "?" with the condition of the partial index `frontier`, and so would plan this again for each value.
    const row = this.db.get<{ id: number; internal: number; rank: number | null; skipped: string | null }>(
      `SELECT u.id, u.is_internal AS internal, p.queue_rank AS rank, p.skip_reason AS skipped
       FROM urls u LEFT JOIN page_rows p ON p.id = u.id WHERE u.session_id = +? AND u.url = +?`,
      this.sessionId,
      url,
    );
    if (row)
      return { id: row.id, internal: row.internal === 1, rank: row.rank, isExcluded: row.skipped === 'excluded' };
    const internal = this.isInternal(url);
    const id = this.#insert('INSERT INTO urls (session_id, url, is_internal) VALUES (?, ?, ?)', url, Number(internal));
    return { id, internal, rank: null };
  };

  #loadText(text: string): number {
    // A text that is not in the cache is most likely new, so inserting is tried before selecting.
    const sql = 'INSERT INTO texts (session_id, text) VALUES (?, ?) ON CONFLICT DO NOTHING';
    const { changes, lastInsertRowid } = this.db.run(sql, this.sessionId, text);
    const id = changes
      ? Number(lastInsertRowid)
      : this.db.value<number>('SELECT id FROM texts WHERE session_id = ? AND text = ?', this.sessionId, text);
    this.#texts.keep(id);
    return id;
  }

  readonly #loadPlace = (place: string): number => {
    const [flags, ...rest] = place.split('\n');
    const find = 'SELECT id FROM link_places WHERE (session_id, flags, region, rel, target, path) = (?, ?, ?, ?, ?, ?)';
    const add = 'INSERT INTO link_places (session_id, flags, region, rel, target, path) VALUES (?, ?, ?, ?, ?, ?)';
    return (
      this.db.value<number | undefined>(find, this.sessionId, Number(flags), ...rest) ??
      this.#insert(add, Number(flags), ...rest)
    );
  };

  #insert(sql: string, ...values: unknown[]): number {
    return Number(this.db.run(sql, this.sessionId, ...values).lastInsertRowid);
  }
}
