import { expect, test } from 'vitest';
import { HEALTH_WEIGHTS } from '../../src-shared/audit/model';
import { getAudit, getFix } from '../../src-main/storage/audit/results';
import { auditSite, links, page, sharedDatabase, SITE } from '../support/audit';
import { POSTS, PRODUCTS, shop } from '../support/shop';
import { moved, times } from '../support/site';

const db = sharedDatabase();
/** No test here may depend on how quickly this computer answers. */
const before = () => db.run('UPDATE page_details SET first_byte_ms = 1');
const auditShop = (plant, more) => auditSite({ ...shop(plant), ...more }, { db, before });
const everywhere = (from, to) => (html, path) => html.replace(from, typeof to === 'function' ? to(path) : to);
const under = (folder, from, to) => (html, path) => (path.startsWith(folder) ? everywhere(from, to)(html, path) : html);

test('a well-built shop yields nothing above information', async () => {
  const { findings, fixes, session } = await auditShop();
  expect(findings().filter(({ severity }) => severity !== 'information')).toEqual([]);
  expect(new Set(findings().map(({ check_id }) => check_id))).toEqual(
    new Set(['canonicalised', 'noindex', 'blocked-by-robots']),
  );
  expect(fixes()).toEqual([]);
  expect(getAudit(db, session.id)).toMatchObject({
    health: { score: 100 },
    trust: { level: 'full' },
    indexablePages: 39,
  });
});

const FAULTS = [
  ['Mend broken links: /terms, in the footer', everywhere('<ul class="legal">', '$&<li><a href="/terms">Terms</a>')],
  ['Add a meta description, in the /products/* template', under('/products/', /<meta name="description".*?>/, '')],
  ['Add an h1, in the /blog/* template', under('/blog/', /<h1>.*?<\/h1>/, '')],
  ['Add a viewport tag, across the site', everywhere(/<meta name="viewport".*?>/, '')],
  [
    'Move the stray element out of the head: <div>, across the site',
    everywhere('<meta charset="utf-8">', '$&<div></div>'),
  ],
  [
    'Give each page its own canonical, in the /blog/* template',
    under('/blog/', /(rel="canonical" href=").*?"/, `$1${SITE}/"`),
  ],
  [
    'Complete the structured data: Offer has no price or priceSpecification, on /products/*',
    under('/products/', '"price":"129.00",', ''),
  ],
  [
    'Mend broken links: /print/blog/walk-0 and 7 more, at main#content article.post > p > a.print',
    under('/blog/', '<p>', (path) => `<p><a class="print" href="/print${path}">Print</a>`),
  ],
  [
    'Add alt text: /img/boot.webp, at main#content div.product > div.gallery > img',
    under('/products/', ' alt="A brown boot"', ''),
  ],
  [
    'Mend broken links: /%7B%7Burl%7D%7D, in the footer',
    everywhere('<ul class="legal">', '$&<li><a href="/{{url}}">Terms</a>'),
  ],
];

test.concurrent.for(FAULTS)('one planted fault is one fix: %s', async ([summary, plant], { expect }) => {
  const { fixes } = await auditShop(plant);
  expect(fixes().map((fix) => fix.summary)).toEqual([summary]);
});

test('a fault in two templates is two fixes, and each keeps its key in the next crawl', async () => {
  const plant = (skipped) => (html, path) =>
    /^\/(?:blog|products)\//.test(path) && path !== skipped ? html.replace(' lang="en"', '') : html;
  const first = (await auditShop(plant())).fixes();
  const second = (await auditShop(plant(PRODUCTS[3]))).fixes();
  expect(first.map(({ place, pageCount }) => [place, pageCount])).toEqual([
    ['in the /products/* template', PRODUCTS.length],
    ['in the /blog/* template', POSTS.length],
  ]);
  expect(second.map(({ key, pageCount }) => [key, pageCount])).toEqual([
    [first[0].key, 23],
    [first[1].key, 8],
  ]);
});

test('templates are told apart by their structure where their URLs look alike', async () => {
  const made = (name, parts) => times(4, (index) => [`/${name}${index}`, page({ frame: name, ...parts })]);
  const { fixes } = await auditSite(Object.fromEntries([...made('item', { h1: '' }), ...made('story')]), { db });
  expect(fixes().filter(({ checkId }) => checkId === 'h1-missing')).toMatchObject([
    { place: 'in the /* (div.item) template', pageCount: 4 },
  ]);
});

test('fixes go by severity and then reach, and the score follows its formula', async () => {
  const plant = (html, path) =>
    [FAULTS[2], FAULTS[1], FAULTS[0]].reduce((changed, [, each]) => each(changed, path), html);
  const { fixes, session } = await auditShop(plant);
  expect(fixes().map(({ checkId, severity }) => [checkId, severity])).toEqual([
    ['link-to-broken-internal', 'critical'],
    ['description-missing', 'medium'],
    ['h1-missing', 'medium'],
  ]);
  const ranks = db.all(
    'SELECT url, pagerank FROM pages JOIN page_link_metrics ON page_id = id WHERE pages.session_id = ?',
    session.id,
  );
  const total = (rows) => rows.reduce((sum, { pagerank }) => sum + pagerank, 0);
  expect(fixes()[2].pagerankShare).toBeCloseTo(total(ranks.filter(({ url }) => url.includes('/blog/'))) / total(ranks));
  const left = fixes().map(
    ({ severity, pageCount, pagerankShare }) =>
      1 - HEALTH_WEIGHTS[severity] * Math.sqrt((pageCount / ranks.length + pagerankShare) / 2),
  );
  expect(getAudit(db, session.id).health.score).toBe(Math.floor(100 * left[0] * left[1] * left[2]));

  expect(getFix(db, session.id, fixes()[0].id)).toMatchObject({
    evidence: [{ detail: 'The link “Terms” to /terms answers 404', selector: 'footer ul.legal > li > a' }],
    alsoClears: [{ checkId: 'internal-4xx', findingCount: 1 }],
  });
});

test('a long tail of unrelated faults is one fix, and every finding is kept', async () => {
  const routes = times(30, (index) => [
    `/p${index}`,
    page({ main: `<p class="c${'x'.repeat(index)}">${links(`/gone/${index}`)}` }),
  ]);
  const { fixes, findings } = await auditSite(Object.fromEntries(routes), { db });
  expect(fixes().filter(({ severity }) => severity === 'critical')).toMatchObject([
    { change: 'Mend broken links: /gone/0 and 29 more', pageCount: 30, findingCount: 60 },
  ]);
  expect(findings('internal-4xx')).toHaveLength(30);
});

test('a menu full of redirects is one finding on each page', async () => {
  const old = times(25, (index) => `/old/${index}`);
  const withMenu = page({ nav: `<nav>${links('/a', ...old)}</nav>` });
  const { findings, fixes } = await auditSite({ '/': withMenu, '/a': withMenu, other: moved('/a') }, { db });
  expect(findings('link-to-redirect').map(({ detail }) => detail)).toEqual(
    times(2, () => 'The link “See /old/0” to /old/0 redirects to /a (and 24 more like it here)'),
  );
  expect(fixes().filter(({ checkId }) => checkId === 'link-to-redirect')).toHaveLength(1);
});
