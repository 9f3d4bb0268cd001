import { release } from '../../storage/memory';

/** A 53-bit hash, never 0. Among a million texts, the odds that any two collide are about one in 18,000. */
export function fingerprint(text: string): number {
  let low = 0x243f6a88;
  let high = 0x13198a2e;
  for (let index = 0; index < text.length; index++) {
    const code = text.charCodeAt(index);
    low = Math.imul(low ^ code, 0x9e3779b1);
    low ^= low >>> 15;
    high = Math.imul(high + code, 0x85ebca77) ^ low;
    high ^= high >>> 13;
  }
  return (high >>> 11) * 2 ** 32 + (low >>> 0) || 1;
}

/** The values that occur more than once. It sorts the array, and then frees it. */
export function repeatedAmong(values: Uint32Array | Float64Array): Set<number> {
  values.sort();
  const repeated = new Set<number>();
  for (let at = 1; at < values.length; at++) if (values[at] === values[at - 1]) repeated.add(values[at]!);
  release(values);
  return repeated;
}

/** A slot is three numbers: the low and the high bits of a fingerprint, and its id. An id of 0 marks an empty slot. */
const SLOT = 3;
const ID = 2;

/** Maps fingerprints to ids. It takes 18 bytes for each, far less than a Map, and gives the garbage collector nothing to scan. */
export class IdsByFingerprint {
  /** At most two thirds are in use. */
  readonly #slots: Uint32Array;
  readonly #count: number;

  constructor(capacity: number) {
    this.#count = Math.ceil(1.5 * capacity) + 1;
    this.#slots = new Uint32Array(SLOT * this.#count);
  }

  set(key: number, id: number): void {
    const at = this.#slotOf(key);
    this.#slots[at] = key;
    this.#slots[at + 1] = key / 2 ** 32;
    this.#slots[at + ID] = id;
  }

  /** 0 for none. */
  get(key: number): number {
    return this.#slots[this.#slotOf(key) + ID]!;
  }

  #slotOf(key: number): number {
    const slots = this.#slots;
    const low = key >>> 0;
    const high = Math.floor(key / 2 ** 32);
    let at = SLOT * ((low >>> 1) % this.#count);
    while (slots[at + ID] && (slots[at] !== low || slots[at + 1] !== high)) at = (at + SLOT) % slots.length;
    return at;
  }
}

const NONE = new Uint32Array(0);

/** A list of 32-bit numbers for each id, all in one buffer: a million arrays would cost ten times as much. */
export class PackedLists {
  readonly #starts: Uint32Array;
  readonly #lengths: Uint32Array;
  #values = new Uint32Array(1024);
  #used = 0;

  constructor(size: number) {
    this.#starts = new Uint32Array(size);
    this.#lengths = new Uint32Array(size);
  }

  set(id: number, values: ArrayLike<number>): void {
    const end = this.#used + values.length;
    if (end > this.#values.length)
      this.#values = new Uint32Array(this.#values.buffer.transfer(Math.ceil(end * 1.5) * 4));
    this.#values.set(values, this.#used);
    this.#starts[id] = this.#used;
    this.#lengths[id] = values.length;
    this.#used = end;
  }

  get(id: number): Uint32Array {
    const start = this.#starts[id]!;
    const length = this.#lengths[id]!;
    return length ? this.#values.subarray(start, start + length) : NONE;
  }

  /** For a list that was set in rising order. */
  includes(id: number, value: number): boolean {
    let low = this.#starts[id]!;
    let high = low + this.#lengths[id]!;
    while (low < high) {
      const middle = (low + high) >>> 1;
      if (this.#values[middle] === value) return true;
      if (this.#values[middle]! < value) low = middle + 1;
      else high = middle;
    }
    return false;
  }
}

/** Remembers the answers of `load`, and forgets them all when there are too many. */
export function memoised<Key, Value>(load: (key: Key) => Value, most = 100_000): (key: Key) => Value {
  const known = new Map<Key, Value>();
  return (key) => {
    let value = known.get(key);
    if (value === undefined) {
      if (known.size >= most) known.clear();
      value = load(key);
      known.set(key, value);
    }
    return value;
  };
}

export function addTo<Key, Value>(lists: Map<Key, Value[]>, key: Key, value: Value): void {
  const list = lists.get(key);
  if (list) list.push(value);
  else lists.set(key, [value]);
}
