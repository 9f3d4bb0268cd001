import { expect, test } from 'vitest';
import { getAudit } from '../../src-main/storage/audit/results';
import { auditSite, links, page, sharedDatabase, SITE } from '../support/audit';
import { html, moved, times } from '../support/site';
import { walledTree, WALLS } from '../support/walls';

const db = sharedDatabase();
const SIZE = 40;

function routesOf(answer) {
  const route = (url) => answer(url.slice(SITE.length));
  return { '/': route, other: route };
}

const lastSessionId = () => db.value('SELECT max(id) FROM crawl_sessions');

/** How many of the last crawl's pages and resources have each status. Those with none yet are "queued". */
function statuses() {
  const sql = `SELECT kind || ' ' || coalesce(status_code, skip_reason, error, 'queued') AS fate, count(*) AS count FROM (
      SELECT 'page' AS kind, session_id, status_code, skip_reason, error FROM pages
      UNION ALL SELECT 'file', session_id, status_code, skip_reason, error FROM resources
    ) WHERE session_id = ? GROUP BY 1`;
  return Object.fromEntries(db.all(sql, lastSessionId()).map(Object.values));
}
const traces = () =>
  db.column(
    `SELECT url FROM pages WHERE session_id = @id AND (url LIKE '%guard%' OR (status_code AND title IS NULL) OR title NOT LIKE 'Walk%')
     UNION SELECT url FROM resources WHERE session_id = @id AND (url LIKE '%guard%' OR status_code <> 200 OR content_type <> 'image/png')`,
    { id: lastSessionId() },
  );
const crawl = (answer, options) => auditSite(routesOf(answer), { db, external: false, workers: 4, ...options });

test.each(Object.keys(WALLS))('%s for everything stops the crawl, and is held against no URL', async (name) => {
  const site = walledTree(SIZE, WALLS[name], (served) => served >= 15);
  await expect(crawl(site, { outageTimeout: 100 })).rejects.toThrow(
    /stopped after waiting 100 ms for shop\.example to let Silkmap in again\. https:\S+ opened earlier, and now returns/,
  );
  expect([statuses()['page 200'] > 10, traces()]).toEqual([true, []]);
});

test.each(['a 403', 'an unknown challenge that names a token and the URL', 'a redirect to a login'])(
  '%s for only the last page is noticed',
  async (name) => {
    const site = walledTree(SIZE, WALLS[name], (served) => served >= SIZE - 1);
    await expect(crawl(site, { outageTimeout: 100, resources: false, workers: 1 })).rejects.toThrow('let Silkmap in');
    expect([statuses()['page queued'], traces()]).toEqual([1, []]);
  },
);

test.each([
  ['a 403', {}],
  ['an unknown challenge that names a token and the URL', {}],
  ['a redirect to a login', { maxPages: SIZE }],
])('when %s lifts by itself, the crawl ends as if there had been none', async (name, settings) => {
  const asked = new Set();
  let probes = 0;
  // It lifts at the third request for a page that has opened, by which time the crawl is waiting.
  const site = walledTree(SIZE, WALLS[name], (served, path) => {
    if (served < 15) asked.add(path);
    else if (asked.has(path)) probes++;
    return served >= 15 && probes < 3;
  });
  const { session } = await crawl(site, settings);
  expect([statuses(), traces()]).toEqual([{ 'page 200': SIZE, 'file 200': SIZE }, []]);
  expect(getAudit(db, session.id).trust.level).toBe('full');
});

test('a block that is over before it can be tested is undone too', async () => {
  let refusals = 4;
  await crawl(walledTree(SIZE, WALLS['a 403'], (served) => served >= 15 && refusals-- > 0));
  expect(statuses()).toEqual({ 'page 200': SIZE, 'file 200': SIZE });
});

test('resources and sitemaps that are requested while shut out stay queued', async () => {
  let isShut = false;
  const images = times(8, (number) => `<img src="/${number}.png" alt="">`).join('');
  const answer = (path) => {
    if (isShut) return { status: 403 };
    isShut = path === '/';
    return isShut ? html(images) : { status: 404 };
  };
  await expect(crawl(answer, { outageTimeout: 100 })).rejects.toThrow('now returns 403 Forbidden');
  expect(statuses()).toEqual({ 'page 200': 1, 'file queued': 8 });
  expect(db.column('SELECT is_queued FROM sitemap_rows WHERE session_id = ?', lastSessionId())).toEqual([1]);
});

test.each([
  ['a redirect to https://shop.example/login', (path) => moved(`/login?next=${path}`, 302)],
  ['a page titled “Log in”', () => html('<form><input type="password"></form>', '<title>Log in</title>')],
])('an expired login that gives %s is noticed while the public pages go on opening', async (evidence, wall) => {
  const paths = times(30, (number) => (number % 2 ? `/members/${number}` : `/public/${number}`));
  let allowed = 6;
  const answer = (path) => {
    if (path.startsWith('/members/') && allowed-- <= 0) return wall(path);
    return html(path === '/' ? links(...paths) : links('/'), `<title>Walk ${paths.indexOf(path)}</title>`);
  };
  await expect(crawl(answer, { outageTimeout: 100, workers: 1, access: { cookie: ['sid=1'] } })).rejects.toThrow(
    `returns ${evidence}. The pages that it held back are still queued. The login is probably wrong`,
  );
  expect(traces()).toEqual([]);
});

