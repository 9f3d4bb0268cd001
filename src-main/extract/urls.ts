import '@exodus/bytes/encoding.js';
import { percentEncodeAfterEncoding } from '@exodus/bytes/whatwg.js';
import { LIMITS } from '../../src-shared/limits';

export const isHttp = (url: string): boolean => url.startsWith('http://') || url.startsWith('https://');

/** In a serialised URL the first "#" is always the start of the fragment. */
export function splitFragment(url: string): [url: string, fragment: string] {
  const at = url.indexOf('#');
  return at < 0 ? [url, ''] : [url.slice(0, at), url.slice(at + 1)];
}

const NON_ASCII = /[\u0080-\uffff]/;

/** A browser writes a link's query in the page's own encoding; `URL` knows only UTF-8. */
function encodeQuery(href: string, encoding: string): string {
  if (encoding.startsWith('UTF-') || encoding === 'replacement' || !NON_ASCII.test(href)) return href;
  return href.replace(/^([^?#]*\?)([^#]*)/, (_, before: string, query: string) => {
    return before + query.replace(/[\u0080-\uffff]+/g, (run) => percentEncodeAfterEncoding(encoding, run, ` "#'<>`));
  });
}

/**
 * Resolves by the URL Standard, whatever the scheme, and keeps the fragment. An overlong URL is cut one character
 * past the limit: enough for the crawl to refuse it, and to report it.
 */
export const resolveAny = (href: string, base?: string, encoding = 'UTF-8'): string | undefined =>
  URL.parse(encodeQuery(href, encoding), base)?.href.slice(0, LIMITS.urlLength + 1);

/** The URL that Silkmap would crawl for a reference: http(s), without its fragment. */
export function resolveHttp(href: string, base?: string, encoding?: string): string | undefined {
  const url = resolveAny(href, base, encoding);
  return url !== undefined && isHttp(url) ? splitFragment(url)[0] : undefined;
}

export const isAbsolute = (href: string): boolean => /^\s*https?:\/\//i.test(href);

/** Resolves a page's references against its base URL and in its encoding. */
export type Resolve = (href: string) => string | undefined;
