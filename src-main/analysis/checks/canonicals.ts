import { getDomain } from 'tldts';
import { NOT_FOR_SEARCH } from '../../../src-shared/audit/page-types';
import type { Canonical } from '../../extract/facts';
import { isAbsolute } from '../../extract/urls';
import { check, perSite, type Hit } from '../audit/check';
import type { Page } from '../site/page';
import { similarity } from '../site/similarity';
import type { Site } from '../site/site';
import { follow, IS } from '../site/url-index';
import { isHome, isRoot } from '../site/url-text';
import { siteWideBlockBehind, listed, quoted } from './evidence';
import { wholeCrawl } from './needs';
import { SOURCES } from './sources';
import { remedyForRedirect } from './trailing-slash';

const declared = ({ facts }: Page): Canonical[] => facts.canonicals?.filter(({ source }) => source !== 'body') ?? [];

/** For a page whose canonical names another URL. `test` ends the sentence "The canonical, X, …". */
const aboutTarget =
  (test: (target: number, site: Site, page: Page) => string | false | undefined) =>
  (page: Page, site: Site): Hit | undefined => {
    const target = site.urls.canonical[page.id];
    const fault = target && test(target, site, page);
    return fault ? { subject: site.show(target), detail: `The canonical, ${site.show(target)}, ${fault}` } : undefined;
  };

const aboutClosedTarget = aboutTarget((target, { urls }) => urls.exclusion(target, IS.noindex | IS.disallowed));

const aboutRedirectingTarget = aboutTarget((target, { urls, show }) => {
  if (!urls.is(target, IS.redirecting)) return undefined;
  return urls.redirect[target] ? `redirects to ${show(urls.chain(target).end)}` : 'redirects';
});

const domainOf = (url: string) => getDomain(url, { allowPrivateDomains: true }) ?? new URL(url).hostname;

/** By canonical URL: the finding about a copy of it that is linked with a session id or a tracking parameter. */
const taggedCopies = perSite(({ urls, inputs }) => {
  const tagged: number[] = [];
  urls.canonical.forEach((target, at) => {
    if (target && urls.is(at, IS.linked) && urls.is(at, IS.hasSessionId | IS.hasTrackingParameter)) tagged.push(at);
  });
  const copies = new Map<number, Hit['follows']>();
  for (const at of inputs.sortByUrl(tagged)) {
    const checkId = urls.is(at, IS.hasSessionId) ? 'url-session-id' : 'url-tracking-parameters';
    copies.set(urls.canonical[at]!, { checkId, at });
  }
  return copies;
});

