import { randomInt } from 'node:crypto';

/** A slot is five numbers: three hashes of its key, the id and the rank. An id of 0 marks an empty slot. */
const SLOT = 5;
const ID = 3;
const RANK = 4;
const FIRST_SLOTS = 1 << 12;
/** 80 MB. Past three quarters of this, a new key takes an old one's place. */
const MOST_SLOTS = 1 << 22;
const LARGEST = 2 ** 31 - 1;

/** Mixes the high bits into the low ones, which choose the slot. */
const mixBits = (sum: number): number => Math.imul(sum ^ (sum >>> 16), 0x7feb352d) ^ (sum >>> 13);

/**
 * Remembers an id and a rank for each of three million strings, without the strings: a key is known by 96 bits of hash,
 * seeded afresh for each table so that no site can aim at a collision. It may forget, so it is only ever a cache.
 */
export class IdCache {
  #slots = new Int32Array(FIRST_SLOTS * SLOT);
  #filled = 0;
  readonly #seeds = Int32Array.from({ length: 3 }, () => randomInt(LARGEST));
  /** The hashes of the key last looked for, and the place where it is or would go. */
  readonly #key = new Int32Array(3);
  #at = 0;

  constructor(private readonly mostSlots = MOST_SLOTS) {}

  /** The key's id, or 0 if it is not known with this rank or a lower one. */
  find(key: string, rank = 0): number {
    let a = this.#seeds[0]! ^ key.length;
    let b = this.#seeds[1]!;
    let c = this.#seeds[2]!;
    for (let index = 0; index < key.length; index++) {
      const code = key.charCodeAt(index);
      a = Math.imul(a ^ code, 0x9e3779b1);
      b = Math.imul(b ^ code, 0x85ebca6b);
      c = Math.imul(c ^ code, 0xc2b2ae35);
      a ^= c >>> 15;
      b ^= a >>> 13;
      c ^= b >>> 16;
    }
    this.#key[0] = mixBits(a);
    this.#key[1] = b;
    this.#key[2] = c;
    const at = this.#placeOf(this.#key, 0);
    this.#at = at;
    return this.#slots[at + RANK]! <= rank ? this.#slots[at + ID]! : 0;
  }

  /** Gives its id and rank to the key that `find` was last asked for. */
  keep(id: number, rank = 0): void {
    if (id > LARGEST || rank > LARGEST) return;
    const slots = this.#slots;
    const size = slots.length / SLOT;
    let at = this.#at;
    if (slots[at + ID] === 0 && this.#filled >= size * 0.75) {
      // Some slots must stay empty, since a search ends at one.
      const home = (this.#key[0]! & (size - 1)) * SLOT;
      if (at === home) return;
      at = home;
    } else if (slots[at + ID] === 0) this.#filled++;
    slots.set(this.#key, at);
    slots[at + ID] = id;
    slots[at + RANK] = rank;
    if (this.#filled >= size * 0.7 && size < this.mostSlots) this.#grow();
  }

  #placeOf(hashes: Int32Array, from: number): number {
    const slots = this.#slots;
    const last = slots.length / SLOT - 1;
    for (let slot = hashes[from]! & last; ; slot = (slot + 1) & last) {
      const at = slot * SLOT;
      if (slots[at + ID] === 0) return at;
      if (slots[at] === hashes[from] && slots[at + 1] === hashes[from + 1] && slots[at + 2] === hashes[from + 2])
        return at;
    }
  }

  #grow(): void {
    const old = this.#slots;
    this.#slots = new Int32Array(old.length * 2);
    for (let from = 0; from < old.length; from += SLOT) {
      if (old[from + ID] === 0) continue;
      const at = this.#placeOf(old, from);
      for (let field = 0; field < SLOT; field++) this.#slots[at + field] = old[from + field]!;
    }
  }
}
