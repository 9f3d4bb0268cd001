import { availableParallelism } from 'node:os';
import type { RuleLines } from '../../src-shared/page-rules/lines';
import { analyse } from '../analysis/analyse';
import type { Db } from '../storage/database';
import { getSession } from '../storage/sessions';
import type { AnalysisGauge } from './analysis-gauge';
import type { AnalysisApi, AnalysisThreadData } from './analysis-thread';
import { Thread } from './rpc';

/** A smaller crawl is analysed before a second thread would have warmed up. */
const LEAST_PAGES_FOR_A_THREAD = 1000;
const resourceLimits = { maxYoungGenerationSizeMb: 12 };

/** Analyses one session, with a second thread where that pays. */
export class Analyst {
  #running: Promise<boolean> | undefined;

  constructor(
    private readonly db: Db,
    private readonly sessionId: number,
    private readonly gauge: AnalysisGauge,
    private readonly threadFile: string,
  ) {}

  /** Applies any `rules` first. Resolves to false if it was cancelled. Whoever asks while one is under way gets that one. */
  run(rules?: RuleLines): Promise<boolean> {
    return (this.#running ??= this.#analyse(rules).finally(() => (this.#running = undefined)));
  }

  async #analyse(rules: RuleLines | undefined): Promise<boolean> {
    const { db, sessionId, gauge } = this;
    const isLarge = getSession(db, sessionId).progress.fetched >= LEAST_PAGES_FOR_A_THREAD;
    const workerData: AnalysisThreadData = { database: db.path, sessionId, gauge: gauge.memory };
    gauge.begin();
    const side =
      isLarge && availableParallelism() > 1
        ? new Thread<AnalysisApi>(this.threadFile, { workerData, resourceLimits })
        : undefined;
    try {
      // Loaded only here, since the tree builder would slow every start.
      if (rules)
        (await import('../analysis/stored-rules')).applyRules(db, sessionId, rules, () => gauge.meter('index', 0));
      await analyse(db, sessionId, { meter: gauge.meter, side });
      return true;
    } catch (error) {
      if (gauge.isCancelled) return false;
      throw error;
    } finally {
      // This also ends whatever the other thread has in hand, so that it can close between two transactions.
      gauge.end();
      await side?.call('close').catch(() => undefined);
      await side?.terminate();
    }
  }
}
