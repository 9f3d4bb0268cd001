import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { limitThreads } from '../../src-main/config/thread-limits';
import { tally, tamperedEngine } from '../support/faults';
import { crawl, scratchFolder } from '../support/silkmap';
import { serveSite, treeRoutes } from '../support/site';

/** Code that does `harm` inside the transaction, as the title of page 20 is written. */
const onWritingPage20 = (harm) => `
  const statement = Object.getPrototypeOf(new (require('better-sqlite3'))(':memory:').prepare('SELECT 1'));
  const { run } = statement;
  statement.run = function (...values) {
    const result = run.apply(this, values);
    if (values.flat().includes('Page 20')) { ${harm} }
    return result;
  };`;

async function crawlWith(codeByThread) {
  const engine = await tamperedEngine(codeByThread);
  return crawl(await serveSite(treeRoutes(31)), { engine, retries: 0 });
}

test.each([
  [
    'kills its parser',
    {
      visit: `require('node:worker_threads').parentPort.on('message', (call) => JSON.stringify(call).includes('/20"') && process.exit(1));`,
    },
  ],
  ['kills the writer', { crawl: onWritingPage20('process.exit(1)') }],
  ['makes the writer throw', { crawl: onWritingPage20('throw new TypeError("A bug")') }],
])('a page that %s fails alone', async (_, code) => {
  const { engine, session, page } = await crawlWith(code);
  expect(session.status).toBe('completed');
  expect(tally(engine.database)).toEqual({ success: 30, failed: 1 });
  expect(page('/20')).toMatchObject({ error_kind: 'crash', error: expect.stringContaining('Silkmap could not') });
});

test('a writer that dies once costs no page', async () => {
  const once = JSON.stringify(join(scratchFolder(), 'died'));
  const { engine } = await crawlWith({
    crawl: onWritingPage20(`if (require('node:fs').mkdirSync(${once}, { recursive: true })) process.exit(1)`),
  });
  expect(tally(engine.database)).toEqual({ success: 31 });
});

test('a writer that can never start ends the crawl, with the cause', async () => {
  const { session } = await crawlWith({ crawl: 'throw new Error("Out of order")' });
  expect(session).toMatchObject({
    status: 'interrupted',
    message: expect.stringMatching(/keeps failing.*Out of order/),
  });
});

test('a thread that runs out of memory names the limit', async () => {
  limitThreads({ threadMemory: 64 });
  onTestFinished(() => limitThreads({}));
  const hoard = 'for (const kept = []; ; ) kept.push(new Array(10_000).fill(kept));';
  const cause = expect.stringContaining('more than the 64 MB that limits.thread_memory allows');

  const parser = await crawlWith({
    visit: `require('node:worker_threads').parentPort.on('message', (call) => { if (JSON.stringify(call).includes('/20"')) ${hoard} });`,
  });
  expect(tally(parser.engine.database)).toEqual({ success: 30, failed: 1 });
  expect(parser.page('/20').error).toEqual(cause);
  expect((await crawlWith({ crawl: hoard })).session).toMatchObject({ status: 'interrupted', message: cause });
});
