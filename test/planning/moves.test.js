import { expect, test } from 'vitest';
import { compareCrawls } from '../../src-main/analysis/compare/compare';
import { mapRedirects } from '../../src-main/analysis/redirects/map-redirects';
import { UrlMap } from '../../src-shared/compare/url-map';
import { verdictOf } from '../../src-shared/compare/verdict';
import { canonicalTo, finishedSite, links, page, prose, robotsMeta, sharedDatabase, SITE } from '../support/audit';
import { readerOf } from '../support/reader';
import { html, linking, moved, plain, serveSite, urlset } from '../support/site';
import { crawl, openEngine } from '../support/silkmap';
import { openDatabase } from '../../src-main/storage/database';

const db = sharedDatabase();
const read = readerOf(db);
const post = (seed, { title = prose(seed, 5), text = prose(seed) } = {}) =>
  page({
    title: `<title>${title}</title>`,
    h1: `<h1>${title}</h1>`,
    description: `<meta name="description" content="${prose(seed, 14)}">`,
    text,
  });
const home = (...paths) => page({ main: links(...paths).replaceAll(/>See [^<]*/g, '>Read the post') });

test('pages are paired by redirect, by the map and by content, and a dead old URL is a regression', async () => {
  const before = await finishedSite(
    {
      '/': home('/1', '/2', '/3', '/4'),
      '/1': post(1),
      '/2': post(2),
      '/3': post(3),
      '/4': post(4),
      '/sitemap.xml': urlset(`${SITE}/`),
      '/robots.txt': plain('User-agent: *\nDisallow: /a'),
    },
    { db },
  );
  const after = await finishedSite(
    {
      '/': home('/1', '/2', '/new/2', '/new/3', '/new/4'),
      '/1': moved('/new/1'),
      '/new/1': post(1, { title: 'Quite another title for it' }),
      '/new/2': post(2),
      '/new/3': post(3),
      '/new/4': post(4, { title: `${prose(4, 5)} guide`, text: `${prose(4)} More.` }),
      '/sitemap.xml': urlset(`${SITE}/`, `${SITE}/new/2`),
      '/robots.txt': plain('User-agent: *\nDisallow: /b'),
    },
    { db },
  );
  const pair = { sessionId: after.sessionId, baselineSessionId: before.sessionId };
  const compare = () => compareCrawls(db, before.sessionId, after.sessionId, []);
  expect(compare().pages).toMatchObject({ moved: 3, added: 1, removed: 1 });
  mapRedirects(db, pair, () => undefined);
  const comparison = compare();
  expect(comparison).toMatchObject({ pages: { moved: 4, added: 0, removed: 0 }, unrequested: 2 });
  expect(comparison.fileChanges).toEqual([
    'robots.txt gained “Disallow: /b”.',
    'robots.txt lost “Disallow: /a”.',
    '/sitemap.xml has 2 entries, and had 1.',
  ]);
  expect(verdictOf(comparison)).toMatch(/^The site got worse, with \d critical or high regressions?: 4 pages moved/);

  const rowsOf = async (table, ...columns) =>
    (await read('listRows', { query: { ...pair, table }, columns, limit: 50 })).rows.map((row) =>
      Object.values(row).join(' ').replaceAll(SITE, ''),
    );
  expect(await rowsOf('changes', 'url', 'detail')).toEqual(
    expect.arrayContaining([
      expect.stringMatching(/^\/new\/1 From \/1, which returns 301; Title: /),
      expect.stringMatching(/^\/new\/2 From \/2, which returns 404/),
    ]),
  );
  expect(await rowsOf('regressions', 'url', 'detail')).toContain('/2 It was indexable, and now returns 404');
});

