import { brotliCompressSync, constants, gzipSync, zstdCompressSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { crawl } from '../support/silkmap';
import { file, html, linking, plain, serveSite, times } from '../support/site';

const MB = 1024 * 1024;

test('decompression bombs are cut off and reported, and the crawl goes on', async () => {
  const spaces = Buffer.alloc(64 * MB, ' ');
  const start = Buffer.from(linking('/after'));
  // Members and frames may follow one another, so each of these unpacks to 16 GB.
  const bomb = (pack) => Buffer.concat([pack(start), ...Array(256).fill(pack(spaces))]);
  const quick = { params: { [constants.BROTLI_PARAM_QUALITY]: 1 } };
  const packed = (coding, body) => file('text/html', body, { 'content-encoding': coding });
  const gzipBomb = bomb(gzipSync);
  const site = await serveSite({
    '/': linking('/gzip', '/twice', '/zstd', '/br'),
    '/gzip': packed('gzip', gzipBomb),
    '/twice': packed('gzip, gzip', gzipSync(gzipBomb)),
    '/zstd': packed('zstd', zstdCompressSync(Buffer.concat([start, spaces]))),
    '/br': packed('br', brotliCompressSync(Buffer.concat([start, spaces]), quick)),
    '/robots.txt': () => plain(`Sitemap: ${site.origin}/sitemap.xml`),
    '/sitemap.xml': file('application/gzip', gzipBomb),
    '/after': html(),
  });
  const { pairs, session } = await crawl(site);
  const cut = '200 Cut off at the limit of 20 MB';
  expect(pairs("SELECT url, concat_ws(' ', status_code, error) FROM pages")).toEqual({
    '/': '200',
    '/gzip': cut,
    '/twice': cut,
    '/zstd': cut,
    '/br': cut,
    '/after': '200',
  });
  expect(session.message).toContain('cut off at the limit of 50 MB');
});

test('a page of 100,000 links and one of 100,000 nested elements are stored whole, and reported', async () => {
  const site = await serveSite({
    '/': linking('/links', '/nested'),
    '/links': html(times(100_000, (number) => `<a href="/p/${number}">${number}</a>`).join('')),
    '/nested': html(`${'<div>'.repeat(100_000)}<a href="/p/deep">At the bottom</a>`),
  });
  const { pairs, rows } = await crawl(site, { maxDepth: 1 });
  expect(pairs('SELECT url, count(*) FROM links JOIN pages p ON p.id = source_page_id GROUP BY 1')).toEqual({
    '/': 2,
    '/links': 100_000,
    '/nested': 1,
  });
  expect(pairs('SELECT outcome, count(*) FROM pages GROUP BY 1')).toEqual({ success: 3, skipped: 100_001 });
  const reported = "SELECT url, check_id FROM findings WHERE check_id IN ('page-too-many-links', 'dom-too-large')";
  expect(rows(`${reported} ORDER BY 1, 2`).map(Object.values)).toEqual([
    ['/links', 'dom-too-large'],
    ['/links', 'page-too-many-links'],
    ['/nested', 'dom-too-large'],
  ]);
});
