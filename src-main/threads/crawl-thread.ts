import { workerData, type MessagePort } from 'node:worker_threads';
import { SilkmapError } from '../../src-shared/errors';
import { plural } from '../../src-shared/text/format';
import type { RuleLines } from '../../src-shared/page-rules/lines';
import type { Session } from '../../src-shared/crawl/session';
import { readOverride } from '../../src-shared/settings/groups/access';
import type { Pace, Settings } from '../../src-shared/settings';
import { WriteMark } from '../../src-shared/crawl/write-mark';
import type { Schedule } from '../../src-shared/watch/schedule';
import { compareCrawls } from '../analysis/compare/compare';
import { tryCrawlers } from '../analysis/ai-crawlers/trial';
import type { Fetcher } from '../analysis/verify/recrawl';
import { verifyFix } from '../analysis/verify/verify';
import { checkKeyPages } from '../analysis/watch/key-pages';
import type { Judgement } from '../analysis/watch/site-state';
import { judgeCrawl } from '../analysis/watch/whole-crawl';
import type { OriginalCrawl } from '../crawl/plan';
import { ShutOutError } from '../crawl/blocks/blocks';
import { Coordinator } from '../crawl/coordinator';
import type { Access } from '../crawl/requests/credentials';
import { diagnose, type Ending } from '../crawl/diagnosis';
import type { RunOptions } from '../crawl/parts';
import { writing } from '../crawl/queue/lane';
import { PageFeed, type FedPage } from '../crawl/page-feed';
import type { Visitor } from '../crawl/requests/transport';
import { resolverWithOverrides } from '../fetch/address-guard';
import type { Connection } from '../fetch/route-client';
import { unanswered } from '../fetch/send';
import { browserBehind } from '../render/relay';
import { lastMapOf } from '../storage/compare/comparisons';
import { explain, openDatabase } from '../storage/database';
import { gatherEvidence } from '../storage/crawl/evidence';
import { tallyRules } from '../storage/pages/rules';
import { getSession } from '../storage/workspace/sessions';
import { SharedProgress } from './shared-progress';
import { Analyst } from './analyst';
import type { Route } from './network';
import { openQueue } from './queue';
import { routed } from './routing';
import { expose, notify } from './rpc';
import { VisitPool } from './visit-pool';

/** For the main thread, which may not import from crawl/. */
export type { Access, Ending, FedPage, Judgement };

export interface CrawlThreadData {
  database: string;
  sessionId: number;
  visitThread: string;
  analysisThread: string;
  progressMemory: SharedArrayBuffer;
  /** Whether the door is to be asked for each origin's routes. */
  asksRoutes: boolean;
  /** To the browser of a crawl that renders. */
  browserPort?: MessagePort;
}

/** `routesTo` is a question, which a call of `giveRoutes` answers, and `pages` are answered by `pagesTaken`. */
export type CrawlNotice = { session: Session } | { routesTo: string } | { pages: FedPage[] };

const REPORT_EVERY_MS = 200;

const { database, sessionId, visitThread, analysisThread, progressMemory, asksRoutes, browserPort } =
  workerData as CrawlThreadData;
const db = openDatabase(database);
db.writesFor = sessionId;
const analyst = new Analyst(db, sessionId, new SharedProgress(progressMemory), analysisThread);
let pool: VisitPool | undefined;
let coordinator: Coordinator | undefined;
let reportedAt = -Infinity;

function reportSession(): void {
  reportedAt = performance.now();
  notify({ session: getSession(db, sessionId) } satisfies CrawlNotice);
}

/** By origin, the requests for routes that the main thread has not answered yet. */
const routeRequests = new Map<string, PromiseWithResolvers<Route[]>>();

function askRoutes(origin: string): Promise<Route[]> {
  if (!routeRequests.has(origin)) {
    routeRequests.set(origin, Promise.withResolvers());
    notify({ routesTo: origin } satisfies CrawlNotice);
  }
  return routeRequests.get(origin)!.promise;
}

const connectionOf = ({ resolve, localAddress, http1, external }: Settings, { authorities }: Access): Connection => ({
  resolve,
  localAddress,
  http1,
  authorities,
  staysOnSite: !external,
});

/** The crawl's own proxy comes before the system's, and a host that has an override is reached directly. */
function visitorFor(settings: Settings, access: Access): Visitor {
  const { proxy, resolve } = settings;
  pool = new VisitPool(visitThread, connectionOf(settings, access));
  const { visit } = pool;
  if (proxy) return (job, options) => visit({ ...job, proxy: access.proxy ?? proxy }, options);
  if (!asksRoutes) return visit;
  const overridden = new Set(resolve.map((line) => readOverride(line)?.hostname));
  return routed(visit, async (origin) => (overridden.has(new URL(origin).hostname) ? [] : askRoutes(origin)));
}

const CRASH = { kind: 'crash', message: 'Silkmap could not store this URL: its writer failed on it twice' } as const;

/** Gives an error in place of a visit for each URL that the writer has crashed on. */
function skippingCrashed(crashed: string[], visitor: Visitor): Visitor {
  if (!crashed.length) return visitor;
  return async (job, options) => (crashed.includes(job.url) ? { response: unanswered(CRASH) } : visitor(job, options));
}

const feed = new PageFeed((pages) => notify({ pages } satisfies CrawlNotice));

