import type { Db } from '../database';
import { PACKED_LOOKUPS, packLookup, packLookupRows } from '../tables/lookups';
import { Scanner } from '../tables/scanner';
import { getDataMatches } from '../traffic/join';
import { alternatesFrame } from './alternates';
import type { Steps } from './arrays';
import { columnsIn, type PackKind } from './contents';
import { COPY_LOOKUPS, packCopies } from './copies';
import { FinishedCrawl } from './finished-crawl';
import { flatFrame } from './flat';
import { firstSource, packOutlinks } from './inlinks';
import { InvertedTable, type InvertedName } from './inverted';
import { INVERTED } from './layouts';
import { PackCache } from './pack-cache';
import { beginPack, finishPack, isPackDue, purgeRetiredPacks, usablePacks } from './packs';
import { packFolders } from './url-order';

/** A smaller crawl is packed when it is read, a column at a time, which takes about as long as a scan. */
export const FEWEST_PAGES = 20_000;
const CACHE_BYTES = 32 << 20;

/** Runs stages in turn, each with its share of the time, and yields the share of the whole that is done. */
function* inStages(stages: [share: number, steps: Steps][]): Steps {
  const whole = stages.reduce((total, [share]) => total + share, 0);
  let before = 0;
  for (const [share, steps] of stages) {
    let done = 0;
    for (const reached of steps) {
      done = Math.max(done, reached);
      yield (before + share * done) / whole;
    }
    before += share;
  }
}

type Fill = (crawl: FinishedCrawl, packId: number) => Steps;

/** Removes the session's stale packs, and stores a new one with whatever `fill` packs. */
function* buildPack(db: Db, sessionId: number, kind: PackKind, fill: Fill): Steps {
  yield* purgeRetiredPacks(db, sessionId);
  const earlierPacks = usablePacks(db, sessionId);
  const packId = beginPack(db, sessionId, kind);
  const cache = new PackCache(db, earlierPacks, CACHE_BYTES, packId);
  const noDraftTest = () => () => undefined;
  const scanner = new Scanner(db, noDraftTest, () => earlierPacks[0]?.id ?? packId);
  yield* fill(new FinishedCrawl(scanner, sessionId, cache), packId);
  finishPack(db, packId, cache.made);
}

/** The lookups that later stages make from packed columns, which is quicker than their SQL. */
const DERIVED_LOOKUPS = ['lookup_redirect_sources', ...Object.values(COPY_LOOKUPS)];

function* packLookups({ cache, sessionId }: FinishedCrawl, packId: number): Steps {
  for (const name of PACKED_LOOKUPS) {
    if (!DERIVED_LOOKUPS.includes(name)) yield* packLookup(cache.db, sessionId, packId, name);
  }
}

function* packInverted(crawl: FinishedCrawl, table: InvertedName): Steps {
  const inverted = yield* InvertedTable.of(crawl, table);
  if (!inverted) return;
  const packed = columnsIn('crawl', table);
  for (const [at, { columns }] of INVERTED[table].facets.entries())
    yield* inverted.facets[at]!.pack(columns.filter((key) => packed.includes(key)));
}

/** Packs the first link to each redirect and the counts of outlinks. The inverted links give both far faster than SQL. */
function* packFromLinks(crawl: FinishedCrawl, packId: number): Steps {
  const { sessionId, cache } = crawl;
  const links = yield* InvertedTable.of(crawl, 'links');
  if (!links) {
    yield* packLookup(cache.db, sessionId, packId, 'lookup_redirect_sources');
    return;
  }
  const sql = "SELECT id FROM page_rows WHERE session_id = ? AND outcome = 'redirect' ORDER BY id";
  const rows = cache.db.column<number>(sql, sessionId).map((page) => [page, firstSource(links, page) ?? null]);
  yield* packLookupRows(cache.db, packId, 'lookup_redirect_sources', rows);
  yield* packOutlinks(links);
}

function* packPages(crawl: FinishedCrawl, columns: string[]): Steps {
  const pages = yield* flatFrame(crawl, 'pages');
  yield* pages.pack(columns);
  yield* packFolders(pages);
}

function* packAlternates(crawl: FinishedCrawl): Steps {
  const alternates = yield* alternatesFrame(crawl);
  if (alternates) yield* alternates.pack(columnsIn('crawl', 'hreflang'));
}

/** Packs a large crawl, once its depths and PageRank are stored. It may be abandoned at any step, and run again. */
export function* buildCrawlPack(db: Db, sessionId: number, fewestPages = FEWEST_PAGES): Steps {
  const isLarge = db.value('SELECT 1 FROM page_rows WHERE session_id = ? LIMIT 1 OFFSET ?', sessionId, fewestPages - 1);
  if (!isLarge || !isPackDue(db, sessionId, 'crawl')) return;
  yield* buildPack(db, sessionId, 'crawl', (crawl, packId) => {
    const columns = columnsIn('crawl', 'pages');
    // The lookups of duplicates are made from packed columns, so the columns that read them have to wait.
    const readsCopies = (key: string) =>
      Object.values(COPY_LOOKUPS).some((lookup) => crawl.catalogue('pages').sql(key).includes(lookup));
    const firstColumns = columns.filter((key) => !readsCopies(key));
    return inStages([
      [5, packLookups(crawl, packId)],
      [30, packInverted(crawl, 'links')],
      [2, packFromLinks(crawl, packId)],
      [5, packInverted(crawl, 'images')],
      [3, packInverted(crawl, 'resource-uses')],
      [50, packPages(crawl, firstColumns)],
      [2, packCopies(crawl, packId)],
      [0, packPages(crawl, columns)],
      [3, packAlternates(crawl)],
    ]);
  });
}

/** Packs what the current audit adds to a crawl that is packed. */
export function* buildAuditPack(db: Db, sessionId: number): Steps {
  if (!isPackDue(db, sessionId, 'audit')) return;
  yield* buildPack(db, sessionId, 'audit', function* (crawl) {
    yield* packPages(crawl, columnsIn('audit', 'pages'));
    const findings = yield* flatFrame(crawl, 'findings');
    yield* findings.pack(columnsIn('audit', 'findings'));
  });
}

/** Packs the pages' traffic, if the crawl is packed and has any. */
export function* buildTrafficPack(db: Db, sessionId: number): Steps {
  if (!isPackDue(db, sessionId, 'traffic') || !getDataMatches(db, sessionId)) return;
  yield* buildPack(db, sessionId, 'traffic', (crawl) => packPages(crawl, columnsIn('traffic', 'pages')));
}

/** Packs the dates and the word count of the pages' text. The audit must have learnt which blocks repeat. */
export function* buildTextPack(db: Db, sessionId: number): Steps {
  if (!isPackDue(db, sessionId, 'text')) return;
  yield* buildPack(db, sessionId, 'text', (crawl) => packPages(crawl, columnsIn('text', 'pages')));
}
