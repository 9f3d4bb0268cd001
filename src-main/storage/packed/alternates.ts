import { FilterWriter } from '../tables/filter';
import type { PackedRows } from '../tables/listing';
import { encodeNumbers, type Steps } from './arrays';
import type { FinishedCrawl } from './finished-crawl';
import { amountsOf, flatFrame, passing } from './flat';
import { Frame } from './frame';
import { ALTERNATES, KEYS_PER_PAGE } from './layouts';
import { rowsOf } from './masks';
import { PAGES_WITH_ROWS } from './page-tables';

/** More than this would take too much memory to sort, so they are left to scans. */
const MOST_ALTERNATES = 2_000_000;
const PAGES_PER_STEP = 200;

/** The pages that declare alternates, in the order of their ids, and how many they declare in all. */
export function* pagesWithAlternates(crawl: FinishedCrawl): Steps<{ ids: Float64Array; declared: number }> {
  const pages = yield* flatFrame(crawl, 'pages');
  const rows = rowsOf(yield* passing(pages, PAGES_WITH_ROWS.hreflang));
  if (!rows.length) return { ids: new Float64Array(), declared: 0 };
  const { keys } = pages;
  const counts = amountsOf(pages, 'alternate_count');
  return {
    ids: new Float64Array(rows).map((row) => keys[row]!),
    declared: rows.reduce((total, row) => total + counts[row]!, 0),
  };
}

function* packKeys(crawl: FinishedCrawl, { ids, declared }: { ids: Float64Array; declared: number }): Steps {
  const { scanner, sessionId, cache } = crawl;
  const writer = new FilterWriter(crawl.catalogue('hreflang'));
  const read = scanner.prepare({ query: { sessionId, table: 'hreflang' }, writer }, ALTERNATES.keys);
  const keys = new Float64Array(declared);
  let count = 0;
  for (let first = 0; first < ids.length; first += PAGES_PER_STEP) {
    const [row] = read({ pageIds: `[${ids.subarray(first, first + PAGES_PER_STEP).join()}]` });
    for (const key of JSON.parse(row!.keys as string) as number[]) keys[count++] = key;
    yield (0.1 * first) / ids.length;
  }
  cache.put('hreflang/keys', encodeNumbers(keys.subarray(0, count)));
}

/** The frame of the `hreflang` table. Undefined if it has too many rows. */
export function* alternatesFrame(crawl: FinishedCrawl): Steps<Frame | undefined> {
  if (!crawl.cache.has('hreflang')) {
    const pages = yield* pagesWithAlternates(crawl);
    if (pages.declared > MOST_ALTERNATES) return undefined;
    yield* crawl.cache.ensure('hreflang', () => packKeys(crawl, pages));
  }
  return new Frame(crawl, 'hreflang', 'hreflang', ALTERNATES.from);
}

/** Turns the keys of a listing of alternates into page ids and positions, by which the table's own SQL finds the rows. */
export function byPageAndPosition(rows: PackedRows): PackedRows {
  const pairOf = (key: number) => [Math.floor(key / KEYS_PER_PAGE), key % KEYS_PER_PAGE];
  return { total: rows.total, keysAt: (offset, limit) => (rows.keysAt(offset, limit) as number[]).map(pairOf) };
}
