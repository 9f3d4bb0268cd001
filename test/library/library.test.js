import { existsSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join, resolve } from 'node:path';
import { expect, test } from 'vitest';
import { launch, query, scratchDatabase, scratchFolder, silkmap } from '../support/silkmap';
import { HANDLED, html, linking, plain, serveHeldTree, serveSite, times, treeRoutes } from '../support/site';

const { crawl } = createRequire(import.meta.url)('silkmap');
const linesOf = (text) => text.trimEnd().split('\n');

test('pages are printed as they are crawled, and a resumed crawl adds to its stream file and log', async () => {
  const site = await serveHeldTree(7, 3);
  const [db, file, log] = ['crawls.db', 'pages.txt', 'crawl.log'].map((name) => join(scratchFolder(), name));
  writeFileSync(file, 'left from another crawl\n');
  const flags = ['--delay', '0', '--stream', 'text', '--stream-file', file, '--log', log, '--db', db];
  // This one test gets its Ctrl-C as on Windows, so that the way is tried on every system.
  const first = launch(['crawl', site.home, ...flags], { relaysCtrlC: true });
  await expect.poll(() => linesOf(first.output.stdout)).toHaveLength(3);
  first.pressCtrlC();
  const { stdout } = await first.done;
  expect(linesOf(stdout)[0]).toBe(`1\t0\t${site.home}`);
  site.release();
  const both = stdout + (await silkmap('resume', '--db', db)).stdout;
  expect(linesOf(both).map((line) => line.split('\t', 2).join())).toEqual([
    '1,0',
    '2,1',
    '3,1',
    '4,2',
    '5,2',
    '6,2',
    '7,2',
  ]);
  expect(readFileSync(file, 'utf8')).toBe(both);
  expect(readFileSync(log, 'utf8')).toMatch(
    /starts session 1.*Settings: \{.*"delay":0.*resumes session 1.*completed: 7 fetched/s,
  );
});

test('a JSON line agrees with the pages view', async () => {
  const site = await serveSite({ '/': linking('/gone') });
  const db = scratchDatabase();
  const { stdout } = await silkmap('crawl', site.home, '--stream', 'jsonl', '--db', db);
  const pages = linesOf(stdout).map((line) => JSON.parse(line));
  expect(pages).toMatchObject(
    query(db, 'SELECT url, depth, status_code, title, word_count, size_bytes FROM pages ORDER BY id'),
  );
  expect(pages.map(({ count, saved }) => [count, saved])).toEqual([
    [1, false],
    [2, false],
  ]);
});

test.runIf(existsSync('/dev/full'))(
  'a stream file that cannot be written stops the crawl, with the cause',
  async () => {
    const site = await serveSite(treeRoutes(3));
    const { code, stderr } = await silkmap('crawl', site.home, '--stream-file', '/dev/full', '--db', scratchDatabase());
    expect([code, stderr]).toEqual([1, expect.stringContaining('could not be written: no space left')]);
  },
);

test('the library holds the crawl back for a slow reader, and loses no page', async () => {
  const paths = times(600, (index) => `/${index}`);
  const site = await serveSite({ '/': linking(...paths), other: linking() });
  const pages = crawl(site.home, { delay: 0, storeHtml: true });
  const seen = new Set();
  let mostAhead = 0;
  for await (const { url, body } of pages) {
    if (!seen.size) expect(Buffer.from(body).toString()).toBe(site.routes['/']);
    seen.add(url);
    // Waits until the site has been left in peace for a while.
    if (seen.size === 2)
      for (let before; before !== site.requests.length;) {
        before = site.requests.length;
        await new Promise((wake) => setTimeout(wake, 700));
      }
    mostAhead = Math.max(mostAhead, site.requests.length - seen.size);
  }
  expect(mostAhead).toBeLessThan(200);
  expect([seen.size, pages.result.status]).toEqual([601, 'completed']);
});

test('pages that are held back because they look like a block count towards how far the crawl runs ahead', async () => {
  const paths = times(900, (index) => `/page-${index}`);
  const site = await serveSite({ '/': linking(...paths), other: linking() });
  const seen = new Set();
  let mostAhead = 0;
  for await (const { url } of crawl(site.home, { delay: 0, workers: 10 })) {
    seen.add(url);
    const requested = new Set(site.requests.map(({ path }) => path).filter((path) => path.startsWith('/page-')));
    mostAhead = Math.max(mostAhead, requested.size - seen.size);
  }
  expect(mostAhead).toBeLessThanOrEqual(128 + 10);
  expect(seen.size).toBe(901);
});

test('pages that wait for one host leave room in the stream for those of another', async () => {
  const slow = await serveSite({ '/robots.txt': plain('User-agent: *\nCrawl-delay: 20'), other: linking() });
  const quick = await serveSite({ other: linking() });
  const urls = [...times(200, (index) => `${slow.origin}/${index}`), quick.home];
  for await (const { url } of crawl(urls, { mode: 'list', delay: 0 })) if (url === quick.home) break;
  expect(quick.hits('/')).toHaveLength(1);
  expect(slow.requests.length).toBeLessThan(10);
});

test.each([
  // Refusals wait for a verdict in ever larger groups. The first group that fills the stream turns out to be a block.
  ['shuts the crawler out', () => ({ status: 403 }), (sinceProbe) => sinceProbe >= 128],
  ['stops responding', ({ socket }) => (socket.destroy(), HANDLED), () => true],
])('a host that %s leaves room in the stream for the pages of another', async (_, fail, isFailingAfter) => {
  const distinct = ({ url }) => html(`<p>${url}`, `<title>Page ${url}</title>`);
  const { promise: manyHaveFailed, resolve: noteFailures } = Promise.withResolvers();
  let sinceProbe = 0;
  let isFailing = false;
  const failing = await serveSite({
    other: async (request) => {
      if (!request.url.startsWith('/page-')) return undefined;
      if (!/^\/page-\d$/.test(request.url)) {
        if (++sinceProbe >= 128 || request.url === '/page-449') noteFailures();
        return fail(request);
      }
      if (failing.hits(request.url).length === 1) return distinct(request);
      isFailing ||= isFailingAfter(sinceProbe);
      if (isFailing) return manyHaveFailed.then(() => fail(request));
      sinceProbe = 0;
      return distinct(request);
    },
  });
  const quick = await serveSite({
    '/robots.txt': () => manyHaveFailed.then(() => plain('User-agent: *\nCrawl-delay: 0.05')),
    other: distinct,
  });
  const urls = [...times(40, (n) => `${quick.origin}/page-${n}`), ...times(450, (n) => `${failing.origin}/page-${n}`)];
  const seen = new Set();
  for await (const { url } of crawl(urls, { mode: 'list', delay: 0, workers: 10 })) {
    if (url.startsWith(`${quick.origin}/`) && seen.add(url).size === 40) break;
  }
  expect(seen.size).toBe(40);
});

test('leaving the loop or aborting stops the crawl, and a failure is thrown', async () => {
  const site = await serveHeldTree(7, 1);
  const database = scratchDatabase();
  const left = crawl(site.home, { database });
  for await (const page of left) if (page.count === 1) break;
  expect(left.result).toEqual({ sessionId: 1, status: 'stopped', message: null });

  const controller = new AbortController();
  const aborted = crawl(site.home, { database, signal: controller.signal });
  await expect(
    Array.fromAsync(aborted, () => void setImmediate(() => controller.abort(new Error('Enough')))),
  ).rejects.toThrow('Enough');
  expect(query(database, 'SELECT DISTINCT status FROM crawl_sessions')).toEqual([{ status: 'stopped' }]);

  await expect(Array.fromAsync(crawl(site.home, { workers: 0 }))).rejects.toThrow('workers must be');
  site.close();
  await expect(Array.fromAsync(crawl(site.home, { retries: 0 }))).rejects.toThrow('Nothing was crawled');
});

test('a limit that is reached before any page has answered is thrown', async () => {
  const site = await serveHeldTree(7, 0);
  await expect(Array.fromAsync(crawl(site.home, { idleTimeout: 1000 }))).rejects.toThrow('no response arrived');
});

test("a consumer's compiler accepts the types, and its program runs and ends", async () => {
  const site = await serveSite(treeRoutes(3));
  const folder = scratchFolder();
  mkdirSync(join(folder, 'node_modules'));
  symlinkSync(resolve('.'), join(folder, 'node_modules/silkmap'), 'junction');
  writeFileSync(
    join(folder, 'main.mts'),
    `import { crawl, type CrawlOptions, type Page } from 'silkmap';
     const options: CrawlOptions = { delay: 0, scope: 'host', exclude: ['/2'] };
     // @ts-expect-error There is no such scope.
     const wrong: CrawlOptions = { scope: 'planet' };
     const pages: Page[] = [];
     for await (const page of crawl('${site.home}', options)) pages.push(page);
     console.log(pages.map(({ title }) => title).join());`,
  );
  const compilerOptions = { strict: true, module: 'nodenext', target: 'es2022', types: [] };
  writeFileSync(join(folder, 'tsconfig.json'), JSON.stringify({ compilerOptions, files: ['main.mts'] }));
  expect(await launch(['-p', folder], { script: 'node_modules/typescript/bin/tsc' }).done).toMatchObject({
    code: 0,
    stdout: '',
  });
  expect(await launch([], { script: join(folder, 'main.mjs') }).done).toEqual({
    code: 0,
    stdout: 'Page 0,Page 1\n',
    stderr: '',
  });
});
