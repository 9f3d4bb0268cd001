import { escapeFormula } from '../../src-shared/text/format';
import type { Cell } from '../../src-shared/tables/column';
import type { Sheet } from './sheet';

/** Without a byte order mark, Excel reads the file in the system's legacy code page. */
const BOM = '\ufeff';

/** Text is always quoted, so there is nothing to decide. A general CSV writer took 40% of an export's time. */
function field(cell: Cell | undefined): string {
  if (typeof cell !== 'string') return String(cell ?? '');
  const text = escapeFormula(cell);
  return `"${text.includes('"') ? text.replaceAll('"', '""') : text}"`;
}

const csvLine = (cells: (Cell | undefined)[]): string => `${cells.map(field).join()}\r\n`;

export async function* csvChunks({ columns, batches }: Sheet, bom: boolean): AsyncGenerator<string> {
  const keys = Object.keys(columns);
  yield (bom ? BOM : '') + csvLine(keys.map((key) => columns[key]!.header));
  for await (const rows of batches) yield rows.map((row) => csvLine(keys.map((key) => row[key]))).join('');
}
