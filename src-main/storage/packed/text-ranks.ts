import { release } from '../memory';
import { type Steps } from './arrays';

/** Below this, comparing whole texts is quicker than a pass of the radix sort. */
const FEW = 24;
const WORK_PER_STEP = 2_000_000;

/** Where each text starts, and then where the last ends. Each ends in a zero byte. */
function textStarts(bytes: Uint8Array, count: number): Uint32Array {
  const starts = new Uint32Array(count + 1);
  for (let at = 0, row = 0; row < count;) if (!bytes[at++]) starts[++row] = at;
  return starts;
}

/**
 * Numbers texts in the order of their bytes, as SQLite compares them. Equal texts get one number, the empty text 1,
 * and the others 2 and up. It is a radix sort, so the texts stay in their one buffer.
 */
export function* rankTexts(bytes: Uint8Array, count: number): Steps<Uint32Array> {
  const starts = textStarts(bytes, count);
  const order = new Uint32Array(count).map((_, row) => row);
  const scratch = new Uint32Array(count);
  const currentBytes = new Uint8Array(count);
  const next = new Uint32Array(256);
  /** 1 where a text in `order` is the same as the one before it. */
  const repeats = new Uint8Array(count);
  /** The parts of `order` that are still unsorted. The texts in each have their first `depth` bytes in common. */
  const ranges: [from: number, to: number, depth: number][] = [[0, count, 0]];

  function compare(one: number, other: number, depth: number): number {
    let a = starts[one]! + depth;
    let b = starts[other]! + depth;
    for (; bytes[a] && bytes[a] === bytes[b]; a++) b++;
    return bytes[a]! - bytes[b]!;
  }

  function insertionSort(from: number, to: number, depth: number): void {
    for (let at = from + 1; at < to; at++) {
      const row = order[at]!;
      let place = at;
      for (; place > from && compare(order[place - 1]!, row, depth) > 0; place--) order[place] = order[place - 1]!;
      order[place] = row;
    }
    for (let at = from + 1; at < to; at++) repeats[at] = Number(!compare(order[at - 1]!, order[at]!, depth));
  }

  function radixPass(from: number, to: number, depth: number): void {
    next.fill(0);
    for (let at = from; at < to; at++) {
      const byte = bytes[starts[order[at]!]! + depth]!;
      currentBytes[at] = byte;
      next[byte]!++;
    }
    // If all the texts go on with the same byte, nothing needs to move.
    if (currentBytes[from] && next[currentBytes[from]] === to - from) {
      ranges.push([from, to, depth + 1]);
      return;
    }
    // The texts that end here sort first, and are all equal.
    repeats.fill(1, from + 1, from + next[0]!);
    for (let byte = 0, start = from; byte < 256; byte++) {
      const size = next[byte]!;
      if (byte && size > 1) ranges.push([start, start + size, depth + 1]);
      next[byte] = start;
      start += size;
    }
    for (let at = from; at < to; at++) scratch[next[currentBytes[at]!]!++] = order[at]!;
    order.set(scratch.subarray(from, to), from);
  }

  let work = 0;
  while (ranges.length) {
    const [from, to, depth] = ranges.pop()!;
    if (to - from < FEW) insertionSort(from, to, depth);
    else radixPass(from, to, depth);
    work += to - from + FEW;
    if (work < WORK_PER_STEP) continue;
    work = 0;
    yield 1;
  }
  for (let at = 0, rank = 1; at < count; at++) {
    if (!repeats[at] && (rank > 1 || bytes[starts[order[at]!]!])) rank++;
    scratch[order[at]!] = rank;
  }
  release(starts, order, currentBytes, repeats);
  return scratch;
}