test.each([
  ['a members’ area', { status: 403 }, 403],
  ['a run of missing pages', { status: 404 }, 404],
  ['a run of redirects to one page', moved('/kept'), 301],
  ['a run of small text files', { headers: { 'content-type': 'text/plain' }, body: 'A licence' }, 200],
  ['a run of copies of one page', html('Coming soon'), 200],
])('%s stays as it is, for a few probes', async (_, answer, status) => {
  const paths = times(120, (number) => `/area/${number}`);
  const { requests, urls } = await auditSite(
    {
      '/': page({ main: links('/kept', ...paths) }),
      '/kept': page(),
      ...Object.fromEntries(paths.map((path) => [path, answer])),
    },
    { db, resources: false, external: false },
  );
  expect(statuses()[`page ${status}`]).toBe(status === 200 ? 122 : 120);
  expect(urls('internal-access-denied')).toHaveLength(status === 403 ? 120 : 0);
  expect(requests.length - new Set(requests).size).toBeLessThanOrEqual(10);
});

test('a page that opened with a cookie of its own is requested again with that cookie', async () => {
  const paths = times(60, (number) => `/page-${number}`);
  const closed = times(20, (number) => `/closed-${number}`);
  function answer(url, { headers }) {
    const path = url.slice(SITE.length);
    if (!paths.includes(path)) return { status: closed.includes(path) ? 403 : 404 };
    const cookie = `seen-${path.slice(1)}=1`;
    if (!headers.cookie?.includes(cookie)) return moved(path, 302, { 'set-cookie': `${cookie}; Path=${path}` });
    return page({ social: '', main: path === paths.at(-1) ? links(...closed) : '' })(url);
  }
  await auditSite(
    { '/': page({ social: '', main: links(...paths) }), other: answer },
    { db, external: false, workers: 1, outageTimeout: 100 },
  );
  expect(statuses()).toEqual({ 'page 200': 61, 'page 403': 20 });
});

test.each([
  ['for everything', {}, () => true, 'now returns 429 Too Many Requests'],
  ['for all but the home page', {}, (path) => path !== '/', 'Every page returned 429 Too Many Requests'],
  ['with a long Retry-After', { 'retry-after': '200' }, () => true, 'asked for a pause of at least 3 min 20 s'],
])('a 429 %s ends at the outage timeout', async (_, headers, isLimited, message) => {
  let isOpen = true;
  const answer = (path) => {
    if (!isOpen && isLimited(path) && !path.endsWith('.xml')) return { status: 429, headers };
    isOpen &&= path !== '/';
    return path === '/' ? html(links(...times(200, (number) => `/${number}`))) : { status: 404 };
  };
  await expect(crawl(answer, { outageTimeout: 100, workers: 10 })).rejects.toThrow(message);
  expect(statuses()).toEqual({ 'page 200': 1, 'page queued': 200 });
});

test('a known challenge on a few pages is not indexable, leads nowhere and lowers the trust', async () => {
  const moment = html(
    '<script>window._cf_chl_opt = {}</script><a href="/guard">Help</a>',
    '<title>Just a moment...</title>',
  );
  const article = page({ main: '<code>window._cf_chl_opt = {}</code>' });
  const { session, urls } = await auditSite({ '/a': moment, '/b': moment, '/article': article }, { db });
  const indexable = db.all('SELECT substr(url, 21) AS path, is_indexable FROM pages WHERE session_id = ?', session.id);
  expect(Object.fromEntries(indexable.map(Object.values))).toEqual({ '/': 1, '/a': null, '/b': null, '/article': 1 });
  expect([urls('title-duplicate'), getAudit(db, session.id).trust.level]).toEqual([[], 'partial']);
});

test('an unknown challenge from the first request on is not taken for a whole site', async () => {
  const { session } = await crawl(() => html('Checking your browser', '<title>One moment</title>'));
  expect(getAudit(db, session.id).trust).toMatchObject({
    level: 'partial',
    notes: expect.arrayContaining([expect.objectContaining({ kind: 'lone-page' })]),
  });
});

test.each(Object.keys(WALLS))('a verification that meets %s does not call the fault fixed', async (name) => {
  const { fixes, verify } = await auditSite({ '/a': page({ title: '' }) }, { db, external: false });
  const wall = (url) => WALLS[name](url.slice(SITE.length));
  const fix = fixes().find(({ checkId }) => checkId === 'title-missing');
  expect((await verify(fix, { '/': wall, '/a': wall, other: wall })).verdict).toBe('unknown');
});

test('a rendered page whose data meets a block is not stored empty', async () => {
  let isShut = false;
  const app = (title) =>
    html(
      `<script>fetch('/data/${title}').then((r) => r.text()).then((text) => document.body.append(text))</script>${links('/app')}`,
      `<title>${title}</title>`,
    );
  const answer = (path) => {
    isShut ||= path === '/data/App';
    return isShut ? { status: 403 } : { '/': app('Home'), '/app': app('App'), '/data/Home': 'Words' }[path];
  };
  await expect(crawl(answer, { outageTimeout: 100, headless: true })).rejects.toThrow('let Silkmap in');
  expect(statuses()).toEqual({ 'page 200': 1, 'page queued': 1 });
});
