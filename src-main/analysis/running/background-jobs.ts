import { ContentsReader } from '../../storage/audit/contents';
import { writeFindings, type FindingBatch } from '../../storage/audit/findings';
import type { Db } from '../../storage/database';
import { buildCrawlPack, buildAuditPack, buildTextPack, buildTrafficPack } from '../../storage/packed';
import { measureLinks } from '../graph/measures';
import type { ReportProgress } from './progress';
import { logTrimmer } from './log-trimmer';

/** The work that needs only the database and plain data, so that a second thread can do it beside the checks. */
export function backgroundJobs(db: Db, sessionId: number, reportProgress: ReportProgress) {
  const contents = new ContentsReader(db, sessionId);
  const trimLog = logTrimmer(db, sessionId, reportProgress);
  function pack(steps: Iterable<number>, from: number, to: number): void {
    for (const share of steps) {
      reportProgress('tables', from + (to - from) * share);
      trimLog();
    }
    reportProgress('tables', to);
  }
  return {
    packCrawl: () => pack(buildCrawlPack(db, sessionId), 0, 0.9),
    packFindings: () => pack(buildAuditPack(db, sessionId), 0.9, 1),
    packText: () => pack(buildTextPack(db, sessionId), 1, 1),
    packTraffic: () => pack(buildTrafficPack(db, sessionId), 1, 1),
    measureLinks: () => measureLinks(db, sessionId, reportProgress),
    nextContents: () => contents.next(),
    writeFindings: (batch: FindingBatch) => writeFindings(db, batch, trimLog),
  };
}

type Jobs = ReturnType<typeof backgroundJobs>;

/** Runs the background jobs of one analysis in the order of the calls, on a second thread or on this one. */
export interface BackgroundWorker {
  call<Name extends keyof Jobs>(name: Name, ...args: Parameters<Jobs[Name]>): Promise<Awaited<ReturnType<Jobs[Name]>>>;
}

export function inThisThread(db: Db, sessionId: number, reportProgress: ReportProgress): BackgroundWorker {
  const jobs = backgroundJobs(db, sessionId, reportProgress) as Record<keyof Jobs, (...args: unknown[]) => never>;
  return { call: (name, ...args) => new Promise((resolve) => resolve(jobs[name](...args))) };
}

/** For a promise that is awaited later, or never if the analysis fails first. Its rejection is not reported as unhandled. */
export function awaitLater<Value>(promise: Promise<Value>): Promise<Value> {
  promise.catch(() => undefined);
  return promise;
}
