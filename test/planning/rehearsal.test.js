import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { finishedSite, canonicalTo, links, page, robotsMeta, sharedDatabase, SITE } from '../support/audit';
import { readerOf } from '../support/reader';
import { moved, plain, times, urlset } from '../support/site';

const db = sharedDatabase();
const read = readerOf(db);

async function rowsOf(query) {
  const { rows } = await read('listRows', {
    query,
    columns: ['url', 'status_code', 'indexability', 'depth', 'pagerank'],
    limit: 100,
  });
  // A page that a crawl would not find has a row only in the rehearsal.
  const found = rows.filter(({ depth, pagerank }) => depth !== null || pagerank !== null);
  return found.sort((a, b) => a.url.localeCompare(b.url));
}

const PATHS = ['/', ...times(4, (at) => `/a/${at}`), ...times(3, (at) => `/b/${at}`)];
const path = fc.constantFrom(...PATHS);
const inner = fc.constantFrom(...PATHS.slice(1));
const innerPattern = fc.oneof({ arbitrary: inner, weight: 4 }, fc.constantFrom('/a/*', '/b/*'));
const pattern = fc.oneof(innerPattern, fc.constantFrom('*', '/'));
const some = (item, maxLength = 2) => fc.array(item, { maxLength });
const rarely = (item) => fc.oneof({ arbitrary: fc.constant(undefined), weight: 5 }, item);

const anySite = fc.record({
  pages: fc.tuple(
    ...PATHS.map(() =>
      fc.record({
        main: fc.array(path, { minLength: 1, maxLength: 4 }),
        nofollow: some(path, 1),
        footer: some(path),
        canonical: rarely(path),
        redirect: rarely(path),
        meta: rarely(fc.constantFrom('noindex', 'nofollow')),
      }),
    ),
  ),
  listed: some(path),
});
const anyPlan = fc.record({
  redirects: some(fc.record({ from: inner, to: path })),
  remove: some(innerPattern, 1),
  noindex: some(pattern, 1),
  disallow: rarely(fc.constantFrom('/b/', '/a/1')),
  add_links: some(fc.record({ from: pattern, to: path })),
  remove_links: some(
    fc.record({ from: pattern, to: pattern, region: fc.constantFrom(undefined, 'footer', 'content') }),
  ),
});

const matches = (typed, at) => (typed.endsWith('*') ? at.startsWith(typed.slice(0, -1)) : typed === at);
const NO_PLAN = { redirects: [], remove: [], noindex: [], add_links: [], remove_links: [] };

/** The site as its developers would change it. */
function routesOf({ pages, listed }, plan) {
  const routes = PATHS.map((at, index) => {
    const { main, nofollow, footer, canonical, redirect, meta } = pages[index];
    const to = plan.redirects.find(({ from }) => from === at)?.to;
    if (to) return [at, moved(to)];
    if (plan.remove.some((each) => matches(each, at))) return [at, { status: 404, body: '' }];
    if (redirect && index) return [at, moved(redirect)];
    const kept = (targets, place) =>
      targets.filter(
        (target) =>
          !plan.remove_links.some(
            ({ from, to, region = place }) => region === place && matches(from, at) && matches(to, target),
          ),
      );
    const added = plan.add_links.filter(({ from }) => matches(from, at)).map((link) => link.to);
    const directives = [meta, plan.noindex.some((each) => matches(each, at)) && 'noindex'].filter(Boolean);
    return [
      at,
      page({
        nav: '',
        text: 'Text',
        social: '',
        canonical: canonicalTo(canonical ?? at),
        head: directives.map((each) => robotsMeta(each)).join(''),
        main:
          links(...kept(main, 'content'), ...added) +
          links(...kept(nofollow, 'content')).replaceAll('<a ', '<a rel="nofollow" '),
        footer: links(...kept(footer, 'footer')),
      }),
    ];
  });
  return {
    ...Object.fromEntries(routes),
    '/robots.txt': plain(plan.robots ?? ''),
    '/sitemap.xml': urlset(...['/', ...listed].map((each) => SITE + each)),
  };
}

test('a rehearsal equals a crawl of the changed site', async () => {
  await fc.assert(
    fc.asyncProperty(anySite, anyPlan, async (site, { disallow, ...changes }) => {
      const plan = { ...changes, robots: disallow && `User-agent: *\nDisallow: ${disallow}` };
      const { sessionId } = await finishedSite(routesOf(site, NO_PLAN), { db });
      // What the first crawl never met cannot be known, and the rehearsal says so.
      const { caveats } = await read('rehearse', { sessionId, plan });
      fc.pre(!caveats.some((caveat) => caveat.includes('never met')));
      const rehearsed = await rowsOf({ sessionId, table: 'rehearsal', plan });
      const changed = await finishedSite(routesOf(site, plan), { db });
      const crawled = await rowsOf({ sessionId: changed.sessionId, table: 'pages' });
      expect(rehearsed).toEqual(
        crawled.map((row) => ({ ...row, pagerank: row.pagerank && expect.closeTo(row.pagerank, 3) })),
      );
    }),
    { seed: 23, numRuns: 60 },
  );
});

test('the summary names what would be lost, orphaned, broken, looped and chained, and what it cannot know', async () => {
  const leaf = page();
  const { sessionId } = await finishedSite(
    {
      '/': page({ main: links('/hub', '/old', '/x', '/y', '/tag/a', '/closed', '/news/a') }),
      '/hub': page({ main: links('/only') }),
      '/only': leaf,
      '/old': moved('/sale'),
      '/sale': leaf,
      '/x': leaf,
      '/y': leaf,
      '/tag/a': leaf,
      '/news/a': leaf,
      '/robots.txt': plain('User-agent: *\nDisallow: /closed'),
    },
    { db },
  );
  const redirects = [
    { from: '/sale', to: '/' },
    { from: '/x', to: '/y' },
    { from: '/y', to: '/x' },
    { from: '/news/*', to: '/blog/*' },
  ];
  const plan = { redirects, remove: ['/hub', '/typo'], noindex: ['segment:folder:/tag/'], robots: '' };
  const { rows } = await read('listRows', {
    query: { sessionId, table: 'rehearsal', plan },
    columns: ['url', 'effects'],
    limit: 20,
  });
  expect(Object.fromEntries(rows.map(({ url, effects }) => [url.replace(SITE, ''), effects]))).toEqual({
    '/': null,
    '/hub': 'Lost from the index, Broken link target',
    '/only': 'New orphan',
    '/old': 'Redirect chain',
    '/sale': 'Redirected',
    '/x': 'Lost from the index, Redirect loop, Broken link target, Redirected',
    '/y': 'Lost from the index, Redirect loop, Broken link target, Redirected',
    '/tag/a': 'Lost from the index',
    '/closed': 'Never fetched',
    '/news/a': 'Redirected',
  });
  const { brokenLinks, caveats, winners, losers } = await read('rehearse', { sessionId, plan });
  expect(brokenLinks).toBe(3);
  // The PageRank of /news/a would go to a page of which nothing is known.
  expect([...winners, ...losers]).toEqual([]);
  expect((await read('rehearse', { sessionId, plan: { redirects: redirects.slice(1, 2) } })).winners).not.toEqual([]);
  expect(caveats.join(' ')).toMatch(/matches \/typo.*never met \/blog\/a.*allows 1 URL/);
});
