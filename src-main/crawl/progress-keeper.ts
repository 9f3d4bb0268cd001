import type { Progress, Session } from '../../src-shared/crawl/session';
import type { Copier } from '../offline/copier';
import type { Db } from '../storage/database';
import { saveProgress } from '../storage/workspace/sessions';
import type { Waits } from './outages/waits';
import type { Scheduler } from './pace/scheduler';
import type { Frontier } from './queue/frontier';
import type { ResultRecorder } from './queue/result-recorder';
import type { RemoteWorkers } from './remote-workers';
import { Stopwatch } from './stopwatch';

/** The parts of a running crawl that its progress is read from. */
interface Sources {
  recorder: ResultRecorder;
  frontier: Frontier;
  scheduler: Scheduler;
  waits: Waits;
  copier: Copier | undefined;
  workers: RemoteWorkers | undefined;
}

/** Stores how far a crawl has come. */
export class ProgressKeeper {
  readonly #stopwatch: Stopwatch;

  constructor(
    private readonly db: Db,
    private readonly session: Session,
    private readonly sources: Sources,
  ) {
    this.#stopwatch = new Stopwatch(session.progress.elapsedMs);
  }

  get waitingFor(): string | null {
    return this.sources.workers?.waitingFor ?? this.sources.waits.waitingFor;
  }

  /** There is nothing to write during a pause, but the stopwatch must know that this time was one. */
  notePause(): void {
    this.#stopwatch.read(0, true);
  }

  save(phase: Progress['phase'] = 'crawling'): void {
    const { recorder, frontier, scheduler, copier, workers } = this.sources;
    const { pages, nonPages } = recorder;
    const { waitingFor } = this;
    saveProgress(this.db, this.session.id, {
      phase,
      fetched: pages.fetched,
      queued: Math.min(pages.queued, frontier.budget),
      checked: nonPages.checked,
      unchecked: nonPages.queued + (copier?.queued ?? 0),
      slowedBy: scheduler.slowedBy,
      waitingFor,
      workers: phase === 'analysing' ? undefined : workers?.statuses,
      ...this.#stopwatch.read(scheduler.requestsSent, scheduler.paused || waitingFor !== null),
    });
  }
}
