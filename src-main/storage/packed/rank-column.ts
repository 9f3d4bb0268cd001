import { release } from '../memory';
import type { Steps } from './arrays';
import { rankTexts } from './text-ranks';

/** How much of a column's text is in memory at once, unless that would leave less than the shortest slice for each row. */
const BYTES_AT_ONCE = 96 << 20;
const SLICE = { shortest: 16, longest: 2000 };
/** The rank of the empty text. */
const EMPTY = 1;
/** A rank is written in digits from 1 to 128, because a zero byte would end the key. */
const RANK_DIGITS = 4;

/** What is known of the texts' order from their first `depth` bytes. */
interface Order {
  depth: number;
  ranks: Uint32Array | undefined;
  /** 1 for each text whose later bytes matter. */
  isUndecided: Uint8Array;
}

/**
 * Ranks a column's texts as `rankTexts` does, without holding them all. `parts` gives the texts, each with a zero byte after it.
 * A round ranks a slice of each, and later rounds take the next slices of only those that are still tied.
 */
export function* rankColumn(
  count: number,
  parts: () => Iterable<Buffer>,
  bytesAtOnce = BYTES_AT_ONCE,
): Steps<Uint32Array> {
  const order: Order = { depth: 0, ranks: undefined, isUndecided: new Uint8Array(count).fill(1) };
  for (let undecided = count; ;) {
    const sliceLength = Math.min(SLICE.longest, Math.max(SLICE.shortest, Math.floor(bytesAtOnce / undecided)));
    const keys = new Uint8Array(count * (RANK_DIGITS + 1) + undecided * sliceLength);
    yield* writeKeys(keys, parts(), order, sliceLength);
    if (order.ranks) release(order.ranks);
    order.ranks = yield* rankTexts(keys, count);
    release(keys);
    order.depth += sliceLength;
    undecided = keepOnlyTied(order.isUndecided, order.ranks);
    if (!undecided) return order.ranks;
  }
}

/** Writes for each text its rank so far and then its next slice. A text that ends within that slice is marked as decided. */
function* writeKeys(
  keys: Uint8Array,
  parts: Iterable<Buffer>,
  { depth, ranks, isUndecided }: Order,
  sliceLength: number,
): Steps {
  let used = 0;
  let row = 0;
  for (const bytes of parts) {
    for (let start = 0; start < bytes.length; row++) {
      const end = bytes[start] ? bytes.indexOf(0, start) : start;
      if (ranks && ranks[row] !== EMPTY)
        for (let digit = RANK_DIGITS - 1; digit >= 0; digit--) keys[used++] = 1 + ((ranks[row]! >>> (7 * digit)) & 127);
      if (isUndecided[row]) {
        const sliceEnd = Math.min(end, start + depth + sliceLength);
        for (let at = start + depth; at < sliceEnd; at++) keys[used++] = bytes[at]!;
        if (sliceEnd === end) isUndecided[row] = 0;
      }
      keys[used++] = 0;
      start = end + 1;
    }
    yield 0;
  }
}

/** Marks the texts that have a rank to themselves as decided, and returns how many others are not. */
function keepOnlyTied(isUndecided: Uint8Array, ranks: Uint32Array): number {
  if (!isUndecided.includes(1)) return 0;
  const textsWithRank = new Uint32Array(ranks.length + 2);
  for (let row = 0; row < ranks.length; row++) textsWithRank[ranks[row]!]!++;
  let undecided = 0;
  for (let row = 0; row < ranks.length; row++) {
    if (textsWithRank[ranks[row]!] === 1) isUndecided[row] = 0;
    undecided += isUndecided[row]!;
  }
  release(textsWithRank);
  return undecided;
}
