// The large shop, really crawled, while another program reads the file as a dashboard would.
import Database from 'better-sqlite3';
import { MB, sizeOf } from '../bench.js';

const READ_EVERY_MS = 1000;

/** Keeps a connection open, and notes the crawl's progress and the log's size as it goes. */
function watch(database) {
  const seen = { progress: [], logBytes: 0 };
  let reader;
  const timer = setInterval(() => {
    if (!sizeOf(`${database}-wal`) && !reader) return;
    reader ??= new Database(database, { readonly: true });
    const progress = reader.prepare('SELECT progress FROM sessions').pluck().get();
    if (progress) seen.progress.push({ ...JSON.parse(progress), at: performance.now() / 1000 });
    seen.logBytes = Math.max(seen.logBytes, sizeOf(`${database}-wal`));
  }, READ_EVERY_MS);
  return () => {
    clearInterval(timer);
    reader?.close();
    // With the reader there, the command could not fold its log into the file, which is about to be measured and copied.
    const writer = new Database(database);
    writer.pragma('wal_checkpoint(TRUNCATE)');
    writer.close();
    return seen;
  };
}

export async function run(bench) {
  let stop;
  const onStart = ({ spawnargs }) => (stop = watch(spawnargs[spawnargs.indexOf('--db') + 1]));
  const { pages, links, seconds, peakMb, loopDelayMs, database } = await bench.crawlBigShop({ onStart });
  const endedAt = performance.now() / 1000;
  const { progress, logBytes } = stop();
  const reached = (share) => progress.find(({ fetched }) => fetched >= share * pages) ?? progress.at(-1);
  const rate = (from, to) => (to.fetched - from.fetched) / (to.at - from.at);
  const [first, last] = [rate(progress[0], reached(0.1)), rate(reached(0.9), reached(1))];
  const bytes = sizeOf(database);
  const crawled = progress.findLast(({ phase }) => phase === 'crawling');

  bench.figure('crawled', `${pages} pages, ${links} links, ${seconds.toFixed(0)} s with the analysis`);
  bench.figure('the analysis', `${(endedAt - (crawled ?? progress[0]).at).toFixed(0)} s`);
  bench.figure('peak memory', `${peakMb.toFixed(0)} MB`);
  bench.figure('disk', `${(bytes / MB).toFixed(0)} MB, ${(bytes / pages).toFixed(0)} bytes a page`);
  const rates = `${first.toFixed(0)} and ${last.toFixed(0)} pages a second, or ${((last / first) * 100).toFixed(0)}%`;
  bench.figure('first and last tenth', Number.isFinite(last / first) ? rates : 'too short to time');
  bench.figure("main thread's delay", `${loopDelayMs.toFixed(0)} ms at the 99th percentile`);
  bench.figure('largest log', `${(logBytes / MB).toFixed(0)} MB`);
}
