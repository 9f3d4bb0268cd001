import { saveOldUrls } from '../../../src-main/storage/compare/migration';
import { canonicalTo, page, robotsMeta, SITE } from '../../support/audit';
import { moved, plain } from '../../support/site';
import { quiet, site, sites, status } from './case';

const noindex = page({ head: robotsMeta('noindex') });
const sound = { '/a': page(), '/b': page(), '/c': page() };
const after = (routes, settings) => ({ earlier: { routes, settings } });

/** From each old path to where it should end. */
const mapped = (map) => ({
  before: (db, sessionId) =>
    saveOldUrls(
      db,
      sessionId,
      Object.entries(map).map(([path, expected]) => ({ url: SITE + path, expected, value: null })),
    ),
});

export default {
  'became-non-indexable': sites(
    site(
      { '/a': noindex, '/b': status(404), '/c': page(), '/robots.txt': plain('User-agent: *\nDisallow: /c') },
      ['/a', '/b', '/c'],
      after(sound),
    ),
    [
      quiet({ '/a': status(429), '/b': moved('/c'), '/c': page(), '/d': noindex }, after(sound)),
      quiet({ '/a': noindex, '/b': page({ canonical: canonicalTo('/') }) }, after({ ...sound, '/a': noindex })),
      quiet({ '/a': noindex }, { ...after(sound), exclude: ['/a'] }),
      quiet({ '/a': noindex }, after(sound, { userAgent: 'Another visitor' })),
    ],
  ),
  'migration-url-lost': sites(
    site(
      { '/a': status(404), '/b': moved('/', 302), '/c': moved('/closed'), '/closed': noindex },
      ['/a', '/b', '/c'],
      mapped({ '/a': null, '/b': '/', '/c': null }),
    ),
    quiet(
      { '/a': status(410), '/b': moved('/c', 308), '/c': page(), '/d': status(429) },
      mapped({ '/a': '410', '/b': null, '/c': null, '/d': null }),
    ),
  ),
  'migration-wrong-target': sites(
    site(
      { ...sound, '/old': moved('/b'), '/older': moved('/c') },
      ['/a', '/old', '/older'],
      mapped({ '/old': '/c', '/older': '/c/', '/a': '/b' }),
    ),
    quiet(
      { ...sound, '/old': moved('https://SHOP.example:443/b#top'), '/older': moved('/') },
      mapped({ '/old': `${SITE}/b`, '/older': null }),
    ),
  ),
};
