import { gzipSync } from 'node:zlib';
import { jsonLd, prose, SITE } from './audit';
import { moved, times } from './site';

const SECURE = {
  'strict-transport-security': 'max-age=31536000',
  'content-security-policy': "default-src 'self'; frame-ancestors 'none'",
  'x-content-type-options': 'nosniff',
};
const packed = (type, body, headers, status) => ({
  status,
  body: gzipSync(body),
  headers: { 'content-type': type, 'content-encoding': 'gzip', ...SECURE, ...headers },
});
const asset = (type, body) => packed(type, body, { 'cache-control': 'max-age=31536000, immutable' });

export const PRODUCTS = times(24, (index) => `/products/boot-${index}`);
export const POSTS = times(8, (index) => `/blog/walk-${index}`);
const LISTS = ['/products', '/products?page=2', '/blog'];
const PLAIN = ['/about', '/de/ueber-uns', '/contact'];

const nameOf = (path) => path.match(/\w+/g)?.join(' ') ?? 'home';
const picture = (name, alt) => `<img src="/img/${name}.webp" alt="${alt}" width="600" height="400" loading="lazy">`;
const card = (path) =>
  `<li class="card"><a href="${path}">${picture('boot', '')}</a><h2><a href="${path}">${nameOf(path)}</a></h2>
   <a href="${path}">Read more</a></li>`;
const cards = (paths) => `<ul class="cards">${paths.map(card).join('')}</ul>`;
const neighbours = (all, path) => [1, 2].map((step) => all[(all.indexOf(path) + step) % all.length]);

function layout(path, { head = '', main, lang = 'en', title = nameOf(path) }) {
  return `<!doctype html><html lang="${lang}"><head><meta charset="utf-8">
    <title>${title} – Fellside Walking Boots</title>
    <meta name="description" content="All there is to know about ${nameOf(path)}, from the people who make Fellside boots.">
    <meta name="viewport" content="width=device-width, initial-scale=1">
    <link rel="canonical" href="${SITE}${path}">
    <meta property="og:title" content="${title}"><meta property="og:image" content="${SITE}/img/card.webp">
    <link rel="stylesheet" href="/site.css"><link rel="preconnect" href="https://cdn.example">
    <script src="/site.js" defer></script>${head}
    <noscript><img src="https://stats.example/pixel" width="1" height="1"></noscript></head>
    <body><a href="#content" class="skip">Skip to the content</a>
    <header><a href="/" aria-label="Fellside"><svg><title>Logo</title></svg></a>
      <nav><ul class="menu">${['/products', '/blog', '/about', '/cart', '/account'].map((href) => `<li><a href="${href}">${nameOf(href)}</a>`).join('')}</ul></nav>
      <form action="/search"><input type="search" name="q"></form></header>
    <main id="content">${main}</main>
    <footer><h4>More</h4><ul class="legal"><li><a href="/contact">Contact</a><li><a href="/de/ueber-uns">Deutsch</a>
      <li><a href="https://social.example/fellside">Follow us</a><li><a href="mailto:hello@shop.example">Write to us</a></ul>
    </footer></body></html>`;
}

function product(path) {
  const offers = { '@type': 'Offer', price: '129.00', priceCurrency: 'GBP' };
  const crumbs = [
    { position: 1, name: 'Boots', item: `${SITE}/products` },
    { position: 2, name: nameOf(path) },
  ];
  const graph = [
    { '@type': 'Product', name: nameOf(path), offers },
    { '@type': 'BreadcrumbList', itemListElement: crumbs },
  ];
  // Only some products have reviews, so the pages of this template differ in structure.
  const reviews = /[135]$/.test(path) ? `<section class="reviews"><p>${prose(`${path} review`, 30)}</section>` : '';
  return {
    head: jsonLd({ '@graph': graph }),
    main: `<div class="product"><h1>${nameOf(path)}</h1><div class="gallery">${picture('boot', 'A brown boot')}</div>
      <div class="details"><p>${prose(path)}<a href="${path}?colour=red">In red</a></div>${reviews}
      <aside>${cards(neighbours(PRODUCTS, path))}</aside></div>`,
  };
}

