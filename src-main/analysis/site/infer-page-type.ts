import type { PageType } from '../../../src-shared/audit/page-types';
import { requestPath } from '../../fetch/request-path';
import type { Facts } from '../../storage/audit/input-rows';
import type { Platform } from '../platforms/platform';
import { classesOf } from './platforms';
import { isHome, isLaterPage, pathOf, withoutPageNumber } from './url-text';

/* Each rule reads one page alone, so a verification that fetches a few pages gives them the types that the crawl did. */

export interface Typed {
  url: string;
  title: string | null;
  facts: Facts;
}

/** A page with more words than this is about its subject, even if that is logging in. */
const MOST_UTILITY_WORDS = 150;
/** Comments and related posts are often `article` elements too, so it takes this many to make a list. */
const LEAST_LISTED = 3;

const UTILITY_NAMES = [
  'log-?(?:in|on|out)|sign[-_]?(?:in|out)|register|(?:lost|forgot|reset)-password|password-reset|(?:my-?)?account',
  'cart|basket|checkout|wishlist|thank-?you|order-(?:received|confirmation)|404',
  'anmelden|mein-konto|warenkorb|kasse|connexion|mon-compte|panier|mi-cuenta|carrito|carrello|carrinho|winkelwagen',
];
const UTILITY_PATH = new RegExp(
  `^(?:/[a-z]{2}(?:[-_][a-z]{2})?)?(?:/(?:account|customer|user)s?)?/(?:${UTILITY_NAMES.join('|')})(?:\\.\\w+|/)?$`,
  'i',
);
const SEARCH_PATH = /^(?:\/[\w-]+)?\/search(?:\.\w+|\/)?$/i;
const SEARCH_QUERY = /[?&](?:q|s|query|search|keywords?)=/i;

/** Up to one folder, such as a language or `/blog`, may come first. */
const inFolder = (names: string, rest = '/[^/]+') => new RegExp(`^(?:/[^/]+)?/(?:${names})${rest}/?$`, 'i');

/** Archives share their structured data with categories, so their URLs are tried first. */
const ARCHIVE_PATHS: [PageType, RegExp][] = [
  ['tag', inFolder('tags?|tagged', '(?:/[^/]+)?')],
  ['author', inFolder('authors?')],
  ['date-archive', inFolder('(?:19|20)\\d\\d', '/(?:0[1-9]|1[0-2])(?:/[0-3]\\d)?')],
];
const CATEGORY_PATH = inFolder('category|categories|collections?|product-category', '(?:/[^/]+)+');
const BLOG_INDEX = inFolder('blog|news|posts|articles', '');
const PRODUCT_PATH = inFolder('products?');
/** A page whose URL ends in the name of a picture is there to show that file. */
const SHOWS_FILE = /[=:/][^=:/&]+\.(?:jpe?g|png|gif|webp|avif|svg)$/i;
const ARTICLE_PATH = /\/(?:blog|news|posts?|articles?|(?:19|20)\d\d\/\d\d(?:\/\d\d)?)\/[^/]+\/?$/i;

function byPlatform({ url, facts }: Typed, platforms: Platform[]): PageType | undefined {
  for (const { pageTypes = [] } of platforms) {
    const sign = pageTypes.find(({ classes, path }) => classes?.test(classesOf(facts)) ?? path?.test(requestPath(url)));
    if (sign) return sign.type;
  }
  return undefined;
}

/** A login, a cart, a thank-you page, the error page at its own address, or a post behind a password. */
function isUtility({ url, facts }: Typed): boolean {
  if ((facts.main_word_count ?? 0) > MOST_UTILITY_WORDS) return false;
  return UTILITY_PATH.test(pathOf(url)) || (facts.has_password_in_content ?? false);
}

function byStructuredData({ json_ld_types = [], microdata_types = [], rdfa_types = [] }: Facts): PageType | undefined {
  const types = [...json_ld_types, ...microdata_types, ...rdfa_types];
  const has = (...wanted: string[]) => types.some((type) => wanted.includes(type));
  if (has('SearchResultsPage')) return 'search';
  if (has('ProfilePage')) return 'author';
  // A list marks up its items too, so it is looked for before them.
  if (has('CollectionPage', 'OfferCatalog')) return 'category';
  if (has('ItemList', 'Blog')) return undefined;
  if (has('Product', 'ProductGroup')) return 'product';
  return has('Article', 'BlogPosting', 'NewsArticle') ? 'article' : undefined;
}

function byLayoutAndUrl(path: string, facts: Facts): PageType {
  const { cart_button_count: buttons = 0, article_count: articles = 0, open_graph: openGraph } = facts;
  const declared = openGraph?.['og:type']?.[0]?.toLowerCase();
  if ((CATEGORY_PATH.test(path) || BLOG_INDEX.test(path)) && !buttons) return 'category';
  if (declared === 'product' || declared === 'product.item') return 'product';
  if (buttons) return buttons < LEAST_LISTED || PRODUCT_PATH.test(path) ? 'product' : 'category';
  // Many templates declare every page an article, so that counts only with a date.
  const isOneArticle = declared === 'article' || (articles > 0 && articles < LEAST_LISTED);
  if ((facts.has_publish_date && isOneArticle) || ARTICLE_PATH.test(path)) return 'article';
  if (articles >= LEAST_LISTED && facts.has_publish_date) return 'category';
  return PRODUCT_PATH.test(path) ? 'product' : 'page';
}

/** The type of an HTML page. A platform's own marks are the surest sign, and a URL is the weakest. */
export function inferPageType(page: Typed, platforms: Platform[]): PageType {
  const { url, facts } = page;
  const firstPage = withoutPageNumber(url);
  const isHomeUrl = !firstPage.includes('?') && isHome(firstPage);
  if (!isHomeUrl && isUtility(page)) return 'utility';
  const marked = byPlatform(page, platforms);
  if (isHomeUrl) return 'home';
  if (marked) return marked;

  const path = pathOf(firstPage);
  if ((SEARCH_PATH.test(path) || path === '/') && SEARCH_QUERY.test(url)) return 'search';
  if (SHOWS_FILE.test(requestPath(url))) return 'attachment';
  const archive = ARCHIVE_PATHS.find(([, pattern]) => pattern.test(path));
  if (archive) return archive[0];
  const declared = byStructuredData(facts);
  // The cards of a list may each be marked up as a product or an article, with nothing to say that they are a list.
  const isList = CATEGORY_PATH.test(path) && Math.max(facts.cart_button_count ?? 0, facts.article_count ?? 0) > 1;
  return isList ? 'category' : (declared ?? byLayoutAndUrl(path, facts));
}

/** Whether it is page 2 or beyond of a list or an article. */
export function isLaterPart({ url, title, facts }: Typed, platforms: Platform[]): boolean {
  if (isLaterPage(url, facts.prev?.[0]?.url)) return true;
  if (platforms.some(({ laterPage }) => laterPage?.test(classesOf(facts)))) return true;
  const number = /\/(\d{1,3})\/?$/.exec(url)?.[1];
  return Number(number) > 1 && new RegExp(`\\bpage ${number}\\b`, 'i').test(title ?? '');
}