export const CANONICALS = [
  check({
    id: 'canonical-missing',
    severity: 'low',
    title: 'No canonical',
    why: 'If the page is reached with a tracking parameter or at another address, search engines must guess which URL to list.',
    action: 'Add a canonical to {pages}',
    how: 'Put <link rel="canonical"> in the head, with the page’s own absolute URL.',
    task: 'canonical',
    excusedOn: NOT_FOR_SEARCH,
    isOneFix: true,
    source: SOURCES.canonicals,
    dependsOn: [],
    partOf: ['content-needs-javascript'],
    indexable: ({ facts }) => !facts.canonicals && 'None in the head or the Link header',
  }),
  check({
    id: 'canonicalised',
    severity: 'information',
    title: 'Canonicalised to another URL',
    why: 'Search engines are asked to list the other URL in place of this one.',
    how: 'If this page should be listed itself, point its canonical at its own URL.',
    source: SOURCES.canonicals,
    dependsOn: [],
    page: ({ url, canonical }, site) => canonical && canonical !== url && `The canonical is ${site.show(canonical)}`,
  }),
  check({
    id: 'canonical-conflict',
    severity: 'high',
    title: 'Canonicals disagree',
    why: 'Given two, search engines are likely to ignore both.',
    action: 'Fix conflicting canonicals',
    how: 'Find which theme, plug-in or header adds each, and remove all but one.',
    task: 'canonical',
    source: SOURCES.canonicalProblems,
    dependsOn: [],
    page(page, site) {
      const targets = new Set(declared(page).flatMap(({ url, qualified }) => (url && !qualified ? url : [])));
      return targets.size > 1 && `It names ${listed([...targets].map(site.show))}`;
    },
  }),
  check({
    id: 'canonical-outside-head',
    severity: 'high',
    title: 'Canonical is outside the head',
    why: 'Google ignores a canonical in the body.',
    action: 'Move the canonical into the head',
    how: 'Put the tag in the head, ahead of any element that belongs in the body.',
    task: 'head',
    source: SOURCES.canonicals,
    dependsOn: [],
    partOf: ['head-closed-early'],
    page({ facts, canonical }) {
      const stray = facts.canonicals?.find(({ source, url }) => source === 'body' && url !== canonical);
      return stray && `The canonical to ${quoted(stray.href)} is in the body`;
    },
  }),
  check({
    id: 'canonical-invalid',
    severity: 'high',
    title: 'Canonical is invalid',
    why: 'Search engines ignore it, so the page has none.',
    action: 'Fix the invalid canonical',
    how: 'Give it an absolute http or https URL, and no hreflang, media or type attribute.',
    task: 'canonical',
    source: SOURCES.canonicals,
    dependsOn: [],
    page: (page) =>
      declared(page).map(({ href, url, qualified }) => {
        if (!href) return 'Its href is empty';
        return url ? qualified && 'It has a hreflang, media or type attribute' : `${quoted(href)} is no http(s) URL`;
      }),
  }),
  check({
    id: 'canonical-relative',
    severity: 'low',
    title: 'Canonical is relative',
    why: 'It follows the page to any host or scheme that serves it, so it cannot settle which is the real one.',
    action: 'Make the canonical absolute',
    how: 'Write the whole URL, with scheme and host.',
    task: 'canonical',
    source: SOURCES.canonicals,
    dependsOn: [],
    page(page) {
      const relative = declared(page).find(({ href, url, qualified }) => url && !qualified && !isAbsolute(href));
      return relative && `It is written as ${quoted(relative.href)}`;
    },
  }),
  check({
    id: 'canonical-to-error',
    severity: 'critical',
    title: 'Canonical points to a broken URL',
    why: 'The page gives up its place in search to a URL that does not work.',
    action: 'Point the canonical at a working page',
    how: 'Name the page itself, or the working URL of the original.',
    task: 'canonical',
    source: SOURCES.canonicalProblems,
    dependsOn: ['canonical-target'],
    page: aboutTarget((target, { urls }) => urls.fault(target)),
  }),
  check({
    id: 'canonical-to-redirect',
    severity: 'medium',
    title: 'Canonical points to a redirect',
    why: 'The canonical and the redirect disagree on which URL is the real one.',
    action: 'Point the canonical at the final URL',
    how: 'Name the URL at which the redirect ends.',
    task: 'canonical',
    source: SOURCES.canonicals,
    dependsOn: ['canonical-target'],
    yieldsTo: ['canonical-to-error', 'canonical-to-http'],
    page(page, site) {
      const hit = aboutRedirectingTarget(page, site);
      return hit && { ...hit, remedy: remedyForRedirect(site.urls.canonical[page.id]!, site) };
    },
  }),
  check({
    id: 'canonical-to-non-indexable',
    severity: 'high',
    title: 'Canonical points to a non-indexable page',
    why: 'Both pages may drop out of search.',
    action: 'Point the canonical at an indexable page',
    how: 'Name an indexable page, or open the target to indexing.',
    task: 'canonical',
    losesPages: true,
    source: SOURCES.canonicalProblems,
    dependsOn: ['canonical-target'],
    page(page, site) {
      const hit = !page.facts.noindex && aboutClosedTarget(page, site);
      return hit && { ...hit, follows: siteWideBlockBehind(site.urls.canonical[page.id]!, site) };
    },
  }),
  check({
    id: 'canonical-chain',
    severity: 'medium',
    title: 'Canonical chain',
    why: 'Search engines may not follow a second step, and then choose for themselves.',
    action: 'Shorten the canonical chains of {pages}',
    actionForOne: 'Shorten the canonical chain of {pages}',
    how: 'Name the last URL of the chain directly.',
    task: 'canonical',
    source: SOURCES.canonicals,
    dependsOn: ['canonical-target'],
    page: aboutTarget((target, { urls, show }) => {
      const { end, loops } = follow(urls.canonical, target);
      return end !== target && !loops && `is canonicalised onward to ${show(end)}, which is the URL to name`;
    }),
  }),
  check({
    id: 'canonical-loop',
    severity: 'high',
    title: 'Canonical loop',
    why: 'Each page names another as the original, so none is.',
    action: 'Fix the canonical loop',
    how: 'Choose one page, and have all of them name it, itself included.',
    task: 'canonical',
    losesPages: true,
    source: SOURCES.canonicalProblems,
    dependsOn: ['canonical-target'],
    page({ id }, { urls, show }) {
      const { ids, end, loops } = follow(urls.canonical, id);
      return loops && end === id && [...ids, id].map(show).join(' → ');
    },
  }),
  check({
    id: 'canonical-to-http',
    severity: 'high',
    title: 'Canonical points to an HTTP URL',
    why: 'It asks search engines to list the unencrypted address.',
    action: 'Use https in the canonical',
    how: 'Change the site’s base URL to https wherever it is configured.',
    task: 'canonical',
    source: SOURCES.canonicals,
    dependsOn: [],
    page: ({ url, canonical }) =>
      url.startsWith('https:') && canonical?.startsWith('http:') && `The canonical is ${canonical}`,
  }),
  check({
    id: 'canonical-cross-domain',
    severity: 'information',
    title: 'Canonical points to another domain',
    why: 'The other site is listed in place of this page.',
    how: 'Point it at your own URL, unless the page has moved there. For a syndicated copy, Google recommends noindex and no longer a canonical.',
    source: SOURCES.canonicalProblems,
    dependsOn: [],
    page: ({ url, canonical }) =>
      canonical && canonical !== url && domainOf(canonical) !== domainOf(url) && `The canonical is ${canonical}`,
  }),
  check({
    id: 'canonical-to-home',
    severity: 'critical',
    title: 'Canonical points to the home page',
    why: 'A page with content of its own asks not to be listed. It is usually a URL fixed in a template.',
    action: 'Stop canonicalising {pages} to the home page',
    how: 'Build the canonical from the page’s own URL.',
    task: 'canonical',
    source: SOURCES.canonicalProblems,
    dependsOn: ['canonical-target'],
    thresholds: { similarity: { label: 'Likeness to the home page under which it counts (%)', value: 50, max: 100 } },
    page({ id, url, canonical, contentHash }, { urls, signatureOf }, limits) {
      const home = urls.canonical[id]!;
      if (!urls.is(home, IS.html) || !isRoot(canonical!) || urls.is(home, IS.parameterised)) return undefined;
      if (isHome(url) || urls.is(id, IS.appShell | IS.laterPage)) return undefined;
      const alike = Math.round(similarity(signatureOf(id), signatureOf(home)) * 100);
      return contentHash && alike < limits.similarity && `Its text is about ${alike}% like the home page’s`;
    },
  }),
  check({
    id: 'canonical-with-noindex',
    severity: 'medium',
    title: 'noindex with a canonical to another URL',
    why: 'One says that the pages are the same, and the other that this one must go. The noindex may carry over.',
    action: 'Choose between noindex and the canonical',
    how: 'Keep the canonical for a duplicate, and noindex for a page that should stay out of search.',
    task: 'canonical',
    source: SOURCES.canonicals,
    dependsOn: ['canonical-target'],
    partOf: ['error', 'redirect', 'http', 'home'].map((target) => `canonical-to-${target}`),
    page({ id, url, canonical, facts }, { urls, show }) {
      // A copy of a noindex page rightly has its noindex too.
      if (!facts.noindex || !canonical || canonical === url || urls.is(urls.canonical[id]!, IS.noindex))
        return undefined;
      return `It is noindex, and its canonical is ${show(canonical)}`;
    },
  }),
  check({
    id: 'canonical-target-unlinked',
    severity: 'medium',
    title: 'Canonical URL has no links',
    why: 'The site links only to the copies, which tells search engines that they matter more.',
    action: 'Link to the canonical URLs of {pages}',
    actionForOne: 'Link to the canonical URL {pages}',
    how: 'Change the links from the copies to this URL.',
    source: SOURCES.canonicals,
    dependsOn: ['whole-crawl'],
    needs: [wholeCrawl],
    partOf: ['link-to-canonicalised'],
    url({ id }, site) {
      const { urls } = site;
      if (!urls.is(id, IS.indexable) || !urls.is(id, IS.canonicalTarget)) return undefined;
      if (urls.is(id, IS.linked | IS.start | IS.redirectTarget)) return undefined;
      return {
        detail: 'Other pages name it as their canonical, but none links to it',
        follows: taggedCopies(site).get(id),
      };
    },
  }),
];
