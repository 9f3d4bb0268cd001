import type { Sheet } from './sheet';

/** A JSON array with a row on each line. */
export async function* jsonChunks({ batches }: Sheet): AsyncGenerator<string> {
  let before = '[\n';
  for await (const rows of batches) {
    if (!rows.length) continue;
    yield before + rows.map((row) => JSON.stringify(row)).join(',\n');
    before = ',\n';
  }
  yield before === ',\n' ? '\n]\n' : '[]\n';
}

export async function* jsonLinesChunks({ batches }: Sheet): AsyncGenerator<string> {
  for await (const rows of batches) yield rows.map((row) => `${JSON.stringify(row)}\n`).join('');
}
