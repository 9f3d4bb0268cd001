import type { Check } from '../audit/check';
import { TOPICS } from '../checks';

/** What a check's verdict on a URL depends on, beside that URL's own answer. */
export type Reach =
  | 'self'
  /** The targets of the page's links. */
  | 'links'
  /** The pages that it names as its canonical, its alternates or its neighbours. */
  | 'references'
  | 'resources'
  /** The pages that it is like. */
  | 'twins'
  /** Every link on the site. */
  | 'crawl';

const REACHES: [Reach, RegExp][] = [
  ['links', /^link-(?:to-(?:broken-|redirect|canonicalised)|broken-fragment|internal-nofollow)/],
  ['references', /^(?:canonical-(?:to-(?!http)|chain|loop|with-noindex)|pagination-|hreflang-)/],
  ['resources', /^(?:image-broken|resource-broken|open-graph-image-broken)$/],
  ['twins', /-duplicate$/],
  [
    'crawl',
    /^(?:page-(?:orphan|single-inlink|only-weak-inlinks|too-deep|dead-end)|canonical-target-unlinked|link-uncrawlable|url-(?:tracking-parameters|session-id|crawl-trap)|redirect-many-to-home|search-results-indexable|sitemap-lastmod-suspect|crawler-blocked|rate-limited)$/,
  ],
];

export const reachOf = (checkId: string): Reach => REACHES.find(([, ids]) => ids.test(checkId))?.[0] ?? 'self';

/** Nothing for a custom test, which is a check of each page by itself. */
export const declarationOf = (checkId: string): Partial<Check> =>
  Object.values(TOPICS)
    .flat()
    .find(({ id }) => id === checkId) ?? {};
