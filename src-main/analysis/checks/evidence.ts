import { plural, shorten } from '../../../src-shared/text/format';
import { perSite, type Hit } from '../audit/check';
import { textSubject } from '../audit/fix-key';
import type { Link, Page } from '../site/page';
import { similarity } from '../site/similarity';
import type { Site } from '../site/site';
import { describeStatus, IS, type Chain } from '../site/url-index';

export const quoted = (text: string, length = 120): string => `“${shorten(text, length)}”`;

/** The start of a finding about a response, such as "Returns 404 Not Found". */
export const returned = (status: number): string => `Returns ${describeStatus(status)}`;

/** A URL that fails is a lost page if the site itself offers it for search. Otherwise the harm is that of the links to it. */
export const severityOfFailure = (id: number, { urls }: Site): Hit['severity'] =>
  urls.is(id, IS.start | IS.inSitemap) ? 'critical' : undefined;

export const listed = (items: string[], most = 4): string =>
  items.slice(0, most).join(', ') + (items.length > most ? ` and ${items.length - most} more` : '');

/** The chain from a URL that something other than a redirect leads to. Middle hops would only repeat it. */
export function chainFrom(id: number, { urls }: Site): Chain | undefined {
  const isEntry =
    urls.is(id, IS.linked | IS.start | IS.inSitemap | IS.canonicalTarget) || !urls.is(id, IS.redirectTarget);
  return urls.redirect[id] && isEntry ? urls.chain(id) : undefined;
}

/** For each broken URL that a redirect or a canonical leads to: the first page that does, and the check that reports it there. */
export const waysToBrokenUrls = perSite((site) => {
  const { urls, redirects } = site;
  const ways = new Map<number, { checkId: 'redirect-to-error' | 'canonical-to-error'; at: number }>();
  for (const at of redirects) {
    const chain = urls.is(at, IS.broken) && chainFrom(at, site);
    if (chain && !chain.loops && !ways.has(chain.end)) ways.set(chain.end, { checkId: 'redirect-to-error', at });
  }
  urls.canonical.forEach((target, at) => {
    if (target && urls.fault(target) && !ways.has(target)) ways.set(target, { checkId: 'canonical-to-error', at });
  });
  return ways;
});

const RELATED_AS = { frame: 'Shown in a frame on', amp: 'The AMP version of', mobile: 'The mobile version of' };

/** How the crawl came to a URL. */
export function linkedFrom(id: number, site: Site): string {
  const linker = site.urls.linker[id];
  if (linker) {
    const { path } = site.inputs.place(site.urls.linkPlace[id]!);
    return `Linked from ${site.show(linker)}${path && `, at ${path}`}`;
  }
  if (site.urls.is(id, IS.start)) return 'The crawl started here';
  const related = site.related.sourceOf(id);
  if (related) return `${RELATED_AS[related.kind]} ${site.show(related.sourceId)}`;
  const way = waysToBrokenUrls(site).get(id);
  if (!way) return site.crawl.importedFacts ? 'The export does not say what links to it' : 'No page links to it';
  return `${site.show(way.at)} ${way.checkId === 'redirect-to-error' ? 'redirects to it' : 'names it as its canonical'}`;
}

export function hops({ ids, end, loops }: Chain, site: Site): string {
  const { status, redirect } = site.urls;
  const how = (id: number) => (status[id] === 200 && redirect[id] ? 'refresh' : status[id]);
  const hop = (id: number) => site.show(id) + (how(id) ? ` (${how(id)})` : '');
  return [...ids.map(hop), ...(loops ? [site.show(end)] : [])].join(' → ');
}

/** A fault in a link's target. `what` ends the sentence "The link to X…". */
export function aboutLink({ target, anchorId, place }: Link, site: Site, what: string): Hit {
  const subject = site.show(target);
  const anchor = site.text(anchorId);
  return { subject, target, place, detail: `The link ${anchor ? `${quoted(anchor, 60)} ` : ''}to ${subject} ${what}` };
}

/** A larger set of duplicates is not taken for the regional versions of one page. */
const MOST_VERSIONS = 100;

/** If these duplicates are regional versions with faulty hreflang, returns that finding, since fixing it clears them too. */
export function hreflangFaultBehind(alike: number[], { alternates, urls }: Site): Hit['follows'] {
  if (alike.length > MOST_VERSIONS) return undefined;
  for (const at of alike) {
    const named = [...alternates.reachedFrom(at)];
    if (named.length < alike.length) continue;
    const unnamed = alike.filter((id) => !named.some((other) => other === id || urls.canonical[other] === id));
    if (unnamed.length) {
      // The set omits these pages. Its failing URLs are taken to be meant for them, if each page has the same set.
      const failing = named.filter((id) => urls.fault(id));
      const areMeant =
        failing.length >= unnamed.length && unnamed.every((id) => alternates.reachedFrom(id).has(failing[0]!));
      if (areMeant) return { checkId: 'hreflang-to-non-200', at };
    } else if (alike.some((id) => !named.includes(id))) return { checkId: 'hreflang-to-non-indexable', at };
    else if (alike.some((id) => id !== at && !alternates.reachedFrom(id).has(at)))
      return { checkId: 'hreflang-no-return', at };
  }
  return undefined;
}

export function sharedText(page: Page, site: Site, field: 'title' | 'description' | 'h1'): Hit | undefined {
  const copies = site.duplicates[field].of(page.id);
  if (!copies) return undefined;
  const text = page[field]!;
  return {
    subject: textSubject(site.inputs.pageText(copies.first, field)),
    detail: `${quoted(text)} is also on ${plural(copies.others, 'other page')}, such as ${site.show(copies.example)}`,
    follows: hreflangFaultBehind(copies.set, site),
  };
}

/** It is in a sitemap, but its canonical names a page with another text. So the canonical is what is wrong. */
export function hasUnrelatedCanonical(id: number, { urls, signatureOf }: Site): boolean {
  const canonical = urls.canonical[id]!;
  return (
    urls.is(id, IS.inSitemap) &&
    urls.is(id, IS.html) &&
    urls.is(canonical, IS.html) &&
    similarity(signatureOf(id), signatureOf(canonical)) < 0.5
  );
}

export const isMostlyNoindex = ({ count }: Site): boolean => count('noindex') > Math.max(1, count('html') / 2);

/** For a hit about a page that cannot be indexed: the greater fault that hides it, if there is one. */
export function siteWideBlockBehind(id: number, site: Site): Hit['follows'] {
  const isLikeHome = (flag: number) => site.urls.is(id, flag) && site.urls.is(site.home, flag);
  if (isLikeHome(IS.disallowed)) return { checkId: 'robots-txt-blocks-site' };
  return isLikeHome(IS.noindex) && isMostlyNoindex(site) ? { checkId: 'home-noindex' } : undefined;
}

/** For a hit about a canonicalised page. */
export const canonicalFaultBehind = (at: number, site: Site): Hit['follows'] =>
  hasUnrelatedCanonical(at, site) ? { checkId: 'sitemap-url-non-indexable', at } : undefined;

/** Findings that only follow from the whole page being a copy. */
export const WHOLE_PAGE_COPIED = ['url-variant-duplicate', 'content-exact-duplicate'];
/** Pages with no content of their own to judge. */
export const NO_CONTENT = ['empty-html', 'soft-404', 'content-needs-javascript'];
