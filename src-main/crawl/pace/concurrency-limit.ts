import { isTransient } from '../../fetch/failure';
import type { Response } from '../../fetch/send';
import { isThrottled } from './host-pace';
import { Latencies } from './latencies';

/** How much slower than an idle server's the responses may be: for the limit to rise, and for it to stay. */
const SLOWDOWN = { toRise: 1.08, toStay: 1.15 };
/** A difference this small is noise, however quick the server. */
const NOISE_MS = 2;
const LEAST_SAMPLES = 8;
/** Older samples fade, so that a change in the server shows. */
const MOST_SAMPLES = 120;
/** One slow page is no queue, so a response counts for no more than this many times the idle latency. */
const MOST_WEIGHT = 5;
/** A round waits this much longer for a response, which must also be read. */
const LONGEST_DOWNLOAD_MS = 1000;
/** Once requests have queued, the limit is tried this much higher, and only after this many good rounds. */
const CAREFUL = { growth: 1.125, rounds: 4 };
/** After this many rounds, one is made at half the limit, to measure the idle latency again. */
const ROUNDS_BETWEEN_RESTS = 7;
/** A 500 is often just one broken page. This many in a round are taken for overload. */
const SERVER_ERRORS = 3;

const isOverload = ({ status, failure }: Response): boolean =>
  isThrottled(status) || (status ?? 0) > 501 || (failure !== null && isTransient(failure));

/** A request that was sent, with the number in flight at that moment, itself included. */
export interface SentRequest {
  sentAt: number;
  inFlight: number;
}

/**
 * Finds how many requests a server can work on at once. Up to that number its latency is flat, and beyond it the latency
 * grows in step with the requests that queue. So the limit starts at 1, doubles while the latency stays flat, and falls by
 * the factor by which it has risen. If the latency is still high at 1, the pages have become slower, and it starts again.
 */
export class ConcurrencyLimit {
  #limit = 1;
  /** The highest limit at which the responses were lately seen not to queue. */
  #provenLimit = 1;
  /** The first-byte times of the server when nothing queues, at the present limit, and in this round. */
  #idle = new Latencies();
  #atLimit = new Latencies();
  #round = new Latencies();
  /** The round's requests that have no response yet. Its first responses alone would be only the quick pages. */
  readonly #awaited = new Set<SentRequest>();
  #loweredAt = -Infinity;
  #roundsToRise = 0;
  #roundsToRest = ROUNDS_BETWEEN_RESTS;
  #hasQueued = false;
  #wasReached = false;
  #serverErrors = 0;

  get limit(): number {
    return this.#roundsToRest || this.#isRoundSent ? this.#limit : Math.ceil(this.#limit / 2);
  }

  get #isRoundSent(): boolean {
    return this.#round.count + this.#awaited.size >= Math.max(LEAST_SAMPLES, this.#limit);
  }

  sent(request: SentRequest): void {
    // A limit that is never reached has not been tested, and does not rise.
    this.#wasReached ||= request.inFlight >= this.#limit;
    if (!this.#isRoundSent) this.#awaited.add(request);
  }

  /**
   * How much of a response's wait may be due to the crawl's own load. It may have waited
   * for one other response, and for more while a higher limit was being tried.
   */
  delayByLoad({ inFlight }: SentRequest, firstByteMs: number): number {
    if (!this.#idle.count || inFlight === 1) return 0;
    const { mean } = this.#idle;
    return Math.max(0, Math.min(firstByteMs - mean, mean * Math.max(1, inFlight / this.#provenLimit)));
  }

  observe(request: SentRequest, response: Response, now: number): void {
    const { status, firstByteMs } = response;
    // Requests that were already under way say nothing about the lower limit.
    if (request.sentAt < this.#loweredAt) return;
    if (isOverload(response) || (status === 500 && ++this.#serverErrors >= SERVER_ERRORS)) {
      this.#lowerTo(Math.floor(this.#limit / 2));
      this.#loweredAt = now;
      return this.#beginRound();
    }
    const mostMs = this.#limit === 1 ? Infinity : MOST_WEIGHT * (this.#idle.mean + NOISE_MS);
    // Errors and redirects take a server less work than its pages do, so they are no samples.
    if (this.#awaited.delete(request) && status === 200) this.#round.add(Math.min(firstByteMs!, mostMs));
    for (const late of this.#awaited) {
      if (now - late.sentAt < mostMs + LONGEST_DOWNLOAD_MS) break;
      this.#awaited.delete(late);
      this.#round.add(mostMs);
    }
    if (this.#isRoundSent && !this.#awaited.size) this.#endRound();
  }

  #endRound(): void {
    const isResting = !this.#roundsToRest;
    this.#roundsToRest = isResting ? ROUNDS_BETWEEN_RESTS : this.#roundsToRest - 1;
    if (isResting || this.#limit === 1) this.#learnIdleLatency();
    if (!isResting) {
      this.#atLimit.addAll(this.#round, MOST_SAMPLES);
      this.#judgeLimit();
    }
    this.#beginRound();
  }

  #learnIdleLatency(): void {
    const change = this.#round.mean - this.#idle.mean;
    if (Math.abs(change) > 3 * this.#idle.chanceGapTo(this.#round) + (SLOWDOWN.toStay - 1) * this.#idle.mean) {
      // Only a request by itself proves that the pages have become slower. The server's limit is then unknown again.
      if (change > 0 && this.#limit > 1) return;
      if (change > 0) this.#hasQueued = false;
      this.#idle = new Latencies();
    }
    this.#idle.addAll(this.#round, MOST_SAMPLES);
  }

  #judgeLimit(): void {
    const limit = this.#limit;
    const idleMs = this.#idle.mean + NOISE_MS;
    const { mean } = this.#atLimit;
    const chance = this.#idle.chanceGapTo(this.#atLimit);
    if (limit > 1 && mean > SLOWDOWN.toStay * idleMs + (this.#hasQueued ? 1 : 2) * chance)
      return this.#lowerTo(Math.min(limit - 1, Math.round((limit * idleMs) / mean)));
    if (limit > 1 && mean > SLOWDOWN.toRise * idleMs + (this.#hasQueued ? 0 : chance)) return;
    this.#provenLimit = limit;
    if (this.#wasReached && (!this.#hasQueued || --this.#roundsToRise < 0))
      this.#changeTo(Math.ceil(limit * (this.#hasQueued ? CAREFUL.growth : 2)));
  }

  #lowerTo(limit: number): void {
    this.#hasQueued = true;
    this.#roundsToRise = CAREFUL.rounds;
    this.#changeTo(Math.max(1, limit));
    this.#provenLimit = Math.min(this.#provenLimit, this.#limit);
  }

  #changeTo(limit: number): void {
    this.#limit = limit;
    this.#atLimit = new Latencies();
  }

  #beginRound(): void {
    this.#round = new Latencies();
    this.#awaited.clear();
    this.#wasReached = false;
    this.#serverErrors = 0;
  }
}
