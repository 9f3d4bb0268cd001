import { expect, test } from 'vitest';
import { analyse } from '../../src-main/analysis/analyse';
import { TOPICS } from '../../src-main/analysis/checks';
import { NearDuplicateFinder } from '../../src-main/analysis/site/near-duplicates';
import { hashWords, signature } from '../../src-main/extract/words';
import { withTlsInspection } from '../../src-main/fetch/inspection';
import { getAudit, listClusters } from '../../src-main/storage/audit/results';
import { saveRule } from '../../src-main/storage/audit/rules';
import { auditSite, canonicalTo, links, page, prose, sharedDatabase, SITE } from '../support/audit';
import { plain, times, urlset } from '../support/site';

const db = sharedDatabase();
const MADE_UP = `${SITE}/silkmap-no-such-page`;

test('thresholds and mutes hold for a project or a pattern, with no new request', async () => {
  const short = page({ text: prose(1, 10) });
  const { session, urls, result, requests } = await auditSite(
    { '/a': short, '/tags/b': short, '/tags/c': page({ text: prose(2, 100) }) },
    { db },
  );
  const asked = requests.length;
  async function apply(rule) {
    saveRule(db, session.projectId, { checkId: 'content-thin', pattern: null, muted: false, thresholds: {}, ...rule });
    expect(getAudit(db, session.id).isStale).toBe(true);
    await analyse(db, session.id);
    return urls('content-thin');
  }
  expect(urls('content-thin')).toEqual(['/a', '/tags/b', '/tags/c']);
  expect(await apply({ pattern: '/tags/', thresholds: { words: 50 } })).toEqual(['/a', '/tags/b']);
  expect(await apply({ thresholds: { words: 5 } })).toEqual(['/tags/b']);
  expect(await apply({ pattern: '/b$', muted: true })).toEqual([]);
  expect(result('content-thin')).toMatchObject({ outcome: 'muted', mutedCount: 1 });
  expect(await apply({ muted: true })).toEqual([]);
  expect(result('content-thin')).toMatchObject({ outcome: 'not-run', reason: 'It is muted for this project.' });
  expect(requests).toHaveLength(asked);
  expect(db.value('SELECT count(*) FROM audits WHERE session_id = ?', session.id)).toBe(1);
});

test('a check that throws is errored and leaves no findings, and the rest go on', async () => {
  const { session, urls, result } = await auditSite({ '/a': page({ h1: '' }), '/b': page() }, { db });
  const faulty = {
    ...{ id: 'faulty', severity: 'high', title: 'Faulty', why: '', how: '' },
    page: ({ url }) => (url === `${SITE}/` ? 'Found' : JSON.parse('')),
  };
  await analyse(db, session.id, { topics: { Faulty: [faulty], ...TOPICS } });
  expect(result('faulty')).toMatchObject({
    outcome: 'errored',
    reason: expect.stringContaining('JSON'),
    findingCount: 0,
  });
  expect([urls('faulty'), urls('h1-missing')]).toEqual([[], ['/a']]);
  expect(getAudit(db, session.id).trust.level).toBe('partial');
});

test('a crawl cut short says so, and does not run the checks that need every link', async () => {
  const { session, result } = await auditSite(Object.fromEntries(times(9, (index) => [`/p${index}`, page()])), {
    db,
    maxPages: 4,
  });
  expect(result('page-orphan')).toMatchObject({ outcome: 'not-run', reason: expect.stringContaining('limit') });
  expect(result('title-missing').outcome).toBe('passed');
  const { trust } = getAudit(db, session.id);
  expect(trust).toMatchObject({ level: 'low', coverage: 0.4 });
  expect(trust.notes).toContainEqual({ kind: 'max-pages', count: 6, text: '6 pages beyond the page limit.' });
});

test('a challenged or throttled page yields nothing else', async () => {
  const wall = (status, headers) => page({ status, headers, title: '', main: links('/gone') });
  const { findings } = await auditSite({ '/a': wall(200, { 'cf-mitigated': 'challenge' }), '/b': wall(429) }, { db });
  const about = findings().filter(({ url }) => ['/a', '/b', '/gone'].includes(url));
  expect(about.map(({ check_id }) => check_id).sort()).toEqual(['crawler-blocked', 'rate-limited']);
});

test('a canonical or an upgrade policy lowers the severity', async () => {
  const insecure = '<img src="http://cdn.example/i.png">';
  const { findings } = await auditSite(
    {
      '/a': page({ main: insecure }),
      '/b': page({ main: insecure, headers: { 'content-security-policy': 'upgrade-insecure-requests' } }),
      'http://shop.example/': page({ canonical: canonicalTo('/') }),
    },
    { db },
  );
  const severities = (id) => Object.fromEntries(findings(id).map(({ url, severity }) => [url, severity]));
  expect(severities('mixed-content')).toEqual({ '/a': 'high', '/b': 'low' });
  expect(severities('host-variants-not-redirected')).toEqual({ 'http://shop.example/': 'low' });
});

