/** Larger runs touch the indexes less often, but wait in memory. */
const RUN = { findings: 500_000, characters: 16_000_000 };

interface Run<Cause> {
  causes: Cause[];
  urlIds: number[];
  details: (string | null)[];
}

const emptyRun = <Cause>(): Run<Cause> => ({ causes: [], urlIds: [], details: [] });

/**
 * Holds findings back, and gives them out in runs that are sorted by their URLs' ids. Both indexes of findings are ordered
 * by those ids, and an audit meets the pages in quite another order. Written as they came, nearly every finding of a large
 * crawl would change another part of the file than the one before.
 */
export class FindingBacklog<Cause> {
  #collected = emptyRun<Cause>();
  #characters = 0;
  /** `rest` has the places in a run of the findings that are still to be given out. */
  readonly #sorted: (Run<Cause> & { rest: Float64Array })[] = [];

  add(cause: Cause, urlId: number, detail: string | null): void {
    const { causes, urlIds, details } = this.#collected;
    causes.push(cause);
    urlIds.push(urlId);
    details.push(detail);
    this.#characters += detail?.length ?? 0;
    if (causes.length === RUN.findings || this.#characters >= RUN.characters) this.endRun();
  }

  /** Makes all the findings so far ready to be given out. */
  endRun(): void {
    const run = this.#collected;
    if (!run.causes.length) return;
    // One number holds both the URL's id and the finding's place, since numbers sort far faster with no function to compare them.
    const keys = new Float64Array(run.urlIds).map((urlId, index) => urlId * RUN.findings + index).sort();
    this.#sorted.push({ ...run, rest: keys.map((key) => key % RUN.findings) });
    this.#collected = emptyRun();
    this.#characters = 0;
  }

  get hasReady(): boolean {
    return this.#sorted.length > 0;
  }

  /** Gives out up to `most` of the findings that are ready. */
  take(most: number, use: (cause: Cause, urlId: number, detail: string | null) => void): void {
    const [run] = this.#sorted;
    if (!run) return;
    for (const index of run.rest.subarray(0, most))
      use(run.causes[index]!, run.urlIds[index]!, run.details[index] ?? null);
    run.rest = run.rest.subarray(most);
    if (!run.rest.length) this.#sorted.shift();
  }
}
