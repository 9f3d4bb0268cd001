import { release } from '../memory';

/** Long work, as short steps. Each yields how far its own stage has come, from 0 to 1. */
export type Steps<Result = void> = Generator<number, Result>;

/** Stores each number in as few bytes as the largest needs. Four bytes of padding follow, each holding that width. */
export function encodeInts(values: Uint32Array): Buffer {
  let bits = 1;
  for (let at = 0; at < values.length; at++) bits |= values[at]!;
  const width = 4 - (Math.clz32(bits) >> 3);
  const bytes = Buffer.alloc(values.length * width + 4, width);
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  for (let at = 0; at < values.length; at++) view.setUint32(at * width, values[at]!, true);
  return bytes;
}

export function decodeInts(bytes: Buffer): Uint32Array {
  const width = bytes.at(-1)!;
  if (width === 1) return new Uint32Array(bytes.subarray(0, -4));
  const values = new Uint32Array((bytes.length - 4) / width);
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const valueBits = 0xffffffff >>> (32 - 8 * width);
  for (let at = 0; at < values.length; at++) values[at] = view.getUint32(at * width, true) & valueBits;
  return values;
}

/** Most columns have few values. Their codes stay as bytes, so that four times as many fit in the cache. */
export type Codes = Uint8Array | Uint32Array;

export const decodeCodes = (bytes: Buffer): Codes =>
  bytes.at(-1) === 1 ? new Uint8Array(bytes.buffer, bytes.byteOffset, bytes.length - 4) : decodeInts(bytes);

/** One number of those that `encodeInts` stored. */
export const intAt = (bytes: Buffer, at: number): number =>
  bytes.readUIntLE(at * bytes[bytes.length - 1]!, bytes[bytes.length - 1]!);

const FLOAT_BYTES = 8;

/** Uses `encodeInts` if that loses nothing. Otherwise it stores the 8-byte floats, followed by one byte that says so. */
export function encodeNumbers(values: Float64Array): Buffer {
  const ints = new Uint32Array(values);
  if (ints.every((value, at) => value === values[at])) return encodeInts(ints);
  return Buffer.concat([Buffer.from(values.buffer, values.byteOffset, values.byteLength), Buffer.of(FLOAT_BYTES)]);
}

export function decodeNumbers(bytes: Buffer): Float64Array {
  if (bytes.at(-1) === FLOAT_BYTES) return new Float64Array(new Uint8Array(bytes.subarray(0, -1)).buffer);
  const ints = decodeInts(bytes);
  const numbers = new Float64Array(ints);
  release(ints);
  return numbers;
}

/** One number of those that `encodeNumbers` stored. */
export const numberAt = (bytes: Buffer, at: number): number =>
  bytes.at(-1) === FLOAT_BYTES ? bytes.readDoubleLE(at * FLOAT_BYTES) : intAt(bytes, at);

/** How many numbers `encodeNumbers` was given. */
export function countIn(bytes: Buffer): number {
  const width = bytes.at(-1)!;
  const padding = width === FLOAT_BYTES ? 1 : 4;
  return (bytes.length - padding) / width;
}

/** A binary search for the first index below `length` where `isBefore` is false. Returns `length` if there is none. */
export function bisect(length: number, isBefore: (at: number) => boolean): number {
  let low = 0;
  for (let high = length; low < high;) {
    const middle = (low + high) >>> 1;
    if (isBefore(middle)) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** The index of a value in a sorted list, or -1. */
export function placeOf(sorted: Float64Array, value: number): number {
  const at = bisect(sorted.length, (middle) => sorted[middle]! < value);
  return sorted[at] === value ? at : -1;
}

/** The distinct values in rising order, and for each of the given ones its place among them. It frees `values`. */
export function distinctValues(values: Int32Array): { distinct: Float64Array; places: Uint32Array } {
  const sorted = values.slice().sort();
  let count = 0;
  for (let at = 0; at < sorted.length; at++) if (!at || sorted[at] !== sorted[count - 1]) sorted[count++] = sorted[at]!;
  const distinct = new Float64Array(sorted.subarray(0, count));
  release(sorted);
  const places = new Uint32Array(values.length);
  for (let at = 0; at < values.length; at++) {
    // Ids often arrive sorted, so the last index or the one after it is tried before a search.
    const guess = at === 0 ? 0 : places[at - 1]! + Number(values[at] !== values[at - 1]);
    places[at] = distinct[guess] === values[at] ? guess : placeOf(distinct, values[at]!);
  }
  release(values);
  return { distinct, places };
}

/** Prefix sums: where each range starts when ranges of these sizes are laid end to end, and then where the last ends. */
export function startsOf(sizes: Uint32Array): Uint32Array {
  const starts = new Uint32Array(sizes.length + 1);
  for (let at = 0; at < sizes.length; at++) starts[at + 1] = starts[at]! + sizes[at]!;
  return starts;
}

/** For each of `places`, the value that is there. */
export function valuesAt(values: Codes, places: Uint32Array): Uint32Array {
  const result = new Uint32Array(places.length);
  for (let at = 0; at < places.length; at++) result[at] = values[places[at]!]!;
  return result;
}

/** A counting sort of rows by their codes, each below `codeCount`. Code 0 comes last either way, and ties keep their order. */
export function sortedByCode(rows: Uint32Array, codes: Codes, codeCount: number, descending: boolean) {
  const next = new Uint32Array(codeCount);
  for (let at = 0; at < rows.length; at++) next[codes[rows[at]!]!]!++;
  for (let rank = 0, start = 0; rank < codeCount; rank++) {
    const code = codeAtRank(rank, codeCount, descending);
    start += next[code]!;
    next[code] = start - next[code]!;
  }
  const sorted = new Uint32Array(rows.length);
  for (let at = 0; at < rows.length; at++) sorted[next[codes[rows[at]!]!]!++] = rows[at]!;
  return sorted;
}

/** The code that comes at this rank in a sort. Code 0, which is no value, comes last in both directions. */
export function codeAtRank(rank: number, codeCount: number, descending: boolean): number {
  if (descending) return codeCount - 1 - rank;
  return rank + 1 === codeCount ? 0 : rank + 1;
}
