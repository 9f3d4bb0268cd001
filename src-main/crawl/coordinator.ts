import { setTimeout as sleep } from 'node:timers/promises';
import type { Progress, Session } from '../../src-shared/crawl/session';
import { LIMITS } from '../../src-shared/limits';
import type { Pace } from '../../src-shared/settings';
import type { Copier } from '../offline/copier';
import type { Db } from '../storage/database';
import { urlsOnlyInData } from '../storage/traffic/match-urls';
import { getSession, planOf } from '../storage/workspace/sessions';
import type { ShutOutError } from './blocks/blocks';
import { watchDeadlines } from './deadlines';
import { assembleCrawl, type CrawlParts, type RunOptions } from './parts';
import { makePlan, restorePlan } from './plan';
import type { PendingWrite } from './queue/lane';
import { RELATED } from './queue/rank';
import { probe } from './requests/probes';
import type { Visitor } from './requests/transport';
import { makeRunners } from './runners';

const PROGRESS_EVERY_MS = 250;

/** Runs one session until its queues are empty or it is stopped. All its state is in the database. */
export class Coordinator {
  /** Why the crawl stopped by itself, if it did. */
  limitReached: string | undefined;
  readonly copier: Copier | undefined;
  readonly #parts: CrawlParts;
  readonly #stopped = Promise.withResolvers<void>();
  /** Why the crawl gave up waiting for a site that has shut it out, if it did. */
  #shutOut: ShutOutError | undefined;
  #isStopped = false;
  #isPaused = false;
  /** The work, such as an interim analysis, for which the crawl is standing still. */
  #held: Promise<unknown> | undefined;
  #committing = Promise.resolve();

