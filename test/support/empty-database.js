import { mkdtempSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { openDatabase } from '../../src-main/storage/database';
import { removeFolder } from './folders';

/** Runs the migrations once, for the hundreds of tests that only need a database with nothing in it. */
export default function makeEmptyDatabase() {
  const folder = mkdtempSync(join(tmpdir(), 'silkmap-empty-'));
  process.env.TEST_EMPTY_DATABASE = join(folder, 'crawls.db');
  openDatabase(process.env.TEST_EMPTY_DATABASE).close();
  return () => removeFolder(folder);
}
