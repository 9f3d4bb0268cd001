import type { Row } from '../../../src-shared/tables/column';
import type { Query } from '../../../src-shared/tables/query';
import { TABLE_SQL } from '.';
import type { Scan, Scanner } from './scanner';

/** A query's rows in order, as packed columns give them. */
export interface PackedRows {
  total: number;
  /** The keys of a range of rows. Unless `from` is given, a key is the pair of a row's driving id and its position. */
  keysAt(offset: number, limit: number): unknown[];
  /** A FROM clause that gives the rows of the keys in the JSON array `@keys`, with their places in it as `k.key`. */
  from?: string;
  /** True once the packed columns that `keysAt` reads have been dropped. */
  isGone?: () => boolean;
}

export type ReadRows = (offset: number, limit: number) => Row[];

type RowPair = [drivingId: number, position: number];

type ListPacked = (query: Query, signal?: AbortSignal) => Promise<PackedRows | undefined>;

/** Scans for a query's rows, and puts their keys into the temporary table `keys`, in order. */
async function scanKeys(scanner: Scanner, scan: Scan, keys: string): Promise<void> {
  const { query } = scan;
  const { sort } = query;
  const position = TABLE_SQL[query.table].position ?? '0';
  if (!sort) return scanner.insert(scan, keys, ['p.id', position]);
  const { catalogue } = scan.writer;
  const sql = catalogue.sql(sort.column);
  const value = catalogue.column(sort.column).type === 'text' ? `sort_key(${sql})` : sql;
  const order = `value ${sort.descending ? 'DESC' : 'ASC'} NULLS LAST, id, position`;
  await scanner.gather(scan, { id: 'p.id', position, value }, (unsorted) =>
    scanner.db.sqlite.exec(`INSERT INTO ${keys} (id, position) SELECT id, position FROM ${unsorted} ORDER BY ${order}`),
  );
}

/** The keys of a query's rows, numbered in order. Any range of the rows is then as quick to read as the first. */
export class Listing {
  private constructor(
    private readonly scanner: Scanner,
    private readonly query: Query,
    /** Packed rows, or the name of a temporary table. */
    private readonly keys: PackedRows | string,
    readonly total: number,
    /** Some columns have other values in a segment, or under a plan. */
    private readonly views: Pick<Scan, 'segment' | 'rehearsal'> = {},
  ) {}

  static async of(scanner: Scanner, query: Query, signal?: AbortSignal, listPacked?: ListPacked): Promise<Listing> {
    const rows = await listPacked?.(query, signal);
    if (rows) return new Listing(scanner, query, rows, rows.total);
    const scan = scanner.scanOf(query, signal);
    const keys = scanner.scratch('id, position');
    try {
      await scanKeys(scanner, scan, keys);
    } catch (error) {
      scanner.drop(keys);
      throw error;
    }
    const total = scanner.db.sqlite.prepare(`SELECT coalesce(max(rowid), 0) FROM ${keys}`).pluck().get() as number;
    return new Listing(scanner, query, keys, total, { segment: scan.segment, rehearsal: scan.rehearsal });
  }

  /** Returns a function that reads these columns of a range of rows. */
  reader(columns: string[]): ReadRows {
    return this.sqlReader(this.scanner.scanOf(this.query).writer.catalogue.selectList(columns));
  }

  /** Like `reader`, for any list of expressions over the table's joins. */
  sqlReader(selectList: string): ReadRows {
    const { scanner, query, keys } = this;
    const { drivingTable, joins = '', position = '0', isFromList } = TABLE_SQL[query.table];
    const scan = { ...scanner.scanOf(query), ...this.views };
    if (isFromList) return this.#listReader(scan, selectList);
    const selectFrom = (rest: string) => scanner.prepare(scan, `SELECT ${selectList} FROM ${rest}`);
    const joinRows = (id: string, place: string) =>
      `CROSS JOIN ${drivingTable} p ${joins} WHERE p.session_id = @sessionId AND p.id = ${id} AND ${position} = ${place}`;
    if (typeof keys === 'string') {
      const inRange = 'k.rowid > @offset AND k.rowid <= @offset + @limit';
      const run = selectFrom(`${keys} k ${joinRows('k.id', 'k.position')} AND ${inRange} ORDER BY k.rowid`);
      return (offset, limit) => run({ offset, limit });
    }
    const from = keys.from ?? `json_each(@keys) k ${joinRows('k.value ->> 0', 'k.value ->> 1')}`;
    const run = selectFrom(`${from} ORDER BY k.key`);
    return (offset, limit) => run({ keys: JSON.stringify(keys.keysAt(offset, limit)) });
  }

