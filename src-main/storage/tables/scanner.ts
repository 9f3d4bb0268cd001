import { setImmediate as nextTurn } from 'node:timers/promises';
import { SOURCES_OF_TABLE, type TableName } from '../../../src-shared/tables';
import type { Plan } from '../../../src-shared/planning/plan';
import type { Cell, Row } from '../../../src-shared/tables/column';
import { withinFolder, type Query, type RobotsDraft } from '../../../src-shared/tables/query';
import { refuseIncomplete, TABLE_SQL } from '.';
import type { Db } from '../database';
import { SegmentReader, type SegmentView } from '../segments/reader';
import { getSession } from '../workspace/sessions';
import { Catalogue } from './catalogue';
import { singleDrivingId, FilterWriter, textSearchOf } from './filter';
import { addTableFunctions } from './functions';
import { LOOKUPS, withPackedLookups } from './lookups';
import { revisionsOf } from './revisions';
import { SLOW_REGEX, SLOW_ROBOTS, withinTime } from './time-limit';
import { UsedResources } from './used-resources';

/** What a draft robots.txt changes for a URL. Undefined if nothing. */
export type DraftTest = (url: string) => { change: string; rule: string } | undefined;

export interface Scan {
  query: Query;
  writer: FilterWriter;
  signal?: AbortSignal;
  /** What the query's segment holds, once that is known. */
  segment?: SegmentView | undefined;
  /** What the query's plan would do, once that is known. */
  rehearsal?: RehearsedPages | undefined;
}

export type RehearsedField = 'status' | 'indexability' | 'depth' | 'pagerank' | 'effects';

export interface RehearsedPages {
  valueOf(pageId: number, field: RehearsedField): Cell;
}

/** The range of ids for a statement that is not run on a slice. */
const EVERY_ID = { after: 0, last: Number.MAX_SAFE_INTEGER };

/**
 * Runs SQL over a table a slice at a time. So no read is long enough to hold up the write-ahead log, other requests
 * get their turn, and one that is no longer wanted can be dropped.
 */
export class Scanner {
  readonly usedResources: UsedResources;
  readonly segments = new SegmentReader(this);
  /** Works out a query's plan. The analysis does that, so whoever answers the reads sets this. */
  rehearse: ((sessionId: number, plan: Plan) => Promise<RehearsedPages>) | undefined;
  /** Gives the ids of the only pages that can have rows in a query's table, in order, if they are known. A scan skips the others. */
  findPagesWithRows: ((query: Query) => Promise<Float64Array | undefined>) | undefined;
  readonly #filled = new Map<string, { stamp: string; freshUntil: number }>();
  #draftTest: DraftTest | undefined;
  /** The resources that the slice in hand is limited to. */
  #usedIds: Set<number> | undefined;
  #segment: SegmentView | undefined;
  #rehearsal: RehearsedPages | undefined;
  #scratches = 0;

