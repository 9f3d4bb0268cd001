import type { Codes } from './arrays';

/** A byte for each row: 1 if it passes, and otherwise 0. Its buffer is padded with zeros, to be worked on four at a time. */
export type Mask = Uint8Array;

export const maskOf = (length: number, value = 0): Mask =>
  new Uint8Array(new ArrayBuffer((length + 3) & ~3), 0, length).fill(value, value ? 0 : length);

const words = (mask: Mask) => new Int32Array(mask.buffer);

/** A mask must not change once it has been counted. Its count is remembered here, and equal results may share one mask. */
const counts = new WeakMap<Mask, number>();

export const isFull = (mask: Mask): boolean => countOf(mask) === mask.length;

const uniforms = new Map<number, Mask>();
const MOST_UNIFORMS = 16;

/** A mask that passes all rows or none. These are common, and are shared because allocating them costs more than the test. */
export function uniform(length: number, passes: boolean): Mask {
  const key = 2 * length + Number(passes);
  if (uniforms.size > MOST_UNIFORMS) uniforms.clear();
  if (!uniforms.has(key)) uniforms.set(key, maskOf(length, Number(passes)));
  return uniforms.get(key)!;
}

/** The rows that pass all of these masks, or any of them. */
export function combined(join: 'and' | 'or', given: Mask[], length: number): Mask {
  // In an "and", a full mask changes nothing and an empty one decides the result. In an "or" it is the other way round.
  const neutralCount = join === 'and' ? length : 0;
  const masks = given.filter((mask) => countOf(mask) !== neutralCount);
  const decisive = masks.find((mask) => countOf(mask) === length - neutralCount);
  if (decisive) return decisive;
  if (masks.length < 2) return masks[0] ?? given[0] ?? uniform(length, join === 'and');
  const result = maskOf(length, Number(join === 'and'));
  const into = words(result);
  for (const from of masks.map(words)) {
    if (join === 'and') for (let at = 0; at < into.length; at++) into[at]! &= from[at]!;
    else for (let at = 0; at < into.length; at++) into[at]! |= from[at]!;
  }
  return result;
}

export function negated(mask: Mask): Mask {
  if (isFull(mask) || !countOf(mask)) return uniform(mask.length, !countOf(mask));
  const result = maskOf(mask.length, 1);
  const into = words(result);
  const from = words(mask);
  for (let at = 0; at < into.length; at++) into[at]! ^= from[at]!;
  return result;
}

export function countOf(mask: Mask): number {
  if (counts.has(mask)) return counts.get(mask)!;
  const from = words(mask);
  let count = 0;
  // Multiplying by 0x01010101 adds a word's four bytes together in its top byte.
  for (let at = 0; at < from.length; at++) count += Math.imul(from[at]!, 0x01010101) >>> 24;
  counts.set(mask, count);
  return count;
}

/** For each of `places`, whether the row there passes. */
export function maskAt(mask: Mask, places: Codes): Mask {
  const passing = countOf(mask);
  if (!passing || passing === mask.length) return uniform(places.length, passing > 0);
  const result = maskOf(places.length);
  for (let at = 0; at < places.length; at++) result[at] = mask[places[at]!]!;
  return result;
}

/** The numbers of the rows that pass. Each is written and then kept or overwritten, which is quicker than a branch. */
export function rowsOf(mask: Mask): Uint32Array {
  const rows = new Uint32Array(countOf(mask));
  for (let row = 0, at = 0; at < rows.length; at += mask[row++]!) rows[at] = row;
  return rows;
}

/** The total of the weights of the rows that pass. */
export function sumWhere(mask: Mask, weights: Uint32Array): number {
  if (!countOf(mask)) return 0;
  const from = words(mask);
  let total = 0;
  for (let word = 0; word < from.length; word++) {
    if (!from[word]) continue;
    const end = Math.min(mask.length, 4 * word + 4);
    for (let row = 4 * word; row < end; row++) total += mask[row]! * weights[row]!;
  }
  return total;
}