  /** Goes through each page's list once, however many of its rows are wanted, and then puts the rows in order. */
  #listReader(scan: Scan, selectList: string): ReadRows {
    const { drivingTable, joins, position } = TABLE_SQL[this.query.table];
    const rowKey = `concat(p.id, ' ', ${position})`;
    const run = this.scanner.prepare(
      scan,
      `SELECT ${selectList}, ${rowKey} AS rowKey FROM json_each(@ids) wanted CROSS JOIN ${drivingTable} p ${joins}
       WHERE p.session_id = @sessionId AND p.id = wanted.value AND ${rowKey} IN (SELECT value FROM json_each(@rowKeys))`,
    );
    return (offset, limit) => {
      const pairs = this.#pairsAt(offset, limit);
      const ids = [...new Set(pairs.map(([id]) => id))];
      const rowKeys = pairs.map((pair) => pair.join(' '));
      const found = run({ ids: JSON.stringify(ids), rowKeys: JSON.stringify(rowKeys) });
      const rows = new Map(found.map(({ rowKey: key, ...row }) => [key, row]));
      return rowKeys.map((key) => rows.get(key)).filter((row) => row !== undefined);
    };
  }

  #pairsAt(offset: number, limit: number): RowPair[] {
    const { keys } = this;
    if (typeof keys !== 'string') return keys.keysAt(offset, limit) as RowPair[];
    const sql = `SELECT id, position FROM ${keys} WHERE rowid > @offset ORDER BY rowid LIMIT @limit`;
    return this.scanner.db.sqlite.prepare(sql).raw().all({ offset, limit }) as RowPair[];
  }

  get isGone(): boolean {
    return typeof this.keys !== 'string' && !!this.keys.isGone?.();
  }

  drop(): void {
    if (typeof this.keys === 'string') this.scanner.drop(this.keys);
  }
}

interface CachedListing {
  listing: Promise<Listing>;
  stamp: string;
  /** While a crawl runs, the listing is used until this time even though there are new rows. */
  freshUntil: number;
  /** Aborts the making of the listing. Undefined once it is made. */
  signal: AbortSignal | undefined;
  made?: Listing;
}

const MOST_CACHED = 12;
const FRESH_MS = 500;

/** The listings of recent queries, so that scrolling does not filter and sort again. */
export class Listings {
  /** The one that was used longest ago comes first. */
  readonly #cache = new Map<string, CachedListing>();

  constructor(
    private readonly scanner: Scanner,
    private readonly listPacked: ListPacked,
  ) {}

  /** `isHeld` asks for the listing that was given before, even if the session has changed since. */
  get(query: Query, isHeld: boolean, signal?: AbortSignal): Promise<Listing> {
    const key = JSON.stringify(query);
    const { stamp: ofTable, isRunning } = this.scanner.stateOf(query.sessionId, query.table);
    const stamp = ofTable + this.scanner.segments.stampOf(query);
    let cached = this.#cache.get(key);
    const isReadable = !cached?.signal?.aborted && !cached?.made?.isGone;
    const isRecent = isRunning && performance.now() < (cached?.freshUntil ?? 0);
    if (!cached || !isReadable || !(isHeld || isRecent || cached.stamp === stamp)) {
      this.#forget(key);
      cached = this.#make(key, query, stamp, signal);
    }
    this.#cache.delete(key);
    this.#cache.set(key, cached);
    if (this.#cache.size > MOST_CACHED) this.#forget(this.#cache.keys().next().value!);
    return cached.listing;
  }

  #make(key: string, query: Query, stamp: string, signal: AbortSignal | undefined): CachedListing {
    const startedAt = performance.now();
    const listing = Listing.of(this.scanner, query, signal, this.listPacked);
    const cached: CachedListing = { listing, stamp, freshUntil: Infinity, signal };
    listing.then(
      (made) => {
        const now = performance.now();
        cached.made = made;
        cached.signal = undefined;
        // While a crawl runs, listing it again may take a fifth of this thread's time at most.
        cached.freshUntil = now + Math.max(FRESH_MS, 4 * (now - startedAt));
      },
      () => {
        if (this.#cache.get(key) === cached) this.#cache.delete(key);
      },
    );
    return cached;
  }

  #forget(key: string): void {
    // Requests that still wait for it read their rows as soon as it is made, so it is dropped a turn later.
    this.#cache.get(key)?.listing.then(
      (listing) => setImmediate(() => listing.drop()),
      () => undefined,
    );
    this.#cache.delete(key);
  }
}
