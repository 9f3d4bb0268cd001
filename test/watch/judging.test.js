import { expect, test } from 'vitest';
import { checkKeyPages } from '../../src-main/analysis/watch/key-pages';
import { judgeCrawl } from '../../src-main/analysis/watch/whole-crawl';
import { saveInspection } from '../../src-main/storage/audit/observations';
import { setFixState } from '../../src-main/storage/compare/fix-states';
import { saveMemory } from '../../src-main/storage/watch/memory';
import { insertSchedule } from '../../src-main/storage/watch/schedules';
import { settingsSchema } from '../../src-shared/settings';
import { DEFAULT_SCHEDULE_OPTIONS } from '../../src-shared/watch/schedule';
import { finishedSite, links, page, prose, robotsMeta, sharedDatabase, SITE, withFetcher } from '../support/audit';
import { moved, plain, times } from '../support/site';

const db = sharedDatabase();
const PATHS = times(8, (number) => `/p${number}`);
const onEach = (paths, route) => Object.fromEntries(paths.map((path) => [path, route]));
const SOUND = { '/': page({ main: links(...PATHS) }), ...onEach(PATHS, page()), 'https://cdn.example/card.png': 'png' };
const NOINDEX = page({ head: robotsMeta('noindex') });
const failing = (status, headers) => ({ status, headers, body: '' });

/** Gives a function that runs a schedule on the sound site with some routes changed, and returns what it would tell. */
function watch(options = {}) {
  const project = prose(Math.random(), 2);
  const settings = settingsSchema.parse({ delay: 0, retries: 0, outageTimeout: 100 });
  const definition = { ...DEFAULT_SCHEDULE_OPTIONS, cron: '0 6 * * *', timeZone: 'UTC', urls: [`${SITE}/`], settings };
  const schedule = insertSchedule(db, { ...definition, keyPages: null, secretNames: [], ...options }, project);
  let baselineSessionId;

  /** `again` holds the routes of the second fetch. */
  async function run(changes = {}, { again = changes, ...crawlOptions } = {}) {
    const crawl = schedule.keyPages
      ? undefined
      : await finishedSite({ ...SOUND, ...changes }, { db, project, ...crawlOptions });
    const judgement = await withFetcher({ ...SOUND, ...again }, (fetcher) =>
      crawl
        ? judgeCrawl(db, schedule, { sessionId: crawl.sessionId, baselineSessionId }, fetcher)
        : checkKeyPages(db, schedule, fetcher),
    );
    if (judgement.failure) return judgement.failure;
    saveMemory(db, schedule.id, judgement.memory);
    baselineSessionId = crawl?.sessionId;
    run.last = crawl;
    return [...judgement.regressions.map(({ summary }) => summary), ...judgement.notices];
  }
  return Object.assign(run, { schedule });
}

test('a first run and an old fault tell nothing, and a new one is told once, with its cause and its size', async () => {
  const run = watch();
  const old = { '/p0': failing(404) };
  expect(await run(old)).toEqual([]);
  const release = {
    ...old,
    ...onEach(PATHS.slice(1, 6), NOINDEX),
    '/robots.txt': plain('User-agent: GPTBot\nDisallow: /'),
  };
  expect(await run(release)).toEqual([
    '5 pages became noindex',
    'Indexable pages fell from 8 to 3.',
    'robots.txt gained “Disallow: / (for GPTBot)”.',
  ]);
  expect(await run(release)).toEqual([]);
});

test('what a second fetch does not show is not told, and is told if it later lasts', async () => {
  const run = watch();
  await run();
  const broken = { '/p1': failing(500), '/p2': page({ title: '' }) };
  expect(await run({ ...broken, '/robots.txt': plain('User-agent: *\nDisallow: /x') }, { again: {} })).toEqual([]);
  expect(await run(broken)).toEqual([
    '/p1 started returning 500',
    'Broken internal link, on the home page',
    'No title, on /p2',
  ]);
  expect(await run(broken)).toEqual([]);
});

test.each([
  ['a whole crawl', {}],
  ['key pages', { keyPages: { urls: ['/p1', '/p2'], top: 0 } }],
])('a page that was down is held against how it stood before: %s', async (_, options) => {
  const run = watch(options);
  await run();
  const down = onEach(['/p1', '/p2'], failing(500));
  expect(await run(down)).toContain('2 pages started returning 500');
  expect(await run(down)).toEqual([]);
  expect([await run({ '/p1': NOINDEX }), await run({ '/p1': NOINDEX })]).toEqual([['/p1 became noindex'], []]);
});

