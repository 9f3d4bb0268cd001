import { randomUUID } from 'node:crypto';
import { answerCalls } from '../../src-shared/rpc';
import type { RequestRules } from '../crawl/rendering/render-task';
import type { Job, Visit } from '../crawl/requests/visit';
import { channelOfRun, channelOfWorker, type Brief, type CrawlCalls, type Task, type ToWorker } from './protocol';
import { briefly, ignore, type RedisLink } from './redis-link';
import { Roster } from './roster';
import { Seal } from './seal';
import { TaskBoard } from './task-board';

/** What the crawl does when a worker calls about a task. */
export interface TaskHooks {
  onSent?: (() => void) | undefined;
  rules?: RequestRules;
}

/**
 * A crawl's dealings with its workers during one unbroken connection to Redis. After a break nobody knows which messages
 * arrived, so the crawl begins a new run, with new queues and a new key.
 */
export class CrawlRun {
  readonly roster: Roster;
  readonly channel: string;
  isOver = false;
  readonly #id: string;
  readonly #seal = new Seal();
  readonly #sealedBrief: string;
  readonly #board: TaskBoard;
  readonly #hooks = new Map<string, TaskHooks>();
  /** By the id of a permit, what takes the response to it. */
  readonly #permits = new Map<number, { workerId: string; settle(visit: Visit): void }>();
  /** By worker id, what takes that worker's calls. */
  readonly #callers = new Map<string, (call: unknown) => void>();
  #lastRules: RequestRules | undefined;
  #lastNumber = 0;

  constructor(
    private readonly link: RedisLink,
    private readonly crawlId: string,
    brief: Brief,
  ) {
    this.#id = `${crawlId}-${randomUUID()}`;
    this.channel = channelOfRun(this.#id);
    this.roster = new Roster(this.#id);
    this.#sealedBrief = this.#seal.close(brief);
    this.#board = new TaskBoard(link, this.#id, this.#seal);
    link.subscribe(this.channel);
  }

  /** Resolves to undefined if the task is lost. */
  async perform<Result>(task: Task, hooks: TaskHooks): Promise<Result | undefined> {
    const taskId = `task-${++this.#lastNumber}`;
    this.#hooks.set(taskId, hooks);
    this.#lastRules = hooks.rules ?? this.#lastRules;
    const result = await this.#board.run(taskId, task);
    this.#hooks.delete(taskId);
    if (result) this.roster.countResult(result.workerId, task.kind);
    return result?.record as Result | undefined;
  }

  onHeartbeat(message: string, needsPrivate: boolean): void {
    const heard = this.roster.hear(message, needsPrivate);
    if (!heard) return;
    const { id, refusal, heartbeat } = heard;
    const runId = this.#id;
    const joined = heartbeat?.runs[runId];
    if (joined) {
      this.#board.noteInHand(joined.taskIds);
      this.#tell(id, { runId, type: 'stay' });
    } else if (refusal) this.#tell(id, { runId, type: 'refuse', reason: refusal });
    else {
      const wrappedKey = this.#seal.wrapKeyFor(heartbeat!.publicKey);
      this.#tell(id, { runId, type: 'invite', crawlId: this.crawlId, wrappedKey, sealedBrief: this.#sealedBrief });
    }
  }

  onCall(sealed: string): void {
    const { workerId, call } = this.#seal.open<{ workerId: string; call: unknown }>(sealed);
    if (!this.#callers.has(workerId)) {
      const port = {
        on: (_: string, listener: (call: unknown) => void) => this.#callers.set(workerId, listener),
        postMessage: (reply: unknown) =>
          this.#tell(workerId, { runId: this.#id, type: 'reply', sealed: this.#seal.close(reply) }),
      };
      answerCalls(port, this.#callsFrom(workerId));
    }
    this.#callers.get(workerId)!(call);
  }

  beat(): void {
    this.#board.beat();
    this.roster.beat();
    const present = new Set(this.roster.ids);
    for (const [id, { workerId }] of this.#permits) if (!present.has(workerId)) this.#permits.delete(id);
  }

  async close(): Promise<void> {
    this.isOver = true;
    for (const id of this.roster.ids) this.#tell(id, { runId: this.#id, type: 'end' });
    this.link.unsubscribe(this.channel);
    await this.#board.close();
    await briefly(this.link.clear(this.#id));
  }

  #callsFrom(workerId: string): CrawlCalls {
    return {
      sent: (taskId) => this.#hooks.get(taskId)?.onSent?.(),
      // The crawl's own loader runs here, and waits while the worker makes the request. So a rule is written only once.
      permit: (taskId, request) =>
        new Promise((answer, fail) => {
          const fetch = (job: Job) =>
            new Promise<Visit>((settle) => {
              const permitId = ++this.#lastNumber;
              this.#permits.set(permitId, { workerId, settle });
              answer({ job, permitId });
            });
          // Other pages may be waiting for a shared file that a page asked for before it was given up.
          const own = this.#hooks.get(taskId)?.rules;
          const load = own ? own.forThisPage(own.loaderFor(fetch)) : this.#lastRules!.loaderFor(fetch);
          load(request).then((loaded) => (typeof loaded === 'string' ? answer(loaded) : ignore()), fail);
        }),
      fetched: (permitId, visit) => {
        this.#permits.get(permitId)?.settle(visit);
        this.#permits.delete(permitId);
      },
    };
  }

  #tell(workerId: string, message: ToWorker): void {
    this.link.publish(channelOfWorker(workerId), JSON.stringify(message));
  }
}
