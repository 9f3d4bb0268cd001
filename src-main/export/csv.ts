import { stringify } from 'csv-stringify/sync';
import { REPORTS, type Cell, type ReportName, type Row } from '../../src-shared/reports';

/** Without it, Excel reads the file in the system's old code page. */
const BOM = '\ufeff';

const asText = (value: string): string => (/^[=+\-@\t\r]/.test(value) ? `'${value}` : value);

const lines = (rows: Cell[][]): string =>
  stringify(rows, { quoted_string: true, record_delimiter: 'windows', cast: { string: asText } });

export async function* csvChunks(
  report: { name: ReportName; batches: AsyncIterable<Row[]> },
  forFile: boolean,
): AsyncGenerator<string> {
  const columns = Object.entries(REPORTS[report.name].columns);
  yield (forFile ? BOM : '') + lines([columns.map(([, { header }]) => header)]);
  for await (const rows of report.batches) yield lines(rows.map((row) => columns.map(([key]) => row[key] ?? null)));
}