test('a key page that redirects is watched where it leads, and so is its redirect', async () => {
  const run = watch({ keyPages: { urls: ['/checkout', '/basket'], top: 0 } });
  const redirects = { '/checkout': moved('/p1'), '/basket': moved('/p2') };
  expect([await run(redirects), await run(redirects)]).toEqual([[], []]);
  expect((await run({ ...redirects, '/p1': failing(500), '/basket': failing(404) })).sort()).toEqual([
    '/basket started returning 404',
    '/p1 started returning 500',
  ]);
});

test('a key page that was never indexable is told of once it stops working', async () => {
  const run = watch({ keyPages: { urls: ['/checkout'], top: 0 } });
  await run({ '/checkout': NOINDEX });
  const broken = { '/checkout': failing(500) };
  expect([await run(broken), await run(broken)]).toEqual([['/checkout started returning 500'], []]);
});

test('only regressions of the chosen severity are told, and accepting a fix hides no new case', async () => {
  const undescribed = (...paths) => onEach(paths, page({ description: '' }));
  const usual = watch();
  await usual();
  expect(await usual(undescribed('/p1'))).toEqual([]);

  const keen = watch({ severity: 'medium' });
  await keen();
  expect(await keen(undescribed('/p1'))).toEqual([expect.stringMatching(/description.*, on \/p1$/)]);
  const { key } = keen.last.fixes().find(({ checkId }) => checkId.includes('description'));
  setFixState(db, { projectId: keen.schedule.projectId, key, state: 'accepted', note: 'Meant' });
  expect(await keen(undescribed('/p1', '/p2'))).toEqual([expect.stringMatching(/description.*, on \/p2$/)]);
});

test.each([
  ['the start page returns 403', { '/': failing(403) }],
  ['8 pages that opened before refused it', onEach(PATHS, failing(403))],
  ['held back 2 of 9 pages', onEach(['/p1', '/p2'], failing(403, { 'cf-mitigated': 'challenge' }))],
  ['Only one page opened', onEach(['/', ...PATHS], page({ nav: '', text: 'Back soon.' }))],
])('a blocked crawl reports no page as lost: %s', async (cause, routes) => {
  const run = watch();
  await run();
  expect(await run(routes)).toContain(cause);
});

test('a certificate near its end is told of once, but not by a first run', async () => {
  const day = (days) => new Date(Date.now() + days * 86_400_000).toISOString();
  const chain = [{ subject: 'shop.example', issuer: 'An authority', names: [], validFrom: day(-85), validTo: day(5) }];
  const inspection = { host: 'shop.example', trusted: true, problem: null, chain, inspectedAt: day(0) };
  const before = (into, sessionId) => saveInspection(into, sessionId, inspection, true);
  const run = watch();
  expect([await run({}, { before }), await run({}, { before }), await run({}, { before })]).toEqual([
    [],
    [`The certificate of shop.example expires on ${day(5).slice(0, 10)}.`],
    [],
  ]);
});

test('key pages are checked without a crawl, and a change must be seen twice', async () => {
  const run = watch({ keyPages: { urls: ['/p1', `${SITE}/p2`, '/p3', '/p4'], top: 0 } });
  expect(await run()).toEqual([]);
  let requests = 0;
  expect(await run({ '/p1': (url) => (++requests === 1 ? failing(500) : page()(url)), '/p7': NOINDEX })).toEqual([]);
  expect(requests).toBe(2);

  const release = {
    '/p1': NOINDEX,
    '/p2': moved('/p5'),
    '/p3': page({ title: '' }),
    '/robots.txt': plain('User-agent: *\nDisallow: /p4'),
  };
  expect((await run(release)).sort()).toEqual([
    '/p1 became noindex',
    '/p2 started redirecting',
    '/p4 became blocked by robots.txt',
    expect.stringMatching(/title.*, on \/p3$/i),
    'robots.txt gained “Disallow: /p4”.',
  ]);
  expect(await run(release)).toEqual([]);
  expect(await run(onEach(['/', ...PATHS], failing(403)))).toContain('blocked');
  expect(db.value('SELECT count(*) FROM sessions WHERE project_id = ?', run.schedule.projectId)).toBe(0);
});
