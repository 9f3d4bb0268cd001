import { shorten } from '../../src-shared/format';
import type { Cell, Column } from '../../src-shared/reports';
import { printable } from './terminal';

/** Longer cells push the rest of their row along. Only text is ever cut, since half a URL is of no use. */
const WIDEST = 70;

/** Aligned text. The widths come from the first batch, so that a table of any length can be streamed. */
export async function* tableChunks(
  columns: Column[],
  batches: Iterable<Cell[][]> | AsyncIterable<Cell[][]>,
): AsyncGenerator<string> {
  let widths: number[] | undefined;
  for await (const batch of batches) {
    const rows = (widths ? batch : [columns.map(({ header }) => header), ...batch]).map((cells) =>
      cells.map((cell, index) => {
        const text = printable(String(cell ?? ''));
        return columns[index]!.type === 'text' ? shorten(text, WIDEST) : text;
      }),
    );
    const own = (widths ??= columns.map((_, index) =>
      Math.min(WIDEST, Math.max(...rows.map((cells) => cells[index]!.length))),
    ));
    const pad = (text: string, index: number) =>
      text[columns[index]!.type === 'number' ? 'padStart' : 'padEnd'](own[index]!);
    yield rows.map((cells) => `${cells.map(pad).join('  ').trimEnd()}\n`).join('');
  }
}
