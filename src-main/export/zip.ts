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
