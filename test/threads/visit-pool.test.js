import { cpSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { Engine } from '../../src-main/api/engine';
import { BUILD, crawl, scratchDatabase, scratchFolder } from '../support/silkmap';
import { serveSite, treeRoutes } from '../support/site';

test('a page that kills its thread fails alone', async () => {
  const folder = scratchFolder();
  cpSync(BUILD, folder, { recursive: true });
  symlinkSync(resolve('node_modules'), join(folder, 'node_modules'), 'junction');
  const thread = join(folder, 'visit-thread.cjs');
  const poison = `require('node:worker_threads').parentPort.on('message', ({ args }) => args[0].url.endsWith('/20') && process.exit(1));`;
  writeFileSync(thread, `${readFileSync(thread, 'utf8')}\n${poison}`);
  const engine = await Engine.open(scratchDatabase(), folder);
  onTestFinished(() => engine.close());

  const { pairs, page } = await crawl(await serveSite(treeRoutes(31)), { engine, retries: 0 });
  expect(pairs('SELECT outcome, count(*) FROM pages GROUP BY 1')).toEqual({ success: 30, failed: 1 });
  expect(page('/20').error_kind).toBe('crash');
});