  constructor(
    readonly db: Db,
    private readonly draftTestFor: (sessionId: number, draft: RobotsDraft) => DraftTest,
    /** Finds the pack that holds a session's lookups. Without one, each lookup is worked out when it is needed. */
    private readonly packWithLookups: (db: Db, sessionId: number) => number | undefined = () => undefined,
  ) {
    this.usedResources = new UsedResources(db, (uses) => this.#resourceIdsIn(uses));
    addTableFunctions(db);
    db.sqlite.function('draft_change', (url) => this.#draftTest?.(url as string)?.change ?? null);
    db.sqlite.function('draft_rule', (url) => this.#draftTest?.(url as string)?.rule ?? null);
    db.sqlite.function('is_used', (id) => Number(this.#usedIds?.has(id as number)));
    db.sqlite.function(
      'rehearsed',
      (id, field) => this.#rehearsal?.valueOf(id as number, field as RehearsedField) ?? null,
    );
    db.sqlite.function('in_segment', (id) => Number(this.#segment?.has(id)));
    db.sqlite.function('segment_value', (key, field, whole: unknown) =>
      this.#segment ? (this.#segment.valuesOf(key as string)?.[field as string] ?? null) : whole,
    );
    for (const [name, { columns }] of Object.entries(LOOKUPS))
      db.sqlite.exec(
        `CREATE TEMP TABLE IF NOT EXISTS ${name} (session_id, ${columns}, PRIMARY KEY (session_id, id)) WITHOUT ROWID`,
      );
  }

  /** The `stamp` changes whenever anything does that a session's tables are read from. */
  stateOf(sessionId: number, ...tables: TableName[]): { stamp: string; isRunning: boolean } {
    const { status, analysedAt, progress } = getSession(this.db, sessionId);
    const sources = new Set(tables.flatMap((table) => SOURCES_OF_TABLE[table]));
    // A running crawl adds rows without raising its revision, so its progress is part of the stamp.
    const stamp = JSON.stringify([status, analysedAt, progress, revisionsOf(this.db, sessionId, [...sources])]);
    return { stamp, isRunning: status === 'running' };
  }

  scanOf(query: Query, signal?: AbortSignal): Scan {
    return { query: this.segments.asFilter(query), signal, writer: new FilterWriter(Catalogue.of(this.db, query)) };
  }

  idsOfPagesIn(query: Pick<Query, 'sessionId' | 'segment'>): AsyncGenerator<Row[]> {
    return this.slices(this.scanOf({ ...query, table: 'pages' }), 'SELECT p.id');
  }

  /** The ids of the resources that the pages of a folder or a segment use. */
  resourcesUsedBy({
    sessionId,
    usedIn,
    segment,
  }: Pick<Query, 'sessionId' | 'usedIn' | 'segment'>): Promise<Set<number>> {
    const uses = withinFolder({ sessionId, segment, table: 'resource-uses' }, usedIn);
    return this.usedResources.in(uses, this.stateOf(sessionId, 'resource-uses').stamp + this.segments.stampOf(uses));
  }

  /** Makes a temporary table, which SQLite keeps on disk once it outgrows its cache. */
  scratch(columns: string): string {
    const name = `temp.scratch_${this.#scratches++}`;
    this.db.sqlite.exec(`CREATE TABLE ${name} (${columns})`);
    return name;
  }

  drop(scratch: string): void {
    this.db.sqlite.exec(`DROP TABLE ${scratch}`);
  }

  /** Returns a function that runs `sql` with the scan's values, and gives its rows if it has any. */
  prepare(scan: Scan, sql: string): (values: object) => Row[] {
    const { sessionId, baselineSessionId, draft } = scan.query;
    const statement = this.db.sqlite.prepare(this.#withLookups(sessionId, sql));
    const draftTest = draft && this.draftTestFor(sessionId, draft);
    const { patterns } = scan.writer;
    const overrunMessage = draftTest ? SLOW_ROBOTS : SLOW_REGEX;
    const textSearch = sql.includes('@textSearch') ? textSearchOf(scan.query) : null;
    const hasUserPatterns = !!draftTest || patterns.length > 0;
    const userPatterns = JSON.stringify([draft, patterns]);
    return (more) => {
      const values = { ...scan.writer.values, ...EVERY_ID, sessionId, baselineSessionId, textSearch, ...more };
      const run = (): Row[] => {
        if (statement.reader) return statement.all(values) as Row[];
        statement.run(values);
        return [];
      };
      this.#draftTest = draftTest;
      this.#segment = scan.segment;
      this.#rehearsal = scan.rehearsal;
      return hasUserPatterns ? withinTime(run, overrunMessage, userPatterns) : run();
    };
  }

  /** Runs `${head} FROM … WHERE … ${tail}` on each slice of the query's rows. */
  async *slices(scan: Scan, head: string, tail = ''): AsyncGenerator<Row[]> {
    const { query, writer, signal } = scan;
    const {
      drivingTable,
      drivingFilter = 'true',
      sliceRows,
      joins = '',
      where = 'true',
      inSegment,
    } = TABLE_SQL[query.table];
    refuseIncomplete(query);
    const inSlice = `p.session_id = @sessionId AND ${drivingFilter} AND p.id > @after`;
    const isByUse = query.usedIn || (query.segment !== undefined && inSegment === 'uses');
    const usedIds = isByUse ? await this.resourcesUsedBy(query) : undefined;
    scan.segment ??= await this.segments.viewFor(query);
    if (query.plan) scan.rehearsal ??= await this.rehearse?.(query.sessionId, query.plan);
    const conditions = [
      scan.segment && typeof inSegment === 'object' ? inSegment.where : 'true',
      where,
      usedIds ? 'is_used(p.url_id)' : 'true',
      writer.query(query),
    ].join(' AND ');
    const run = this.prepare(
      scan,
      `${head} FROM ${drivingTable} p ${joins} WHERE ${inSlice} AND p.id <= @last AND ${conditions} ${tail}`,
    );
    const lastOf = this.prepare(
      { query: { ...query, draft: undefined }, writer: new FilterWriter(writer.catalogue) },
      `SELECT p.id FROM ${drivingTable} p WHERE ${inSlice} ORDER BY p.id LIMIT 1 OFFSET ${sliceRows - 1}`,
    );
    const singleId = singleDrivingId(query);
    let after = singleId === undefined ? 0 : singleId - 1;
    const pageIds = singleId === undefined ? (await this.findPagesWithRows?.(query))?.values() : undefined;
    for (;;) {
      if (pageIds) after = (pageIds.find((id) => id > after) ?? EVERY_ID.last) - 1;
      // This waits before the first slice too, so that of several requests in the queue only the newest does any work.
      await nextTurn();
      signal?.throwIfAborted();
      const endOfSlice = singleId === undefined ? (lastOf({ after })[0]?.id as number | undefined) : undefined;
      this.#usedIds = usedIds;
      yield run({ after, last: singleId ?? endOfSlice ?? EVERY_ID.last });
      if (endOfSlice === undefined) return;
      after = endOfSlice;
    }
  }

  /** Puts expressions of each of the query's rows into a temporary table, for as long as `use` takes. */
  async gather<Result>(scan: Scan, columns: Record<string, string>, use: (scratch: string) => Result): Promise<Result> {
    const scratch = this.scratch(Object.keys(columns).join());
    try {
      await this.insert(scan, scratch, Object.values(columns));
      return use(scratch);
    } finally {
      this.drop(scratch);
    }
  }

  async insert(scan: Scan, scratch: string, expressions: string[]): Promise<void> {
    const slices = this.slices(scan, `INSERT INTO ${scratch} SELECT ${expressions.join()}`);
    let step = await slices.next();
    while (!step.done) step = await slices.next();
  }

  /** Makes the lookups that `sql` names ready, and returns it as it must be run. */
  #withLookups(sessionId: number, given: string): string {
    const packId = given.includes('lookup_') && this.packWithLookups(this.db, sessionId);
    const sql = packId ? withPackedLookups(given, packId) : given;
    for (const [name, { fill }] of Object.entries(LOOKUPS)) {
      if (!sql.includes(name)) continue;
      const { stamp, isRunning } = this.stateOf(sessionId, 'pages');
      const startedAt = performance.now();
      const old = this.#filled.get(`${name} ${sessionId}`);
      if (old && (old.stamp === stamp || (isRunning && startedAt < old.freshUntil))) continue;
      this.db.run(`DELETE FROM ${name} WHERE session_id = ?`, sessionId);
      this.db.run(`INSERT INTO ${name} SELECT @sessionId, * FROM (${fill})`, { sessionId });
      // While a crawl runs, filling it again may take a twentieth of this thread's time at most.
      this.#filled.set(`${name} ${sessionId}`, { stamp, freshUntil: startedAt + 20 * (performance.now() - startedAt) });
    }
    return sql;
  }

  async #resourceIdsIn(uses: Query): Promise<Set<number>> {
    const ids = new Set<number>();
    for await (const rows of this.slices(this.scanOf(uses), 'SELECT DISTINCT r.url_id AS id'))
      for (const { id } of rows) ids.add(id as number);
    return ids;
  }
}
