import { NOT_WORTH_PROMOTING } from '../../../src-shared/audit/page-types';
import { formatBytes, formatCount, plural } from '../../../src-shared/text/format';
import { LIMITS } from '../../../src-shared/limits';
import { ERROR_MARKER } from '../../../src-shared/crawl/stored-errors';
import type { SitemapRow } from '../../storage/audit/input-rows';
import { check, perSite, type Hit, type Remedy } from '../audit/check';
import type { Site } from '../site/site';
import { IS } from '../site/url-index';
import { originOf } from '../site/url-text';
import { isIsoDate } from './dates';
import { siteWideBlockBehind, hops, hasUnrelatedCanonical, quoted, returned } from './evidence';
import { liveSite, sitemapsRead } from './needs';
import { SOURCES } from './sources';
import { remedyForRedirect } from './trailing-slash';

const MOST_ENTRIES = 50_000;
const DAY_MS = 86_400_000;
/** A lastmod this close to the time of the request was generated for that request. */
const JUST_NOW_MS = 120_000;

const eachFile = (test: (file: SitemapRow, site: Site) => string | false | 0 | undefined) => (site: Site) =>
  site.sitemaps.map((file): (Hit & { url: string }) | undefined => {
    const detail = test(file, site);
    return detail ? { url: file.url, detail } : undefined;
  });

const isRefused = ({ status }: SitemapRow) => [401, 403, 429, 430, 503].includes(status ?? 0);
const isCut = ({ size }: SitemapRow) => (size ?? 0) >= LIMITS.sitemapBytes;
/** False where Silkmap only tried the usual path, and found no sitemap there. */
const isReal = ({ source, format }: SitemapRow) => source !== 'guess' || format !== null;

function allRead({ sitemaps }: Site): string | false {
  const real = sitemaps.filter(isReal);
  // A feed lists only what is new.
  if (!real.some(({ format }) => format === 'urlset' || format === 'text')) return 'No sitemap was found.';
  return real.some(({ format, error }) => !format || error) && 'Some sitemaps could not be read in full.';
}

/** By sitemap, the origins that name it or its index in their robots.txt, and so vouch for it wherever it is kept. */
const originsNamingSitemap = perSite(({ sitemaps, robotsFiles, robots }) => {
  const named = robotsFiles.flatMap(({ origin }) =>
    robots(origin)
      .sitemaps(origin)
      .map((url) => ({ url, origin })),
  );
  const byUrl = Map.groupBy(named, ({ url }) => url);
  const origins = new Map<number | null, string[]>();
  // An index is found before the files that it lists.
  for (const { id, url, parentId } of sitemaps.toSorted((a, b) => a.id - b.id))
    origins.set(id, byUrl.get(url)?.map(({ origin }) => origin) ?? origins.get(parentId) ?? []);
  return origins;
});

/** The usual path is tried only on the hosts where the crawl began, so another host's sitemap may be unknown. */
const mappedOrigins = perSite(
  ({ sitemaps, origin }) => new Set([origin, ...sitemaps.flatMap(({ format, url }) => (format ? originOf(url) : []))]),
);

/** A sitemap of old URLs, submitted after a move so that the redirects are found. */
const MIGRATION_SITEMAP = /[/_-](?:old|legacy|redirects?|migration)[^/]*$/i;

const REMEDIES = {
  disallowed: {
    id: 'allow-or-unlist',
    action: 'Unblock {pages} in robots.txt, or remove them from the sitemap',
    actionForOne: 'Unblock {pages} in robots.txt, or remove it from the sitemap',
    task: 'robots-txt',
  },
  noindex: {
    id: 'index-or-unlist',
    action: 'Remove noindex from {pages}, or remove them from the sitemap',
    actionForOne: 'Remove noindex from {pages}, or remove it from the sitemap',
    task: 'noindex',
  },
  wrongCanonical: {
    id: 'correct-unrelated-canonicals',
    action: 'Stop canonicalising {pages} to an unrelated page',
    task: 'canonical',
  },
  canonicalised: {
    id: 'list-canonical-urls',
    action: 'Replace {urls} canonicalised URLs in the sitemap',
    actionForOne: 'Replace the canonicalised URL {pages} in the sitemap',
    how: 'List the canonical URL in place of each.',
    task: 'sitemap',
  },
  unwanted: {
    id: 'unlist',
    action: 'Remove {pages} from the sitemap',
    how: 'Pages of this kind are rightly kept out of the index, so the sitemap should not list them.',
    task: 'sitemap',
  },
} satisfies Record<string, Remedy>;

/** Taking a page out of the sitemap would only hide that it was closed to search by mistake, unless it has no place there. */
function remedyFor(id: number, site: Site): Pick<Hit, 'remedy' | 'severity'> {
  const { urls, pageTypes } = site;
  const isUnwanted = pageTypes.is(id, NOT_WORTH_PROMOTING) || urls.is(id, IS.personal | IS.laterPage);
  if (isUnwanted && urls.is(id, IS.disallowed | IS.noindex)) return { remedy: REMEDIES.unwanted, severity: 'medium' };
  if (urls.is(id, IS.disallowed)) return { remedy: REMEDIES.disallowed };
  if (urls.is(id, IS.noindex)) return { remedy: REMEDIES.noindex };
  if (hasUnrelatedCanonical(id, site)) return { remedy: REMEDIES.wrongCanonical };
  return { remedy: REMEDIES.canonicalised, severity: 'medium' };
}

