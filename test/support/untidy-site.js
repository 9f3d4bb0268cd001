import { file, html, moved, plain, serveSite, urlset } from './site';

export const HOSTILE_TITLE = '=1+1 <img src=x onerror=alert(1)>';

const page = (title, main, head = '') =>
  html(
    `<main><h1>${title.replace('<', '&lt;')}</h1>${main}</main><footer><a href="/gone">Terms</a></footer>`,
    `<title>${title}</title>${head}`,
  );
const to = (path, text = path) => `<a href="${path}">${text}</a>`;
const STORY =
  'One grey sheep gave the wool for this coat, and it was spun and woven and sewn by hand in a small mill by the river. ';

/** A small site with one of most things that the window shows. */
export async function serveUntidySite() {
  const site = await serveSite({
    '/robots.txt': () =>
      plain(
        `User-agent: *\nDisallow: /cart\nDisalow: /admin\n\nUser-agent: GPTBot\nDisallow: /\nSitemap: ${site.origin}/index.xml`,
      ),
    '/index.xml': () =>
      file(
        'text/xml',
        `<sitemapindex>${['shop', 'lost'].map((name) => `<sitemap><loc>${site.origin}/${name}.xml</loc></sitemap>`).join('')}</sitemapindex>`,
      ),
    '/shop.xml': () => urlset(...['/shop/coat', '/shop/secret', '/alone'].map((path) => site.origin + path)),
    '/': page('Home', [to('/shop/', 'Shop'), to('/old', 'Blog'), to('/cart'), to('https://out.test/')].join('')),
    '/shop/': page('Shop', ['coat', 'hat', 'secret'].map((name) => to(`/shop/${name}`, `The ${name}`)).join('')),
    '/shop/coat': page(
      'A coat of wool that is warm in winter, cool in summer and very long in name',
      `${STORY}<img src="/coat.png">`,
    ),
    '/shop/hat': page('Hat', `${STORY}<img src="/coat.png" alt="A coat">`).replace(
      '<h1>Hat',
      '<h1>A coat of wool that is warm in winter, cool in summer and very long in name',
    ),
    '/shop/secret': page('Secret', '', '<meta name=robots content=noindex>'),
    '/old': moved('/blog/post'),
    '/blog/post': { body: page(HOSTILE_TITLE, to('/')), headers: { 'x-note': '<b>bold</b>' } },
    '/alone': page('Alone', ''),
    '/coat.png': file('image/png', 'abc', { 'content-length': 3 }),
  });
  return site;
}
