/** The fast speed, against servers that work on so many requests at once and queue the rest. */
import { once } from 'node:events';
import { createServer } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { median } from '../bench.js';
import { createShop } from '../shop.js';

const WORK_MS = 200;
const PAGES_FOR_A_SLOT = 150;

async function against(bench, slots) {
  const answer = createShop(slots * PAGES_FOR_A_SLOT);
  const freeAt = new Array(slots).fill(0);
  const requests = [];
  const server = createServer(async (request, response) => {
    const now = performance.now();
    const slot = freeAt.indexOf(Math.min(...freeAt));
    freeAt[slot] = Math.max(freeAt[slot], now) + WORK_MS;
    requests.push({ at: now, ms: freeAt[slot] - now });
    await sleep(freeAt[slot] - now);
    const [status, headers, body] = answer(request.url, `http://${request.headers.host}`);
    response.writeHead(status, headers).end(body);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const flags = ['--speed', 'fast', '--no-external', '--no-resources', '--db', bench.scratch('crawls.db')];
  await bench.timed(['crawl', `http://127.0.0.1:${server.address().port}/`, ...flags]).finally(() => server.close());
  const share = (requests.length * WORK_MS) / slots / (requests.at(-1).at - requests[0].at);
  const slowdown = median(requests.map(({ ms }) => ms)) / WORK_MS;
  bench.figure(
    `${slots} at once`,
    `${Math.round(100 * share)}% of its capacity, and ${slowdown.toFixed(2)} times its latency`,
  );
}

export async function run(bench) {
  for (const slots of [2, 16, 64]) await against(bench, slots);
}
