import { plural, shorten } from '../../../src-shared/format';
import type { Hit } from '../audit/check';
import type { Link, Page } from '../site/page';
import type { Site } from '../site/site';
import { IS, type Chain } from '../site/url-index';

export const quoted = (text: string, length = 120): string => `“${shorten(text, length)}”`;

export const listed = (items: string[], most = 4): string =>
  items.slice(0, most).join(', ') + (items.length > most ? ` and ${items.length - most} more` : '');

/** How the crawl came to a URL. */
export function linkedFrom(id: number, site: Site): string {
  const linker = site.urls.linker[id];
  if (linker) return `Linked from ${site.show(linker)}`;
  return site.urls.is(id, IS.start) ? 'A start URL' : 'No page links to it';
}

export function hops({ ids, end, loops }: Chain, site: Site): string {
  const hop = (id: number) => site.show(id) + (site.urls.status[id] ? ` (${site.urls.status[id]})` : '');
  return [...ids.map(hop), ...(loops ? [site.show(end)] : [])].join(' → ');
}

/** A fault in a link's target. `what` ends the sentence "The link to X…". */
export function aboutLink({ target, anchorId, place }: Link, site: Site, what: string): Hit {
  const [subject, anchor] = [site.show(target), site.text(anchorId)];
  return { subject, target, place, detail: `The link ${anchor ? `${quoted(anchor, 60)} ` : ''}to ${subject} ${what}` };
}

export function sharedText(page: Page, site: Site, field: 'title' | 'description' | 'h1'): Hit | undefined {
  const twins = site.duplicates[field].of(page.id);
  if (!twins) return undefined;
  const text = page[field]!;
  return {
    subject: quoted(site.inputs.pageText(twins.first, field)),
    detail: `${quoted(text)} is also on ${plural(twins.others, 'other page')}, such as ${site.show(twins.example)}`,
  };
}

/** Findings that only follow from the whole page being a copy. */
export const WHOLE_PAGE_COPIED = ['url-variant-duplicate', 'content-exact-duplicate'];
/** Pages with no content of their own to judge. */
export const NO_CONTENT = ['empty-html', 'soft-404', 'content-needs-javascript'];
