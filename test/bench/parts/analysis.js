/** The whole analysis of the large crawl, as at its end: link graph, checks, fixes and packed tables. It works on a copy. */
import Database from 'better-sqlite3';
import { rmSync } from 'node:fs';
import { MB, sizeOf } from '../bench.js';

const RESULTS = [
  ...['finding_rows', 'cause_rows', 'cluster_members', 'cluster_rows', 'fix_rows', 'result_rows', 'audits'],
  ...['page_metrics', 'page_labels', 'packed_parts', 'packed_lookups', 'packs'],
];
/** Shares of the whole time, at which the link graph, the duplicates and the pages are in hand. */
const CANCEL_AT = [0.1, 0.3, 0.6];
const INTERRUPTED = 130;

function forgetAnalysis(database) {
  const db = new Database(database);
  db.pragma('foreign_keys = OFF');
  for (const table of RESULTS) db.exec(`DELETE FROM ${table}`);
  db.exec("UPDATE sessions SET status = 'stopped', analysed_at = NULL");
  db.close();
}

/** The milliseconds from Ctrl-C to the end of the process. */
async function cancelAfter(bench, database, seconds) {
  forgetAnalysis(database);
  let sentAt;
  const cancel = (child) => {
    sentAt = performance.now();
    child.kill('SIGINT');
  };
  const onStart = (child) => setTimeout(cancel, seconds * 1000, child);
  await bench.timed(['analyse', '--db', database], { onStart, codes: [INTERRUPTED] });
  return Math.round(performance.now() - sentAt);
}

export async function run(bench) {
  const database = await bench.copyOfBigCrawl();
  forgetAnalysis(database);

  let logBytes = 0;
  const watch = setInterval(() => (logBytes = Math.max(logBytes, sizeOf(`${database}-wal`))), 250);
  const { seconds, cpuSeconds, peakMb } = await bench
    .timed(['analyse', '--db', database])
    .finally(() => clearInterval(watch));
  const [{ pages, links, findings }] = bench.query(
    database,
    'SELECT count(*) AS pages, sum(link_count) AS links, (SELECT count(*) FROM finding_rows) AS findings FROM page_rows',
  );
  bench.figure('analysed', `${pages} pages and ${links} links, with ${findings} findings`);
  bench.figure('time', `${seconds.toFixed(1)} s (${cpuSeconds.toFixed(1)} s of processor time)`);
  bench.figure('peak memory', `${Math.round(peakMb)} MB`);
  bench.figure('longest write-ahead log', `${Math.round(logBytes / MB)} MB`);

  const waits = [];
  // Any sooner, the command would not yet be listening.
  for (const share of CANCEL_AT)
    if (share * seconds > 1) waits.push(await cancelAfter(bench, database, share * seconds));
  if (waits.length) bench.figure('from Ctrl-C to exit', `${waits.join(', ')} ms`);
  rmSync(database);
}
