import { countOfType, type PageType } from '../../../src-shared/audit/page-types';
import { formatShare } from '../../../src-shared/audit/wording';
import { areaOf } from '../audit/areas';
import { check, perSite, type Remedy } from '../audit/check';
import type { Site } from '../site/site';
import { IS } from '../site/url-index';
import { isSmallPrint, pathOf, variantKey } from '../site/url-text';
import { directiveWith } from './directives';
import { linkedFrom, siteWideBlockBehind } from './evidence';
import { wholeCrawl } from './needs';
import { SOURCES } from './sources';

/* Whether the right kinds of page are in the index. */

const CONTENT: PageType[] = ['article', 'product'];
/** Categories are left out, since they are meant to rank. */
const ARCHIVES: PageType[] = ['date-archive', 'tag', 'author'];
/** With fewer articles and products than this, shares of PageRank say little. */
const FEWEST_CONTENT_PAGES = 20;
/** A page that this share of the site links to is in its layout. */
const SHARE_OF_LAYOUT_LINK = 0.5;
const FEWEST_WORDS_OF_CONTENT = 100;
const LANDING_PAGE = /\/(?:lp|landing(?:-?pages?)?|campaigns?)\//i;
/** People search for these by the site's name. */
const ENTRANCE = /\/(?:log-?(?:in|on)|sign[-_]?(?:in|up)|register|anmelden|connexion)(?:\.\w+|\/)?$/i;

/** The noindex pages that indexable ones link to outside their footers, also by another spelling of the URL. */
const offeredPages = perSite(({ linkedOutsideFooter, urls, url }) => {
  const pages = [...linkedOutsideFooter].map((id) => {
    const target = urls.redirect[id];
    return target && variantKey(url(id)) === variantKey(url(target)) ? target : id;
  });
  return new Set(pages.filter((id) => urls.is(id, IS.noindex)));
});

function totalsOf(types: PageType[], { urls, pageTypes, totalRank }: Site) {
  const totals = types.map((type) => ({ type, count: 0, millionths: 0 }));
  for (let id = 0; id < urls.size; id++) {
    const total = urls.is(id, IS.html) && !urls.originalOf(id) ? totals[types.indexOf(pageTypes.of(id)!)] : undefined;
    if (!total) continue;
    total.count++;
    total.millionths += Math.round(urls.rank[id]! * 1e6);
  }
  const present = totals.filter(({ count }) => count).sort((a, b) => b.millionths - a.millionths);
  return {
    count: present.reduce((sum, { count }) => sum + count, 0),
    share: present.reduce((sum, { millionths }) => sum + millionths, 0) / 1e6 / (totalRank || 1),
    named: new Intl.ListFormat('en-GB').format(present.map(({ count, type }) => countOfType(count, type))),
  };
}

const imbalance = perSite((site) => {
  const archives = totalsOf(ARCHIVES, site);
  const content = totalsOf(CONTENT, site);
  return (
    content.count >= FEWEST_CONTENT_PAGES &&
    archives.share > content.share &&
    `${archives.named} hold ${formatShare(archives.share)} of PageRank, and ${content.named} hold ${formatShare(content.share)}`
  );
});

/** The part of the layout that links to an archive from most pages, if one does. */
function areaListing(id: number, inboundCount: number | null, site: Site): string | undefined {
  const placeId = site.urls.linkPlace[id];
  if (!placeId || (inboundCount ?? 0) < site.count('html') * SHARE_OF_LAYOUT_LINK) return undefined;
  const { region, path } = site.inputs.place(placeId);
  return areaOf({ region, selector: path });
}

const unlistArchives = (area: string): Remedy => ({
  id: `unlist-archives-${area}`,
  action: `Take the links to {pages} out of the ${area}`,
  how: 'Every page links to these archives, so they outweigh the content. Remove that list, or put links to categories and key articles in its place. Date archives can also be noindex.',
  task: 'archives',
});

