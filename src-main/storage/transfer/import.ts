import { setTimeout as sleep } from 'node:timers/promises';
import { PATH_KEYS } from '../../../src-shared/settings';
import { plural } from '../../../src-shared/text/format';
import { carryFixStates } from '../compare/carry-states';
import { openDatabase, type Db } from '../database';
import { copyDatabase } from '../file/copy-database';
import { purge } from '../file/deletion';
import { Ownership } from '../file/ownership';
import { MIGRATIONS } from '../migrations';
import { projectNamed } from '../workspace/projects';
import { getSession } from '../workspace/sessions';
import { Copier, hasForeignIds } from './copier';
import { inspect, unusable } from './inspect';
import { copySql, transferredTables } from './plan';

/** How long the write lock is held at a time. */
const HOLD_MS = 1000;
/** How long it is then left free. Whoever waits for it only polls, and would miss a shorter gap. */
const REST_MS = 110;

export interface Import {
  path: string;
  /** What a message calls the file. */
  name: string;
  project: string | undefined;
  /** An unused path, where a file of an older format is copied and migrated. */
  scratch: string;
}

/** Checks the file, and returns its path or that of a migrated copy. */
function inCurrentFormat({ path, name, scratch }: Import): string {
  if (inspect(path, name, 'quick_check') === MIGRATIONS.length) return path;
  copyDatabase(path, scratch);
  openDatabase(scratch, { isScratchCopy: true }).close();
  inspect(scratch, name, 'quick_check');
  return scratch;
}

/** Returns the id of the project that the session goes into. A new one gets what the file holds of its project. */
function importProject(db: Db, chosenName: string | undefined): number {
  const sourceId = db.value<number>('SELECT project_id FROM source.sessions');
  const name = chosenName ?? db.value<string>('SELECT name FROM source.projects WHERE id = ?', sourceId);
  const isNew = !db.value('SELECT 1 FROM main.projects WHERE name = ?', name);
  const projectId = projectNamed(db, name);
  if (!isNew) return projectId;
  for (const table of transferredTables(db, 'to-new-project')) {
    const ownerColumn = table.parent?.column;
    if (!ownerColumn) continue;
    const sql = copySql(table, (column) => (column.name === ownerColumn ? String(projectId) : undefined));
    db.run(`${sql} WHERE ${ownerColumn} = ?`, sourceId);
  }
  return projectId;
}

/** Takes the steps in short transactions, so that crawls in the same file can write in between. */
async function writeWithRests(db: Db, steps: Iterator<void>): Promise<void> {
  function writeForAWhile(): 'done' | 'more' {
    const until = performance.now() + HOLD_MS;
    while (performance.now() < until) if (steps.next().done) return 'done';
    return 'more';
  }
  while (db.write(writeForAWhile) === 'more') await sleep(REST_MS);
}

function showSession(db: Db, id: number): void {
  db.run(
    "UPDATE sessions SET is_deleted = 0, status = iif(status IN ('running', 'paused'), 'stopped', status) WHERE id = ?",
    id,
  );
  // Resuming must not write, read or run what another machine's paths happen to name on this one, nor send a
  // login to another's workers.
  const noPaths = Object.fromEntries(PATH_KEYS.map((key) => [key, undefined]));
  const settings = { ...getSession(db, id).settings, ...noPaths, save: false, relative: false, queue: undefined };
  settings.withheld = settings.withheld.filter((key) => key !== 'queue');
  db.run('UPDATE sessions SET config = ? WHERE id = ?', JSON.stringify(settings), id);
}

/** Adds the one session of a file, and returns its new id. `db` must be a connection of its own. */
export async function importSession(db: Db, wanted: Import): Promise<number> {
  db.run('ATTACH ? AS source', inCurrentFormat(wanted));
  const [sessions, ...tables] = transferredTables(db, 'always');
  const count = db.value<number>('SELECT count(*) FROM source.sessions');
  if (count !== 1 || db.value('SELECT is_deleted FROM source.sessions'))
    throw unusable(wanted.name, `holds ${plural(count, 'crawl')}; export one from it, or restore it as a backup`);
  if (hasForeignIds(db, tables)) throw unusable(wanted.name, 'is damaged (some rows refer to others that it lacks)');

  const copier = new Copier(db);
  const owners = new Ownership(db);
  // Until it is whole it counts as deleted. So nothing shows it, and the next start clears it away after a crash.
  const id = owners.claim(() =>
    copier.reserve(sessions!, { project_id: importProject(db, wanted.project), is_deleted: 1, size_bytes: 0 }),
  );
  try {
    db.writesFor = id;
    const steps = tables.values().flatMap((table) => copier.steps(table));
    await writeWithRests(db, steps);
    db.write(() => {
      carryFixStates(db, id, { schema: 'source', projectId: db.value('SELECT project_id FROM source.sessions') });
      showSession(db, id);
    });
    return id;
  } catch (error) {
    Array.from(purge(db, id));
    throw error;
  } finally {
    owners.release(id);
  }
}
