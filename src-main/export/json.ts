import type { Row } from '../../src-shared/reports';

/** A JSON array with a row on each line. */
export async function* jsonChunks(batches: AsyncIterable<Row[]>): AsyncGenerator<string> {
  let before = '[\n';
  for await (const rows of batches) {
    if (!rows.length) continue;
    yield before + rows.map((row) => JSON.stringify(row)).join(',\n');
    before = ',\n';
  }
  yield before === ',\n' ? '\n]\n' : '[]\n';
}
