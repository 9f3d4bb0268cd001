import { release } from '../memory';

const FIRST_CAPACITY = 1 << 10;

/**
 * A hash table that numbers the distinct kinds of row as they come, and counts the rows of each. A kind is a list of
 * `width` numbers, one for each facet. A `Map` would take ten times the memory.
 */
export class Kinds {
  count = 0;
  /** For each kind, its numbers and then its count of rows. Entry 0 stands for no kind, so kind n has entry n + 1. */
  #entries: Int32Array<ArrayBuffer>;
  /** Open addressing with linear probing. A slot holds an entry's number, or 0 if it is free. */
  #slots = new Uint32Array(2 * FIRST_CAPACITY);
  /** The numbers of the rows in hand, row after row. */
  #rows = new Int32Array();

  constructor(readonly width: number) {
    this.#entries = new Int32Array((width + 1) * (FIRST_CAPACITY + 1));
  }

  /** Counts some rows, and writes the kind of each to `found`. Each list has one facet's numbers. */
  add(lists: number[][], found: Uint32Array): void {
    const { width } = this;
    while (2 * (this.count + found.length) > this.#slots.length) this.#grow();
    if (this.#rows.length < width * found.length) this.#rows = new Int32Array(2 * width * found.length);
    const rows = this.#rows;
    const entries = this.#entries;
    const slots = this.#slots;
    for (let facet = 0; facet < width; facet++) {
      const list = lists[facet]!;
      for (let row = 0; row < found.length; row++) rows[width * row + facet] = list[row]!;
    }
    // Most rows are of the kind in their first slot. These loops have no branch, so the processor fetches many at once.
    for (let row = 0; row < found.length; row++) found[row] = slots[this.#firstSlotOf(rows, width * row)]!;
    for (let row = 0; row < found.length; row++) entries[(width + 1) * found[row]! + width]!++;
    for (let row = 0; row < found.length; row++) {
      if (!found[row] || !this.#isOfKind(found[row]!, rows, width * row)) {
        entries[(width + 1) * found[row]! + width]!--;
        found[row] = this.#findOrAdd(width * row);
        entries[(width + 1) * found[row]! + width]!++;
      }
      found[row]!--;
    }
  }

  /** Frees what only `add` needs. */
  close(): void {
    release(this.#slots);
  }

  /** For each kind, its number in a facet. */
  valuesOf(facet: number): Int32Array {
    const values = new Int32Array(this.count);
    for (let kind = 0; kind < values.length; kind++)
      values[kind] = this.#entries[(this.width + 1) * (kind + 1) + facet]!;
    return values;
  }

  /** For each kind, its count of rows. */
  sizes = (): Uint32Array => new Uint32Array(this.valuesOf(this.width).buffer);

  release(): void {
    release(this.#entries);
  }

  #firstSlotOf(numbers: Int32Array, first: number): number {
    let hash = 0;
    for (let at = 0; at < this.width; at++) hash = Math.imul(hash ^ (hash >>> 15) ^ numbers[first + at]!, 0x9e3779b1);
    return hash >>> (Math.clz32(this.#slots.length) + 1);
  }

  #isOfKind(entry: number, numbers: Int32Array, first: number): boolean {
    const start = (this.width + 1) * entry;
    for (let at = 0; at < this.width; at++) if (this.#entries[start + at] !== numbers[first + at]) return false;
    return true;
  }

  /** Returns the entry of the row in hand whose numbers start at `first`. */
  #findOrAdd(first: number): number {
    const slots = this.#slots;
    const rows = this.#rows;
    let slot = this.#firstSlotOf(rows, first);
    while (slots[slot] && !this.#isOfKind(slots[slot]!, rows, first)) slot = (slot + 1) & (slots.length - 1);
    if (!slots[slot]) {
      slots[slot] = ++this.count;
      for (let at = 0; at < this.width; at++) this.#entries[(this.width + 1) * this.count + at] = rows[first + at]!;
    }
    return slots[slot]!;
  }

  #grow(): void {
    const slots = new Uint32Array(2 * this.#slots.length);
    release(this.#slots);
    this.#slots = slots;
    this.#entries = new Int32Array(this.#entries.buffer.transfer(2 * this.#entries.byteLength));
    for (let entry = 1; entry <= this.count; entry++) {
      let slot = this.#firstSlotOf(this.#entries, (this.width + 1) * entry);
      while (slots[slot]) slot = (slot + 1) & (slots.length - 1);
      slots[slot] = entry;
    }
  }
}
