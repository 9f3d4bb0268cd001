import type { WorkerStatus } from '../../src-shared/crawl/session';
import { SilkmapError } from '../../src-shared/errors';
import { formatDuration } from '../../src-shared/text/format';
import type { RemoteWorkers } from '../crawl/remote-workers';
import type { RenderedPage, RenderTask, RequestRules } from '../crawl/rendering/render-task';
import type { Visitor } from '../crawl/requests/transport';
import type { Visit } from '../crawl/requests/visit';
import { unanswered } from '../fetch/send';
import { outsidePauses } from '../render/renderer';
import { CrawlRun, type TaskHooks } from './crawl-run';
import { HEARTBEAT_MS, HEARTBEATS, type Brief, type Task } from './protocol';
import { briefly, RedisLink } from './redis-link';

/** A URL that has outlived this many workers may be what ends them. */
const MOST_LOSSES = 5;
/** Finding the workers takes two heartbeats, which is not worth a message. */
const QUIET_BEATS = 3;

/** Sends a crawl's requests and renderings to the workers on a queue. The crawl keeps all its decisions. */
export class Dispatcher implements RemoteWorkers {
  isPaused = (): boolean => false;
  /** Rejects if Redis refuses the login, or if the crawl has waited too long for it or for a worker. */
  readonly failure: Promise<never>;
  readonly #link: RedisLink;
  readonly #timer: NodeJS.Timeout;
  readonly #fail: (error: SilkmapError) => void;
  /** By URL, how often its worker has gone away. */
  readonly #losses = new Map<string, number>();
  #run: CrawlRun | undefined;
  #nextRun = Promise.withResolvers<CrawlRun>();
  /** It is unknown until the crawl's first request, and no worker is invited before that. */
  #needsPrivate: boolean | undefined;
  #idleBeats = 0;
  #refusalToStore: string | undefined;

  /** `crawlId` stays the same when the crawl is resumed, so that what a killed one left in Redis can be removed. */
  constructor(
    url: string,
    private readonly crawlId: string,
    private readonly brief: Brief,
  ) {
    const { promise, reject } = Promise.withResolvers<never>();
    this.failure = promise;
    this.#fail = reject;
    this.#link = new RedisLink(url, {
      onUp: () => void this.#beginRun(),
      onDown: () => void this.#endRun(),
      onMessage: (channel, message) => this.#onMessage(channel, message),
      onRefused: reject,
    });
    this.#link.subscribe(HEARTBEATS);
    this.#timer = setInterval(() => this.#beat(), HEARTBEAT_MS);
  }

  get statuses(): WorkerStatus[] {
    return this.#run?.roster.statuses ?? [];
  }

  get tabs(): number {
    return this.brief.settings.tabs * (this.#run?.roster.workingCount || 1);
  }

  get waitingFor(): string | null {
    if (this.#idleBeats < QUIET_BEATS || this.#run?.roster.workingCount) return null;
    const { address, isUp, problem } = this.#link;
    if (!isUp) return `Redis at ${address}${problem ? ` (${problem})` : ''}`;
    if (this.#refusalToStore) return `Redis at ${address} to store tasks (${this.#refusalToStore})`;
    const refused = this.statuses.find(({ refusal }) => refusal);
    return `a worker on the queue at ${address}${refused ? ` (${refused.name} ${refused.refusal})` : ''}`;
  }

  readonly visit: Visitor = async (job, { onSent, alone }) => {
    this.#needsPrivate ??= job.allowPrivate;
    const task: Task = { kind: 'visits', job, alone, tellsSent: onSent !== undefined };
    const visit = await this.#perform<Visit>(job.url, task, { onSent });
    if (visit) return visit;
    if (!this.#isHopeless(job.url)) return { response: unanswered(null), wasLost: true };
    const message = `${MOST_LOSSES} workers in a row stopped while they had this URL`;
    return { response: unanswered({ kind: 'crash', message }) };
  };

  render(task: RenderTask, rules: RequestRules): Promise<RenderedPage> {
    const { url } = task.page;
    return outsidePauses(this.isPaused, async () => {
      while (!this.#isHopeless(url)) {
        const rendered = await this.#perform<RenderedPage>(url, { kind: 'renderings', ...task }, { rules });
        if (rendered) return rendered;
      }
      throw new SilkmapError('failed', `${MOST_LOSSES} workers in a row failed while they were rendering ${url}.`);
    });
  }

  /** Leaves nothing of the crawl in Redis. Open tasks are never answered. */
  async close(): Promise<void> {
    clearInterval(this.#timer);
    await this.#endRun();
    this.#link.close();
  }

  async #perform<Result>(url: string, task: Task, hooks: TaskHooks): Promise<Result | undefined> {
    const run = await this.#nextRun.promise;
    const result = run.isOver ? undefined : await run.perform<Result>(task, hooks);
    if (result) this.#losses.delete(url);
    else if (!run.isOver) this.#losses.set(url, (this.#losses.get(url) ?? 0) + 1);
    return result;
  }

  #isHopeless = (url: string): boolean => (this.#losses.get(url) ?? 0) >= MOST_LOSSES;

  async #beginRun(): Promise<void> {
    await briefly(this.#link.clear(this.crawlId));
    if (!this.#link.isUp || this.#run) return;
    this.#run = new CrawlRun(this.#link, this.crawlId, this.brief);
    this.#nextRun.resolve(this.#run);
  }

  async #endRun(): Promise<void> {
    const run = this.#run;
    if (!run) return;
    this.#run = undefined;
    this.#nextRun = Promise.withResolvers();
    await run.close();
  }

  #onMessage(channel: string, message: string): void {
    const run = this.#run;
    try {
      if (channel === run?.channel) run.onCall(message);
      else if (channel === HEARTBEATS && this.#needsPrivate !== undefined)
        run?.onHeartbeat(message, this.#needsPrivate);
    } catch {
      // Any client of Redis can publish, and what cannot be read must not end the crawl.
    }
  }

  /** A Redis that stores nothing is as good as away, though its connections hold. */
  async #checkStorage(): Promise<void> {
    const refusal = await this.#link.refusalToStore();
    const wasRefusing = this.#refusalToStore !== undefined;
    this.#refusalToStore = refusal;
    if (refusal) await this.#endRun();
    else if (wasRefusing) await this.#beginRun();
  }

  #beat(): void {
    if (this.#link.isUp) void this.#checkStorage();
    this.#run?.beat();
    const hasAsked = this.#needsPrivate !== undefined || !this.#link.isUp;
    this.#idleBeats = hasAsked && !this.#run?.roster.workingCount ? this.#idleBeats + 1 : 0;
    const { outageTimeout } = this.brief.settings;
    const { waitingFor } = this;
    if (waitingFor && this.#idleBeats * HEARTBEAT_MS >= outageTimeout && !this.isPaused())
      this.#fail(
        new SilkmapError(
          'failed',
          `The crawl stopped after waiting ${formatDuration(outageTimeout)} for ${waitingFor}.`,
        ),
      );
  }
}