/** Fixing a canonical does not undo a noindex, so that stays a fault of its own. */
const redirectingCanonicalBehind = (at: number, { urls }: Site): Hit['follows'] =>
  urls.is(at, IS.noindex) ? undefined : { checkId: 'canonical-to-redirect', at };

export const SITEMAPS = [
  check({
    id: 'sitemap-missing',
    severity: 'low',
    title: 'No sitemap',
    why: 'A sitemap helps search engines to find new and weakly linked pages.',
    action: 'Publish an XML sitemap, and name it in robots.txt',
    how: 'Generate an XML sitemap of the indexable pages. If the site has one already, it only needs a Sitemap line in robots.txt.',
    task: 'sitemap',
    source: SOURCES.sitemaps,
    dependsOn: ['sitemaps'],
    needs: [sitemapsRead],
    site({ sitemaps, origin, throttled }) {
      const isAbsent = (file: SitemapRow) => !isReal(file) && [200, 404, 410].includes(file.status ?? 0);
      const isMissing = sitemaps.length && sitemaps.every(isAbsent) && !throttled.some(({ vendor }) => vendor);
      return (
        isMissing && {
          url: `${origin}/sitemap.xml`,
          detail: 'robots.txt names none, and there is none at /sitemap.xml',
        }
      );
    },
  }),
  check({
    id: 'sitemap-unreadable',
    severity: 'high',
    title: 'Sitemap cannot be read',
    why: 'Search engines learn nothing from it.',
    action: 'Fix {urls} sitemaps that cannot be read',
    actionForOne: 'Fix the sitemap {pages}, which cannot be read',
    how: 'Have it return 200 with well-formed XML, or stop naming it.',
    source: SOURCES.sitemaps,
    dependsOn: ['sitemaps'],
    needs: [sitemapsRead],
    site: eachFile((file) => {
      const { status, error, skipReason, format } = file;
      // With a whole file in hand, an error is one of Silkmap's own limits.
      const isOwnLimit = isCut(file) || (format === 'index' && !error?.includes(ERROR_MARKER.malformedSitemap));
      if (!isReal(file) || skipReason || isRefused(file) || isOwnLimit || error?.includes(ERROR_MARKER.robotsFile))
        return undefined;
      return error ?? (status! >= 400 && returned(status!));
    }),
  }),
  check({
    id: 'sitemap-over-limit',
    severity: 'high',
    title: 'Sitemap is over the limit',
    why: 'Search engines may reject a file of more than 50,000 URLs or 50 MB.',
    action: 'Split the sitemap',
    how: 'Divide it into smaller files, and list those in a sitemap index.',
    source: SOURCES.sitemaps,
    dependsOn: ['sitemaps'],
    needs: [sitemapsRead],
    site: eachFile((file) => {
      if (file.format && isCut(file)) return `It is over ${formatBytes(LIMITS.sitemapBytes)} unpacked`;
      return file.entryCount! > MOST_ENTRIES && `It has ${formatCount(file.entryCount!)} entries`;
    }),
  }),
  check({
    id: 'sitemap-url-error',
    severity: 'high',
    title: 'Sitemap lists a broken URL',
    why: 'It sends search engines to errors, and they learn to trust the sitemap less.',
    action: 'Remove {urls} broken URLs from the sitemap',
    actionForOne: 'Remove the broken URL {pages} from the sitemap',
    how: 'Generate the sitemap from published pages only, or restore these.',
    task: 'sitemap',
    source: SOURCES.sitemaps,
    dependsOn: ['sitemaps'],
    clearedWhen: 'not-in-sitemap',
    needs: [sitemapsRead],
    partOf: ['internal-5xx', 'link-to-broken-internal'],
    url: ({ id, status }, { urls }) =>
      status && urls.is(id, IS.inSitemap) && urls.fault(id) && `Listed, but it ${urls.fault(id)}`,
  }),
  check({
    id: 'sitemap-url-redirect',
    severity: 'medium',
    title: 'Sitemap lists a redirect',
    why: 'A sitemap should name the URLs that you want in search results.',
    action: 'Replace {urls} redirecting URLs in the sitemap',
    actionForOne: 'Replace the redirecting URL {pages} in the sitemap',
    how: 'Replace each with the URL at which its redirect ends.',
    task: 'sitemap',
    source: SOURCES.sitemaps,
    dependsOn: ['sitemaps'],
    clearedWhen: 'not-in-sitemap',
    needs: [sitemapsRead],
    url({ id }, site) {
      if (!site.urls.redirect[id] || !site.urls.is(id, IS.inSitemap)) return undefined;
      const sitemap = site.sitemaps[site.listedIn[id]!]!.url;
      const detail = `Listed in ${site.show(sitemap)}: ${hops(site.urls.chain(id), site)}`;
      return !MIGRATION_SITEMAP.test(sitemap) && { detail, remedy: remedyForRedirect(id, site) };
    },
  }),
  check({
    id: 'sitemap-url-non-indexable',
    severity: 'critical',
    title: 'Sitemap lists a non-indexable page',
    why: 'The sitemap asks for the page to be indexed, and the page or robots.txt forbids it. One of them is wrong.',
    severityNote: 'Where the page need not be in search, or is a true copy, it is medium.',
    action: 'Make {pages} indexable, or remove them from the sitemap',
    how: 'If the page should be found, remove what blocks it, and let it be its own canonical. Otherwise leave it out of the sitemap.',
    source: SOURCES.sitemaps,
    dependsOn: ['sitemaps'],
    clearedWhen: 'not-in-sitemap',
    needs: [sitemapsRead],
    yieldsTo: ['sitemap-url-redirect'],
    partOf: [
      ...['error', 'non-indexable', 'http', 'home'].map((target) => `canonical-to-${target}`),
      'canonical-loop',
      'pagination-canonical-to-first',
    ],
    url({ id }, site) {
      const exclusion = site.urls.is(id, IS.inSitemap) && site.urls.exclusion(id);
      return (
        exclusion && {
          detail: `Listed, but it ${exclusion}`,
          ...remedyFor(id, site),
          follows: siteWideBlockBehind(id, site) ?? redirectingCanonicalBehind(id, site),
        }
      );
    },
  }),
  check({
    id: 'sitemap-url-foreign',
    severity: 'medium',
    title: 'Sitemap lists another host or scheme',
    why: 'Search engines ignore entries that are not on the site that the sitemap belongs to.',
    action: 'List the site’s own URLs in the sitemap',
    how: 'Set the generator’s base URL to the public address of the site.',
    task: 'sitemap',
    source: SOURCES.sitemaps,
    dependsOn: ['sitemaps'],
    needs: [sitemapsRead, liveSite],
    site: eachFile((file, site) => {
      const own = new Set([originOf(file.url), site.origin, ...originsNamingSitemap(site).get(file.id)!]);
      const foreign = site.inputs.sitemapEntries(file.id).filter(({ url }) => !own.has(originOf(url)));
      return foreign[0] && `It lists ${plural(foreign.length, 'URL')} elsewhere, such as ${foreign[0].url}`;
    }),
  }),
  check({
    id: 'sitemap-omits-page',
    severity: 'low',
    title: 'Indexable page is in no sitemap',
    why: 'Search engines may be slower to find it, and to notice when it changes.',
    action: 'Add {pages} to the sitemap',
    how: 'Have the generator include this kind of page, or make the page noindex if it should not be found.',
    task: 'sitemap',
    excusedOn: NOT_WORTH_PROMOTING,
    isOneFix: true,
    changedInMethod: 2,
    source: SOURCES.sitemaps,
    dependsOn: ['sitemaps'],
    needs: [sitemapsRead, allRead],
    yieldsTo: ['soft-404', 'url-variant-duplicate', 'search-results-indexable'],
    partOf: ['content-exact-duplicate', 'content-placeholder'],
    indexable: ({ id, url }, site) =>
      !site.urls.is(
        id,
        IS.inSitemap | IS.laterPage | IS.meantAsCopy | IS.personal | IS.hasTrackingParameter | IS.hasSessionId,
      ) &&
      mappedOrigins(site).has(originOf(url)) &&
      'No sitemap lists it',
  }),
  check({
    id: 'sitemap-lastmod-suspect',
    severity: 'low',
    title: 'Sitemap dates cannot be trusted',
    why: 'Google uses lastmod only from sites where it is consistently true.',
    action: 'Fix the sitemap’s lastmod dates',
    how: 'Give the date of each page’s last real change, as 2025-01-31 or with a time and zone, or leave it out.',
    source: SOURCES.sitemaps,
    dependsOn: ['whole-crawl', 'sitemaps'],
    thresholds: { entries: { label: 'Fewest entries stamped with the time of the request', value: 100, min: 1 } },
    needs: [sitemapsRead],
    site: (site, limits) =>
      eachFile(({ id, format, fetchedAt }) => {
        if (format !== 'urlset') return undefined;
        const dates = site.inputs.sitemapEntries(id).flatMap(({ lastmod }) => lastmod ?? []);
        const ahead = (date: string) => Date.parse(date) - fetchedAt! * 1000;
        const wrong = dates.find((date) => !isIsoDate(date) || ahead(date) > DAY_MS);
        if (wrong) return `${quoted(wrong)} is ${isIsoDate(wrong) ? 'in the future' : 'not a W3C date'}`;
        const isStamped =
          dates.length >= limits.entries &&
          dates.every((date) => Math.abs(ahead(date)) < JUST_NOW_MS && date.includes('T'));
        return isStamped && `All ${formatCount(dates.length)} dates are the moment of the request`;
      })(site),
  }),
];
