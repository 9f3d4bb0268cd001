/** Limits how many jobs run at once. The others wait, and start in the order in which they came. */
export class Semaphore {
  readonly #waiting: (() => void)[] = [];
  #running = 0;

  /** A limit that can change is given as a function. It is asked whenever a job comes or ends. */
  constructor(private readonly limit: number | (() => number)) {}

  async take<Result>(job: () => Promise<Result>): Promise<Result> {
    if (this.#hasRoom && !this.#waiting.length) this.#running++;
    else await new Promise<void>((begin) => this.#waiting.push(begin));
    try {
      return await job();
    } finally {
      this.#running--;
      while (this.#hasRoom && this.#waiting.length) {
        this.#running++;
        this.#waiting.shift()!();
      }
    }
  }

  get #hasRoom(): boolean {
    return this.#running < (typeof this.limit === 'number' ? this.limit : this.limit());
  }
}