const post = (path) => ({
  head: jsonLd({ '@type': 'BlogPosting', headline: nameOf(path), datePublished: '2025-03-01T09:00:00Z' }),
  main: `<article class="post"><h1>${nameOf(path)}</h1><p><a href="#route">The route</a> ${prose(path, 400)}
    <h2 id="route">The route</h2><h3>Uphill</h3></article><aside>${cards(neighbours(POSTS, path))}</aside>`,
});

function list(path) {
  const items = { '/products': PRODUCTS.slice(0, 12), '/products?page=2': PRODUCTS.slice(12), '/blog': POSTS }[path];
  const isFirst = path === '/products';
  return {
    title: nameOf(path.split('?')[0]),
    head: isFirst ? '<link rel="next" href="/products?page=2">' : '',
    main: `<div class="listing"><h1>${nameOf(path.split('?')[0])}</h1>${cards(items)}
      ${isFirst ? '<a href="/products?page=2">Next</a>' : ''}</div>`,
  };
}

const VERSIONS = Object.entries({ en: '/about', de: '/de/ueber-uns', 'x-default': '/about' })
  .map(([code, path]) => `<link rel="alternate" hreflang="${code}" href="${SITE}${path}">`)
  .join('');
const text = (path, words, more) => ({
  main: `<div class="text"><h1>${nameOf(path)}</h1><p>${prose(path, words)}</div>`,
  ...more,
});
const PRIVATE = { head: '<meta name="robots" content="noindex">' };

/** A small shop with nothing wrong. `plant` may change the HTML of any page, given its path. */
export function shop(plant = (html) => html) {
  const pages = {
    '/': { main: `<div class="hero"><h1>Boots for the fells</h1>${cards([...PRODUCTS.slice(0, 3), POSTS[0]])}</div>` },
    '/about': text('/about', 250, { head: VERSIONS }),
    '/de/ueber-uns': text('/de/ueber-uns', 250, { head: VERSIONS, lang: 'de' }),
    '/contact': text('/contact', 20),
    '/login': text('/login', 5, PRIVATE),
    ...Object.fromEntries([
      ...LISTS.map((path) => [path, list(path)]),
      ...PRODUCTS.map((path) => [path, product(path)]),
      ...POSTS.map((path) => [path, post(path)]),
    ]),
  };
  const html = (path, parts, status) =>
    packed('text/html; charset=utf-8', plant(layout(path, parts), path), {}, status);
  const listed = ['/', ...PLAIN, '/products', '/blog', ...PRODUCTS, ...POSTS];
  return {
    ...Object.fromEntries(Object.entries(pages).map(([path, parts]) => [path, html(path, parts)])),
    ...Object.fromEntries(PRODUCTS.map((path) => [`${path}?colour=red`, html(path, pages[path])])),
    '/account': moved('/login', 302),
    '/robots.txt': packed('text/plain', `User-agent: *\nDisallow: /cart\nSitemap: ${SITE}/sitemap.xml`),
    '/sitemap.xml': packed(
      'text/xml',
      `<urlset>${listed.map((path) => `<url><loc>${SITE}${path}</loc><lastmod>2025-03-01</lastmod></url>`).join('')}</urlset>`,
    ),
    '/site.css': asset('text/css', '@font-face { src: url(/sans.woff2) }'),
    '/site.js': asset('text/javascript', ';'.repeat(5000)),
    '/sans.woff2': asset('font/woff2', 'font'),
    '/img/boot.webp': asset('image/webp', 'boot'),
    '/img/card.webp': asset('image/webp', 'card'),
    'https://stats.example/pixel': asset('image/gif', 'GIF89a'),
    'https://social.example/fellside': { status: 999 },
    ...Object.fromEntries(
      ['http://shop.example/', 'http://www.shop.example/', 'https://www.shop.example/'].map((url) => [
        url,
        moved(`${SITE}/`),
      ]),
    ),
    other: packed('text/html', layout('/404', text('/not-found', 20, { title: 'Page not found' })), {}, 404),
  };
}
