/** Workers on a queue: how the speed grows with their number, and what each page costs the crawl. It needs redis-server. */
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { fileURLToPath } from 'node:url';
import { findBrowser } from '../../../scripts/find-browser.js';
import { serveReactSite } from '../../support/react-site.js';

const PORT = 16380;
const QUEUE = `redis://127.0.0.1:${PORT}`;
const COMMAND = fileURLToPath(new URL('../../../bin/silkmap.js', import.meta.url));
const SLOW = { pages: 1000, ms: 400, concurrency: 16 };
/** The cost of a page is the difference between a long crawl and a short one, which leaves out the cost of starting. */
const RENDERED_PAGES = [20, 320];
const FETCHED_PAGES = [100, 5100];

async function withWorkers(count, work) {
  const args = [COMMAND, 'worker', '--queue', QUEUE, '--allow-private', '--browser', findBrowser()];
  const workers = Array.from({ length: count }, () =>
    spawn(process.execPath, [...args, '--concurrency', `${SLOW.concurrency}`], { stdio: ['ignore', 'ignore', 'pipe'] }),
  );
  await Promise.all(workers.map(({ stderr }) => once(stderr, 'data')));
  try {
    return await work();
  } finally {
    await Promise.all(workers.map((worker) => worker.kill() && once(worker, 'close')));
  }
}

function reportCost(bench, label, [short, long]) {
  const ms = (1000 * (long.cpuSeconds - short.cpuSeconds)) / (long.pages - short.pages);
  const rate = (long.pages - short.pages) / (long.seconds - short.seconds);
  bench.figure(label, `${ms.toFixed(1)} ms of the crawl's processor time each, at ${rate.toFixed(1)} a second`);
}

export async function run(bench) {
  const redis = spawn('redis-server', ['--port', `${PORT}`, '--bind', '127.0.0.1', '--save', ''], { stdio: 'ignore' });
  const crawl = (url, ...flags) =>
    bench.crawl(url, { workers: 100, flags: ['--queue', QUEUE, '--no-resources', ...flags] });
  try {
    const slowShop = await bench.shop(SLOW.pages, SLOW.ms);
    for (const count of [1, 2, 4]) {
      const { pages, seconds } = await withWorkers(count, () => crawl(slowShop));
      bench.figure(
        `slow pages, with ${count} at work`,
        `${(pages / seconds).toFixed(0)} a second (${seconds.toFixed(1)} s)`,
      );
    }
    await withWorkers(1, async () => {
      const fetched = [];
      for (const pages of FETCHED_PAGES) fetched.push(await crawl(await bench.shop(pages)));
      reportCost(bench, 'fetched pages', fetched);
      const rendered = [];
      for (const pages of RENDERED_PAGES) {
        const site = await serveReactSite(pages);
        rendered.push(await crawl(site.home, '--headless', '--no-measure').finally(() => site.close()));
      }
      reportCost(bench, 'rendered pages', rendered);
    });
  } finally {
    redis.kill();
  }
}
