/** The mean of some response times, and how sure it is. */
export class Latencies {
  count = 0;
  #sum = 0;
  #sumOfSquares = 0;

  add(ms: number): void {
    this.count++;
    this.#sum += ms;
    this.#sumOfSquares += ms * ms;
  }

  /** The samples so far then count for no more than `most`. */
  addAll(other: Latencies, most: number): void {
    const kept = Math.min(1, most / this.count);
    this.count = kept * this.count + other.count;
    this.#sum = kept * this.#sum + other.#sum;
    this.#sumOfSquares = kept * this.#sumOfSquares + other.#sumOfSquares;
  }

  get mean(): number {
    return this.#sum / this.count;
  }

  /** The standard deviation. */
  get spread(): number {
    return Math.sqrt(Math.max(0, this.#sumOfSquares / this.count - this.mean ** 2));
  }

  /** How far this mean may be from another's by chance alone, because some pages take longer than others. */
  chanceGapTo(other: Latencies): number {
    return this.spread * Math.sqrt(1 / this.count + 1 / other.count);
  }
}
