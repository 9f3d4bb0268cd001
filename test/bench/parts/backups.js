import { rmSync } from 'node:fs';
import { MB, sizeOf } from '../bench.js';

/** Backs up, restores, exports and imports the large crawl. */
export async function run(bench) {
  const database = await bench.bigCrawl();
  for (const [save, load] of [
    [['backup'], 'restore'],
    [['export', '--session', '1', '--output'], 'import'],
  ]) {
    const [file, target] = [bench.scratch('saved.db'), bench.scratch('crawls.db')];
    for (const args of [
      [...save, file, '--db', database],
      [load, file, '--db', target],
    ]) {
      const { seconds, peakMb } = await bench.timed(args);
      bench.figure(
        `${args[0]}, ${Math.round(sizeOf(file) / MB)} MB`,
        `${seconds.toFixed(1)} s, ${Math.round(peakMb)} MB of memory`,
      );
    }
    for (const path of [file, target]) rmSync(path);
  }
}
