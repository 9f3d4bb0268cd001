import type { Cell } from '../../../src-shared/tables/column';
import { release } from '../memory';
import { distinctValues, encodeInts, encodeNumbers, type Steps } from './arrays';
import type { PackCache } from './pack-cache';

/** SQLite's order: numbers, and then texts by their bytes. */
function compareCells(a: Cell, b: Cell): number {
  if (typeof a === 'string') return typeof b === 'string' ? Buffer.compare(Buffer.from(a), Buffer.from(b)) : 1;
  return typeof b === 'string' ? -1 : a! - b!;
}

/** Stores what `Frame.coded` reads, and frees `codes`. `values` is null for numbers, which have an array of their own. */
export function putCodes(
  cache: PackCache,
  name: string,
  codes: Uint32Array,
  codeCount: number,
  values: Cell[] | null,
): void {
  const counts = new Uint32Array(codeCount);
  for (let row = 0; row < codes.length; row++) counts[codes[row]!]!++;
  cache.put(`${name}/codes`, encodeInts(codes));
  cache.put(`${name}/counts`, encodeInts(counts));
  cache.put(`${name}/about`, Buffer.from(JSON.stringify([codeCount, values])));
  release(codes, counts);
}

/** Writes each cell's code to `codes`. A value that `seen` lacks gets the next free code. */
function addCells(cells: Cell[], seen: Map<Cell, number>, codes: Uint32Array): void {
  for (let at = 0, code = 0; at < cells.length; at++) {
    const cell = cells[at] as Cell;
    if (at === 0 || cell !== cells[at - 1]) {
      code = seen.get(cell) ?? seen.size;
      if (code === seen.size) seen.set(cell, code);
    }
    codes[at] = code;
  }
}

/** Packs a column that is not text. Values get provisional codes as they come, and codes in sorted order at the end. */
export function* putCells(cache: PackCache, name: string, size: number, parts: Iterable<Cell[]>): Steps {
  const seen = new Map<Cell, number>([[null, 0]]);
  const codes = new Uint32Array(size);
  let first = 0;
  for (const cells of parts) {
    addCells(cells, seen, codes.subarray(first));
    first += cells.length;
    yield 0;
  }
  const found = [...seen.keys()].slice(1);
  const areNumbers = found.every((value) => typeof value === 'number');
  const values = areNumbers ? new Float64Array(found).sort() : found.sort(compareCells);
  const sortedCodes = new Uint32Array(values.length + 1);
  values.forEach((value: Cell, at: number) => (sortedCodes[seen.get(value)!] = at + 1));
  if (values instanceof Float64Array) cache.put(`${name}/numbers`, encodeNumbers(values));
  for (let row = 0; row < size; row++) codes[row] = sortedCodes[codes[row]!]!;
  putCodes(cache, name, codes, sortedCodes.length, areNumbers ? null : found);
}

/** Packs a column of ids as `putCells` would. Each row may have its own, and a `Map` of them takes far more memory. */
export function* putIds(cache: PackCache, name: string, size: number, parts: Iterable<Cell[]>): Steps {
  // No row has the id 0, so it stands for none. One more at the end makes sure that it gets code 0.
  const ids = new Int32Array(size + 1);
  let first = 0;
  for (const cells of parts) {
    ids.set(cells as number[], first);
    first += cells.length;
    yield 0;
  }
  const { distinct, places } = distinctValues(ids);
  cache.put(`${name}/numbers`, encodeNumbers(distinct.subarray(1)));
  putCodes(cache, name, places.subarray(0, size), distinct.length, null);
  release(distinct);
}
