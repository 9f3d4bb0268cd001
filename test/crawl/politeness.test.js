import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, test } from 'vitest';
import { crawl, openEngine } from '../support/silkmap';
import { HANDLED, html, linking, moved, plain, serveSite, times } from '../support/site';

describe('robots.txt', () => {
  const routes = () => ({
    '/robots.txt': moved('/real.txt'),
    '/real.txt': plain('User-agent: silkmap\nDisallow: /us\n\nUser-agent: Googlebot\nDisallow: /google'),
    '/': html('<a href="/us">1</a><a href="/google">2</a><a href="/hop">3</a><img src="/i.png">'),
    '/hop': moved('/us/2'),
    '/i.png': moved('/us/3'),
    '/us': html(),
    '/google': html(),
  });

  test('holds at every hop, and indexability goes by the rules for Googlebot', async () => {
    const site = await serveSite(routes());
    const { fates, page } = await crawl(site);
    expect(fates()).toEqual({ '/': 200, '/us': 'robots', '/google': 200, '/hop': 301, '/us/2': 'robots' });
    expect(site.requests.filter(({ path }) => path.startsWith('/us'))).toEqual([]);
    expect([page('/google').is_indexable, page('/us').is_indexable]).toEqual([0, null]);
    expect(site.hits('/robots.txt')).toHaveLength(1);
  });

  test('is still read when it is not obeyed', async () => {
    const { page, rows } = await crawl(await serveSite(routes()), { robots: false });
    expect([page('/us').status_code, page('/google').indexability_reason]).toEqual([200, 'Blocked by robots.txt']);
    expect(rows('SELECT content FROM robots_files')[0].content).toContain('Googlebot');
  });

  test.each([
    [{ status: 403 }, 1],
    [moved('/robots.txt'), 1],
    [{ status: 429 }, 0],
    [{ status: 503 }, 0],
    [(request) => (request.socket.destroy(), HANDLED), 0],
  ])('answer %# opens or closes the host', async (answer, hits) => {
    const site = await serveSite({ '/robots.txt': answer, '/': html() });
    const { session } = await crawl(site, { retries: 0 });
    expect(site.hits('/')).toHaveLength(hits);
    expect(session).toMatchObject(
      hits ? { status: 'completed' } : { status: 'failed', message: expect.stringContaining('robots.txt') },
    );
  });

  test('Crawl-delay is kept even with no delay set', async () => {
    const site = await serveSite({ '/robots.txt': plain('User-agent: *\nCrawl-delay: 0.4'), '/': linking('/a', '/b') });
    const started = performance.now();
    await crawl(site);
    expect(site.requests).toHaveLength(6);
    expect(site.requests.at(-1).at - started).toBeGreaterThanOrEqual(5 * 400);
  });
});

test('requests in flight reach the number of workers, and never pass it', async () => {
  const full = Promise.withResolvers();
  let [open, most] = [0, 0];
  const slow = async () => {
    if ((most = Math.max(most, ++open)) === 3) full.resolve();
    await full.promise.then(() => sleep(30));
    open--;
    return html();
  };
  const paths = times(12, (index) => `/${index}`);
  await crawl(await serveSite({ '/': linking(...paths), ...Object.fromEntries(paths.map((path) => [path, slow])) }), {
    workers: 3,
  });
  expect(most).toBe(3);
});

test('what may pass is retried, and what will not is not', async () => {
  const site = await serveSite({
    '/': linking('/flaky', '/reset', '/broken', '/gone', '/busy'),
    '/flaky': () => (site.hits('/flaky').length < 3 ? { status: 502 } : html()),
    '/reset': (request) => (site.hits('/reset').length < 2 ? (request.socket.destroy(), HANDLED) : html()),
    '/broken': { status: 500 },
    '/busy': () => (site.hits('/busy').length < 2 ? { status: 503, headers: { 'retry-after': '1' } } : html()),
  });
  expect((await crawl(site)).fates()).toEqual({
    '/': 200,
    '/flaky': 200,
    '/reset': 200,
    '/broken': 500,
    '/gone': 404,
    '/busy': 200,
  });
  expect(['/broken', '/gone'].map((path) => site.hits(path).length)).toEqual([3, 1]);
  const [first, second] = site.hits('/busy');
  expect(second.at - first.at).toBeGreaterThanOrEqual(990);
});

test.each([{}, { 'x-vercel-mitigated': 'challenge' }])(
  'Retry-After with %j holds the host, and progress says so',
  async (headers) => {
    const site = await serveSite({
      '/': linking('/a', ...times(50, (index) => `/${index}`)),
      '/a': { status: 429, headers: { 'retry-after': '100', ...headers } },
    });
    const engine = await openEngine();
    const { id } = await engine.call('startCrawl', { urls: [site.home] });
    await expect
      .poll(async () => (await engine.call('getSession', { sessionId: id })).progress.slowedBy)
      .toContain(`${site.host} asked for a pause`);
  },
);
