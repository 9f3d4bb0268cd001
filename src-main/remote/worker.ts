import { randomUUID } from 'node:crypto';
import { version } from '../../package.json';
import { plural } from '../../src-shared/text/format';
import { channelOfWorker, HEARTBEAT_MS, HEARTBEATS, type Brief, type Heartbeat, type ToWorker } from './protocol';
import { briefly, RedisLink } from './redis-link';
import { createKeyring } from './seal';
import { WorkerRun, type WorkerMachine } from './worker-run';

/** A crawl that has answered none of this many heartbeats was killed. If it was only busy, it invites the worker again. */
const CRAWL_SILENT_BEATS = 30;
/** After this many heartbeats without Redis, the worker says that it is waiting, and again whenever the reason changes. */
const BEATS_TO_REPORT_WAIT = 2;

/** Works for every crawl on a queue that invites it. It keeps nothing, and needs no database. */
export class RemoteWorker {
  /** Rejects if Redis refuses the login. */
  readonly failure: Promise<never>;
  readonly #id = randomUUID();
  readonly #keyring = createKeyring();
  readonly #link: RedisLink;
  readonly #timer: NodeJS.Timeout;
  readonly #runs = new Map<string, WorkerRun>();
  #lastMessage = '';
  #beatsWithoutRedis = 0;
  #isLeaving = false;

  constructor(
    url: string,
    private readonly name: string,
    private readonly machine: WorkerMachine,
    private readonly log: (message: string) => void,
  ) {
    const { promise, reject } = Promise.withResolvers<never>();
    this.failure = promise;
    this.#link = new RedisLink(url, {
      onUp: () => this.#say(`The worker ${name} is waiting for crawls on the queue at ${this.#link.address}.`),
      onDown: () => this.#runs.forEach((run) => void this.#leave(run, 'The connection to Redis broke')),
      onMessage: (_, message) => this.#onMessage(message),
      onRefused: reject,
    });
    this.#link.subscribe(channelOfWorker(this.#id));
    this.#timer = setInterval(() => this.#beat(), HEARTBEAT_MS);
  }

  /** Finishes the tasks in hand first. */
  async close(): Promise<void> {
    this.#isLeaving = true;
    const runs = [...this.#runs.values()];
    if (runs.some((run) => run.taskIds.size)) this.#say('Finishing the tasks in hand.');
    await Promise.all(runs.map((run) => run.finish()));
    await Promise.all(runs.map((run) => run.close()));
    clearInterval(this.#timer);
    this.#link.close();
  }

  #beat(): void {
    const { isUp, address, problem } = this.#link;
    this.#beatsWithoutRedis = isUp ? 0 : this.#beatsWithoutRedis + 1;
    if (this.#beatsWithoutRedis >= BEATS_TO_REPORT_WAIT)
      this.#say(`Waiting for Redis at ${address}${problem ? ` (${problem})` : ''}.`);
    for (const run of this.#runs.values()) {
      if (run.problem) this.#say(`This worker cannot work for a crawl. ${run.problem}`);
      if (++run.silentBeats > CRAWL_SILENT_BEATS) void this.#leave(run, 'A crawl stopped answering', true);
    }
    this.#sendHeartbeat();
  }

  #sendHeartbeat(): void {
    const heartbeat: Heartbeat = {
      id: this.#id,
      name: this.name,
      version,
      publicKey: this.#keyring.publicKey,
      allowsPrivate: this.machine.allowsPrivate,
      runs: Object.fromEntries(
        Array.from(this.#runs, ([id, { taskIds, problem }]) => [id, { taskIds: [...taskIds], problem }]),
      ),
    };
    this.#link.publish(HEARTBEATS, JSON.stringify(heartbeat));
  }

  #onMessage(json: string): void {
    try {
      const message = JSON.parse(json) as ToWorker;
      const run = this.#runs.get(message.runId);
      if (run) run.silentBeats = 0;
      if (message.type === 'invite' && !run) this.#join(message);
      else if (message.type === 'reply') run?.onReply(message.sealed);
      else if (message.type === 'refuse') this.#say(`A crawl refused this worker, which ${message.reason}.`);
      else if (message.type === 'end' && run) void this.#leave(run, 'A crawl ended', true);
    } catch {
      // Any client of Redis can publish, and what cannot be read must not end the worker.
    }
  }

  #join({ crawlId, runId, wrappedKey, sealedBrief }: ToWorker & { type: 'invite' }): void {
    if (this.#isLeaving) return;
    for (const run of this.#runs.values())
      if (run.ids.crawlId === crawlId) void this.#leave(run, 'A crawl began again', true);
    const seal = this.#keyring.sealFrom(wrappedKey);
    const brief = seal.open<Brief>(sealedBrief);
    this.#runs.set(runId, new WorkerRun(this.#link, this.machine, { workerId: this.#id, crawlId, runId }, seal, brief));
    this.#say(`Joined the crawl of ${brief.site}.`);
    this.#sendHeartbeat();
  }

  /** A worker's last steps make keys in Redis again, so each clears a run that is over for good. */
  async #leave(run: WorkerRun, reason: string, isOver = false): Promise<void> {
    this.#runs.delete(run.ids.runId);
    await run.close();
    if (isOver) await briefly(this.#link.clear(run.ids.runId));
    this.#say(`${reason}, after ${plural(run.tasksDone, 'task')} here.`);
  }

  #say(message: string): void {
    if (message !== this.#lastMessage) this.log(message);
    this.#lastMessage = message;
  }
}
