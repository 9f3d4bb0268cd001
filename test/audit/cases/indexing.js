import { gzipSync } from 'node:zlib';
import { canonicalTo, page, robotsMeta, SITE } from '../../support/audit';
import { file, moved, plain, times, urlset } from '../../support/site';
import { main, pages, quiet, site, sites, status } from './case';

const tags = (set) =>
  Object.entries(set)
    .map(([code, path]) => `<link rel="alternate" hreflang="${code}" href="${SITE}${path}">`)
    .join('');
const versions = (set, more) => page({ head: tags(set), ...more });
const PAIR = { en: '/en', de: '/de' };
const german = (set = PAIR, more = {}) => versions(set, { root: '<html lang="de">', ...more });
const pair = (en, de = german(), more = {}) => ({ '/en': en, '/de': de, ...more });
const soundPair = quiet(pair(versions(PAIR)));
const noindex = page({ head: robotsMeta('noindex') });

const map = (...paths) => ({
  '/sitemap.xml': urlset(...paths.map((path) => (path.startsWith('/') ? SITE + path : path))),
});
const entries = (...inner) =>
  file('text/xml', `<urlset>${inner.map((each) => `<url>${each}</url>`).join('')}</urlset>`);
const dated = (...dates) =>
  entries(...dates.map((date, index) => `<loc>https://far.example/${index}</loc><lastmod>${date}</lastmod>`));
const naming = (url) => ({ '/robots.txt': plain(`Sitemap: ${url}`) });
const abroad = (count) => plain(times(count, (index) => `https://far.example/${index}`).join('\n'));

export default {
  'hreflang-invalid-code': pages(
    ['en-UK', 'en_GB', 'gb', 'es-419'].map((code) => ({ head: tags({ [code]: '/' }) })),
    { head: tags({ 'x-default': '/', 'EN-gb': '/', 'zh-Hant': '/', 'zh-Hans-US': '/' }) },
  ),
  'hreflang-no-return': sites(site(pair(versions(PAIR), german({ de: '/de' })), '/en'), [
    quiet(
      pair(
        versions({ ...PAIR, fr: '/gone' }),
        german({ de: '/de' }, { headers: { link: `<${SITE}/en>; rel=alternate; hreflang=en` } }),
      ),
    ),
    quiet(
      pair(versions(PAIR), page(), {
        '/sitemap.xml': entries(
          `<loc>${SITE}/de</loc>${tags(PAIR).replaceAll('<link', '<xhtml:link').replaceAll('">', '"/>')}`,
        ),
      }),
    ),
  ]),
  'hreflang-no-self': sites(
    site(pair(versions({ de: '/de' })), '/en'),
    quiet(pair(versions(PAIR), german(), { '/copy': versions(PAIR, { canonical: canonicalTo('/en') }) })),
  ),
  'hreflang-to-non-200': sites(
    [site({ '/en': versions(PAIR) }, '/en'), site(pair(versions(PAIR), moved('/')), '/en')],
    quiet({ '/en': versions({ en: '/en', 'x-default': '/choose' }), '/choose': moved('/en', 302) }),
  ),
  'hreflang-to-non-indexable': sites(
    site(pair(versions(PAIR), noindex), '/en'),
    quiet(pair(versions(PAIR), noindex), { exclude: ['/de'] }),
  ),
  'hreflang-conflict': sites(
    site(pair(page({ head: tags(PAIR) + tags({ DE: '/' }) })), '/en'),
    quiet(pair(versions({ ...PAIR, 'de-AT': '/de' }))),
  ),
  'hreflang-return-mismatch': sites(
    site(pair(versions(PAIR), german({ fr: '/en', de: '/de' })), '/en'),
    quiet(pair(versions(PAIR), german({ 'x-default': '/en', de: '/de' }))),
  ),
  'hreflang-no-x-default': sites(
    site(soundPair.routes, ['/de', '/en']),
    quiet(pair(versions({ ...PAIR, 'x-default': '/en' }), german({ de: '/de' }))),
  ),
  'hreflang-relative': pages(
    { head: '<link rel="alternate" hreflang="en" href="/p0">' },
    main('<a hreflang="en" href="/">English</a>'),
  ),
  'hreflang-outside-head': pages(
    main(tags({ en: '/p0' })),
    main(`<a rel="alternate" hreflang="en" href="${SITE}/">English</a>`),
  ),
  'hreflang-lang-mismatch': sites(
    site(pair(versions(PAIR), versions(PAIR)), '/de'),
    quiet(pair(versions({ 'en-GB': '/en' }), versions(PAIR, { root: '<html>' }))),
  ),

  'sitemap-missing': sites(site({}, '/sitemap.xml'), [
    quiet(map('/')),
    quiet({ '/sitemap.xml': status(403) }),
    quiet({}, { mode: 'list' }),
  ]),
  'sitemap-unreadable': sites(
    [
      site(naming(`${SITE}/map.xml`), '/map.xml'),
      site({ '/sitemap.xml': file('text/xml', '<urlset><url>') }, '/sitemap.xml'),
    ],
    [
      quiet({ '/sitemap.xml': page() }),
      quiet({ ...naming(`${SITE}/map.gz`), '/map.gz': file('application/gzip', gzipSync(`${SITE}/`)) }),
    ],
  ),
  'sitemap-over-limit': sites(
    site({ '/sitemap.xml': abroad(50_001) }, '/sitemap.xml'),
    quiet({ '/sitemap.xml': abroad(50_000) }),
  ),
  'sitemap-url-error': sites(site(map('/gone'), '/gone'), quiet(map('/', '/gone'), { exclude: ['gone'] })),
  'sitemap-url-redirect': sites(
    site({ ...map('/old'), '/old': moved('/') }, '/old'),
    quiet({ ...naming(`${SITE}/sitemap-old.xml`), '/sitemap-old.xml': urlset(`${SITE}/old`), '/old': moved('/') }),
  ),
  'sitemap-url-non-indexable': sites(
    site({ ...map('/a', '/b'), '/a': noindex, '/b': page({ canonical: canonicalTo('/') }) }, ['/a', '/b']),
    quiet({
      '/sitemap.xml': entries(`<loc>${SITE}/</loc><image:image><image:loc>${SITE}/a</image:loc></image:image>`),
      '/a': noindex,
    }),
  ),
  'sitemap-url-foreign': sites(
    [site(map('https://far.example/'), '/sitemap.xml'), site(map('http://shop.example/'), '/sitemap.xml')],
    [
      quiet({ ...naming('https://cdn.example/map.xml'), 'https://cdn.example/map.xml': urlset(`${SITE}/`) }),
      quiet(map('https://far.example/'), { staging: true }),
    ],
  ),
  'sitemap-omits-page': sites(site({ ...map('/'), '/a': page() }, '/a'), [
    quiet({ ...map('/'), '/a': noindex, '/a?page=2': page() }),
    quiet({ ...map('/'), ...naming(`${SITE}/gone.xml`), '/a': page() }),
  ]),
  'sitemap-lastmod-suspect': sites(
    [
      dated('31/01/2025'),
      dated('2025-02-30'),
      dated('2999-01-01'),
      () => dated(...times(100, () => new Date().toISOString())),
    ].map((route) => site({ '/sitemap.xml': route }, '/sitemap.xml')),
    quiet({ '/sitemap.xml': () => dated('', '2025-01', '2025-01-31T10:00+01:00', new Date().toISOString()) }),
  ),
};
