import { isAscii } from 'node:buffer';
import { constants, zstdCompressSync, zstdDecompressSync } from 'node:zlib';
import type { TableName } from '../../../src-shared/tables';
import type { Cell } from '../../../src-shared/tables/column';
import { release } from '../memory';
import type { Catalogue } from '../tables/catalogue';
import { FilterWriter } from '../tables/filter';
import { sortKey } from '../tables/functions';
import {
  countIn,
  decodeCodes,
  decodeInts,
  decodeNumbers,
  encodeNumbers,
  numberAt,
  type Codes,
  type Steps,
} from './arrays';
import { putCells, putCodes, putIds } from './codes';
import type { FinishedCrawl } from './finished-crawl';
import { ROWS_PER_PART, URL_ID_COLUMNS } from './layouts';
import { PackCache } from './pack-cache';
import { rankColumn } from './rank-column';
import { measuredColumns } from './text-measures';

/** A column's values as codes that sort as the values do. Code 0 is no value, and code n is `values[n - 1]`. */
export interface Coded {
  /** For each row, its code. */
  codes: Codes;
  codeCount: number;
  /** For each code, how many rows have it. */
  counts: Uint32Array;
  /** Empty for a column of text, where code 1 is the empty text. */
  values: Float64Array | Cell[];
}

const FASTEST_COMPRESSION = { params: { [constants.ZSTD_c_compressionLevel]: 1 } };

/**
 * The packed columns of a table, for a fixed list of rows, like a data frame. Each column is worked out once by the
 * table's own SQL, and kept as an array with an element for each row.
 */
export class Frame {
  readonly catalogue: Catalogue;

  constructor(
    readonly crawl: FinishedCrawl,
    /** What the names of its arrays start with in the cache. */
    readonly name: string,
    readonly table: TableName,
    /**
     * A FROM clause that gives the rows of the keys in the JSON array `@keys`, in that order. That of the hreflang table
     * takes only keys that follow each other, which is enough for packing but not for a listing.
     */
    readonly from: string,
  ) {
    this.catalogue = crawl.catalogue(table);
  }

  /** For each row, the number that `from` finds it by, such as a page's id. */
  get keys(): Float64Array {
    return this.crawl.cache.load(`${this.name}/keys`, decodeNumbers);
  }

  /** Returns a function that gives one row's key. For a few rows, that is far quicker than decoding them all. */
  keyReader(): (row: number) => number {
    const { cache } = this.crawl;
    const bytes = cache.cached(`${this.name} stored keys`, () => cache.get(`${this.name}/keys`));
    return (row) => numberAt(bytes, row);
  }

  /** The number of rows, found without decoding their keys. */
  get size(): number {
    const { cache } = this.crawl;
    return cache.cached(`${this.name} size`, () => Uint32Array.of(countIn(cache.get(`${this.name}/keys`))))[0]!;
  }

  /** The name of a column in the cache. */
  nameOf(key: string): string {
    return `${this.name}.${key}`;
  }

  /** Packs those of these columns that are not packed yet, in one pass over the rows. */
  *pack(columns: string[]): Steps {
    const { cache } = this.crawl;
    const missing = [...new Set(columns)].filter((key) => !cache.has(this.nameOf(key)));
    if (!missing.length) return;
    yield* cache.ensure(this.nameOf(missing.join()), () => this.#pack(missing));
    for (const key of missing) cache.made.add(this.nameOf(key));
  }

  /** Packs cells that were worked out by a shortcut, as every column whose SQL is `sql`. */
  *packAs(sql: string, cells: Cell[]): Steps {
    const { cache } = this.crawl;
    for (const key of this.catalogue.columnsWithSql(sql)) {
      yield* putCells(cache, this.nameOf(key), cells.length, [cells]);
      cache.made.add(this.nameOf(key));
    }
  }

  /** A column that has been packed. Its large arrays are loaded only when they are used. */
  coded(key: string): Coded {
    const { cache } = this.crawl;
    const name = this.nameOf(key);
    const [codeCount, values] = JSON.parse(cache.get(`${name}/about`).toString()) as [number, Cell[] | null];
    return {
      codeCount,
      values: values ?? cache.load(`${name}/numbers`, decodeNumbers),
      get counts() {
        return cache.load(`${name}/counts`, decodeInts);
      },
      get codes() {
        return cache.load(`${name}/codes`, decodeCodes);
      },
    };
  }

  /** One part of a column of text, as UTF-8 with a zero byte after each row's text. */
  text(key: string, part: number): Buffer {
    const bytes = this.crawl.cache.get(`${this.nameOf(key)}/text`, part);
    return this.#isCompressed(key) ? zstdDecompressSync(bytes, { chunkSize: 1 << 18 }) : bytes;
  }

  /** A search of the pages reads the searched columns whole, and decompressing them would make it too slow. */
  #isCompressed(key: string): boolean {
    return this.table !== 'pages' || !this.catalogue.table.searched.includes(key);
  }

