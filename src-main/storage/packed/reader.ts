import { setImmediate as nextTurn } from 'node:timers/promises';
import type { CheckedInput } from '../../../src-shared/calls/contract';
import type { Folder, Tally, ValueTally } from '../../../src-shared/calls/explore';
import { isLive } from '../../../src-shared/crawl/session';
import { LIMITS } from '../../../src-shared/limits';
import { all, conditionsOf, type Filter, type Query } from '../../../src-shared/tables/query';
import { refuseIncomplete } from '../tables';
import { Catalogue } from '../tables/catalogue';
import { singleDrivingId, wholeFilter } from '../tables/filter';
import type { PackedRows } from '../tables/listing';
import type { Scanner } from '../tables/scanner';
import { getSession } from '../workspace/sessions';
import { alternatesFrame, byPageAndPosition, pagesWithAlternates } from './alternates';
import type { Steps } from './arrays';
import { isPackable } from './conditions';
import { PACKED_TABLES } from './contents';
import { FinishedCrawl } from './finished-crawl';
import { columnsOf, countFlat, countFlatValues, flatFrame, listFlat } from './flat';
import { listPackedFolder } from './folders';
import type { Frame } from './frame';
import { firstSourceAt } from './inlinks';
import { canAnswerInverted, InvertedTable, isInverted } from './inverted';
import { countInverted, countInvertedValues, firstFacetValues } from './inverted-counts';
import { listInverted } from './inverted-listing';
import { PackCache } from './pack-cache';
import { usablePacks } from './packs';
import { askedOfPages, extraColumnsOf, type Question } from './page-tables';
import { isFolder } from './url-order';

const MOST_OPEN_CRAWLS = 2;
/** The arrays that one screen needs grow with the crawl. A cache that cannot hold them all decodes each again and again. */
const CACHE_BYTES = { least: 160 << 20, perPage: 160, most: 480 << 20 };
/** How long one request may keep the others waiting, give or take a step. */
const TURN_MS = 10;

interface OpenCrawl {
  crawl: FinishedCrawl;
  /** What `#stamp` gave when the crawl was opened. */
  stamp: string;
}

/** One request, and how it is answered from each of the two layouts. */
interface PackedRequest<Result> {
  query: Query;
  filters: Filter[];
  /** The column that it sorts by, if any. */
  sort?: string;
  /** The column whose values it counts, if any. */
  groupBy?: string;
  /** The column that it adds up, if any. */
  sum?: string;
  signal?: AbortSignal;
  flat?: (frame: Frame) => Steps<Result | undefined>;
  inverted?: (table: InvertedTable) => Steps<Result | undefined>;
}

/**
 * Answers from packed columns, for a session whose crawl is not running. A method returns undefined when packed columns
 * cannot give the answer, and the caller then uses a scan.
 */
export class PackedReader {
  /** By session id. The one that was used longest ago comes first. */
  readonly #open = new Map<number, OpenCrawl>();

  /** Resolves once the listings under way are made. Counts wait for it, since the rows matter more. */
  #listingsDone = Promise.resolve();

  constructor(private readonly scanner: Scanner) {}

  list(query: Query, signal?: AbortSignal): Promise<PackedRows | undefined> {
    const listed = this.#list(query, signal);
    this.#listingsDone = Promise.allSettled([this.#listingsDone, listed]).then(() => undefined);
    return listed;
  }

