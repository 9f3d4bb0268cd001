import { workerData } from 'node:worker_threads';
import type { Session } from '../../src-shared/session';
import type { Pace } from '../../src-shared/settings';
import { analyse } from '../analysis/analyse';
import { Coordinator } from '../crawl/coordinator';
import { diagnose, type Ending } from '../crawl/diagnosis';
import { explain, openDatabase } from '../storage/database';
import { gatherEvidence } from '../storage/evidence';
import { getSession } from '../storage/sessions';
import type { Route } from './network';
import { routed } from './routing';
import { expose, notify } from './rpc';
import { VisitPool } from './visit-pool';

export interface CrawlThreadData {
  database: string;
  sessionId: number;
  visitThread: string;
  /** Whether the door is to be asked for each origin's routes. */
  asksRoutes: boolean;
}

/** `routesTo` is a question, which a call of `giveRoutes` answers. */
export type CrawlNotice = { session: Session } | { routesTo: string };

const NOTICE_EVERY_MS = 200;

const { database, sessionId, visitThread, asksRoutes } = workerData as CrawlThreadData;
const db = openDatabase(database);
db.writesFor = sessionId;
let coordinator: Coordinator | undefined;
let noticedAt = -Infinity;

function giveNotice(): void {
  noticedAt = performance.now();
  notify({ session: getSession(db, sessionId) } satisfies CrawlNotice);
}

const questions = new Map<string, PromiseWithResolvers<Route[]>>();

function askRoutes(origin: string): Promise<Route[]> {
  if (!questions.has(origin)) {
    questions.set(origin, Promise.withResolvers());
    notify({ routesTo: origin } satisfies CrawlNotice);
  }
  return questions.get(origin)!.promise;
}

const api = {
  /** Resolves to null if the crawl was stopped. The engine then ends this thread, and the visit threads with it. */
  async crawl(): Promise<Ending | null> {
    const session = getSession(db, sessionId);
    const { visit } = new VisitPool(visitThread);
    coordinator = new Coordinator(db, session, asksRoutes ? routed(visit, askRoutes) : visit, () => {
      if (performance.now() - noticedAt > NOTICE_EVERY_MS) giveNotice();
    });
    if (!(await coordinator.run())) return null;
    giveNotice();
    analyse(db, sessionId);
    return diagnose(gatherEvidence(db, sessionId), session.settings);
  },
  analyse: () => analyse(db, sessionId),
  setPaused: (paused: boolean) => coordinator?.setPaused(paused),
  setPace: (pace: Pace) => coordinator?.setPace(pace),
  giveRoutes(origin: string, routes: Route[]): void {
    questions.get(origin)?.resolve(routes);
    questions.delete(origin);
  },
  stop: () => coordinator?.stop(),
};

export type CrawlApi = typeof api;
expose(api, (error) => explain(error, database));
