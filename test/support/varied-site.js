import { createSecureServer } from 'node:http2';
import { generate } from 'selfsigned';
import { prose } from './audit';
import { file, html, moved, plain, serveSite, urlset } from './site';

const { cert, private: key } = await generate([{ name: 'commonName', value: 'Silkmap test' }], { algorithm: 'sha256' });

export const VARIED_SETTINGS = {
  delay: 0,
  retries: 0,
  storeHtml: true,
  acceptUntrusted: true,
  extract: ['Heading = css: h1'],
};

/** A small site with something for nearly every table. `mark` is in all its texts. */
export async function serveVariedSite(mark) {
  const outside = await serveSite({}, { scheme: 'https', server: createSecureServer({ cert, key, allowHTTP1: true }) });
  const twin = html(`<main><h1>${mark} twin</h1>${prose(1)}</main>`, `<title>${mark} twin</title>`);
  const links = ['/a#top', '/b', '/old', '/gone', '/untitled', '/slow', '/cart', `${outside.origin}/lost`];
  const site = await serveSite({
    '/': html(
      `<h1>${mark}</h1><img src="/${mark}.png" alt="${mark}"><img src="data:,">
       ${links.map((href) => `<a href="${href}">${mark} link</a>`).join('')}`,
      `<title>${mark} home</title><link rel="stylesheet" href="/site.css">`,
    ),
    '/a': twin,
    '/b': twin,
    '/old': moved('/a'),
    '/untitled': html(mark, ''),
    '/orphan': html(mark, '<meta http-equiv="refresh" content="0; url=/b"><title>Alone</title>'),
    '/slow': () => new Promise((answer) => setTimeout(answer, 100, html(mark))),
    '/site.css': file('text/css', '@font-face { font-family: a; src: url(/a.woff2) }'),
    '/robots.txt': plain(`User-agent: *\nDisallow: /cart # ${mark}`),
    '/sitemap.xml': () =>
      file('text/xml', `<sitemapindex><sitemap><loc>${site.origin}/pages.xml</loc></sitemap></sitemapindex>`),
    '/pages.xml': () => urlset(site.home, `${site.origin}/orphan`),
  });
  return { ...site, outside };
}
