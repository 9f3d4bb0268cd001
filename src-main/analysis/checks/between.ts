import { NOT_WORTH_PROMOTING } from '../../../src-shared/audit/page-types';
import { RETIRED } from '../../../src-shared/compare/migration';
import { PROBLEM } from '../../storage/compare/migration';
import { check, perSite } from '../audit/check';
import { describeNotFound } from '../compare/not-found';
import { mayBeDueToSettings } from '../compare/settings';
import type { Site } from '../site/site';
import { IS } from '../site/url-index';
import { siteWideBlockBehind } from './evidence';
import { FOR_ANOTHER_CRAWL, wholeCrawl } from './needs';
import { SOURCES } from './sources';

const between = perSite(({ inputs }) => inputs.between());
const oldUrls = (site: Site) => !between(site).hasOldUrls && FOR_ANOTHER_CRAWL.migration;

/** The map of a migration check says that the URL is meant to be gone. */
export const isRetired = (url: string, site: Site): boolean =>
  between(site).hasOldUrls && between(site).oldUrlAt(url)?.expected === RETIRED;

/** The faults that make a URL fail, whose fixes bring it back. */
const FAILURES = ['internal-4xx', 'internal-5xx', 'internal-no-response', 'redirect-loop', 'redirect-to-error'];

export const becameNonIndexable = check({
  id: 'became-non-indexable',
  severity: 'critical',
  title: 'Page is no longer indexable',
  why: 'It could be found in search at the last crawl, and will now drop out with whatever traffic it had.',
  action: 'Make {pages} indexable again',
  how: 'Undo the error, the noindex or the robots.txt rule. If the page is meant to go, redirect it or accept this fix.',
  source: SOURCES.noindex,
  excusedOn: NOT_WORTH_PROMOTING,
  dependsOn: ['earlier-indexability'],
  needs: [(site) => !between(site).earlier && FOR_ANOTHER_CRAWL.later],
  partOf: [...FAILURES, 'sitemap-url-non-indexable', 'content-noindex'],
  url({ id, url, status }, site) {
    const { earlier } = between(site);
    const refusal = (status === 401 || status === 403) && `returns ${status}`;
    const loss = site.urls.fault(id) ?? site.urls.exclusion(id, IS.noindex | IS.disallowed) ?? refusal;
    if (!loss || !earlier || !earlier.pageAt(url)?.isIndexable) return undefined;
    const { settings, startedAt } = earlier.session;
    const detail = `It was indexable on ${startedAt.slice(0, 10)}, and now ${loss}`;
    if (mayBeDueToSettings(status, settings, site.settings)) return undefined;
    const excuse = earlier.wasMeantToGo(url) ? 'The last audit advised that' : undefined;
    return { detail, excuse, follows: siteWideBlockBehind(id, site) };
  },
});

export const formerPageMissing = check({
  id: 'former-page-missing',
  severity: 'high',
  title: 'Former page returns 404',
  why: 'It was indexable in an earlier crawl. Nothing links to it now, but search results and other sites still do, and its rankings are lost without a redirect.',
  action: 'Redirect {urls} former pages that now return 404',
  actionForOne: 'Redirect the former page {pages}, which now returns 404',
  how: 'Send a 301 to the page that replaces it. If there is none, return 410 to show that it was removed on purpose.',
  task: 'redirect',
  source: SOURCES.siteMoves,
  losesPages: true,
  dependsOn: ['whole-crawl', 'earlier-indexability'],
  needs: [(site) => !between(site).earlier && FOR_ANOTHER_CRAWL.later, wholeCrawl],
  site: ({ probes, show }) =>
    probes.map(({ kind, url, finalUrl, status, indexableAt }) => {
      if (kind !== 'former-page' || status !== 404) return undefined;
      const fate = describeNotFound(url === finalUrl ? undefined : show(finalUrl));
      return { url, detail: `It was indexable on ${indexableAt!.slice(0, 10)}, and now ${fate}` };
    }),
});

const having =
  (problems: number) =>
  ({ url }: { url: string }, site: Site) => {
    const old = between(site).oldUrlAt(url);
    return old && old.problems & problems && old.detail;
  };

export const BETWEEN = [
  becameNonIndexable,
  formerPageMissing,
  check({
    id: 'migration-url-lost',
    severity: 'critical',
    title: 'Old URL is lost',
    why: 'Its rankings and its links pass to a new page only by a permanent redirect to one that can be indexed.',
    action: 'Redirect {urls} old URLs with a 301',
    actionForOne: 'Redirect the old URL {pages} with a 301',
    how: 'Send a 301 from each old URL to its closest indexable match. Mark one that is meant to go as 410 in the map.',
    task: 'redirect',
    source: SOURCES.siteMoves,
    dependsOn: ['redirect-map'],
    needs: [oldUrls],
    partOf: FAILURES,
    spansTemplates: true,
    url: having(PROBLEM.lost | PROBLEM.nonIndexable | PROBLEM.temporary),
  }),
  check({
    id: 'migration-wrong-target',
    severity: 'high',
    title: 'Old URL ends at the wrong page',
    why: 'Visitors land on something else, and search engines treat a redirect to an unrelated page as an error.',
    action: 'Point {urls} old URLs at their new pages',
    actionForOne: 'Point the old URL {pages} at its new page',
    how: 'Correct the redirect rule, or the map if the redirect is right. Look for a broader rule that matches first.',
    task: 'redirect',
    source: SOURCES.siteMoves,
    dependsOn: ['redirect-map'],
    needs: [oldUrls],
    yieldsTo: ['migration-url-lost'],
    spansTemplates: true,
    url({ url }, site) {
      return Boolean(between(site).oldUrlAt(url)?.expected) && having(PROBLEM.wrongTarget)({ url }, site);
    },
  }),
];
