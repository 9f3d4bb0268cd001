import { setTimeout as sleep } from 'node:timers/promises';
import type { Progress, Session } from '../../src-shared/crawl/session';
import { LIMITS } from '../../src-shared/limits';
import type { Pace } from '../../src-shared/settings';
import type { Resolver } from '../fetch/address-guard';
import { Copier } from '../offline/copier';
import type { Browser } from '../render/browser';
import { saveInspection } from '../storage/audit/observations';
import type { Db } from '../storage/database';
import { freshRobots, saveRobots } from '../storage/site/robots';
import { urlsOnlyInData } from '../storage/traffic/match-urls';
import { getSession, planOf } from '../storage/workspace/sessions';
import type { ShutOutError } from './blocks/blocks';
import { copyRules } from './copying';
import { Credentials, type Access } from './requests/credentials';
import { watchDeadlines } from './deadlines';
import { Frontier } from './queue/frontier';
import { Scheduler } from './pace/scheduler';
import { BatchWriter } from './queue/batch-writer';
import type { PendingWrite } from './queue/lane';
import { ResultRecorder } from './queue/result-recorder';
import { Retractions } from './queue/retractions';
import { makeRunners } from './runners';
import { actionLinksFor } from './signed-in';
import { ProgressKeeper } from './progress-keeper';
import type { RemoteWorkers } from './remote-workers';
import { LocalRenderer } from './rendering/render-task';
import type { PageFeed } from './page-feed';
import { makePlan, restorePlan, type CrawlContext, type OriginalCrawl } from './plan';
import { probe } from './requests/probes';
import { RELATED } from './queue/rank';
import { forRendering, PageRendering } from './rendering/page-rendering';
import { Requester } from './requests/requester';
import { RobotsCache } from './robots/cache';
import { Scope } from './url-policy/scope';
import { Transport, type Visitor } from './requests/transport';
import { UrlRules } from './url-policy/url-rules';
import { Waits } from './outages/waits';

const PROGRESS_EVERY_MS = 250;

export interface RunOptions {
  resolver?: Resolver;
  access?: Access;
  feed?: PageFeed;
  /** If a browser is given, pages are rendered in it. */
  browser?: Browser;
  /** These render the pages, if the settings ask for that. */
  workers?: RemoteWorkers;
  original?: OriginalCrawl;
}

