import { Queue, Worker } from 'bullmq';
import { queueOf, type Task, type TaskKind, type TaskResult } from './protocol';
import { briefly, ignore, type RedisLink } from './redis-link';
import type { Seal } from './seal';

/** A task is lost once no worker has named it for this many heartbeats, unless it is still waiting for one. */
export const SILENT_BEATS = 5;
const BEATS_TO_LOOK = 2;
const RESULTS_AT_ONCE = 8;

/** The crawl itself keeps what is still to do, so Redis keeps no history, and retries nothing. */
export const leavingNothing = {
  defaultJobOptions: { removeOnComplete: true, removeOnFail: true },
  streams: { events: { maxLen: 10 } },
};

interface OpenTask {
  kind: TaskKind;
  silentBeats: number;
  settle(result: TaskResult | undefined): void;
}

/** Hands one run's tasks to BullMQ, collects their results, and notices those that are lost. */
export class TaskBoard {
  readonly #queues: Record<TaskKind, Queue<string>>;
  readonly #results: Worker<string>;
  readonly #open = new Map<string, OpenTask>();

  constructor(
    link: RedisLink,
    runId: string,
    private readonly seal: Seal,
  ) {
    const queueFor = (kind: TaskKind) =>
      new Queue<string>(queueOf(runId, kind), { ...link.queueOptions, ...leavingNothing }).on('error', ignore);
    this.#queues = { visits: queueFor('visits'), renderings: queueFor('renderings') };
    this.#results = new Worker<string>(
      queueOf(runId, 'results'),
      ({ data }) => {
        const result = seal.open<TaskResult>(data);
        this.#settle(result.taskId, result);
        return Promise.resolve();
      },
      { ...link.queueOptions, concurrency: RESULTS_AT_ONCE },
    ).on('error', ignore);
  }

  /** Resolves to undefined if the task is lost. Only its first result counts, so no page is stored twice. */
  run(taskId: string, task: Task): Promise<TaskResult | undefined> {
    return new Promise((settle) => {
      this.#open.set(taskId, { kind: task.kind, silentBeats: 0, settle });
      // If Redis refuses it, the crawl ends this run within a heartbeat, and so blames no worker.
      this.#queues[task.kind].add(task.kind, this.seal.close(task), { jobId: taskId }).catch(ignore);
    });
  }

  noteInHand(taskIds: string[]): void {
    for (const id of taskIds) {
      const task = this.#open.get(id);
      if (task) task.silentBeats = 0;
    }
  }

  /** Call it once for each heartbeat. Beats are counted, and not timed, since this thread may have been busy. */
  beat(): void {
    for (const [id, task] of this.#open) {
      // A worker may take the task just before it is looked for, so it gets a few more beats to name it.
      if (++task.silentBeats === BEATS_TO_LOOK) this.#lookInQueue(id, task).catch(ignore);
      else if (task.silentBeats > SILENT_BEATS) this.#settle(id);
    }
  }

  /** Every open task is then lost. */
  async close(): Promise<void> {
    for (const id of this.#open.keys()) this.#settle(id);
    await briefly(Promise.all([this.#results.close(true), ...Object.values(this.#queues).map((each) => each.close())]));
  }

  async #lookInQueue(id: string, task: OpenTask): Promise<void> {
    if ((await this.#queues[task.kind].getJobState(id)) === 'waiting') task.silentBeats = 0;
  }

  #settle(id: string, result?: TaskResult): void {
    this.#open.get(id)?.settle(result);
    this.#open.delete(id);
  }
}
