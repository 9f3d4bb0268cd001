import { STATUS_CODES } from 'node:http';
import { LIMITS } from '../../../src-shared/limits';
import { fingerprint, IdsByFingerprint } from './collections';

/** What is known of a URL, as bits. */
export const IS = {
  internal: 1 << 0,
  start: 1 << 1,
  /** Status 200, HTML, read in full, and no bot challenge. */
  html: 1 << 2,
  /** Both `html` and `indexableUrl`. */
  indexable: 1 << 3,
  noindex: 1 << 4,
  disallowed: 1 << 5,
  canonicalised: 1 << 6,
  /** Its canonical names another URL but is in the body, so it is ignored. Checks that this would set off leave the page alone. */
  meantAsCopy: 1 << 7,
  redirecting: 1 << 8,
  /** A rate limit or a bot challenge answered, so nothing is known of the URL itself. */
  throttled: 1 << 9,
  /** Its host gave no answer. */
  noResponse: 1 << 10,
  /** Its content comes by script. */
  appShell: 1 << 11,
  /** Page 2 or beyond of a series. */
  laterPage: 1 << 12,
  inSitemap: 1 << 13,
  redirectTarget: 1 << 14,
  canonicalTarget: 1 << 15,
  /** A link to it ends in an error, as extract/verdict.ts judges it. */
  broken: 1 << 16,
  /** It is a start URL, or a link or a redirect leads to it. */
  reached: 1 << 17,
  // Told from the URL's text.
  http: 1 << 18,
  /** A login, account or cart page, which is meant for one visitor. */
  personal: 1 << 19,
  parameterised: 1 << 20,
  hasTrackingParameter: 1 << 21,
  hasSessionId: 1 << 22,
  development: 1 << 23,
  // Known once every page's links are read.
  linked: 1 << 24,
  /** By a followed link on an indexable page. */
  followedFromIndexable: 1 << 25,
  loaded: 1 << 26,
  loadedByIndexable: 1 << 27,
  /** Some page really loads it. An image that is only the fallback `src` beside a srcset does not count. */
  loadedAsMainSource: 1 << 28,
  hasPlaceholderText: 1 << 29,
  /** What `is_indexable` says, for HTML and for any other type of file. */
  indexableUrl: 1 << 30,
  /** Known once every page's links are read: a page other than a tool page links to it, or loads it. */
  usedByPublicPage: 1 << 31,
} as const;

/** Such as "404 Not Found". */
export const describeStatus = (status: number): string => `${status} ${STATUS_CODES[status] ?? ''}`.trimEnd();

/** Says how a broken URL fails, as the rest of a sentence. `status` is 0 if there was no response. */
export function describeFault(status: number): string {
  if (!status) return 'gives no response';
  return `returns ${describeStatus(status)}${status < 400 ? ' with no usable target' : ''}`;
}

export interface Chain {
  /** From the URL itself to the last one reached. */
  ids: number[];
  end: number;
  loops: boolean;
}

export function follow(onward: Uint32Array, start: number): Chain {
  const ids = [start];
  for (let next = onward[start]!; next && ids.length <= LIMITS.redirects + 1; next = onward[next]!) {
    if (ids.includes(next)) return { ids, end: next, loops: true };
    ids.push(next);
  }
  return { ids, end: ids.at(-1)!, loops: false };
}

/**
 * A few numbers for each URL, by its id; id 0 stands for a URL that the crawl never met. The arrays also span other
 * sessions' ids, but the operating system allocates only the parts that are written to.
 */
export class UrlIndex {
  readonly flags: Uint32Array;
  /** 0 without an answer. For an external URL, that of its last hop. */
  readonly status: Uint16Array;
  readonly redirect: Uint32Array;
  readonly canonical: Uint32Array;
  readonly nextPage: Uint32Array;
  /** The first page that links to it. */
  readonly linker: Uint32Array;
  /** The id of that link's place in its page. */
  readonly linkPlace: Uint32Array;
  readonly rank: Float32Array;
  /** Its place in the order in which the audit tested URLs, from 1. Unlike its id, that does not depend on which response came first. */
  readonly turn: Uint32Array;
  /** Gives the URL that stands for another when it is looked up. */
  localise = (url: string): string => url;
  readonly #ids: IdsByFingerprint;

  constructor(
    readonly size: number,
    count: number,
  ) {
    this.#ids = new IdsByFingerprint(count);
    const ids = () => new Uint32Array(size);
    this.flags = ids();
    this.redirect = ids();
    this.canonical = ids();
    this.nextPage = ids();
    this.linker = ids();
    this.linkPlace = ids();
    this.turn = ids();
    this.status = new Uint16Array(size);
    this.rank = new Float32Array(size);
  }

  add(id: number, url: string): void {
    this.#ids.set(fingerprint(url), id);
  }

  idOf(url: string | null | undefined): number {
    return url ? this.#ids.get(fingerprint(this.localise(url))) : 0;
  }

  /** True if any of the flags is set. */
  is(id: number, flags: number): boolean {
    return (this.flags[id]! & flags) !== 0;
  }

  mark(id: number, flags: number): void {
    if (id) this.flags[id]! |= flags;
  }

  /** For a canonicalised page, the indexable page that its canonical names. Otherwise 0. */
  originalOf(id: number): number {
    const original = this.canonical[id]!;
    return this.is(original, IS.indexable) ? original : 0;
  }

  chain(id: number): Chain {
    return follow(this.redirect, id);
  }

  /** What is wrong with a URL whose own response is broken. A redirect that ends badly has no fault of its own. */
  fault(id: number): string | undefined {
    return this.is(id, IS.broken) && !this.redirect[id] ? describeFault(this.status[id]!) : undefined;
  }

  /** Why a URL that is not an error stays out of the index. */
  exclusion(id: number, among = IS.noindex | IS.disallowed | IS.canonicalised): string | undefined {
    if (this.is(id, among & IS.disallowed)) return 'is blocked by robots.txt';
    if (this.is(id, among & IS.noindex)) return 'is noindex';
    return this.is(id, among & IS.canonicalised) ? 'is canonicalised to another URL' : undefined;
  }
}
