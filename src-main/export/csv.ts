import { escapeFormula } from '../../src-shared/text/format';
import type { Cell, Row } from '../../src-shared/tables/column';
import type { Sheet } from './sheet';

/** Without a byte order mark, Excel reads the file in the system's legacy code page. */
const BOM = '\ufeff';

/** Text is always quoted, so there is nothing to decide. A general CSV writer took 40% of an export's time. */
function field(cell: Cell | undefined): string {
  if (typeof cell !== 'string') return String(cell ?? '');
  const text = escapeFormula(cell);
  return `"${text.includes('"') ? text.replaceAll('"', '""') : text}"`;
}

export async function* csvChunks({ columns, batches }: Sheet, bom: boolean): AsyncGenerator<string> {
  const keys = Object.keys(columns);
  yield `${bom ? BOM : ''}${keys.map((key) => field(columns[key]!.header)).join()}\r\n`;
  // Most cells repeat the one above, such as the source of a page's links, and so need not be quoted again.
  const cells = keys.map((): Cell | undefined => undefined);
  const fields = keys.map(() => '');
  function lineOf(row: Row): string {
    for (let at = 0; at < keys.length; at++) {
      const cell = row[keys[at]!];
      if (cell === cells[at]) continue;
      cells[at] = cell;
      fields[at] = field(cell);
    }
    return `${fields.join()}\r\n`;
  }
  for await (const rows of batches) yield rows.map(lineOf).join('');
}
