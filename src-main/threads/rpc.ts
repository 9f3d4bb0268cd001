import { parentPort, Worker, type WorkerOptions } from 'node:worker_threads';
import { messageOf, outcomeOf, SilkmapError, unwrap, type Outcome } from '../../src-shared/errors';
import { threadLimits } from '../config/thread-limits';

type Handlers = Record<string, (...args: never[]) => unknown>;
type Call = { id: number; name: string; args: never[] };
type Reply<Notice> = { id: number; outcome: Outcome<unknown> } | { notice: Notice };

/** In a thread: answers the calls that its `Thread` makes. `reword` may replace an error with a clearer one. */
export function expose(handlers: Handlers, reword = (error: unknown) => error): void {
  parentPort!.on('message', ({ id, name, args }: Call) => {
    const run = async () => {
      try {
        return await handlers[name]!(...args);
      } catch (error) {
        throw reword(error);
      }
    };
    void outcomeOf(run).then((outcome) => parentPort!.postMessage({ id, outcome }));
  });
}

/** In a thread: tells its `Thread` something, unasked. */
export function notify(notice: unknown): void {
  parentPort!.postMessage({ notice });
}

/** With a limit of 2,048 MB or more, V8 lets a heap grow to four times what is alive in it. Below that, to twice. */
const HEAP_MB = 2000;

/** A worker thread with typed calls. If it dies, every call that is waiting on it rejects. */
export class Thread<Api extends Handlers, Notice = never> {
  readonly #worker: Worker;
  readonly #waiting = new Map<number, (outcome: Outcome<unknown>) => void>();
  #nextId = 0;
  #death: string | undefined;

  constructor(file: string, options: WorkerOptions = {}, onNotice?: (notice: Notice) => void) {
    const heapMb = threadLimits().threadMemory ?? options.resourceLimits?.maxOldGenerationSizeMb ?? HEAP_MB;
    const resourceLimits = { ...options.resourceLimits, maxOldGenerationSizeMb: heapMb };
    this.#worker = new Worker(file, { ...options, resourceLimits })
      .on('message', (reply: Reply<Notice>) => {
        if ('notice' in reply) return onNotice?.(reply.notice);
        this.#waiting.get(reply.id)?.(reply.outcome);
        this.#waiting.delete(reply.id);
      })
      .on('error', (error: NodeJS.ErrnoException) =>
        this.#died(
          error.code === 'ERR_WORKER_OUT_OF_MEMORY'
            ? `it needed more than the ${heapMb} MB that limits.thread_memory allows`
            : messageOf(error),
        ),
      )
      .on('exit', () => this.#died('it was ended'));
  }

  get load(): number {
    return this.#waiting.size;
  }

  get isDead(): boolean {
    return this.#death !== undefined;
  }

  async call<Name extends keyof Api & string>(
    name: Name,
    ...args: Parameters<Api[Name]>
  ): Promise<Awaited<ReturnType<Api[Name]>>> {
    if (this.#death) throw new SilkmapError('failed', this.#death);
    const id = this.#nextId++;
    const outcome = await new Promise<Outcome<unknown>>((settle) => {
      this.#worker.postMessage({ id, name, args });
      this.#waiting.set(id, settle);
    });
    return unwrap(outcome) as Awaited<ReturnType<Api[Name]>>;
  }

  async terminate(): Promise<void> {
    await this.#worker.terminate();
  }

  #died(cause: string): void {
    this.#death ??= `A worker thread stopped: ${cause}.`;
    for (const settle of this.#waiting.values()) settle({ ok: false, error: { kind: 'failed', message: this.#death } });
    this.#waiting.clear();
  }
}
