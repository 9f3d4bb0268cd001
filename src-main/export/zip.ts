import { Readable } from 'node:stream';
import { finished } from 'node:stream/promises';
import { ZipFile } from 'yazl';
import type { Chunks } from './sheet';

export type Part = [name: string, content: Iterable<string> | AsyncIterable<string>];

/** A zip archive of parts that are made one after another, each only as fast as the archive is read. */
export function zipChunks(parts: Iterable<Part> | AsyncIterable<Part>): Chunks {
  const zip = new ZipFile();
  const output = zip.outputStream as Readable;
  const fill = async () => {
    for await (const [name, content] of parts) {
      const stream = Readable.from(content, { objectMode: false });
      zip.addReadStream(stream, name, { compressionLevel: 3 });
      await finished(stream);
    }
    zip.end();
  };
  fill().catch((error: Error) => output.destroy(error));
  return output;
}

/** Takes items from batches in runs of a bounded size, for formats that split into several parts. */
export class Runs<Item> {
  #held: Item[] = [];
  readonly #batches: AsyncIterator<Item[]>;

  constructor(batches: Iterable<Item[]> | AsyncIterable<Item[]>) {
    this.#batches = (async function* () {
      yield* batches;
    })();
  }

  async hasMore(): Promise<boolean> {
    while (!this.#held.length) {
      const next = await this.#batches.next();
      if (next.done) return false;
      this.#held = next.value;
    }
    return true;
  }

  async *take(most: number): AsyncGenerator<Item[]> {
    while (most > 0 && (await this.hasMore())) {
      const taken = this.#held.slice(0, most);
      this.#held = this.#held.slice(most);
      most -= taken.length;
      yield taken;
    }
  }
}