/** Runs one session until its queues are empty or it is stopped. All its state is in the database. */
export class Coordinator {
  /** Why the crawl stopped by itself, if it did. */
  limitReached: string | undefined;
  readonly copier: Copier | undefined;
  readonly #rules: UrlRules;
  readonly #scheduler: Scheduler;
  readonly #batchWriter: BatchWriter;
  readonly #recorder: ResultRecorder;
  readonly #retractions: Retractions;
  readonly #frontier: Frontier;
  readonly #transport: Transport;
  readonly #requester: Requester;
  readonly #progress: ProgressKeeper;
  readonly #waits: Waits;
  readonly #context: CrawlContext;
  readonly #rendering: PageRendering | undefined;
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
    const { id, settings } = session;
    const { browser, workers } = options;
    const isPaused = () => this.#scheduler.paused;
    if (workers) workers.isPaused = isPaused;
    if (browser || (workers && settings.headless)) visitor = forRendering(visitor, settings);
    const scope = new Scope(settings.scope);
    const credentials = new Credentials(options.access ?? {}, scope);
    const rules = new UrlRules(settings, scope, actionLinksFor(db, session, credentials, options.original));
    this.#rules = rules;
    this.copier = settings.save ? new Copier(db, session, copyRules(rules, scope)) : undefined;
    this.#scheduler = new Scheduler(settings);
    this.#batchWriter = new BatchWriter(db, () => this.#scheduler.needsWork);
    this.#recorder = new ResultRecorder(db, id, settings, scope, rules, options.feed);
    this.#retractions = new Retractions(db, id, this.#recorder, this.#batchWriter);
    if (options.feed) options.feed.onRoom = () => this.setPaused(this.#isPaused);
    this.#frontier = new Frontier(this.#recorder.pages, settings);
    this.#transport = new Transport(settings, scope, this.#scheduler, visitor, credentials);
    this.#transport.onInspection = (inspection) =>
      this.#batchWriter.post(() => saveInspection(db, id, inspection, scope.hasHostOf(`https://${inspection.host}/`)));
    const robots = new RobotsCache(this.#transport, {
      recall: (origin) => freshRobots(db, id, origin),
      mayRequest: (url) => rules.mayRequestHostOf(url) && !rules.actionRefusal(url),
      keep: (origin, record, file) => {
        if (!scope.hasHostOf(origin)) return;
        this.#batchWriter.post(() => {
          saveRobots(db, id, origin, record);
          if (settings.mode === 'spider')
            for (const url of file.sitemaps(origin)) this.#recorder.sitemaps.add(url, 'robots');
        });
      },
    });
    const transport = this.#transport;
    const requester = new Requester(settings, scope, rules, robots, transport);
    this.#requester = requester;
    this.#context = { db, session, scope, rules, transport, robots, requester, recorder: this.#recorder };
    const renderer = browser ? new LocalRenderer(browser, settings, visitor, isPaused) : settings.headless && workers;
    if (renderer) this.#rendering = new PageRendering(renderer, { settings, scope, rules, robots, transport });
    this.#waits = new Waits(db, session, this.#transport, this.#batchWriter, {
      isPaused,
      original: options.original,
      retract: (responses, bystanders) => this.#retractions.retract(responses, bystanders),
      stop: (error) => {
        this.#shutOut ??= error;
        this.stop();
      },
    });
    this.#progress = new ProgressKeeper(db, session, {
      recorder: this.#recorder,
      frontier: this.#frontier,
      scheduler: this.#scheduler,
      waits: this.#waits,
      copier: this.copier,
      workers,
    });
  }

  /** The URL rules that had to be stopped during this run. */
  get runawayRules(): string[] {
    return [...this.#rules.guard.stopped];
  }

  /** True while the site turns the crawl away as it would for a wrong or expired login. */
  get doubtsLogin(): boolean {
    return this.#waits.blocks.doubtsLogin;
  }

  setPaused(paused: boolean): void {
    this.#isPaused = paused;
    this.#scheduler.paused = paused || this.#isStopped || Boolean(this.#held ?? this.options.feed?.isFull);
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
    this.#scheduler.setPace(pace);
  }

  /** Requests in flight are dropped. Their URLs are still in the queue. */
  stop(): void {
    this.#isStopped = true;
    this.#scheduler.paused = true;
    this.#stopped.resolve();
    this.#batchWriter.wake();
  }

  /** Resolves to true if there is nothing left to do, and to false if the crawl was stopped. Rejects if it was shut out. */
  async run(): Promise<boolean> {
    const unwatch = watchDeadlines(
      this.session.settings,
      () => ({ isPaused: this.#scheduler.paused, answers: this.#transport.answers }),
      (message) => {
        const { waitingFor } = this.#progress;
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
      if (!this.#progress.waitingFor) return;
      this.db.write(() => this.#progress.save('starting'));
      this.onProgress();
    });
    const batchWriter = this.#batchWriter;
    const { pageRunner, runners } = makeRunners({
      ...this.#context,
      writes: batchWriter,
      frontier: this.#frontier,
      retractions: this.#retractions,
      rendering: this.#rendering,
      copier: this.copier,
    });

    let starting = true;
    let isDataDue = this.session.settings.withData;
    while (!this.#isStopped) {
      await this.#held;
      if (starting && !this.#frontier.isStarting) {
        starting = false;
        this.#commit(() => this.#endStart());
      }
      for (const runner of starting ? [pageRunner] : runners) runner.refill();
      if (runners.every(({ active }) => active === 0) && batchWriter.isEmpty) {
        if (this.#recorder.endless.hasUndecided) {
          this.#commit(() => this.#recorder.decideEndless());
          continue;
        }
        if (isDataDue) {
          isDataDue = false;
          const urls = urlsOnlyInData(this.db, getSession(this.db, this.session.id), LIMITS.uncrawledUrls);
          this.#commit(() => urls.forEach((url) => this.#recorder.addFromData(url)));
          continue;
        }
        const retractionCount = this.#retractions.count;
        if (!(await this.#probeLast())) break;
        this.#commit();
        if (this.#retractions.count > retractionCount) continue;
        this.#commit(() => this.#recorder.close(), 'analysing');
        return true;
      }
      await batchWriter.due();
      await this.#held;
      if (this.#scheduler.paused && batchWriter.isEmpty) {
        this.#progress.notePause();
      } else {
        this.#committing = this.#commitInTurns();
        await this.#committing;
      }
      await this.#waits.forRoomInLog(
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
    const probing = probe(this.#context, this.#batchWriter).then(() => this.#waits.blocks.testLastAnswers());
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
      restorePlan(this.#context, plan, isPublicOnly);
      this.#waits.recallHolds();
      // Cookies are never stored, so a resumed crawl requests again the pages that set them.
      for (const url of this.#recorder.pages.pagesNeedingCookies(3)) await this.#requester.pageBehindCookies(url);
    } else {
      const write = await makePlan(this.#context, isPublicOnly, this.options.resolver);
      await this.#held;
      if (!this.#isStopped) this.#commit(write);
    }
  }

  /** Runs once the start URLs are fetched and the scope is known. On a resume it adds only what is missing. */
  #endStart(): void {
    this.#recorder.settleScope();
    if (this.session.settings.mode !== 'spider') return;
    for (const url of this.#recorder.pages.landingPages(RELATED))
      this.#recorder.sitemaps.add(new URL('/sitemap.xml', url).href, 'guess');
  }

  #commit(also?: PendingWrite, phase?: Progress['phase']): void {
    this.#batchWriter.commit(() => {
      also?.();
      this.#progress.save(phase);
    });
    this.#committed();
  }

  async #commitInTurns(): Promise<void> {
    await this.#batchWriter.commitInTurns(() => this.#progress.save());
    this.#committed();
  }

  #committed(): void {
    this.options.feed?.flush();
    if (this.options.feed?.isFull) this.#scheduler.paused = true;
    this.onProgress();
  }
}
