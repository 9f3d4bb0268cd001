import Database from 'better-sqlite3';
import { spawnSync } from 'node:child_process';
import { appendFileSync, readFileSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, test } from 'vitest';
import { tally } from '../support/faults';
import { crawl, launch, query, scratchDatabase, scratchFolder, silkmap } from '../support/silkmap';
import { html, serveSite, times, treeRoutes } from '../support/site';

const SIZE = 300;
const works = (program, ...args) => spawnSync(program, args).status === 0;
const canMount = works('unshare', '-rm', 'mount', '-t', 'tmpfs', 'none', '/mnt');

/** Crawls onto a small disk of the command's own, which fills up as page 60 is asked for. Its files end up in `kept`. */
async function crawlOntoFullDisk(flags = () => []) {
  const [disk, kept] = [scratchFolder(), scratchFolder()];
  const filler = () => `/proc/${run.child.pid}/root${disk}/filler`;
  let isFilled = false;
  const site = await serveSite(
    treeRoutes(SIZE, (number) => {
      if (number !== 60 || isFilled) return;
      isFilled = true;
      expect(() => appendFileSync(filler(), Buffer.alloc(64 << 20))).toThrow('ENOSPC');
    }),
  );
  const script = `mount -t tmpfs -o size=48m none "${disk}" || exit 9
    "$@" & trap 'kill $!; wait $!' TERM; wait $!; code=$?; cp "${disk}"/crawls.* "${kept}"; exit $code`;
  const run = launch(['crawl', site.home, '--delay', '0', '--db', join(disk, 'crawls.db'), ...flags(disk)], {
    through: ['unshare', '-rm', 'sh', '-c', script, 'sh'],
  });
  await expect.poll(() => run.output.stderr).toContain(`Paused, waiting for room on the full disk that holds ${disk}.`);
  return { ...run, site, database: join(kept, 'crawls.db'), free: () => rmSync(filler()) };
}

async function expectWhole(database, mustResume) {
  if (mustResume) expect((await silkmap('resume', '--db', database)).code).toBe(0);
  expect(tally(database)).toEqual({ success: SIZE });
  expect(query(database, 'SELECT count(*) AS links FROM links')).toEqual([{ links: 2 * SIZE - 1 }]);
}

describe.runIf(canMount)('on a full disk', () => {
  test('the crawl pauses, says so, and goes on once there is room', async () => {
    const { done, site, database, free } = await crawlOntoFullDisk((disk) => [
      '--log',
      join(disk, 'crawls.log'),
      '--stream-file',
      join(disk, 'crawls.jsonl'),
    ]);
    await sleep(1500);
    expect(site.requests.length).toBeLessThan(SIZE);
    free();
    expect(await done).toMatchObject({ code: 0, stderr: expect.stringContaining('The wait is over.') });
    await expectWhole(database);
    const streamed = readFileSync(database.replace(/db$/, 'jsonl'), 'utf8').trim().split('\n');
    expect(streamed.map((line) => JSON.parse(line).count)).toEqual(times(SIZE, (index) => index + 1));
  });

  test('an unattended crawl ends in the end, and can be resumed', async () => {
    const { done, database } = await crawlOntoFullDisk(() => ['--outage-timeout', '1s']);
    expect(await done).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(/stopped after waiting 1 s for room .* To go on, run: .*resume 1/),
    });
    await expectWhole(database, true);
  });

  test('the waiting crawl can be stopped', async () => {
    const { child, done, database } = await crawlOntoFullDisk();
    child.kill();
    expect((await done).stderr).toContain('Session 1 stopped after');
    await expectWhole(database, true);
  });
});

test.runIf(canMount)('a deletion gives its space back on a disk with no room to rewrite the file', async () => {
  const site = await serveSite({ '/': html() });
  const { engine } = await crawl(site);
  await crawl(site, { engine });
  await engine.close();
  const db = new Database(engine.database);
  const fill = db.prepare('INSERT INTO texts (session_id, text) VALUES (?, hex(randomblob(500000)))');
  for (const id of [...Array(30).fill(1), ...Array(20).fill(2)]) fill.run(id);
  db.close();
  const [disk, kept, before] = [scratchFolder(), scratchFolder(), statSync(engine.database).size];
  const script = `mount -t tmpfs -o size=${before + (25 << 20)} none "${disk}" && cp "${engine.database}" "${disk}" &&
    "$@" && cp "${disk}"/crawls.* "${kept}"`;
  const { done } = launch(['delete', '1', '--db', join(disk, 'crawls.db')], {
    through: ['unshare', '-rm', 'sh', '-c', script, 'sh'],
  });
  expect(await done).toMatchObject({ code: 0 });
  expect(statSync(join(kept, 'crawls.db')).size).toBeLessThan(before / 2);
});

test.runIf(works('prlimit', '--version'))('a limit on file size, which no wait mends, ends the crawl', async () => {
  const [site, database] = [await serveSite(treeRoutes(SIZE)), scratchDatabase()];
  const args = ['crawl', site.home, '--delay', '0', '--db', database];
  const { code, stderr } = await launch(args, { through: ['prlimit', '--fsize=900000'] }).done;
  expect([code, stderr]).toEqual([1, expect.stringContaining(`${database} could not be read or written`)]);
  await expectWhole(database, true);
});
