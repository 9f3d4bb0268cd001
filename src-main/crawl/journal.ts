import type { Db } from '../storage/database';
import type { Entry, Outbox } from './lane';

/** Larger batches write faster, but no request leaves while one is written. */
const BATCH = 32;
const LONGEST_WAIT_MS = 250;

/** Collects results, and commits them a batch at a time. A crawl that is killed loses one batch, and fetches it again. */
export class Journal implements Outbox {
  #entries: Entry[] = [];
  #failure: { error: unknown } | undefined;
  #wake: (() => void) | undefined;

  constructor(
    private readonly db: Db,
    /** True when workers would stand idle until the next commit gives them more. */
    private readonly isUrgent: () => boolean,
  ) {}

  post(entry: Entry): void {
    this.#entries.push(entry);
    if (this.#entries.length >= BATCH || this.isUrgent()) this.wake();
  }

  fail(error: unknown): void {
    this.#failure ??= { error };
    this.wake();
  }

  wake(): void {
    this.#wake?.();
  }

  /** Resolves when it is time to commit. */
  due(): Promise<void> {
    return new Promise((resolve) => {
      const timer = setTimeout(() => this.wake(), LONGEST_WAIT_MS);
      this.#wake = () => {
        this.#wake = undefined;
        clearTimeout(timer);
        // The results that have already arrived join this batch, and their workers get new requests first.
        setImmediate(resolve);
      };
    });
  }

  /** Writes the batch, then `also`, in one transaction. */
  commit(also: Entry): void {
    if (this.#failure) throw this.#failure.error;
    const entries = this.#entries;
    this.#entries = [];
    this.db.write(() => {
      for (const entry of entries) entry();
      also();
    });
  }

  get isEmpty(): boolean {
    return this.#entries.length === 0;
  }
}
