import { release } from '../../storage/memory';

export const EDGE = { followed: 1, costsNoClick: 2 } as const;
export const EDGE_BITS = 2;

/**
 * The edges of a link graph, one after another. Each is its target's number, shifted by `EDGE_BITS`, with `EDGE` flags.
 * They are the largest thing that an analysis holds, so each takes only the bytes that the highest number needs.
 */
export class Edges {
  count = 0;
  readonly #bytes: DataView;
  readonly #width: number;
  readonly #mask: number;

  /** `most` may be generous, since the operating system allocates only the part that is written to. */
  constructor(most: number, pages: number) {
    this.#width = 4 - (Math.clz32((pages << EDGE_BITS) | 1) >> 3);
    this.#mask = (-1 >>> (32 - 8 * this.#width)) | 0;
    this.#bytes = new DataView(new ArrayBuffer(most * this.#width + 4));
  }

  at(index: number): number {
    return this.#bytes.getInt32(index * this.#width, true) & this.#mask;
  }

  push(target: number, flags: number): void {
    this.#bytes.setInt32(this.count++ * this.#width, (target << EDGE_BITS) | flags, true);
  }

  addFlags(index: number, flags: number): void {
    const lowest = index * this.#width;
    this.#bytes.setUint8(lowest, this.#bytes.getUint8(lowest) | flags);
  }

  release(): void {
    release(this.#bytes);
  }
}
