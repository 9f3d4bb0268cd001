// A real site, which `--site` names, beside wget2 and Crawlee's CheerioCrawler.
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { MB, median } from '../bench.js';

const PAIRS = 5;

const CHEERIO = `
import { CheerioCrawler, Configuration, log } from '@crawlee/cheerio';
log.setLevel(log.LEVELS.OFF);
const titles = [];
const crawler = new CheerioCrawler(
  {
    minConcurrency: 16,
    maxConcurrency: 16,
    maxRequestRetries: 0,
    async requestHandler({ $, enqueueLinks }) {
      titles.push($('title').text().length);
      await enqueueLinks({ strategy: 'same-origin' });
    },
  },
  new Configuration({ persistStorage: false }),
);
await crawler.run([process.argv[2]]);
console.log(titles.length);
`;

async function wget(bench, site) {
  const cwd = bench.scratch('wget2');
  mkdirSync(cwd);
  // 8 says that the site has broken links.
  const { seconds } = await bench.run('wget2', ['-q', '-r', '-l0', '--max-threads=16', site], { cwd, codes: [0, 8] });
  rmSync(cwd, { recursive: true });
  return seconds;
}

export async function run(bench) {
  const { site } = bench.options;
  if (!site) return bench.figure('not run', 'give the start URL of a local copy of the JDK manual with --site');
  const pairs = [];
  for (let pair = 0; pair < PAIRS; pair++) pairs.push({ peer: await wget(bench, site), ...(await bench.crawl(site)) });
  const middle = (pick) => median(pairs.map(pick));
  const seconds = middle((pair) => pair.seconds);
  const ratios = pairs.map((pair) => pair.seconds / pair.peer);
  bench.figure('crawled', `${pairs[0].pages} pages, ${pairs[0].links} links`);
  bench.figure('Silkmap', `${seconds.toFixed(1)} s, ${middle((pair) => pair.cpuSeconds).toFixed(1)} s of CPU`);
  bench.figure('wget2', `${middle((pair) => pair.peer).toFixed(1)} s`);
  bench.figure('times wget2', `${median(ratios).toFixed(1)}, of ${ratios.map((ratio) => ratio.toFixed(1)).join(', ')}`);
  bench.figure('peak memory', `${Math.max(...pairs.map((pair) => pair.peakMb)).toFixed(0)} MB at most`);
  bench.figure('disk', `${(pairs[0].bytes / MB).toFixed(0)} MB`);
  bench.figure("main thread's delay", `${middle((pair) => pair.loopDelayMs).toFixed(0)} ms at the 99th percentile`);

  const cwd = bench.peer(['@crawlee/cheerio@3']);
  const script = join(cwd, 'titles.js');
  writeFileSync(script, CHEERIO);
  const cheerio = await bench.timed([site], { script, cwd });
  bench.figure(
    'CheerioCrawler',
    `${cheerio.stdout.trim()} pages, ${cheerio.seconds.toFixed(0)} s, ${cheerio.peakMb.toFixed(0)} MB`,
  );
  bench.figure('times faster than CheerioCrawler', (cheerio.seconds / seconds).toFixed(1));
}
