import { workerData } from 'node:worker_threads';
import type { Pace } from '../../src-shared/settings';
import { analyse } from '../analysis/analyse';
import { Coordinator } from '../crawl/coordinator';
import { diagnose, type Ending } from '../crawl/diagnosis';
import { explain, openDatabase } from '../storage/database';
import { gatherEvidence } from '../storage/evidence';
import { getSession } from '../storage/sessions';
import { expose, notify } from './rpc';
import { VisitPool } from './visit-pool';

export interface CrawlThreadData {
  database: string;
  sessionId: number;
  visitThread: string;
}

const NOTICE_EVERY_MS = 200;

const { database, sessionId, visitThread } = workerData as CrawlThreadData;
const db = openDatabase(database);
let coordinator: Coordinator | undefined;
let noticedAt = -Infinity;

function giveNotice(): void {
  noticedAt = performance.now();
  notify(getSession(db, sessionId));
}

const api = {
  /** Resolves to null if the crawl was stopped. The engine then ends this thread, and the visit threads with it. */
  async crawl(): Promise<Ending | null> {
    const session = getSession(db, sessionId);
    coordinator = new Coordinator(db, session, new VisitPool(visitThread).visit, () => {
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
  stop: () => coordinator?.stop(),
};

export type CrawlApi = typeof api;
expose(api, (error) => explain(error, database));
