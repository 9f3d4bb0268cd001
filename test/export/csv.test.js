import { parse } from 'csv-parse/sync';
import * as fc from 'fast-check';
import { readdirSync, readFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { expect, test } from 'vitest';
import { csvChunks } from '../../src-main/export/csv';
import { saveFile } from '../../src-main/export/file';
import { TABLES } from '../../src-shared/tables';
import { scratchFile } from '../support/silkmap';

const { source_url, target_url, anchor_text, status_code, status, rel } = TABLES.links.columns;
const columns = { source_url, target_url, anchor_text, status_code, status, rel };

const csvOf = async (rows, forFile = false) =>
  (await Array.fromAsync(csvChunks({ columns, batches: [rows] }, forFile))).join('');

test('text is quoted, numbers and blanks are not, and lines end in CRLF', async () => {
  const csv = await csvOf([{ source_url: 'a', anchor_text: '', status_code: 200, status: '12' }], true);
  expect(csv).toMatch(/^\ufeff"Source","Destination",.*\r\n"a",,"",200,"12",\r\n$/);
});

test('any text comes back whole, and none can start a formula', async () => {
  await fc.assert(
    fc.asyncProperty(fc.string({ unit: fc.constantFrom(...'=+-@\t\r\n",; aé😀') }), async (text) => {
      const [{ Anchor }] = parse(await csvOf([{ anchor_text: text }]), { columns: true });
      expect(Anchor).toBe('=+-@\t\r'.includes(text[0] ?? 'a') ? `'${text}` : text);
    }),
  );
});

test('an export that fails leaves the earlier file as it was', async () => {
  const path = scratchFile('pages.csv', 'earlier');
  async function* failing() {
    yield 'half';
    throw new Error('The disk is gone');
  }
  await expect(saveFile(path, failing())).rejects.toThrow(/pages\.csv could not be saved: The disk is gone/);
  expect([readFileSync(path, 'utf8'), readdirSync(dirname(path))]).toEqual(['earlier', ['pages.csv']]);
});