test('probes obey robots.txt, exclusions and the switch for other hosts, and are no pages', async () => {
  const probed = async (routes, options) => {
    const { requests, session } = await auditSite(routes, { db, resources: false, ...options });
    expect(db.value('SELECT count(*) FROM pages WHERE session_id = ?', session.id)).toBe(1);
    return requests.filter((url) => url !== `${SITE}/` && !/robots\.txt|sitemap/.test(url)).sort();
  };
  const [http, www] = ['http://shop.example/', ['http://www.shop.example/', 'https://www.shop.example/']];
  expect(await probed({})).toEqual([http, MADE_UP, ...www].sort());
  expect(await probed({}, { external: false })).toEqual([http, MADE_UP]);
  expect(await probed({ '/robots.txt': plain('User-agent: *\nDisallow: /silk') }, { exclude: ['www'] })).toEqual([
    http,
  ]);
  expect(await probed({}, { mode: 'list' })).toEqual([]);
});

test('clusters hold the pages that the checks report, the strongest first', async () => {
  const [same, alike] = [prose('same', 100), prose('alike', 800)];
  const body = (text) => page({ h1: '', text });
  const { session } = await auditSite(
    {
      '/a': body(same),
      '/b': body(same),
      '/c': body(same),
      '/x': body(`${alike} x`),
      '/y': body(`${alike} y`),
      '/z': page({ main: links('/b', '/y') }),
    },
    { db },
  );
  const { total, clusters } = listClusters(db, { sessionId: session.id, offset: 0, limit: 10 });
  expect(total).toBe(2);
  expect(clusters.map(({ kind, pages }) => [kind, pages.length, pages[0].url])).toEqual([
    ['exact', 3, `${SITE}/b`],
    ['near', 2, `${SITE}/y`],
  ]);
  const pageId = clusters[1].pages[1].pageId;
  expect(listClusters(db, { sessionId: session.id, pageId, offset: 0, limit: 10 }).clusters).toEqual([clusters[1]]);
});

test('among thousands of texts, planted near copies are found and no others are', () => {
  const count = 2000;
  const shared = prose('boilerplate', 150);
  const originals = times(count, (index) => `${shared} ${prose(index, 150)}`);
  const texts = [...originals, ...originals.map((text) => `${text} with four more words`)];
  const read = (ids) => Buffer.concat(Array.from(ids, (id) => signature(hashWords(texts[id - 1]))));
  const ids = texts.map((_, index) => index + 1);
  const leaders = new NearDuplicateFinder(ids, 0.9, read, () => undefined);
  const place = (id) => leaders.place(id, () => true)?.id;
  expect(times(count, (index) => place(index + 1)).filter(Boolean)).toEqual([]);
  const found = times(count, (index) => place(count + index + 1) === index + 1);
  expect(found.filter(Boolean).length).toBeGreaterThan(count * 0.99);
});

test('a staging site is audited as it will be when live; otherwise its checks of indexable pages are not run', async () => {
  const staged = (parts) => (url) =>
    page({
      canonical: canonicalTo(url.replace('shop', 'live')),
      headers: { 'x-robots-tag': 'noindex, nofollow' },
      ...parts,
    })(url);
  const routes = {
    '/robots.txt': plain('User-agent: *\nDisallow: /'),
    '/sitemap.xml': urlset('https://live.example/', 'https://live.example/a'),
    '/': staged({ main: links('/a', '/login') }),
    '/a': staged({ title: '', head: '<link rel="alternate" hreflang="en" href="https://live.example/a">' }),
    '/login': staged({ title: '', head: '<meta name="robots" content="noindex">' }),
  };
  const options = { db, robots: false, external: false };
  const { fixes } = await auditSite(routes, { ...options, staging: true });
  const serious = fixes().filter(
    ({ severity, checkId }) => severity !== 'low' && !/text-uncompressed|slow-ttfb/.test(checkId),
  );
  expect(serious.map(({ summary }) => summary)).toEqual(['Add a title to /a']);
  expect((await auditSite(routes, options)).result('title-missing')).toMatchObject({
    outcome: 'not-run',
    reason: 'No page is indexable.',
  });
});

test.each([
  ['DEPTH_ZERO_SELF_SIGNED_CERT', 'is self-signed'],
  ['UNABLE_TO_VERIFY_LEAF_SIGNATURE', 'lacks an intermediate'],
  ['CERT_HAS_EXPIRED', 'has expired'],
])('a certificate refused with %s %s', (code, words) => {
  const problems = [];
  const refuse = (_, callback) => callback({ code }, null);
  withTlsInspection(refuse, ({ problem }) => problems.push(problem))({ host: 'shop.example' }, () => undefined);
  expect(problems).toEqual([expect.stringContaining(`The TLS certificate ${words}`)]);
});
