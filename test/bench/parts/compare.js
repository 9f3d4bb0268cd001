import Database from 'better-sqlite3';
import { rmSync } from 'node:fs';

/** Each changes one page in so many, by its id. */
const EDITS = [
  [100, "title = title || ' (new)'"],
  [1009, "status_code = 404, outcome = 'client-error', is_indexable = 0, indexability_reason = 'Client Error'"],
];

/** A second crawl would take as long as the first, so session 2 is the first one's file, imported, edited and audited. */
export async function run(bench) {
  const [first, database, file] = [await bench.bigCrawl(), bench.scratch('both.db'), bench.scratch('session.db')];
  for (const args of [
    ['backup', database, '--db', first],
    ['export', '--session', '1', '--output', file, '--db', database],
    ['import', file, '--db', database],
  ]) {
    const { seconds, peakMb } = await bench.timed(args);
    bench.figure(args[0], `${seconds.toFixed(1)} s, ${Math.round(peakMb)} MB at the peak`);
  }
  rmSync(file);
  const db = new Database(database);
  let edited = 0;
  for (const [every, change] of EDITS.toReversed())
    edited += db
      .prepare(`UPDATE page_rows SET ${change} WHERE session_id = 2 AND is_indexable AND id % ${every} = 0`)
      .run().changes;
  db.close();
  await bench.timed(['analyse', '2', '--db', database]);

  const { seconds, cpuSeconds, peakMb, stdout } = await bench.timed(['compare', '1', '2', '--db', database]);
  const changed = Number(/([\d,]+) changed/.exec(stdout)?.[1].replaceAll(',', ''));
  if (changed !== edited) throw new Error(`${edited} pages were edited, but the comparison says:\n${stdout}`);
  const [{ pages }] = bench.query(database, 'SELECT count(*) AS pages FROM page_rows WHERE session_id = 2');
  const label = `Comparing ${pages} pages with a copy of their crawl in which ${edited} are edited`;
  bench.figure(
    label,
    `${seconds.toFixed(1)} s (${cpuSeconds.toFixed(1)} s of CPU), ${Math.round(peakMb)} MB at the peak`,
  );
}
