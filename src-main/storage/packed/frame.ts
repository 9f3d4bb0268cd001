import { zstdCompressSync, zstdDecompressSync } from 'node:zlib';
import { tableNamed, type TableName } from '../../../src-shared/tables';
import type { Cell } from '../../../src-shared/tables/column';
import { columnSql } from '../tables';
import { FilterWriter } from '../tables/filter';
import { sortKey } from '../tables/functions';
import type { Scanner } from '../tables/scanner';
import { decodeInts, decodeNumbers, encodeInts, encodeNumbers, type Steps } from './arrays';
import type { Shelf } from './shelf';
import { rankTexts } from './text-ranks';

/** A session that no longer changes, and what has been packed of it. */
export interface Settled {
  scanner: Scanner;
  sessionId: number;
  shelf: Shelf;
}

/** A column's values as codes that sort as the values do. Code 0 is no value, and code n is `values[n - 1]`. */
export interface Coded {
  codes: Uint32Array;
  codeCount: number;
  /** Empty for a column of text, where code 1 is the empty text. */
  values: Float64Array | Cell[];
}

export const ROWS_A_PART = 2000;

export const isText = (table: TableName, key: string): boolean =>
  ['text', 'url'].includes(tableNamed(table).columns[key]!.type);

/** SQLite's order: numbers, and then texts by their bytes. */
function compareCells(a: Cell, b: Cell): number {
  if (typeof a === 'string') return typeof b === 'string' ? Buffer.compare(Buffer.from(a), Buffer.from(b)) : 1;
  return typeof b === 'string' ? -1 : a! - b!;
}

/** Gives codes to a column's values as they come, and puts them in order at the end. */
class Coder {
  readonly #seen = new Map<Cell, number>([[null, 0]]);
  readonly #codes: Uint32Array;

  constructor(size: number) {
    this.#codes = new Uint32Array(size);
  }

  add(cells: ArrayLike<Cell>, first: number): void {
    for (let at = 0, code = 0; at < cells.length; at++) {
      const cell = cells[at] as Cell;
      if (!at || cell !== cells[at - 1]) code = this.#seen.get(cell) ?? this.#seen.set(cell, this.#seen.size).size - 1;
      this.#codes[first + at] = code;
    }
  }

