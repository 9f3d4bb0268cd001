import { BINS } from '../../extract/words';
import { release } from '../../storage/memory';
import type { ReportPartProgress } from '../running/progress';
import { repeatedAmong } from './collections';
import { similarity } from './similarity';

/** Gives the signatures of these pages' main texts, one after another. */
export type ReadSignatures = (ids: Uint32Array) => Uint8Array;

/** Shared boilerplate can put a great many texts in one bucket. Trying only the latest keeps the work linear. */
const MOST_TRIED = 8;
const READ_AT_ONCE = 1000;

/**
 * Finds similar texts without comparing all pairs. Signatures are cut into bands, and only those with an equal band
 * are compared. The first text of a cluster is its leader. A text joins only a leader, never another member, so a
 * cluster cannot drift from A by way of B to C.
 */
export class NearDuplicateFinder {
  readonly #bandWidth: number;
  readonly #bands: number;
  /** The signatures of the texts that share a band with another. The rest, which are most, are never compared. */
  readonly #bins: Uint8Array;
  /** By page id, one more than the signature's place in `#bins`. */
  readonly #places: Uint32Array;
  readonly #buckets: number;
  readonly #heads: Uint32Array;
  readonly #earlier: Uint32Array;
  readonly #ids = [0];

  /** `ids` has every page that will be placed. */
  constructor(
    ids: ArrayLike<number>,
    private readonly least: number,
    read: ReadSignatures,
    reportProgress: ReportPartProgress,
  ) {
    // At the threshold, either width gives a pair about 99 chances in 100 of sharing a band.
    this.#bandWidth = least >= 0.9 ? 10 : 5;
    this.#bands = Math.floor(BINS / this.#bandWidth);
    // In order of id, the database is read straight through.
    const kept = this.#sharingABand(Uint32Array.from(ids).sort(), read, reportProgress);
    this.#bins = new Uint8Array(kept.length * BINS);
    this.#places = new Uint32Array((kept.at(-1) ?? 0) + 1);
    kept.forEach((id, at) => (this.#places[id] = at + 1));
    for (let first = 0; first < kept.length; first += READ_AT_ONCE) {
      reportProgress(1);
      this.#bins.set(read(kept.subarray(first, first + READ_AT_ONCE)), first * BINS);
    }
    this.#buckets = kept.length + 1;
    this.#heads = new Uint32Array(this.#buckets * this.#bands);
    this.#earlier = new Uint32Array(this.#buckets * this.#bands);
  }

  /** Returns the most similar leader that `accepts` allows. Failing that, the text becomes a leader itself. */
  place(id: number, accepts: (leader: number) => boolean): { id: number; similarity: number } | undefined {
    if (!this.#places[id]) return undefined;
    const slots: number[] = [];
    for (let band = 0; band < this.#bands; band++)
      slots.push(band * this.#buckets + (this.#hashOfBand(this.#bins, this.#startOf(id), band) % this.#buckets));
    let best: { id: number; similarity: number } | undefined;
    slots.forEach((slot, band) => {
      for (let leader = this.#heads[slot]!, tried = 0; leader && tried < MOST_TRIED; tried++) {
        const other = this.#ids[leader]!;
        const alike = this.#mayBeAlike(id, other) ? similarity(this.#binsOf(id), this.#binsOf(other)) : 0;
        if (alike >= this.least && alike > (best?.similarity ?? 0) && accepts(other))
          best = { id: other, similarity: alike };
        leader = this.#earlier[leader * this.#bands + band]!;
      }
    });
    if (best) return best;

    const leader = this.#ids.push(id) - 1;
    slots.forEach((slot, band) => {
      this.#earlier[leader * this.#bands + band] = this.#heads[slot]!;
      this.#heads[slot] = leader;
    });
    return undefined;
  }

  release(): void {
    release(this.#bins, this.#places, this.#heads, this.#earlier);
  }

  #sharingABand(ids: Uint32Array, read: ReadSignatures, reportProgress: ReportPartProgress): Uint32Array {
    const hashesByBand = Array.from({ length: this.#bands }, () => new Uint32Array(ids.length));
    for (let first = 0; first < ids.length; first += READ_AT_ONCE) {
      reportProgress(first / ids.length);
      const bins = read(ids.subarray(first, first + READ_AT_ONCE));
      hashesByBand.forEach((hashes, band) => {
        for (let at = 0; at * BINS < bins.length; at++) hashes[first + at] = this.#hashOfBand(bins, at * BINS, band);
      });
    }
    const isSharing = new Uint8Array(ids.length);
    for (const hashes of hashesByBand) {
      reportProgress(1);
      const shared = repeatedAmong(hashes.slice());
      for (let at = 0; at < hashes.length; at++) if (!isSharing[at] && shared.has(hashes[at]!)) isSharing[at] = 1;
      release(hashes);
    }
    return ids.filter((_, at) => isSharing[at]);
  }

  #startOf = (id: number): number => (this.#places[id]! - 1) * BINS;
  #binsOf = (id: number): Uint8Array => this.#bins.subarray(this.#startOf(id), this.#startOf(id) + BINS);

  /** For unrelated texts, it sees within a few bins that too many differ. */
  #mayBeAlike(id: number, otherId: number): boolean {
    const bins = this.#bins;
    const from = this.#startOf(id);
    const other = this.#startOf(otherId);
    for (let bin = 0, left = Math.ceil((1 - this.least) * BINS); bin < BINS; bin++)
      if (bins[from + bin] !== bins[other + bin] && --left < 0) return false;
    return true;
  }

  /** `start` is where the signature begins in `bins`. */
  #hashOfBand(bins: Uint8Array, start: number, band: number): number {
    let sum = 0;
    for (let bin = start + band * this.#bandWidth, end = bin + this.#bandWidth; bin < end; bin++) {
      sum = Math.imul(sum ^ bins[bin]!, 0x9e3779b1);
      sum ^= sum >>> 15;
    }
    return sum >>> 0;
  }
}
