import Database from 'better-sqlite3';
import { SilkmapError } from '../../../src-shared/errors';
import { MIGRATIONS } from '.';
import type { Step } from './step';

export function runSteps(sqlite: Database.Database, steps: Step[]): void {
  for (const step of steps) {
    if (typeof step === 'string') sqlite.exec(step);
    else step(sqlite);
  }
}

const countOrphanRows = (sqlite: Database.Database): number =>
  sqlite.prepare('SELECT count(*) FROM pragma_foreign_key_check').pluck().get() as number;

/** A second connection sees the file as it was before the open transaction. */
function countOrphanRowsBefore(sqlite: Database.Database): number {
  if (sqlite.memory) return 0;
  const committed = new Database(sqlite.name, { readonly: true });
  try {
    return countOrphanRows(committed);
  } finally {
    committed.close();
  }
}

/**
 * Throws if the open transaction has left rows without their parents. Rows that had already lost theirs, to someone
 * editing the file with another program, are no reason to refuse the file.
 */
function checkForeignKeys(sqlite: Database.Database): void {
  const orphanRows = countOrphanRows(sqlite);
  if (orphanRows === 0 || orphanRows <= countOrphanRowsBefore(sqlite)) return;
  const tables = sqlite.prepare('SELECT DISTINCT "table" FROM pragma_foreign_key_check').pluck().all();
  throw new SilkmapError(
    'failed',
    `Migrating ${sqlite.name} would have broken rows of ${tables.join(', ')}, so it was left as it was; please report this.`,
  );
}

/** SQLite lets a view name a table or column that is gone, and complains only when the view is read. */
function checkViews(sqlite: Database.Database): void {
  const views = sqlite.prepare("SELECT name FROM sqlite_schema WHERE type = 'view'").pluck().all() as string[];
  for (const view of views) sqlite.prepare(`SELECT * FROM "${view}"`);
}

/**
 * Runs `change` in one transaction, by the procedure at https://sqlite.org/lang_altertable.html#otheralter. Foreign
 * keys are off meanwhile, or dropping a table in order to rebuild it would delete the rows of its children. SQLite
 * ignores that switch inside a transaction, so it is set before the transaction begins.
 */
export function changeSchema(sqlite: Database.Database, change: () => void): void {
  const changeAndCheck = sqlite.transaction(() => {
    change();
    checkViews(sqlite);
    checkForeignKeys(sqlite);
  });
  sqlite.pragma('foreign_keys = OFF');
  try {
    changeAndCheck.immediate();
  } finally {
    sqlite.pragma('foreign_keys = ON');
  }
}

/** Creates the tables and views of a format, by default the newest, in an empty database. */
export function createSchema(sqlite: Database.Database, version = MIGRATIONS.length): void {
  changeSchema(sqlite, () => runSteps(sqlite, MIGRATIONS.slice(0, version).flat()));
}

/** The statements that made the first temporary database. The migrations take ten times as long, since they alter tables. */
let newestSchema: string | undefined;

/** Like `createSchema`, for a thread that makes many temporary databases. */
export function createTemporarySchema(sqlite: Database.Database): void {
  if (newestSchema) return changeSchema(sqlite, () => sqlite.exec(newestSchema!));
  createSchema(sqlite);
  const statements = `SELECT sql FROM sqlite_schema WHERE name NOT LIKE 'sqlite%'
    AND name NOT IN (SELECT name FROM pragma_table_list WHERE type = 'shadow') ORDER BY rowid`;
  newestSchema = sqlite.prepare(statements).pluck().all().join(';\n');
}