  async #list(given: Query, signal: AbortSignal | undefined): Promise<PackedRows | undefined> {
    const { query } = this.#asPacked({ query: given });
    // Unsorted findings are already in the order of their index, so a scan is quick.
    if (query.table === 'findings' && !query.sort) return undefined;
    const filter = wholeFilter(query);
    const isReplaced = (crawl: FinishedCrawl) => this.#openCrawl(query.sessionId)?.crawl !== crawl;
    return this.#answer({
      query,
      filters: [filter],
      sort: query.sort?.column,
      signal,
      *flat(frame) {
        const rows = yield* listFlat(frame, filter, query.sort);
        return frame.table === 'hreflang' ? byPageAndPosition(rows) : rows;
      },
      *inverted(table) {
        const rows = yield* listInverted(table, query);
        return { ...rows, isGone: () => isReplaced(table.pages.crawl) };
      },
    });
  }

  async countRows(input: CheckedInput<'countRows'>, signal?: AbortSignal): Promise<Tally[] | undefined> {
    const { query, filters: wanted, sum } = this.#asPacked(input);
    const filters = wanted.map((filter) => all(wholeFilter(query), filter));
    await nextTurn();
    await this.#listingsDone;
    return this.#answer({
      query,
      filters,
      sum,
      signal,
      flat: (frame) => countFlat(frame, filters, sum),
      inverted: (table) => countInverted(table, filters),
    });
  }

  async countValues(input: CheckedInput<'countValues'>): Promise<ValueTally[] | undefined> {
    const { query, column, sum } = this.#asPacked(input);
    const filter = wholeFilter(query);
    const tallies = await this.#answer({
      query,
      filters: [filter],
      groupBy: column,
      sum,
      flat: (frame) => countFlatValues(frame, filter, column, sum),
      inverted: (table) => countInvertedValues(table, filter, column),
    });
    return tallies?.sort((a, b) => b.count - a.count).slice(0, LIMITS.countedValues);
  }

  async listFolder(wanted: CheckedInput<'listFolder'>): Promise<Folder | undefined> {
    if (!isFolder(wanted.folder) || wanted.sum === 'rehearsed_pagerank') return undefined;
    const { query } = this.#asPacked<Question>({ query: { ...wanted, table: 'pages' }, column: wanted.mix });
    const filter = wholeFilter(query);
    return this.#answer({
      query,
      filters: [filter],
      groupBy: wanted.mix,
      flat: (pages) => listPackedFolder(pages, filter, wanted),
    });
  }

  /** The ids of the resources in a query's rows of `resource-uses`. */
  async resourcesIn(given: Query): Promise<number[] | undefined> {
    const { query } = this.#asPacked({ query: given });
    const filter = wholeFilter(query);
    return this.#answer({ query, filters: [filter], inverted: (uses) => firstFacetValues(uses, filter) });
  }

  /** For a table that most pages may have no rows in, the ids of the pages that have some, in order. */
  async pagesWithRows({ sessionId, table }: Query): Promise<Float64Array | undefined> {
    if (table !== 'hreflang') return undefined;
    return (await this.#run(sessionId, undefined, pagesWithAlternates))?.ids;
  }

  /** The first page at this depth that links to a page, or null if none does. It uses the links only if they are packed. */
  firstSource(sessionId: number, pageId: number, depth: number): Promise<number | null | undefined> {
    return this.#run(sessionId, undefined, function* (crawl) {
      const links = crawl.cache.has('links') ? yield* InvertedTable.of(crawl, 'links') : undefined;
      if (!links) return undefined;
      return (yield* firstSourceAt(links, pageId, depth)) ?? null;
    });
  }

  /**
   * Rewrites a question for the column store: a table that is packed with the pages becomes the pages table, and a segment
   * of pages becomes a filter. A wrong question is refused first, in the same words as by a scan.
   */
  #asPacked<Asked extends Question>(question: Asked): Asked {
    const { query, filters = [], column, sum } = question;
    const scan = this.scanner.scanOf(query);
    refuseIncomplete(query);
    scan.writer.query(scan.query);
    for (const key of [...columnsOf(...filters), query.sort?.column, column, sum])
      if (key !== undefined) scan.writer.catalogue.column(key);
    const ofPages = askedOfPages(question);
    return { ...ofPages, query: this.scanner.segments.asFilter(ofPages.query) };
  }

  async #answer<Result>(request: PackedRequest<Result>): Promise<Result | undefined> {
    const { query, filters, sort, groupBy, sum } = request;
    const { table } = query;
    const columns = [...columnsOf(...filters), sort, groupBy, sum].filter((key) => key !== undefined);
    const catalogue = Catalogue.of(this.scanner.db, query, extraColumnsOf(table));
    if (columns.some((key) => catalogue.column(key).isNeverPacked)) return undefined;

    const among = this.scanner.segments.filterOf(query);
    const pages = among && this.scanner.scanOf({ sessionId: query.sessionId, table: 'pages' }).writer.catalogue;
    if (pages && !(isInverted(table) && conditionsOf(among).every((each) => isPackable(pages, each)))) return undefined;
    if (singleDrivingId(query) !== undefined) return undefined;
    if (groupBy && catalogue.isText(groupBy)) return undefined;
    if (sum && (isInverted(table) || catalogue.column(sum).type !== 'number')) return undefined;
    if (!filters.flatMap(conditionsOf).every((condition) => isPackable(catalogue, condition))) return undefined;

    return this.#run(query.sessionId, request.signal, function* (crawl): Steps<Result | undefined> {
      if (request.flat && table === 'pages') return yield* request.flat(yield* flatFrame(crawl, table));
      if (request.flat && table === 'hreflang') {
        const alternates = yield* alternatesFrame(crawl);
        return alternates && (yield* request.flat(alternates));
      }
      if (request.flat && table === 'findings') {
        // A scan skips the findings of other fixes without reading them, which is quicker than packing a column now.
        const isPacked = crawl.cache.has(table) && columns.every((key) => crawl.cache.has(`${table}.${key}`));
        return isPacked ? yield* request.flat(yield* flatFrame(crawl, table)) : undefined;
      }
      if (!request.inverted || !isInverted(table) || !canAnswerInverted(table, filters, columns)) return undefined;
      const inverted = yield* InvertedTable.of(crawl, table, among);
      return inverted && (yield* request.inverted(inverted));
    });
  }

  /** Does the work in turns. If the session changes meanwhile, it gives up and returns undefined. */
  async #run<Result>(
    sessionId: number,
    signal: AbortSignal | undefined,
    work: (crawl: FinishedCrawl) => Steps<Result | undefined>,
  ): Promise<Result | undefined> {
    // Waiting first means that of several requests in the queue only the newest does any work.
    await nextTurn();
    const open = this.#openCrawl(sessionId);
    if (!open) return undefined;
    const steps = work(open.crawl);
    try {
      while (this.#open.get(sessionId) === open) {
        signal?.throwIfAborted();
        const step = this.#takeTurn(open, steps);
        if (step.done) return step.value;
        await nextTurn();
      }
      return undefined;
    } finally {
      steps.return(undefined);
    }
  }

  /** A turn is one transaction, so that no other thread can remove a pack between the check and the read. */
  #takeTurn<Result>({ crawl, stamp }: OpenCrawl, steps: Steps<Result>): IteratorResult<number, Result | undefined> {
    const { db } = this.scanner;
    db.run('BEGIN');
    try {
      if (this.#stamp(crawl.sessionId) !== stamp) return { done: true, value: undefined };
      const until = performance.now() + TURN_MS;
      let step = steps.next();
      while (!step.done && performance.now() <= until) step = steps.next();
      return step;
    } finally {
      // It commits after an error too, because the cache has already noted what the earlier steps wrote.
      if (db.sqlite.inTransaction) db.run('COMMIT');
    }
  }

  /** Changes whenever the session's data changes, or a pack of it comes or goes. */
  #stamp(sessionId: number): string {
    const packIds = usablePacks(this.scanner.db, sessionId).map(({ id }) => id);
    return `${this.scanner.stateOf(sessionId, ...PACKED_TABLES).stamp} ${packIds.join()}`;
  }

  /** The session as it is now, opened again if it has changed. Undefined while its crawl is running. */
  #openCrawl(sessionId: number): OpenCrawl | undefined {
    const { scanner } = this;
    const stamp = this.#stamp(sessionId);
    let open = this.#open.get(sessionId);
    this.#open.delete(sessionId);
    if (open?.stamp !== stamp) {
      open?.crawl.cache.clear();
      const packs = usablePacks(scanner.db, sessionId);
      const { status, progress } = getSession(scanner.db, sessionId);
      if (!packs.length && isLive(status)) return undefined;
      const { least, perPage, most } = CACHE_BYTES;
      const cacheBytes = Math.min(most, Math.max(least, perPage * progress.fetched));
      open = { stamp, crawl: new FinishedCrawl(scanner, sessionId, new PackCache(scanner.db, packs, cacheBytes)) };
    }
    this.#open.set(sessionId, open);
    for (const [oldId, old] of [...this.#open].slice(0, -MOST_OPEN_CRAWLS)) {
      this.#open.delete(oldId);
      old.crawl.cache.clear();
    }
    return open;
  }
}