  constructor(
    private readonly db: Db,
    private readonly session: Session,
    visitor: Visitor,
    private readonly onProgress: () => void,
    private readonly options: RunOptions = {},
  ) {
    this.#parts = assembleCrawl(db, session, visitor, options, (error) => {
      this.#shutOut ??= error;
      this.stop();
    });
    this.copier = this.#parts.copier;
    if (options.feed) options.feed.onChange = () => this.setPaused(this.#isPaused);
  }

  /** The URL rules that had to be stopped during this run. */
  get runawayRules(): string[] {
    return [...this.#parts.rules.guard.stopped];
  }

  /** True while the site turns the crawl away as it would for a wrong or expired login. */
  get doubtsLogin(): boolean {
    return this.#parts.waits.blocks.doubtsLogin;
  }

  setPaused(paused: boolean): void {
    this.#isPaused = paused;
    this.#parts.scheduler.paused = paused || this.#isStopped || Boolean(this.#held ?? this.options.feed?.isFull);
  }

  /** Runs `work`, which reads the crawl's rows. Until it ends, no request is sent and nothing is written. */
  holding<Result>(work: () => Promise<Result>): Promise<Result> {
    const done = this.#committing.then(work).finally(() => {
      this.#held = undefined;
      this.setPaused(this.#isPaused);
    });
    this.#held = done.catch(() => undefined);
    this.setPaused(this.#isPaused);
    return done;
  }

  setPace(pace: Pace): void {
    this.#parts.scheduler.setPace(pace);
  }

  /** Requests in flight are dropped. Their URLs are still in the queue. */
  stop(): void {
    this.#isStopped = true;
    this.#parts.scheduler.paused = true;
    this.#stopped.resolve();
    this.#parts.batchWriter.wake();
  }

  /** Resolves to true if there is nothing left to do, and to false if the crawl was stopped. Rejects if it was shut out. */
  async run(): Promise<boolean> {
    const unwatch = watchDeadlines(
      this.session.settings,
      () => ({ isPaused: this.#parts.scheduler.paused, answers: this.#parts.transport.answers }),
      (message) => {
        const { waitingFor } = this.#parts.progress;
        this.limitReached = waitingFor ? `${message} It was waiting for ${waitingFor}.` : message;
        this.stop();
      },
    );
    const isDone = await this.#crawl().finally(unwatch);
    if (this.#shutOut) throw this.#shutOut;
    return isDone;
  }

  async #crawl(): Promise<boolean> {
    await this.#meanwhile(this.#begin(), () => {
      if (!this.#parts.progress.waitingFor) return;
      this.db.write(() => this.#parts.progress.save('starting'));
      this.onProgress();
    });
    const { batchWriter, frontier, recorder, retractions, scheduler } = this.#parts;
    const { pageRunner, runners } = makeRunners({ ...this.#parts, writes: batchWriter, feed: this.options.feed });

    let starting = true;
    let isDataDue = this.session.settings.withData;
    while (!this.#isStopped) {
      await this.#held;
      if (starting && !frontier.isStarting) {
        starting = false;
        this.#commit(() => this.#endStart());
      }
      for (const runner of starting ? [pageRunner] : runners) runner.refill();
      if (runners.every(({ active }) => active === 0) && batchWriter.isEmpty) {
        if (recorder.endless.hasUndecided) {
          this.#commit(() => recorder.decideEndless());
          continue;
        }
        if (isDataDue) {
          isDataDue = false;
          const urls = urlsOnlyInData(this.db, getSession(this.db, this.session.id), LIMITS.uncrawledUrls);
          this.#commit(() => urls.forEach((url) => recorder.addFromData(url)));
          continue;
        }
        const retractionCount = retractions.count;
        if (!(await this.#probeLast())) break;
        this.#commit();
        if (retractions.count > retractionCount) continue;
        this.#commit(() => recorder.close(), 'analysing');
        return true;
      }
      await batchWriter.due();
      await this.#held;
      if (scheduler.paused && batchWriter.isEmpty) {
        this.#parts.progress.notePause();
      } else {
        this.#committing = this.#commitInTurns();
        await this.#committing;
      }
      await this.#parts.waits.forRoomInLog(
        () => this.#held ?? this.#commit(),
        () => this.#isStopped,
      );
    }
    await this.#held;
    if (!batchWriter.isEmpty) this.#commit();
    return false;
  }

  /** Sends the probes that end a crawl, and keeps its progress up to date meanwhile. False if the crawl was stopped. */
  async #probeLast(): Promise<boolean> {
    const probing = probe(this.#parts, this.#parts.batchWriter).then(() => this.#parts.waits.blocks.testLastAnswers());
    await this.#meanwhile(probing, () => this.#commit());
    await this.#held;
    return !this.#isStopped;
  }

  /** Calls `report` a few times a second, until `work` ends or the crawl is stopped. */
  async #meanwhile(work: Promise<unknown>, report: () => void): Promise<void> {
    const ended = Promise.race([work, this.#stopped.promise]).then(() => true);
    while (!(await Promise.race([ended, sleep(PROGRESS_EVERY_MS, false, { ref: false })]))) {
      await this.#held;
      report();
    }
  }

  async #begin(): Promise<void> {
    const isPublicOnly = Boolean(this.options.access?.isPublicOnly);
    const plan = planOf(this.db, this.session.id);
    if (plan) {
      restorePlan(this.#parts, plan, isPublicOnly);
      this.#parts.waits.recallHolds();
      // Cookies are never stored, so a resumed crawl requests again the pages that set them.
      for (const url of this.#parts.recorder.pages.pagesNeedingCookies(3))
        await this.#parts.requester.pageBehindCookies(url);
    } else {
      const write = await makePlan(this.#parts, isPublicOnly, this.options.resolver);
      await this.#held;
      if (!this.#isStopped) this.#commit(write);
    }
  }

  /** Runs once the start URLs are fetched and the scope is known. On a resume it adds only what is missing. */
  #endStart(): void {
    this.#parts.recorder.settleScope();
    if (this.session.settings.mode !== 'spider') return;
    for (const url of this.#parts.recorder.pages.landingPages(RELATED))
      this.#parts.recorder.sitemaps.add(new URL('/sitemap.xml', url).href, 'guess');
  }

  #commit(also?: PendingWrite, phase?: Progress['phase']): void {
    this.#parts.batchWriter.commit(() => {
      also?.();
      this.#parts.progress.save(phase);
    });
    this.#committed();
  }

  async #commitInTurns(): Promise<void> {
    await this.#parts.batchWriter.commitInTurns(() => this.#parts.progress.save());
    this.#committed();
  }

  #committed(): void {
    this.options.feed?.flush();
    this.onProgress();
  }
}
