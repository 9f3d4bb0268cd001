import { expect, test } from 'vitest';
import { crawl, openEngine, query, scratchDatabase, scratchFile, silkmap } from '../support/silkmap';
import { html, serveSite } from '../support/site';

const PAGE_HEADINGS =
  'Address|Content Type|Status Code|Status|Indexability|Indexability Status|Title 1|H1-1|Meta Robots 1|Canonical Link Element 1|Word Count|Crawl Depth|Response Time|Redirect URL';
const HTML = 'text/html; charset=UTF-8';
const BOOTS = 'Walking boots for wet hills, size 9';
const PAGES = [
  PAGE_HEADINGS,
  `@/boots|${HTML}|200|OK|Indexable||${BOOTS}|Boots||@/boots|1,250|1|0.125|`,
  `@/|${HTML}|200|OK|Indexable||The shop for walkers of all kinds|Shop|||300|0|0.2|`,
  `@/untitled|${HTML}|200|OK|Indexable|||Socks|||40|1|0.1|`,
  `@/cart|${HTML}|200|OK|Non-Indexable|noindex|Cart|Cart|noindex,follow||5|1|0.1|`,
  `@/old|${HTML}|301|Moved Permanently|Non-Indexable|Redirected|||||0|1|0.1|@/boots`,
  `@/gone|${HTML}|404|Not Found|Non-Indexable|Client Error|||||0|2|0.1|`,
  '@/private||0|Blocked by robots.txt|Non-Indexable|Blocked by robots.txt|||||0|1||',
  '@/slow||0|Connection Timeout|Non-Indexable|No Response|||||0|1||',
  '@/logo.png|image/png|200|OK|Indexable||||||0|1|0.1|',
];
const LINKS = [
  'Type|Source|Destination|Alt Text|Anchor|Follow|Link Position',
  'Hyperlink|@/|@/boots||Boots|true|Navigation',
  'Hyperlink|@/boots|@/gone||Laces|true|Content',
  'Hyperlink|@/|@/old||Sale|false|Footer',
  'Hyperlink|@/|https://maker.example/||Maker|true|Content',
  'Image|@/|@/logo.png|Logo||true|Header',
];

const quoted = (line, separator) => `"${line.split('|').join(`"${separator}"`)}"`;
function csv(lines, { origin = 'https://shop.example', separator = ',' } = {}) {
  const text = lines.map((line) => quoted(line.replaceAll('@', origin), separator)).join('\r\n');
  return scratchFile('export.csv', `\ufeff${text}\r\n`);
}

async function imported(engine, ...paths) {
  return engine.call('importSession', {}, { mayReachPrivate: true, files: paths.map((path) => ({ path })) });
}
const PAGE_COLUMNS = 'url, status_code, indexability_reason, title, word_count, depth, response_time_ms';
const pagesIn = (database) => query(database, `SELECT ${PAGE_COLUMNS} FROM pages ORDER BY url`);
async function checksOf(engine, sessionId) {
  const checks = await engine.call('listChecks', { sessionId });
  return Object.fromEntries(checks.map(({ id, outcome, reason }) => [id, reason ?? outcome]));
}

test('the command imports pages and inlinks as a crawl', async () => {
  const database = scratchDatabase();
  const { code, stdout, stderr } = await silkmap('import', csv(PAGES), csv(LINKS), '--db', database);
  expect({ code, stdout }, stderr).toEqual({ code: 0, stdout: '1\n' });
  expect(pagesIn(database).map((row) => Object.values(row).slice(0, 3).join(' '))).toEqual([
    'https://shop.example/ 200 ',
    'https://shop.example/boots 200 ',
    'https://shop.example/cart 200 noindex',
    'https://shop.example/gone 404 Client Error',
    'https://shop.example/old 301 Redirected',
    'https://shop.example/private  Blocked by robots.txt',
    'https://shop.example/slow  No Response',
    'https://shop.example/untitled 200 ',
  ]);
  expect(pagesIn(database)[1]).toMatchObject({ title: BOOTS, word_count: 1250, depth: 1, response_time_ms: 125 });
  expect(query(database, 'SELECT anchor_text, region FROM links ORDER BY anchor_text').map(Object.values)).toEqual([
    ['Boots', 'navigation'],
    ['Laces', 'content'],
    ['Maker', 'content'],
    ['Sale', 'footer'],
  ]);
  expect(await checksOf(await openEngine(database), 1)).toMatchObject({
    'title-missing': 'found',
    'h1-missing': 'passed',
    'link-to-broken-internal': 'found',
    'description-missing': 'The export has no meta descriptions.',
    'viewport-missing': 'It needs more than an imported crawl holds.',
  });
});

