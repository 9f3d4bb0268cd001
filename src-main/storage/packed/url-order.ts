import { release } from '../memory';
import { bisect, decodeInts, encodeInts, type Steps } from './arrays';
import type { FinishedCrawl } from './finished-crawl';
import type { Frame } from './frame';
import { maskOf, type Mask } from './masks';

/** Where the folders of a URL end. The first is its origin's. */
export function slashesOf(url: string): number[] {
  const slashes = [];
  const end = url.includes('?') ? url.indexOf('?') : url.length;
  let at = url.indexOf('/', url.indexOf('//') + 2);
  while (at >= 0 && at < end) {
    slashes.push(at);
    at = url.indexOf('/', at + 1);
  }
  return slashes;
}

export const isFolder = (path: string): boolean =>
  !path || (path.includes('//') && slashesOf(path).at(-1) === path.length - 1);

/** All of a crawl's URLs, and not only its pages'. Their index has them in order, so few need to be in memory at once. */
function* urlsInOrder({ cache, sessionId }: FinishedCrawl): Generator<[id: number, url: string]> {
  const sql = 'SELECT id, url FROM urls WHERE session_id = ? AND url > ? ORDER BY url LIMIT 1000';
  const after = (url: string) => cache.db.statement(sql).raw().all(sessionId, url) as [number, string][];
  for (let rows = after(''); rows.length; rows = after(rows.at(-1)![1])) yield* rows;
}

/**
 * In the order of their URLs, the pages of a folder lie together. For each place in that order this keeps the page,
 * how many folders it is in, and how many of those it shares with the page before.
 */
export function* packFolders(pages: Frame): Steps {
  yield* pages.pack(['url']);
  const { cache } = pages.crawl;
  yield* cache.ensure('folders', function* () {
    const { codes } = pages.coded('url');
    const { keys } = pages;
    const order = new Uint32Array(codes.length);
    // URLs are distinct and never empty, so their codes count up from 2.
    codes.forEach((code, row) => (order[code - 2] = row));
    const levels = new Uint32Array(codes.length);
    const shared = new Uint32Array(codes.length);
    let at = 0;
    let before = '';
    for (const [id, url] of urlsInOrder(pages.crawl)) {
      if (id !== keys[order[at]!]) continue;
      let same = 0;
      while (same < url.length && url.charCodeAt(same) === before.charCodeAt(same)) same++;
      const slashes = slashesOf(url);
      levels[at] = slashes.length;
      shared[at] = slashes.findLastIndex((slash) => slash < same) + 1;
      before = url;
      if (at++ % 50_000 === 0) yield at / order.length;
    }
    for (const [name, values] of Object.entries({ order, levels, shared }))
      cache.put(`folders/${name}`, encodeInts(values));
    release(order, levels, shared);
  });
}

export const inUrlOrder = (pages: Frame, name: 'order' | 'levels' | 'shared'): Uint32Array =>
  pages.crawl.cache.load(`folders/${name}`, decodeInts);

export const urlAt = (pages: Frame, place: number): string =>
  pages.crawl.cache.db.value('SELECT url FROM urls WHERE id = ?', pages.keys[inUrlOrder(pages, 'order')[place]!]);

/** The range, in URL order, of the pages whose URLs begin with `start`. */
export const placesUnder = (pages: Frame, start: string): [first: number, end: number] => [
  bisect(pages.keys.length, (at) => urlAt(pages, at) < start),
  bisect(pages.keys.length, (at) => urlAt(pages, at).slice(0, start.length) <= start),
];

export function pagesUnder(pages: Frame, start: string): Mask {
  const rows = inUrlOrder(pages, 'order').subarray(...placesUnder(pages, start));
  const mask = maskOf(pages.keys.length);
  for (let at = 0; at < rows.length; at++) mask[rows[at]!] = 1;
  return mask;
}
