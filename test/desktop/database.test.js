import Database from 'better-sqlite3';
import { copyFileSync, readFileSync, renameSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { openDatabase } from '../../src-main/storage/database';
import { startDesktop } from '../support/electron';
import { scratchDatabase, scratchFile } from '../support/silkmap';

function emptyDatabase() {
  const path = scratchDatabase();
  openDatabase(path).close();
  return path;
}

/** As a newer Silkmap leaves it when it is killed: the last changes are still in the log. */
function newerWithLog() {
  const [source, copy] = [emptyDatabase(), scratchDatabase()];
  const sqlite = new Database(source).exec('PRAGMA user_version = 999; CREATE TABLE later (a)');
  for (const suffix of ['', '-wal']) copyFileSync(source + suffix, copy + suffix);
  sqlite.close();
  return copy;
}

const damaged = () => scratchFile('cut.db', readFileSync(emptyDatabase()).subarray(0, 5000));

test.each([
  [/is not a database.*use another file/, () => scratchFile('notes.db', 'Notes. '.repeat(100))],
  [/is damaged.*put a backup in its place/, damaged],
  [/newer Silkmap.*update Silkmap/, newerWithLog],
])('a database that %s gets a dialog and no window, and is left as it was', async (advice, make) => {
  const path = make();
  const before = readFileSync(path);
  const desktop = await startDesktop(path);
  const refusal = await desktop.dialog();
  expect(refusal.detail).toMatch(advice);
  refusal.press('Show File');
  (await desktop.dialog()).press('Quit');
  expect([await desktop.exited, desktop.windows, desktop.revealed]).toEqual([1, [], [path]]);
  expect(readFileSync(path).equals(before)).toBe(true);
});

test.each([
  ['changes that are not saved yet', 'BEGIN IMMEDIATE'],
  ['the file to itself', 'PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE'],
])('a database is refused while another program has %s, and opens afterwards', async (_, sql) => {
  const path = emptyDatabase();
  const other = new Database(path).exec(sql);
  onTestFinished(() => other.close());
  const desktop = await startDesktop(path);
  const refusal = await desktop.dialog();
  expect(refusal.detail).toMatch(/locked by another program.*close that program/);
  other.close();
  refusal.press('Try Again');
  await expect.poll(() => desktop.windows[0]?.loads).toBe(1);
});

test('a damaged database that is moved away makes room for a new one', async () => {
  const path = damaged();
  const desktop = await startDesktop(path);
  renameSync(path, `${path}.old`);
  (await desktop.dialog()).press('Try Again');
  await expect.poll(() => desktop.windows[0]?.loads).toBe(1);
  expect(await desktop.windows[0].silkmap.call('listSessions', {})).toEqual({ ok: true, value: [] });
});

test('another database can be opened in place of a refused one, and later from the menu', async () => {
  const [second, third] = [emptyDatabase(), emptyDatabase()];
  const desktop = await startDesktop(damaged(), { platform: 'darwin' });
  desktop.openPath = second;
  (await desktop.dialog()).press('Open Another…');
  await expect.poll(() => desktop.windows[0]?.loads).toBe(1);
  desktop.menuItem('Show Database File').click();
  expect(desktop.revealed).toEqual([second]);

  desktop.openPath = third;
  desktop.menuItem('Open Database…').click();
  expect([await desktop.exited, desktop.relaunch.args.at(-1)]).toEqual([0, `--db=${third}`]);
});