export const INDEX_HYGIENE = [
  check({
    id: 'content-noindex',
    severity: 'high',
    title: 'Content is noindex',
    why: 'Articles, products and the pages that the site points visitors to are normally meant to be found, and this one cannot appear in search.',
    action: 'Remove noindex from {pages}, unless it is meant',
    how: 'Remove the directive. If the page is meant to stay out of search, mute this check for it.',
    task: 'noindex',
    source: SOURCES.noindex,
    losesPages: true,
    dependsOn: [],
    url({ id, url }, site) {
      const { urls } = site;
      if (!urls.is(id, IS.noindex) || urls.is(id, IS.canonicalised | IS.laterPage | IS.parameterised)) return undefined;
      const isContent = site.pageTypes.is(id, CONTENT);
      // A page that only the footer links to, or nothing does, is small print or is there for an advert.
      const isOffered =
        site.pageTypes.of(id) === 'page' &&
        offeredPages(site).has(id) &&
        !isSmallPrint(url) &&
        !LANDING_PAGE.test(pathOf(url));
      if (!isContent && (!isOffered || urls.is(id, IS.personal))) return undefined;
      const facts = site.inputs.facts(id);
      if (!isContent && (facts.main_word_count ?? 0) < FEWEST_WORDS_OF_CONTENT) return undefined;
      const detail = directiveWith(facts, 'noindex', 'none')!;
      return { detail, follows: siteWideBlockBehind(id, site) };
    },
    partOf: ['sitemap-url-non-indexable'],
  }),
  check({
    id: 'attachment-page-indexable',
    severity: 'low',
    title: 'Attachment page is indexable',
    why: 'It shows one file and next to no text, and competes in search with the page that uses the file.',
    action: 'Redirect or noindex {pages}',
    actionForOne: 'Redirect or noindex the attachment page {pages}',
    how: 'Redirect each to its file or to the page that shows it. Otherwise add noindex, and leave it out of the sitemap.',
    task: 'attachments',
    source: SOURCES.noindex,
    isOneFix: true,
    dependsOn: [],
    clearedWhen: 'not-indexable',
    indexable: ({ id }, { pageTypes }) => pageTypes.of(id) === 'attachment' && 'It is a page of its own for one file',
  }),
  check({
    id: 'utility-page-indexable',
    severity: 'low',
    title: 'Utility page is indexable',
    why: 'A cart, a thank-you page or a page behind a password is of no use to someone who arrives from search.',
    action: 'Noindex {pages}',
    actionForOne: 'Noindex the utility page {pages}',
    how: 'Add noindex, and leave it out of the sitemap. Leave it as it is if it is meant to be found.',
    task: 'noindex',
    source: SOURCES.noindex,
    isOneFix: true,
    dependsOn: [],
    clearedWhen: 'not-indexable',
    indexable({ id, url, facts }, { pageTypes, urls, inputs }) {
      if (pageTypes.of(id) !== 'utility' || (!inputs.inboundCount(id) && !urls.is(id, IS.inSitemap))) return undefined;
      return {
        detail: facts.has_password_in_content
          ? 'It asks for a password'
          : 'It is there for a task or for the site’s editors',
        excuse: ENTRANCE.test(pathOf(url)) ? 'People search for a site’s login and sign-up pages' : undefined,
      };
    },
  }),
  check({
    id: 'archives-outrank-content',
    severity: 'medium',
    title: 'Archives hold more PageRank than the content',
    why: 'The site’s own links tell search engines that its date, tag and author archives matter more than its articles and products.',
    action: 'Take the links to {pages} out of the layout',
    how: 'Take lists of months and tags out of the sidebar and the footer, and link to related articles and categories in their place. Date archives can also be noindex.',
    task: 'archives',
    source: SOURCES.siteStructure,
    isOneFix: true,
    dependsOn: ['whole-crawl'],
    needs: [wholeCrawl],
    url({ id, inboundCount }, site) {
      const shares = site.pageTypes.is(id, ARCHIVES) && !site.urls.originalOf(id) && imbalance(site);
      if (!shares) return undefined;
      const area = areaListing(id, inboundCount, site);
      if (area) return { detail: `${shares}. ${linkedFrom(id, site)}`, remedy: unlistArchives(area) };
      return { detail: shares, excuse: 'The layout does not link to this one from every page' };
    },
  }),
];