test('a canonical and a broken relative link that move with their page have not changed', async () => {
  const under = (folder) => ({
    '/': home(`${folder}post/`, `${folder}post/print`),
    [`${folder}post/`]: page({
      title: '<title>A post about walking boots</title>',
      h1: '<h1>Walking boots</h1>',
      text: prose(1),
      main: '<a href="www.example.org">The list</a>',
    }),
    [`${folder}post/print`]: page({
      title: '<title>The post, for printing on paper</title>',
      h1: '<h1>For printing</h1>',
      head: robotsMeta('noindex'),
      text: prose(2),
      canonical: canonicalTo(`${folder}post/`),
    }),
  });
  const before = await finishedSite(under('/2022/'), { db, project: 'Carried' });
  const after = await finishedSite(under('/blog/'), { db, project: 'Carried' });
  const { pages, fields } = compareCrawls(db, before.sessionId, after.sessionId, []);
  expect(pages).toMatchObject({ moved: 3, added: 0, removed: 0 });
  expect(fields.canonical).toBe(0);
  const query = { sessionId: after.sessionId, baselineSessionId: before.sessionId, table: 'fix-changes' };
  const { rows } = await read('listRows', { query, columns: ['check_id', 'change', 'state'], limit: 50 });
  expect(rows.filter(({ check_id: id }) => id === 'link-to-broken-internal')).toMatchObject([
    { change: 'Lasting', state: 'Open' },
  ]);
});

test('a comparison learns what became of the old URLs from a later migration check', async () => {
  const article = (seed) => html(`<p>${prose(seed)}</p>`, `<title>${prose(seed, 5)}</title>`);
  const engine = await openEngine();
  const site = await serveSite({
    '/': linking('/1', '/2', '/3', '/4'),
    '/1': article(1),
    '/2': article(2),
    '/3': article(3),
    '/4': article(4),
  });
  await crawl(site, { engine });
  Object.assign(site.routes, {
    '/': linking('/new/1', '/new/2', '/new/3'),
    '/1': moved('/new/1'),
    '/2': moved('/new/2', 302),
    '/3': undefined,
    '/4': undefined,
    '/new/1': article(11),
    '/new/2': article(2),
    '/new/3': article(3),
  });
  await crawl(site, { engine });
  const pair = { sessionId: 2, baselineSessionId: 1 };
  // A crawl requests only so many of the last one's pages, and these stand for the rest.
  const db = openDatabase(engine.database);
  db.run('DELETE FROM probe_rows');
  db.run('DELETE FROM finding_rows WHERE url = ?', `${site.origin}/4`);
  db.close();
  expect(await engine.call('compareSessions', pair)).toMatchObject({ unrequested: 4, pages: { moved: 2 } });

  await engine.ended((await engine.call('startMigration', { baselineSessionId: 1 })).id);
  expect(await engine.call('getComparison', pair)).toBeNull();
  expect(await engine.call('compareSessions', pair)).toMatchObject({
    unrequested: 0,
    pages: { moved: 3, added: 0, removed: 1 },
    notes: [expect.stringContaining('found a temporary redirect at 1 old URL')],
  });
  const detailsOf = async (table, column = 'detail') =>
    (await engine.call('listRows', { query: { ...pair, table }, columns: ['url', column], limit: 50 })).rows.map(
      (row) => `${row.url} ${row[column]}`.replaceAll(site.origin, ''),
    );
  expect(await detailsOf('changes')).toContain('/new/2 From /2, which returns 302');
  expect(await detailsOf('regressions')).toContain('/3 It was indexable, and now returns 404');
  // The audit's fix does not cover a URL that only the check requested.
  expect(await detailsOf('regressions', 'cause')).toEqual(
    expect.arrayContaining([expect.stringMatching(/^\/3 Redirect /), '/4 Former page returns 404']),
  );
});

test('a map rule may be a regular expression', () => {
  const map = new UrlMap(
    ['~ ^/\\d{4}/\\d\\d/(.+) => /blog/$1', '/tag => /topics'],
    ['https://a.example', 'https://b.example'],
  );
  expect(['/2022/05/x/?p=1', '/tag/y', '/2022/05/'].map((path) => map.apply(`https://a.example${path}`))).toEqual(
    ['/blog/x/?p=1', '/topics/y', '/2022/05/'].map((path) => `https://b.example${path}`),
  );
  expect(() => new UrlMap(['~ ( => /'])).toThrow('has a mistake');
});
