import { readdirSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { crawl, openEngine, query } from '../support/silkmap';
import { html, linking, plain, serveHeldTree, serveSite, treeRoutes } from '../support/site';

/** A crawl of 40 pages that has stored the first 7, and is waiting on the rest. */
async function crawlPartway() {
  const site = await serveHeldTree(40, 7);
  const engine = await openEngine();
  const { id: sessionId } = await engine.call('startCrawl', { urls: [site.home], settings: { delay: 0 } });
  const order = (name) => engine.call(name, { sessionId });
  await expect.poll(() => order('countPages')).toMatchObject({ success: 7, queued: 8 });
  return { site, engine, sessionId, order };
}

test('a paused crawl keeps what was in flight, asks for nothing more, and goes on when resumed', async () => {
  const { site, engine, sessionId, order } = await crawlPartway();
  await expect.poll(() => site.requests).toHaveLength(17);
  expect((await order('pauseCrawl')).status).toBe('paused');
  site.release();
  await expect.poll(() => order('countPages')).toMatchObject({ success: 15 });
  await sleep(400);
  expect(site.requests).toHaveLength(17);

  expect((await order('resumeCrawl')).status).toBe('running');
  expect(await engine.ended(sessionId)).toMatchObject({ status: 'completed', progress: { fetched: 40 } });
});

test('a stopped crawl can be analysed as it stands, and resumed without asking for a stored page again', async () => {
  const { site, engine, sessionId, order } = await crawlPartway();
  const metrics = () => query(engine.database, 'SELECT * FROM page_link_metrics');
  expect(await order('stopCrawl')).toMatchObject({ status: 'stopped', analysedAt: null, finishedAt: null });
  expect(await order('analyseSession')).toMatchObject({ status: 'stopped', analysedAt: expect.any(String) });
  expect(metrics()).toHaveLength(7);

  site.release();
  await order('resumeCrawl');
  expect((await engine.ended(sessionId)).status).toBe('completed');
  expect([metrics().length, site.hits('/6').length, site.hits('/robots.txt').length]).toEqual([40, 1, 1]);
  await expect(order('resumeCrawl')).rejects.toThrow(/nothing to resume/);
});

test('a second engine sees a live crawl but cannot join, stop or delete it, and can run its own', async () => {
  const { engine, sessionId } = await crawlPartway();
  const second = await openEngine(engine.database);
  for (const name of ['resumeCrawl', 'retryFailed', 'stopCrawl', 'analyseSession', 'deleteSession']) {
    await expect(second.call(name, { sessionId })).rejects.toMatchObject({ kind: 'conflict' });
  }
  await crawl(await serveSite(treeRoutes(20)), { engine: second });
  expect((await second.call('listSessions', {})).map(({ status }) => status)).toEqual(['completed', 'running']);
});

test('closing the engine stops its crawls, and leaves one file', async () => {
  const { engine } = await crawlPartway();
  await engine.close();
  expect(readdirSync(dirname(engine.database))).toEqual(['crawls.db']);
  expect(query(engine.database, 'SELECT status FROM crawl_sessions')).toEqual([{ status: 'stopped' }]);
});

test('a retry asks again only for what failed, and crawls on from it', async () => {
  const site = await serveSite({
    '/': html('<a href="/a">a</a><a href="/gone">b</a><img src="/i.png">'),
    '/a': { status: 500, body: linking('/') },
    '/i.png': { status: 502 },
  });
  const { engine, session, fates, rows } = await crawl(site, { retries: 0 });
  Object.assign(site.routes, { '/a': linking('/b'), '/b': html(), '/i.png': 'image' });
  await engine.call('retryFailed', { sessionId: session.id });
  await engine.ended(session.id);
  expect(fates()).toEqual({ '/': 200, '/a': 200, '/b': 200, '/gone': 404 });
  expect(rows('SELECT target_url FROM links').map(Object.values).flat()).toEqual(['/a', '/gone', '/b']);
  expect(rows('SELECT status_code FROM resources')).toEqual([{ status_code: 200 }]);
  expect([site.hits('/').length, site.hits('/gone').length]).toEqual([1, 1]);
});

test('a failed crawl starts afresh, robots.txt included', async () => {
  const site = await serveSite({ '/robots.txt': plain('User-agent: *\nDisallow: /'), '/': html() });
  const { engine, session, fates } = await crawl(site);
  delete site.routes['/robots.txt'];
  await engine.call('resumeCrawl', { sessionId: session.id });
  expect([(await engine.ended(session.id)).status, fates()]).toEqual(['completed', { '/': 200 }]);
});

test("deleting a session, even a running one, removes all its rows and none of another's", async () => {
  const site = await serveSite({ ...treeRoutes(30), '/': html('<a href="/1">1</a><img src="/i.png" alt="i">') });
  const { engine } = await crawl(site, { storeHtml: true });
  const tables = query(engine.database, "SELECT name FROM sqlite_master WHERE type = 'table'");
  const counts = () =>
    tables.map(({ name }) => [name, query(engine.database, `SELECT count(*) AS n FROM ${name}`)[0].n]);
  const before = counts();

  const { session } = await crawl(site, { engine, storeHtml: true });
  const running = await engine.call('startCrawl', { urls: [(await serveHeldTree(9, 3)).home], project: site.host });
  const pagesBefore = query(engine.database, 'PRAGMA page_count')[0].page_count;
  for (const { id } of [session, running]) await engine.call('deleteSession', { sessionId: id });
  expect(await engine.call('listSessions', {})).toHaveLength(1);
  await engine.deletions();
  const { size } = statSync(engine.database);
  expect(size).toBe(4096 * query(engine.database, 'PRAGMA page_count')[0].page_count);
  expect(size).toBeLessThan(4096 * pagesBefore);
  expect(counts()).toEqual(before);
  expect(query(engine.database, 'PRAGMA freelist_count')).toEqual([{ freelist_count: 0 }]);
  await expect(engine.call('getSession', { sessionId: session.id })).rejects.toMatchObject({ kind: 'not-found' });
});

test.each([
  ['constructor', {}, 'not-found', /no such call/],
  ['getSession', { sessionId: '1' }, 'usage', /sessionId/],
  ['listRows', { query: { sessionId: 1, table: 'urls' }, columns: ['url'] }, 'usage', /table/],
  ['setPreferences', { logo: 'data:text/html;base64,AAAA' }, 'usage', /logo must be a PNG/],
  ['startCrawl', { urls: [] }, 'usage', /Give a URL/],
  ['startCrawl', { urls: ['http://127.0.0.1/'], settings: { workers: 0 } }, 'usage', /settings\.workers must be/],
  ['startCrawl', { urls: ['http://127.0.0.1/'], settings: { wrokers: 1 } }, 'usage', /wrokers/],
])('bad call %#: %s is refused with the cause', async (name, input, kind, cause) => {
  const engine = await openEngine();
  expect(await engine.answer(name, input)).toEqual({
    ok: false,
    error: { kind, message: expect.stringMatching(cause) },
  });
  expect(await engine.call('listSessions', {})).toEqual([]);
});

test("a crawl joins the project of its site's last crawl, and can be named, moved and run again", async () => {
  const site = await serveSite({ '/': html() });
  const { engine, session } = await crawl(site, { maxPages: 5 });
  expect(session).toMatchObject({ name: null, project: site.host });

  const labels = { name: 'Before the release', project: 'Client A' };
  expect(await engine.call('labelSession', { sessionId: session.id, ...labels })).toMatchObject(labels);
  expect((await crawl(site, { engine })).session.project).toBe('Client A');
  const again = await engine.ended((await engine.call('crawlAgain', { sessionId: session.id })).id);
  expect(again).toMatchObject({ id: 3, name: null, project: 'Client A', settings: session.settings });

  const other = await engine.call('labelSession', { sessionId: 3, project: 'Client B' });
  const rename = (name) => engine.call('renameProject', { projectId: other.projectId, name });
  await expect(rename('client a')).rejects.toThrow('There is already a project named "client a".');
  await rename(site.host);
  expect((await engine.call('listSessions', {})).map(({ project }) => project)).toEqual([
    site.host,
    'Client A',
    'Client A',
  ]);
});

test('a new pace takes hold at once, and is kept', async () => {
  const site = await serveSite(treeRoutes(40));
  const engine = await openEngine();
  const { id } = await engine.call('startCrawl', { urls: [site.home], settings: { delay: 600_000, rate: 0.01 } });
  await expect.poll(() => site.requests.length).toBe(1);
  await engine.call('setPace', { sessionId: id, pace: { delay: 0, workers: 3 } });
  const { progress, settings } = await engine.ended(id);
  expect([progress.fetched, settings.delay, settings.workers, settings.rate]).toEqual([40, 0, 3, undefined]);
});

test('a running crawl is analysed as it stands, and afresh when it ends', async () => {
  const site = await serveHeldTree(15, 3);
  const engine = await openEngine();
  const { id: sessionId } = await engine.call('startCrawl', { urls: [site.home], settings: { delay: 0 } });
  const ranked = () => query(engine.database, 'SELECT * FROM page_link_metrics').length;
  await expect.poll(() => engine.call('countPages', { sessionId })).toMatchObject({ success: 3 });
  expect(await engine.call('analyseSession', { sessionId })).toMatchObject({
    status: 'running',
    analysedAt: expect.any(String),
  });
  expect([ranked(), (await engine.call('getAudit', { sessionId })).trust.level]).toEqual([3, 'low']);
  site.release();
  await engine.ended(sessionId);
  expect([ranked(), (await engine.call('getAudit', { sessionId })).trust.level]).toEqual([15, 'full']);
});
