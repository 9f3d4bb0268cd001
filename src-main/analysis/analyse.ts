import type { Db } from '../storage/database';
import { getSession, isImported } from '../storage/workspace/sessions';
import { audit } from './audit/audit';
import type { Check } from './audit/check';
import { TOPICS } from './checks';
import { trackFixes } from './compare/track';
import type { ReportProgress } from './running/progress';
import { judgeMigration } from './migration/judge';
import { awaitLater, inThisThread, type BackgroundWorker } from './running/background-jobs';

export interface AnalysisOptions {
  reportProgress?: ReportProgress;
  background?: BackgroundWorker;
  /** Packs the crawl's tables. It is one long job, so it can be given a thread apart from the short background jobs. */
  pack?: () => Promise<void>;
  /** The crawl goes on afterwards, so a pack would be out of date at once. */
  isInterim?: boolean;
  topics?: Record<string, Check[]>;
}

/**
 * Measures the link graph, audits the crawl and packs its tables. A completed crawl keeps its measures, so a change of rules repeats only
 * the audit. Nothing else may write to the session's crawl meanwhile.
 */
export async function analyse(db: Db, sessionId: number, options: AnalysisOptions = {}): Promise<void> {
  const { reportProgress = () => undefined, topics = TOPICS } = options;
  const background = options.background ?? inThisThread(db, sessionId, reportProgress);
  judgeMigration(db, sessionId, () => reportProgress('index', 0));
  const isMeasured = getSession(db, sessionId).status === 'completed';
  if (isMeasured) reportProgress('graph', 1);
  const measured = isMeasured ? Promise.resolve() : awaitLater(background.call('measureLinks'));
  const { isInterim, pack = () => background.call('packCrawl') } = options;
  const packed = isInterim ? undefined : awaitLater(measured.then(pack));
  await audit(db, sessionId, { reportProgress, background, topics, measured });
  // An export may be of any age, so it is no evidence of what has been fixed.
  if (!isImported(db, sessionId)) trackFixes(db, sessionId, () => reportProgress('fixes', 1));
  await packed;
  if (isInterim) return;
  // On this thread, the work makes the garbage collector free what the audit held. An idle thread would keep it.
  const here = inThisThread(db, sessionId, reportProgress);
  await here.call('packFindings');
  await here.call('packText');
  await here.call('packTraffic');
}