/** Lays out the offline copy, and adds to an ending's message what became of that and of any rule that failed. */
function withNotes({ status, message, doubtsLogin }: Ending, copier: Coordinator['copier']): Ending {
  const copy = copier?.layOut();
  const faults = tallyRules(db, sessionId).map(
    ({ name, errors, problem }) =>
      problem && `The rule "${name}" has no result on ${plural(errors, 'page')}. ${problem}.`,
  );
  return {
    status,
    message: [message, status !== 'failed' && copy, ...faults].filter(Boolean).join(' ') || null,
    doubtsLogin,
  };
}

/** Crawls temporary sessions. `original` is the stored crawl that they repeat a part of. */
function fetcherFor(settings: Settings, access: Access, original?: OriginalCrawl): Fetcher {
  const visitor = visitorFor(settings, access);
  const browser = browserPort && browserBehind(browserPort);
  const options = { resolver: resolverWithOverrides(settings.resolve), access, browser, original };
  return (trial, session) => new Coordinator(trial, session, visitor, () => undefined, options).run();
}

const fetcherAsCrawled = (access: Access): Fetcher =>
  fetcherFor(getSession(db, sessionId).settings, access, { db, sessionId });

/**
 * Runs the crawl until it ends or is stopped. It is apart from `crawl` because an async function keeps its values while it
 * waits, so the coordinator's caches would stay in memory for the whole analysis.
 */
async function runCoordinator(session: Session, options: RunOptions & { access: Access }, crashed: string[]) {
  const { settings } = session;
  const { access } = options;
  const onProgress = () => performance.now() - reportedAt > REPORT_EVERY_MS && reportSession();
  const queue = access.queue ?? settings.queue;
  const workers = queue ? await openQueue(queue, database, session, connectionOf(settings, access)) : undefined;
  const visitor = skippingCrashed(crashed, workers?.visit ?? visitorFor(settings, access));
  const resolver = resolverWithOverrides(settings.resolve);
  coordinator = new Coordinator(db, session, visitor, onProgress, { ...options, resolver, workers });
  const isDone = await Promise.race([coordinator.run(), ...(workers ? [workers.failure] : [])])
    .catch((error: unknown) => {
      if (error instanceof ShutOutError) return error;
      throw error;
    })
    .finally(() => workers?.close());
  const { limitReached, copier, runawayRules, doubtsLogin } = coordinator;
  return { isDone, limitReached, copier, runawayRules, doubtsLogin };
}

const api = {
  /** Resolves to null if its analysis was cancelled. The engine then ends this thread, and the visit threads with it. */
  async crawl(access: Access, feedsPages: boolean, mark: SharedArrayBuffer, crashed: string[]): Promise<Ending | null> {
    writing.mark = new WriteMark(mark);
    const session = getSession(db, sessionId);
    const browser = browserPort && browserBehind(browserPort);
    const { isDone, limitReached, copier, runawayRules, doubtsLogin } = await runCoordinator(
      session,
      {
        access,
        browser,
        feed: feedsPages ? feed : undefined,
      },
      crashed,
    );
    if (isDone instanceof ShutOutError) return { status: 'interrupted', message: isDone.message, doubtsLogin };
    if (!isDone) {
      const stopped: Ending = { status: 'stopped', message: limitReached ?? null, doubtsLogin };
      return limitReached ? withNotes(stopped, copier) : stopped;
    }
    reportSession();
    // The analysis can use the memory of the crawl's caches and threads.
    coordinator = undefined;
    feed.detach();
    pool?.close();
    void browser?.close();
    if (!(await analyst.run())) return null;
    return withNotes(diagnose(gatherEvidence(db, sessionId), session.settings, runawayRules), copier);
  },
  /** Without `map`, the rules of the two crawls' last comparison are used. */
  compare: (baselineSessionId: number, map?: string[]) =>
    compareCrawls(db, baselineSessionId, sessionId, map ?? lastMapOf(db, sessionId, baselineSessionId)),
  verify: (wanted: { key: string; maxPages: number }, access: Access) =>
    verifyFix(db, { sessionId, ...wanted }, fetcherAsCrawled(access)),
  judgeRun: (schedule: Schedule, baselineSessionId: number | undefined, access: Access) =>
    judgeCrawl(db, schedule, { sessionId, baselineSessionId }, fetcherAsCrawled(access)),
  /** It needs no session. */
  checkKeyPages: (schedule: Schedule, access: Access) =>
    checkKeyPages(db, schedule, fetcherFor(schedule.settings, access)),
  tryCrawlers(access: Access) {
    const { settings } = getSession(db, sessionId);
    return tryCrawlers(db, sessionId, visitorFor(settings, access), access);
  },
  pagesTaken: (count: number) => feed.taken(count),
  analyse: (rules?: RuleLines) =>
    coordinator?.holding(() => analyst.run({ isInterim: true })) ?? analyst.run({ rules }),
  setPaused: (paused: boolean) => coordinator?.setPaused(paused),
  setPace: (pace: Pace) => coordinator?.setPace(pace),
  giveRoutes(origin: string, routes: Route[]): void {
    routeRequests.get(origin)?.resolve(routes);
    routeRequests.delete(origin);
  },
  stop: () => coordinator?.stop(),
};

export type CrawlApi = typeof api;
expose(api, (error) => {
  const explained = explain(error, database);
  // A fault of the database or of the disk is no fault of the page that was being written.
  if (explained instanceof SilkmapError) writing.mark.url = '';
  return explained;
});
