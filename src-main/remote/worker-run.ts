import { Queue, Worker } from 'bullmq';
import { messageOf } from '../../src-shared/errors';
import { RpcClient } from '../../src-shared/rpc';
import type { Settings } from '../../src-shared/settings';
import { loadedFrom } from '../crawl/rendering/loader';
import { forRendering } from '../crawl/rendering/page-rendering';
import { LocalRenderer, type RequestRules } from '../crawl/rendering/render-task';
import type { Visitor } from '../crawl/requests/transport';
import type { Connection } from '../fetch/route-client';
import type { Browser } from '../render/browser';
import {
  channelOfRun,
  queueOf,
  type Brief,
  type CrawlCalls,
  type Task,
  type TaskKind,
  type TaskResult,
} from './protocol';
import { briefly, ignore, type RedisLink } from './redis-link';
import type { Seal } from './seal';
import { leavingNothing } from './task-board';

/** What a worker has on its own machine, and what its operator allows. */
export interface WorkerMachine {
  allowsPrivate: boolean;
  /** The most requests in flight for one crawl. */
  concurrency: number;
  startVisitPool(connection: Connection): { visit: Visitor; close(): void };
  openBrowser(settings: Settings): Promise<Browser | undefined>;
}

/** A worker's part in one run of a crawl: its threads, its browser, and its place on the run's queues. */
export class WorkerRun {
  readonly taskIds = new Set<string>();
  /** Why it cannot work for this crawl, such as a missing browser. */
  problem: string | undefined;
  /** The heartbeats that the crawl has not answered. */
  silentBeats = 0;
  tasksDone = 0;
  readonly #closing = Promise.withResolvers<void>();
  readonly #pool: ReturnType<WorkerMachine['startVisitPool']>;
  readonly #results: Queue<string>;
  readonly #consumers: Worker<string>[] = [];
  readonly #crawl: RpcClient<CrawlCalls>;
  readonly #started: Promise<void>;
  #onReply: (reply: unknown) => void = ignore;
  #browser: Browser | undefined;
  #renderer: LocalRenderer | undefined;
  #isOver = false;

  constructor(
    private readonly link: RedisLink,
    private readonly machine: WorkerMachine,
    readonly ids: { workerId: string; crawlId: string; runId: string },
    private readonly seal: Seal,
    { settings, connection }: Brief,
  ) {
    const { workerId, runId } = ids;
    this.#pool = machine.startVisitPool({ ...connection, localAddress: undefined });
    this.#results = new Queue<string>(queueOf(runId, 'results'), { ...link.queueOptions, ...leavingNothing }).on(
      'error',
      ignore,
    );
    this.#crawl = new RpcClient({
      postMessage: (call) => link.publish(channelOfRun(runId), seal.close({ workerId, call })),
      on: (_, listener) => (this.#onReply = listener),
    });
    this.#started = this.#start(settings).catch((error: unknown) => void (this.problem = messageOf(error)));
  }

  onReply(sealed: string): void {
    this.#onReply(this.seal.open(sealed));
  }

  /** Takes no more tasks, and waits for those in hand. */
  async finish(): Promise<void> {
    await this.#started;
    // The crawl may end, or Redis go away, before they are finished.
    await Promise.race([Promise.all(this.#consumers.map((consumer) => consumer.close())), this.#closing.promise]);
  }

  /** Tasks in hand are dropped. The crawl notices that, and hands them out again. */
  async close(): Promise<void> {
    this.#isOver = true;
    this.#closing.resolve();
    await this.#started;
    await briefly(Promise.all([...this.#consumers.map((consumer) => consumer.close(true)), this.#results.close()]));
    this.#pool.close();
    await this.#browser?.close();
  }

  /** Whatever a job says, it is kept from this machine's files, and from private addresses unless those are allowed here. */
  readonly #visit: Visitor = (job, options) => {
    const allowPrivate = job.allowPrivate && this.machine.allowsPrivate;
    return this.#pool.visit({ ...job, allowPrivate, staging: undefined, proxy: undefined }, options);
  };

  async #start(settings: Settings): Promise<void> {
    this.#browser = settings.headless ? await this.machine.openBrowser(settings) : undefined;
    if (this.#isOver) return;
    this.#consume('visits', this.machine.concurrency);
    if (!this.#browser) return;
    this.#renderer = new LocalRenderer(this.#browser, settings, forRendering(this.#visit, settings), () => false);
    this.#consume('renderings', settings.tabs);
  }

  #consume(kind: TaskKind, concurrency: number): void {
    // BullMQ must not hand a killed worker's task to another, since only the crawl knows when its host may be asked again.
    const options = { ...this.link.queueOptions, concurrency, maxStalledCount: 0 };
    const consumer = new Worker<string>(
      queueOf(this.ids.runId, kind),
      ({ id, data }) => this.#take(id!, data),
      options,
    );
    this.#consumers.push(consumer.on('error', ignore));
  }

  async #take(taskId: string, sealed: string): Promise<void> {
    this.taskIds.add(taskId);
    try {
      const record = await this.#perform(taskId, this.seal.open<Task>(sealed));
      // Closing the threads and the browser fails their work, and that is no result.
      if (this.#isOver) return;
      const result: TaskResult = { taskId, workerId: this.ids.workerId, record };
      await this.#results.add('result', this.seal.close(result));
      this.tasksDone++;
    } finally {
      this.taskIds.delete(taskId);
    }
  }

  #perform(taskId: string, task: Task): Promise<unknown> {
    if (task.kind === 'renderings') return this.#renderer!.render(task, this.#rulesOfCrawl(taskId));
    const onSent = task.tellsSent ? () => void this.#crawl.call('sent', taskId).catch(ignore) : undefined;
    return this.#visit(task.job, { onSent, alone: task.alone });
  }

  /** The crawl decides each of the page's requests and hears how it went. The bodies stay here. */
  #rulesOfCrawl(taskId: string): RequestRules {
    return {
      forThisPage: (load) => load,
      loaderFor: (fetch) => async (request) => {
        const permit = await this.#crawl.call('permit', taskId, request);
        if (typeof permit === 'string') return permit;
        const visit = await fetch(permit.job);
        if (!this.#isOver) this.#crawl.call('fetched', permit.permitId, { ...visit, body: undefined }).catch(ignore);
        return loadedFrom(visit);
      },
    };
  }
}