  putOn(shelf: Shelf, name: string): void {
    const found = [...this.#seen.keys()].slice(1);
    const areNumbers = found.every((value) => typeof value === 'number');
    const values = areNumbers ? new Float64Array(found).sort() : found.sort(compareCells);
    const final = new Uint32Array(values.length + 1);
    values.forEach((value: Cell, at: number) => (final[this.#seen.get(value)!] = at + 1));
    shelf.put(`${name}/codes`, encodeInts(this.#codes.map((code) => final[code]!)));
    shelf.put(`${name}/numbers`, encodeNumbers(values instanceof Float64Array ? values : new Float64Array()));
    shelf.put(`${name}/about`, Buffer.from(JSON.stringify([values.length + 1, areNumbers ? null : values])));
  }
}

/**
 * Some columns of a table, for a fixed list of keys. Each is worked out once by the table's own SQL, and kept as an
 * array with a place for each key. `from` gives the rows of the keys in the JSON array `@keys`, in its order.
 */
export class Frame {
  constructor(
    readonly settled: Settled,
    readonly name: string,
    readonly table: TableName,
    readonly from: string,
  ) {}

  get keys(): Float64Array {
    return this.settled.shelf.load(`${this.name}/keys`, decodeNumbers);
  }

  nameOf = (key: string): string => `${this.name}.${key}`;

  /** Makes these columns ready, in one pass over the rows. */
  *pack(keys: string[]): Steps {
    const { shelf } = this.settled;
    const missing = [...new Set(keys)].filter((key) => !shelf.has(this.nameOf(key)));
    if (!missing.length) return;
    yield* shelf.ensure(this.nameOf(missing.join()), () => this.#read(missing));
    for (const key of missing) shelf.made.add(this.nameOf(key));
  }

  /** Stores a column that was worked out in some quicker way than by its SQL. */
  give(key: string, cells: Cell[]): void {
    const coder = new Coder(cells.length);
    coder.add(cells, 0);
    coder.putOn(this.settled.shelf, this.nameOf(key));
    this.settled.shelf.made.add(this.nameOf(key));
  }

  coded(key: string): Coded {
    const [{ shelf }, name] = [this.settled, this.nameOf(key)];
    const [codeCount, values] = JSON.parse(shelf.get(`${name}/about`).toString()) as [number, Cell[] | null];
    return {
      codeCount,
      values: values ?? shelf.load(`${name}/numbers`, decodeNumbers),
      get codes() {
        return shelf.load(`${name}/codes`, decodeInts);
      },
    };
  }

  /** One part of a column of text, as UTF-8 with a zero byte after each row's. */
  text(key: string, part: number): Buffer {
    const bytes = this.settled.shelf.get(`${this.nameOf(key)}/text`, part);
    return this.#isSearched(key) ? bytes : zstdDecompressSync(bytes, { chunkSize: 1 << 18 });
  }

  /** A search reads several columns whole, and has no time to decompress them. */
  #isSearched = (key: string): boolean => tableNamed(this.table).searched.includes(key);

  *#read(columns: string[]): Steps {
    const { scanner, sessionId, shelf } = this.settled;
    const { keys, table } = this;
    const lists = columns.map((key) => `json_group_array(${columnSql(table, key)}) AS ${key}`);
    const read = scanner.prepare(
      { query: { sessionId, table }, writer: new FilterWriter(table) },
      `SELECT ${lists.join()} FROM ${this.from}`,
    );
    const texts = new Map(columns.filter((key) => isText(table, key)).map((key) => [key, new Uint8Array(keys.length)]));
    const coders = new Map(columns.filter((key) => !texts.has(key)).map((key) => [key, new Coder(keys.length)]));
    for (let first = 0; first < keys.length; first += ROWS_A_PART) {
      const [row] = read({ keys: `[${keys.subarray(first, first + ROWS_A_PART).join()}]` });
      const cellsOf = (key: string) => JSON.parse(row![key] as string) as Cell[];
      for (const [key, coder] of coders) coder.add(cellsOf(key), first);
      for (const [key, present] of texts) {
        const cells = cellsOf(key).map((cell, at) => {
          present[first + at] = Number(cell !== null);
          return typeof cell === 'string' && cell.includes('\0') ? cell.replaceAll('\0', '\x01') : cell;
        });
        const bytes = Buffer.from(`${cells.join('\0')}\0`);
        shelf.put(
          `${this.nameOf(key)}/text`,
          this.#isSearched(key) ? bytes : zstdCompressSync(bytes),
          first / ROWS_A_PART,
        );
      }
      yield first / keys.length;
    }
    for (const [key, coder] of coders) {
      coder.putOn(shelf, this.nameOf(key));
      coders.delete(key);
      yield 1;
    }
    for (const [key, present] of texts) yield* this.#rank(key, present);
  }

  *#rank(key: string, present: Uint8Array): Steps {
    const { shelf } = this.settled;
    const isFolded = tableNamed(this.table).columns[key]!.type === 'text';
    // It grows in place, and gives its memory back at once.
    const room = new ArrayBuffer(0, { maxByteLength: 2 ** 32 - 1 });
    for (let part = 0; part * ROWS_A_PART < present.length; part++) {
      const bytes = isFolded ? Buffer.from(sortKey(this.text(key, part).toString())) : this.text(key, part);
      room.resize(room.byteLength + bytes.length);
      new Uint8Array(room).set(bytes, room.byteLength - bytes.length);
      yield 1;
    }
    const codes = yield* rankTexts(new Uint8Array(room, 0, room.byteLength), present.length);
    room.resize(0);
    let highest = 1;
    for (let row = 0; row < codes.length; row++) highest = Math.max(highest, (codes[row]! *= present[row]!));
    shelf.put(`${this.nameOf(key)}/codes`, encodeInts(codes));
    shelf.put(`${this.nameOf(key)}/about`, Buffer.from(JSON.stringify([highest + 1, []])));
  }
}
