import Database from 'better-sqlite3';
import { renameSync, rmSync } from 'node:fs';

/** A name beside the database for a copy of it, which says what the copy came before. */
export const keptPath = (database: string, occasion: string): string =>
  `${database}.before-${occasion}-${new Date().toISOString().replace(/\D/g, '').slice(0, 17)}`;

/** Copies a database as it is at one moment, while others go on writing to it. `to` never holds half a copy. */
export function copyDatabase(from: string, to: string, partial = `${to}.part`): void {
  const source = new Database(from, { readonly: true });
  try {
    rmSync(partial, { force: true });
    source.prepare('VACUUM INTO ?').run(partial);
    renameSync(partial, to);
  } finally {
    source.close();
    rmSync(partial, { force: true });
  }
}
