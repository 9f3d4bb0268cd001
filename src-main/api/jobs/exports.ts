import type { ApiEvent } from '../../../src-shared/calls/contract';
import { messageOf, SilkmapError } from '../../../src-shared/errors';
import type { ExportStatus } from '../../../src-shared/exports/requests';
import type { Download } from '../../export/sheet';
import type { ThreadExport } from '../../threads/downloads';
import type { ReadApi } from '../../threads/read-thread';
import type { Thread } from '../../threads/rpc';
import type { JobContext, JobKind, JobRunner } from './runner';

type Progress = Partial<Pick<ExportStatus, 'rows' | 'total'>>;

/** Makes an export's content. */
export interface ExportSource {
  begin(): Promise<Progress & Pick<ExportStatus, 'fileName' | 'warning'>>;
  /** Gives no chunk once the content has ended. */
  next(): Promise<Progress & { chunk: string | Uint8Array | void }>;
  end(): Promise<unknown>;
}

export const threadSource = (thread: Thread<ReadApi>, request: ThreadExport): ExportSource => ({
  begin: () => thread.call('beginExport', request),
  next: () => thread.call('nextChunk'),
  end: () => thread.terminate(),
});

export const fileSource = (fileName: string, chunks: AsyncGenerator<Uint8Array, void>): ExportSource => ({
  begin: () => Promise.resolve({ fileName }),
  next: async () => ({ chunk: (await chunks.next()).value }),
  end: () => chunks.return(),
});

/** An export that is never opened is cancelled after this long, which leaves time for a save dialog. */
const UNOPENED_MS = 3_600_000;
const MOST_AT_ONCE = 8;

/** One export. It is prepared by a call, and then a door pulls its chunks. */
class Export {
  readonly status: ExportStatus;
  readonly #ended = Promise.withResolvers<void>();
  // `run` sets these three, before anything else is called.
  #job!: JobContext;
  #source!: ExportSource;
  #expiry!: NodeJS.Timeout;

  constructor(
    id: number,
    private readonly emit: (event: ApiEvent) => void,
  ) {
    this.status = { id, fileName: '', state: 'ready', rows: 0, total: null };
  }

  /** The job lasts until the export is done, has failed or is cancelled. */
  async run(job: JobContext, startSource: () => ExportSource): Promise<void> {
    this.#job = job;
    this.#source = startSource();
    this.#expiry = setTimeout(() => this.#end('cancelled'), UNOPENED_MS).unref();
    job.onCancel(() => this.#end('cancelled'));
    await this.#ended.promise;
    await this.#source.end();
  }

  async begin(): Promise<void> {
    try {
      Object.assign(this.status, await this.#source.begin());
    } catch (error) {
      this.#end('failed', messageOf(error));
      throw error;
    }
  }

  /** `jobDone` is awaited at the end, so that no thread or scratch file outlasts the last chunk. */
  async *chunks(jobDone: Promise<void>): AsyncGenerator<string | Uint8Array> {
    clearTimeout(this.#expiry);
    try {
      for (let next = this.#source.next(); ;) {
        const { chunk, ...progress } = await next;
        // A source that was ended by a cancellation can look as if it had finished.
        this.#throwIfCancelled();
        Object.assign(this.status, progress);
        if (chunk === undefined) return this.#end('done');
        this.#job.report({ type: 'export', status: { ...this.status } });
        // The source makes the next chunk while the door writes this one. Its error is met when that chunk is awaited.
        next = this.#source.next();
        next.catch(() => undefined);
        yield chunk;
      }
    } catch (error) {
      this.#throwIfCancelled();
      this.#end('failed', messageOf(error));
      throw error;
    } finally {
      // It has not ended yet only if the door stopped reading.
      this.#end('cancelled');
      await jobDone;
    }
  }

  #throwIfCancelled(): void {
    if (this.status.state === 'cancelled') throw new SilkmapError('conflict', 'The export was cancelled.');
  }

  /** Only the first ending counts. */
  #end(state: 'done' | 'failed' | 'cancelled', problem?: string): void {
    if (this.status.state !== 'ready' && this.status.state !== 'running') return;
    clearTimeout(this.#expiry);
    Object.assign(this.status, { state, problem });
    this.emit({ type: 'export', status: { ...this.status } });
    this.#ended.resolve();
  }
}

/** The exports and backups under way. Each is a job with a thread of its own. */
export class Exports {
  readonly #jobs: JobKind<{ exportId: number }, void, Export>;
  #lastId = 0;

  constructor(
    jobs: JobRunner,
    private readonly emit: (event: ApiEvent) => void,
  ) {
    this.#jobs = jobs.define({
      limit: { most: MOST_AT_ONCE, message: `${MOST_AT_ONCE} exports are under way; wait for one, or cancel it.` },
      reportEveryMs: 150,
    });
  }

  async prepare(startSource: () => ExportSource): Promise<ExportStatus> {
    const exportId = ++this.#lastId;
    const prepared = new Export(exportId, this.emit);
    const { done } = this.#jobs.start({ exportId }, (job) => prepared.run(job, startSource), prepared);
    try {
      await prepared.begin();
    } catch (error) {
      await done;
      throw error;
    }
    return { ...prepared.status };
  }

  /** Hands a prepared export to a door, once. Its chunks end in an error if it is cancelled. */
  open(exportId: unknown): Download {
    const [job] = this.#jobs.list({ exportId: exportId as number });
    if (job?.state.status.state !== 'ready')
      throw new SilkmapError('not-found', 'This export is over; start it again.');
    const { status } = job.state;
    status.state = 'running';
    return { fileName: status.fileName, warning: status.warning, chunks: job.state.chunks(job.done) };
  }

  cancel(exportId: number): Promise<void> {
    return this.#jobs.cancel({ exportId });
  }
}