test('without inlinks, nothing is said of links or of health', async () => {
  const engine = await openEngine();
  const { id: sessionId } = await imported(engine, csv(PAGES));
  const checks = await engine.call('listChecks', { sessionId });
  expect(checks.filter(({ outcome }) => outcome === 'errored')).toEqual([]);
  expect(await checksOf(engine, sessionId)).toMatchObject({ 'link-to-broken-internal': 'The export has no inlinks.' });
  expect(await engine.call('getAudit', { sessionId })).toMatchObject({ health: { score: null } });
  expect(query(engine.database, 'SELECT * FROM page_link_metrics')).toEqual([]);
  const fixes = await engine.call('listFixes', { sessionId });
  expect(fixes.map(({ checkId }) => checkId)).toContain('internal-4xx');
  await expect(engine.call('rehearse', { sessionId, plan: { remove: ['/boots'] } })).rejects.toThrow('be rehearsed');
  await expect(engine.call('retryFailed', { sessionId })).rejects.toThrow('be continued');
});

test('a title, empty rows, semicolons, capitals and the order of columns change nothing', async () => {
  const clean = await openEngine();
  await imported(clean, csv(PAGES));
  const [headings, ...rows] = PAGES.map((line) => line.split('|').reverse().join('|').replace('0.125', '0,125'));
  const saved = await openEngine();
  await imported(saved, csv(['Internal - All', '', headings.toUpperCase(), '|||', ...rows], { separator: ';' }));
  expect(pagesIn(saved.database)).toEqual(pagesIn(clean.database));
});

test('a file that is no export is refused with the cause, and adds nothing', async () => {
  const engine = await openEngine();
  for (const [files, cause] of [
    [[csv(LINKS)], 'has only links'],
    [[csv(['URL|Clicks', '@/|3'])], 'Address and Status Code'],
    [[csv([PAGE_HEADINGS])], 'no whole URL'],
    [[csv(['Address|Status Code', '@/|fine'])], 'Line 2 has "fine" in place of a status code'],
    [[csv(PAGES), csv(PAGES)], 'several tables of pages'],
    [[csv(PAGES), csv(LINKS, { origin: 'https://other.example' })], 'no hyperlink from any page'],
  ])
    await expect.soft(imported(engine, ...files)).rejects.toThrow(cause);
  expect(await engine.call('listSessions', {})).toEqual([]);
});

test('it is a baseline for a comparison and a redirect map, in what it knows', async () => {
  const page = (title, h1, body = '') =>
    html(`<h1>${h1}</h1>${body}`, `<title>${title}</title><meta name="description" content="About ${h1}.">`);
  const site = await serveSite({
    '/': page(
      'The shop for walkers of all kinds',
      'Shop',
      '<a href="/untitled">Socks</a><a href="/new/boots">Boots</a>',
    ),
    '/untitled': page('Socks', 'Socks'),
    '/new/boots': page(BOOTS, 'Boots'),
  });
  const engine = await openEngine();
  const baseline = await imported(engine, csv(PAGES, { origin: site.origin }));
  const { session } = await crawl(site, { engine });
  const pair = { sessionId: session.id, baselineSessionId: baseline.id };
  await engine.call('mapRedirects', pair);
  const query = { ...pair, table: 'redirect-map' };
  const { rows } = await engine.call('listRows', { query, columns: ['old_url', 'new_url'], limit: 50 });
  expect(rows).toContainEqual(
    expect.objectContaining({ old_url: `${site.home}boots`, new_url: `${site.home}new/boots` }),
  );
  const { fields, regressions } = await engine.call('compareSessions', pair);
  expect(fields).toMatchObject({ title: 1, description: 0, content: 0, h1: 0, depth: 0, pagerank: 0 });
  // The old address of the boots now returns 404.
  expect(regressions.high).toBe(1);
});

test('an export that is imported after a crawl is that crawl’s baseline, and not the other way round', async () => {
  const site = await serveSite({ '/': html('<h1>Shop</h1>') });
  const engine = await openEngine();
  await crawl(site, { engine });
  await imported(engine, csv(PAGES, { origin: site.origin }));
  expect((await silkmap('compare', '--db', engine.database)).stdout).toContain('Session 2 → 1.');
});
