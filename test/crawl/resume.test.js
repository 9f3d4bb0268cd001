import { expect, test } from 'vitest';
import { launch, query, scratchDatabase, silkmap } from '../support/silkmap';
import { file, html, moved, plain, serveSite, times, urlset } from '../support/site';

const SIZE = 150;

/** A site with some of everything. `onRequest` sees each request before it is answered. */
async function serveVariedSite(onRequest) {
  const other = await serveSite({ '/0': html(), '/1': moved('/0') });
  const page = (number) => {
    if (number % 11 === 10) return moved(`/p${(number * 3) % SIZE}`);
    if (number % 17 === 16) return { status: 410 };
    const links = [2 * number + 1, 2 * number + 2, number * 7].map(
      (next) => `<a href="/p${next % SIZE}">Page ${next}</a>`,
    );
    return html(
      `<nav>${links.join('')}</nav><a href="${other.origin}/${number % 3}">out</a><a href="/closed${number % 5}">no</a><img src="/${number % 20}.png" alt="${number}">`,
    );
  };
  const answer = ({ url, headers }) => {
    if (url === '/robots.txt') return plain('User-agent: *\nDisallow: /closed');
    if (url === '/sitemap.xml') return urlset(...times(10, (index) => `${site.origin}/p${SIZE + index}`));
    if (url.endsWith('.png')) return file('image/png', url);
    if (!headers.cookie) return moved(url, 302, { 'set-cookie': 'in=1; Path=/' });
    return page(Number(url.slice(2)));
  };
  const site = await serveSite({ other: (request) => (onRequest(), answer(request)) });
  return site;
}

/** Every public row, less ids, times and the headers that hold a date. */
function snapshot(db) {
  const rows = (sql) =>
    query(db, sql)
      .map((row) => JSON.stringify(row))
      .sort();
  const byPage = (view, key, columns) =>
    rows(`SELECT p.url, ${columns} FROM ${view} v JOIN pages p ON p.id = v.${key}`);
  return {
    sessions: rows('SELECT status FROM crawl_sessions'),
    pages: rows(
      'SELECT url, status_code, error, skip_reason, redirect_url, depth, title, is_indexable, word_count, size_bytes, seo_data FROM pages',
    ),
    links: byPage('links', 'source_page_id', 'position, target_url, anchor_text, is_internal, is_followed, region'),
    images: byPage('images', 'page_id', 'src, alt_text'),
    chains: byPage('redirect_chains', 'page_id', 'json_array_length(chain_data)'),
    metrics: byPage('page_link_metrics', 'page_id', 'inbound_count, pagerank, link_score, is_orphan'),
    checks: rows(
      'SELECT url, status_code, size_bytes FROM resources UNION ALL SELECT url, status_code, NULL FROM external_urls',
    ),
    sitemaps: rows('SELECT url FROM sitemap_urls'),
    integrity: rows('PRAGMA integrity_check'),
  };
}

test.each([
  ['no limit', []],
  ['a page limit', ['--max-pages', '90']],
  ['a depth limit', ['--max-depth', '4']],
])('killed again and again under %s, a crawl ends with the rows of an undisturbed one', async (_, limit) => {
  let [running, countdown] = [undefined, Infinity];
  const site = await serveVariedSite(() => --countdown === 0 && running.child.kill('SIGKILL'));
  const args = (db) => ['crawl', site.home, '--delay', '0', '--workers', '4', '--db', db, ...limit];
  const [calm, killed] = [scratchDatabase(), scratchDatabase()];
  expect((await silkmap(...args(calm))).code).toBe(0);

  for (const [run, requests] of [1, 3, 4, 9, 17, 25].entries()) {
    countdown = requests;
    running = launch(run ? ['resume', '--db', killed] : args(killed));
    expect((await running.done).code).not.toBe(0);
  }
  expect((await silkmap('sessions', '--db', killed)).stdout).toContain('interrupted');
  expect((await silkmap('resume', '--db', killed)).code).toBe(0);

  const expected = snapshot(calm);
  expect(expected.metrics.length).toBeGreaterThan(50);
  expect(snapshot(killed)).toEqual(expected);
});