  /** Returns a function that reads these columns for the part that starts at a row, each column as a JSON array. */
  #partReader(columns: string[]): (firstRow: number) => Record<string, string> {
    const { scanner, sessionId } = this.crawl;
    const { catalogue, keys, table } = this;
    const lists = columns.map((key) => `json_group_array(${catalogue.sql(key)}) AS "${key}"`);
    const scan = { query: { sessionId, table }, writer: new FilterWriter(catalogue) };
    const read = scanner.prepare(scan, `SELECT ${lists.join()} FROM ${this.from}`);
    return (firstRow) => {
      const partKeys = keys.subarray(firstRow, firstRow + ROWS_PER_PART);
      return read({ keys: `[${partKeys.join()}]` })[0] as Record<string, string>;
    };
  }

  *#pack(columns: string[]): Steps {
    const isEmpty = (key: string) =>
      this.table === 'pages' && !!this.catalogue.column(key).sources?.some((source) => this.crawl.lacks(source));
    const { empty = [], filled = [] } = Object.groupBy(columns, (key) => (isEmpty(key) ? 'empty' : 'filled'));
    for (const key of empty) this.#putEmpty(key);
    if (filled.length) yield* this.#read(filled);
  }

  #putEmpty(key: string): void {
    const { cache } = this.crawl;
    const { size } = this;
    if (!this.catalogue.isText(key)) {
      cache.put(`${this.nameOf(key)}/numbers`, encodeNumbers(new Float64Array()));
      return putCodes(cache, this.nameOf(key), new Uint32Array(size), 1, null);
    }
    for (let firstRow = 0; firstRow < size; firstRow += ROWS_PER_PART)
      this.#putPart(key, Buffer.alloc(Math.min(ROWS_PER_PART, size - firstRow)), firstRow);
    putCodes(cache, this.nameOf(key), new Uint32Array(size), 2, []);
  }

  *#read(columns: string[]): Steps {
    const { cache } = this.crawl;
    const rowCount = this.keys.length;
    const textColumns = columns.filter((key) => this.catalogue.isText(key));
    const otherColumns = columns.filter((key) => !this.catalogue.isText(key));
    const measured = measuredColumns(this.catalogue, textColumns);
    const readPart = this.#partReader([...textColumns, ...otherColumns.filter((key) => !measured.has(key))]);
    const firstRows = Array.from({ length: Math.ceil(rowCount / ROWS_PER_PART) }, (_, part) => part * ROWS_PER_PART);
    // For each column of text, 1 for each row whose value is not NULL.
    const hasValue = new Map(textColumns.map((key) => [key, new Uint8Array(rowCount)]));
    // The other columns wait on disk until all their parts are read, so that only one at a time is in memory.
    const spill = PackCache.temporary(cache.db);
    try {
      for (const firstRow of firstRows) {
        const part = readPart(firstRow);
        const texts = new Map(textColumns.map((key) => [key, JSON.parse(part[key]!) as Cell[]]));
        for (const key of otherColumns) {
          const shortcut = measured.get(key);
          const json = shortcut ? JSON.stringify(texts.get(shortcut.textColumn)!.map(shortcut.measure)) : part[key]!;
          spill.put(key, Buffer.from(json), firstRow);
        }
        cache.inOneWrite(() => {
          for (const [key, cells] of texts) this.#putText(key, cells, firstRow, hasValue.get(key)!);
        });
        yield (0.65 * firstRow) / rowCount;
      }
      for (const key of otherColumns) {
        const parts = firstRows.values().map((firstRow) => JSON.parse(spill.get(key, firstRow).toString()) as Cell[]);
        const put = URL_ID_COLUMNS.includes(key) ? putIds : putCells;
        yield* put(cache, this.nameOf(key), rowCount, parts);
      }
    } finally {
      spill.clear();
    }
    for (const [at, key] of textColumns.entries()) {
      const progress = 0.7 + (0.3 * at) / textColumns.length;
      const steps = this.#putTextCodes(key, hasValue.get(key)!);
      while (!steps.next().done) yield progress;
    }
  }

  #putText(key: string, cells: Cell[], firstRow: number, hasValue: Uint8Array): void {
    const texts = cells.map((cell, at) => {
      hasValue[firstRow + at] = Number(cell !== null);
      // A zero byte ends a row, so none may occur inside one.
      return typeof cell === 'string' && cell.includes('\0') ? cell.replaceAll('\0', '\x01') : cell;
    });
    this.#putPart(key, Buffer.from(`${texts.join('\0')}\0`), firstRow);
  }

  #putPart(key: string, bytes: Buffer, firstRow: number): void {
    const stored = this.#isCompressed(key) ? zstdCompressSync(bytes, FASTEST_COMPRESSION) : bytes;
    this.crawl.cache.put(`${this.nameOf(key)}/text`, stored, firstRow / ROWS_PER_PART);
  }

  /** Gives each row of a column of text a code: the rank of its text, in the order that a scan sorts by. */
  *#putTextCodes(key: string, hasValue: Uint8Array): Steps {
    const transform = this.catalogue.column(key).type === 'text' ? toSortKeys : (bytes: Buffer) => bytes;
    const numbers = Array.from({ length: Math.ceil(hasValue.length / ROWS_PER_PART) }, (_, part) => part);
    const parts = () => numbers.values().map((part) => transform(this.text(key, part)));
    const codes = hasValue.includes(1) ? yield* rankColumn(hasValue.length, parts) : new Uint32Array(hasValue.length);
    let highest = 1;
    for (let row = 0; row < codes.length; row++) {
      if (!hasValue[row]) codes[row] = 0;
      highest = Math.max(highest, codes[row]!);
    }
    release(hasValue);
    putCodes(this.crawl.cache, this.nameOf(key), codes, highest + 1, []);
  }
}

/** Applies `sortKey` to a part of a column of text. For ASCII that only means lower case, which is much quicker. */
function toSortKeys(bytes: Buffer): Buffer {
  if (isAscii(bytes)) return Buffer.from(bytes.toString('latin1').toLowerCase(), 'latin1');
  return Buffer.from(sortKey(bytes.toString()));
}
