import { appendFileSync, cpSync, symlinkSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { Engine } from '../../src-main/api/engine';
import { BUILD, query, scratchDatabase, scratchFolder } from './silkmap';

/** An engine on a copy of the build, in which each named thread also runs the given code. */
export async function tamperedEngine(codeByThread) {
  const folder = scratchFolder();
  cpSync(BUILD, folder, { recursive: true });
  symlinkSync(resolve('node_modules'), join(folder, 'node_modules'), 'junction');
  for (const [thread, code] of Object.entries(codeByThread))
    appendFileSync(join(folder, `${thread}-thread.cjs`), `\n;{${code}}`);
  const engine = await Engine.open(scratchDatabase(), folder);
  onTestFinished(() => engine.close());
  return engine;
}

export const waitingFor = (engine, sessionId) =>
  expect.poll(async () => (await engine.call('getSession', { sessionId })).progress.waitingFor);

/** How many pages, resources and external links ended in each way. */
export function tally(database, sessionId = 1) {
  expect(query(database, 'PRAGMA integrity_check')).toEqual([{ integrity_check: 'ok' }]);
  const rows = query(
    database,
    `SELECT fate, count(*) AS count FROM (
       SELECT session_id, outcome AS fate FROM pages
       UNION ALL SELECT session_id, 'resource ' || coalesce(error, status_code, 'queued') FROM resources
       UNION ALL SELECT session_id, 'external ' || coalesce(error, status_code, 'queued') FROM external_urls
     ) WHERE session_id = ? GROUP BY 1`,
    sessionId,
  );
  return Object.fromEntries(rows.map(Object.values));
}
