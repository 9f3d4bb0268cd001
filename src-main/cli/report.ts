import { fstatSync } from 'node:fs';
import { REPORTS, type Column, type ReportName } from '../../src-shared/reports';
import type { Report } from '../api/engine';
import { csvChunks } from '../export/csv';
import { jsonChunks } from '../export/json';
import { chosenSession, withEngine, type Context } from './context';
import { tableChunks } from './table';
import { print } from './terminal';

function briefTable({ name, batches }: Report): AsyncIterable<string> {
  const { columns, brief }: { columns: Record<string, Column>; brief: string[] } = REPORTS[name];
  async function* cells() {
    for await (const rows of batches) yield rows.map((row) => brief.map((key) => row[key] ?? null));
  }
  return tableChunks(
    brief.map((key) => columns[key]!),
    cells(),
  );
}

function startsAFile(): boolean {
  const output = fstatSync(process.stdout.fd);
  return output.isFile() && output.size === 0;
}

export const FORMATS = {
  table: briefTable,
  csv: (rows: Report) => csvChunks(rows, startsAFile()),
  json: ({ batches }: Report) => jsonChunks(batches),
};

export const report = (
  context: Context,
  name: ReportName,
  flags: { session?: number; format: keyof typeof FORMATS },
): Promise<void> =>
  withEngine(context, 'existing', async (engine) => {
    const { id } = await chosenSession(engine, flags.session);
    await print(FORMATS[flags.format](await engine.report({ sessionId: id, report: name })));
  });
