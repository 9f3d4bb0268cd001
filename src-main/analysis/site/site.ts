import type { PageTypeRule } from '../../../src-shared/audit/page-types';
import { localName } from '../../../src-shared/text/format';
import type { Settings } from '../../../src-shared/settings';
import type { ImportedFact } from '../../../src-shared/crawl/imported';
import { INDEXABILITY_REASON } from '../../../src-shared/crawl/indexability';
import { RobotsFile } from '../../crawl/robots/file';
import { isThrottling, verdictOf, verdictOfChain } from '../../extract/verdict';
import { BINS } from '../../extract/words';
import type { AuditInputs, CrawledRow, SitemapRow } from '../../storage/audit/inputs';
import { partProgress, type ReportProgress } from '../running/progress';
import { Alternates } from './alternates';
import { Duplicates } from './duplicates';
import { ElementIds } from './element-ids';
import { memoised } from './collections';
import { isLaterPart } from './infer-page-type';
import { readExternalLinks, readResources, type BrokenResource } from './non-pages';
import { notFoundNoticeOn } from './not-found';
import { PageTypes } from './page-types';
import { Platforms } from './platforms';
import { readUrls } from './read-urls';
import { RelatedPages } from './related-pages';
import { Staging } from './staging';
import { Templates } from './templates';
import { TITLE_SEPARATOR } from './title-parts';
import { IS, UrlIndex } from './url-index';
import * as text from './url-text';
import { fitsPhones } from './viewport';
import type { MainText } from '../content/main-text';

export const SEARCH_BOT = 'googlebot';
/** A page with fewer words than this, a script and an empty app root, gets its content by script. */
const SHELL_WORDS = 20;
const ERROR_PAGES_SAMPLED = 5;
const MOST_SEARCH_FORMS = 100;

/** What a check may need to know beyond the page in hand. It is read in one pass, and holds a few numbers for each URL. */
export class Site {
  readonly urls: UrlIndex;
  readonly alternates: Alternates;
  readonly duplicates: Duplicates;
  readonly templates: Templates;
  readonly platforms: Platforms;
  readonly pageTypes: PageTypes;
  readonly sitemaps: SitemapRow[];
  readonly robotsFiles: ReturnType<AuditInputs['robotsFiles']>;
  readonly probes: ReturnType<AuditInputs['probes']>;
  /** By the id of the resource, and of each stylesheet that leads to it. */
  readonly brokenResources: Map<number, BrokenResource[]>;
  /** The name of the search field, by the form's action without its query. */
  readonly searchForms = new Map<string, string>();
  readonly throttled: { id: number; status: number; vendor: string | undefined }[] = [];
  readonly redirects: number[] = [];
  /** A few pages that answered 404, from which the site's error page is recognised. */
  readonly notFound: number[] = [];
  /** The pages that return 200, say that they are not found, and are noindex. */
  readonly hiddenErrorPages = new Set<number>();
  /** The noindex pages and redirects that an indexable page links to, other than in its footer. */
  readonly linkedOutsideFooter = new Set<number>();
  /** Counts of pages by what became of them, and of the resources and links that gave no verdict. */
  readonly tally: Record<string, number> = {};
  readonly depths = Array<number>(7).fill(0);
  totalRank = 0;
  /** Where the first start URL's redirects end; 0 if there is none. */
  home = 0;
  /** The audit sets it, once the templates are known. */
  mainText: MainText | undefined;
  readonly origin: string;
  readonly staging: Staging | undefined;
  /** For a URL in a sitemap, that sitemap's index in `sitemaps`. */
  readonly listedIn: Uint16Array;
  readonly elementIds: ElementIds;
  readonly related: RelatedPages;
  /** By name, the session ids that the crawl took out of URLs: how many pages had them, and the shortest such URL. */
  readonly sessionIds = new Map<string, { count: number; url: string }>();

  /**
   * The pages whose canonical redirects back to them, as a wrong trailing slash does. The canonical is reported, and the
   * pages are judged as if it were right, or else none of their other faults would show.
   */
  readonly #ownOriginals: Set<number>;
  readonly #toolPages: Uint8Array;

  constructor(
    readonly inputs: AuditInputs,
    readonly settings: Settings,
    readonly crawl: {
      startUrl: string;
      origin: string;
      startedAt: number;
      isPrivate: boolean;
      importedFacts?: ImportedFact[];
    },
    pageTypeRules: PageTypeRule[],
    reportProgress: ReportProgress,
  ) {
    const span = inputs.span('urls');
    const pageCount = inputs.pageCount();
    const urls = new UrlIndex(inputs.lastUrlId() + 1, span.count);
    this.urls = urls;
    this.alternates = new Alternates(urls);
    this.duplicates = new Duplicates(
      inputs.signatures,
      urls,
      this.alternates,
      partProgress(reportProgress, 'duplicates'),
    );
    this.templates = new Templates(urls.size);
    this.pageTypes = new PageTypes(urls.size, pageTypeRules);
    this.elementIds = new ElementIds(urls.size);
    this.related = new RelatedPages(inputs.relatedPairs());
    this.#toolPages = new Uint8Array(urls.size);
    this.listedIn = new Uint16Array(urls.size);
    this.sitemaps = inputs.sitemaps();
    this.robotsFiles = inputs.robotsFiles();
    this.probes = inputs.probes();
    this.#ownOriginals = new Set(inputs.pagesWithReturningCanonical());

    readUrls(this, span, partProgress(reportProgress, 'index', 0, 0.15));
    const landing = inputs.landingUrl();
    const landingId = urls.idOf(landing);
    const facts = inputs.facts(landingId);
    const assets = inputs.scriptsAndStylesheets(landingId);
    this.platforms = new Platforms(urls.size, { facts, assets, headers: inputs.headers(landingId) });
    if (settings.staging && landing) {
      const isClosed = !this.robots(text.originOf(landing)).verdict(landing, SEARCH_BOT).allowed;
      this.staging = new Staging({ url: landing, facts }, isClosed);
      urls.localise = this.staging.localise;
    }
    const reading = partProgress(reportProgress, 'index', 0.15, 0.9);
    for (const page of inputs.crawledPages()) {
      this.#readPage(page);
      reading(this.count('pages') / pageCount);
    }
    this.elementIds.readFragments(inputs, partProgress(reportProgress, 'index', 0.9, 0.95));
    readExternalLinks(inputs, urls, this.#add);
    this.brokenResources = readResources(inputs, this.#add);
    for (const [index, { id: sitemapId }] of this.sitemaps.entries()) {
      reportProgress('index', 0.95);
      for (const { url, alternates } of inputs.sitemapEntries(sitemapId)) {
        const id = urls.idOf(url);
        urls.mark(id, IS.inSitemap);
        this.listedIn[id] = index;
        this.alternates.add(id, alternates);
      }
    }
    for (const id of this.#ownOriginals) if (urls.is(urls.canonical[id]!, IS.inSitemap)) urls.mark(id, IS.inSitemap);
    for (const id of this.redirects) {
      const { end, loops } = urls.chain(id);
      if (!loops && !urls.fault(end)) continue;
      const verdict = verdictOfChain(loops ? undefined : { url: this.url(end), verdict: 'broken' });
      if (verdict === 'broken') urls.mark(id, IS.broken);
    }
    this.#putInOrder();
    this.home &&= urls.chain(this.home).end;
    this.origin = crawl.origin;
    this.templates.finish();
    reportProgress('index', 1);
  }

  /** Takes in depth and PageRank, which are worked out while the rest is read. */
  readMeasures(reportProgress: ReportProgress): void {
    const { urls } = this;
    // A sum of whole numbers is the same in any order.
    let millionths = 0;
    for (const { id, depth, inboundCount, pagerank } of this.inputs.measures()) {
      reportProgress('duplicates', 0);
      if (depth !== null || inboundCount) urls.mark(id, IS.reached);
      if (depth !== null && urls.is(id, IS.indexableUrl)) this.depths[Math.min(depth, this.depths.length - 1)]!++;
      urls.rank[id] = pagerank ?? 0;
      millionths += Math.round((pagerank ?? 0) * 1e6);
    }
    this.totalRank = millionths / 1e6;
    for (const id of this.related.framed()) {
      const standsAlone = urls.is(id, IS.start | IS.inSitemap) || id === this.home || this.inputs.inlinkCount(id) > 0;
      if (!standsAlone) this.related.parts.add(id);
    }
    this.duplicates.finish(this.related.parts);
  }

  readonly url = memoised((id: number) => this.inputs.url(id));
  readonly text = memoised((id: number) => this.inputs.text(id));
  /** The signature of a page's main text. A page that has none gets one that is like no text. */
  readonly signatureOf = memoised(
    (id: number) => (!this.urls.is(id, IS.throttled) && this.inputs.signature(id)) || new Uint8Array(BINS),
    100,
  );
  readonly sharedHeaders = memoised((id: number) => this.inputs.sharedHeaders(id), 1000);
  /** For an absolute URL as a page wrote it. */
  readonly idOfWritten = memoised((href: string) => this.urls.idOf(URL.parse(href)?.href), 1000);
  readonly robots = memoised(
    (origin: string) => new RobotsFile(this.robotsFiles.find((file) => file.origin === origin)?.content ?? ''),
  );

  /** A URL as findings show it: by its path alone if it is on the home page's host. */
  show = (target: number | string): string => {
    const url = typeof target === 'number' ? this.url(target) : target;
    return localName(url, this.origin);
  };

  /**
   * Whether a page is one of the endless forms and views that software has for its users, such as a wiki's edit pages,
   * and that it keeps out of search. A plain cart is none, since every customer sees it.
   */
  isToolPage(id: number): boolean {
    const { urls } = this;
    return this.#toolPages[id] === 1 && !urls.is(this.home, IS.noindex) && !urls.is(id, IS.start | IS.inSitemap);
  }

  count = (what: string): number => this.tally[what] ?? 0;

  readonly #add = (what: string): void => {
    this.tally[what] = this.count(what) + 1;
  };

  /** These lists were made in order of id, which depends on which response came first. Examples are taken from them. */
  #putInOrder(): void {
    const { redirects, notFound, throttled, inputs } = this;
    inputs.sortByUrl(redirects).forEach((id, at) => (redirects[at] = id));
    notFound.splice(0, Infinity, ...inputs.sortByUrl(notFound).slice(0, ERROR_PAGES_SAMPLED));
    const byId = new Map(throttled.map((page) => [page.id, page]));
    inputs.sortByUrl([...byId.keys()]).forEach((id, at) => (throttled[at] = byId.get(id)!));
  }

  #readPage(page: CrawledRow): void {
    this.staging?.treatAsLive(page);
    const { urls } = this;
    const { id, url, status, facts } = page;
    this.#add('pages');
    if (page.isStart) {
      urls.mark(id, IS.start);
      this.home ||= id;
    }
    if (page.indexabilityReason === INDEXABILITY_REASON.blocked) urls.mark(id, IS.disallowed);
    if (page.isIndexable) {
      this.#add('indexable-urls');
      urls.mark(id, IS.indexableUrl);
    }
    const headers = () => this.inputs.headers(id);
    const { errorKind, error } = page;
    const isChallenge = !!facts.challenge;
    if (verdictOf({ url, status, errorKind, error, isOnSite: true, isChallenge, headers }) === 'broken')
      urls.mark(id, status === null ? IS.broken | IS.noResponse : IS.broken);
    if (status === null) return this.#add(page.skipReason ?? (errorKind ? 'failed' : 'queued'));

    urls.status[id] = status;
    if (isChallenge || isThrottling(status, headers)) {
      urls.mark(id, IS.throttled);
      this.throttled.push({ id, status, vendor: facts.challenge });
      return this.#add('throttled');
    }
    this.#add('answered');
    urls.mark(page.redirectId ?? page.refreshId ?? 0, IS.redirectTarget);
    for (const name of facts.session_ids ?? []) this.#countSessionId(name, url);
    if (page.hopId) {
      urls.redirect[id] = page.hopId;
      this.related.addRedirect(id, page.hopId);
      urls.mark(id, IS.redirecting);
      this.redirects.push(id);
    }
    if (status === 404 && facts.main_word_count) this.notFound.push(id);
    if (status !== 200) return;

    if (facts.noindex) urls.mark(id, IS.noindex);
    if (page.canonical && page.canonical !== url) {
      if (!this.#ownOriginals.has(id)) urls.mark(id, IS.canonicalised);
      else if (!facts.noindex) page.isIndexable = 1;
      const target = urls.idOf(page.canonical);
      urls.canonical[id] = target;
      urls.mark(target, IS.canonicalTarget);
    }
    this.alternates.add(id, facts.hreflang ?? []);
    if (page.error) this.#add('cut');
    else if (page.wordCount === null) this.pageTypes.addFile(id);
    else this.#readHtml(page);
  }

  #countSessionId(name: string, url: string): void {
    const known = this.sessionIds.get(name) ?? { count: 0, url };
    const comesFirst = url.length < known.url.length || (url.length === known.url.length && url < known.url);
    this.sessionIds.set(name, { count: known.count + 1, url: comesFirst ? url : known.url });
  }

  #readNoindexPage(page: CrawledRow): void {
    const { id, facts } = page;
    const isUtility = this.pageTypes.is(id, ['utility', 'search']);
    const signs = [isUtility, facts.nofollow, this.urls.is(id, IS.parameterised)];
    if (signs.filter(Boolean).length >= 2) this.#toolPages[id] = 1;
    if (!isUtility && notFoundNoticeOn(page)) this.hiddenErrorPages.add(id);
  }

  #readHtml(page: CrawledRow): void {
    const { urls } = this;
    const { id, url, facts } = page;
    this.#add('html');
    urls.mark(id, IS.html);
    if (facts.has_empty_app_root && facts.script_count && page.wordCount! < SHELL_WORDS) {
      urls.mark(id, IS.appShell);
      this.#add('shell');
    }
    if (facts.noindex) this.#add('noindex');
    const platforms = this.platforms.add(id, facts);
    this.pageTypes.addPage(id, page, platforms);
    if (isLaterPart(page, platforms)) urls.mark(id, IS.laterPage);
    if (facts.has_placeholder_text) urls.mark(id, IS.hasPlaceholderText);
    if (facts.noindex) this.#readNoindexPage(page);
    if (facts.next) urls.nextPage[id] = urls.idOf(facts.next[0]?.url);
    if (facts.element_ids) this.elementIds.add(id, facts.element_ids);
    for (const { action, method, search_parameter: name } of facts.forms ?? []) {
      if (!action || !name || method !== 'get') continue;
      const target = action.split('?', 1)[0]!;
      const known = this.searchForms.get(target);
      if (known ? name < known : this.searchForms.size < MOST_SEARCH_FORMS) this.searchForms.set(target, name);
    }
    this.templates.add(id, url, facts.outline ?? '', page.isIndexable === 1);
    if (!page.isIndexable) return;

    this.#add('indexable');
    urls.mark(id, IS.indexable);
    if (!fitsPhones(facts)) this.#add('not-for-phones');
    if (TITLE_SEPARATOR.test(page.title ?? '')) this.#add('titles-in-parts');
    if (text.hasCapitals(url)) this.#add('capitals');
    if (!page.canonical && facts.canonicals?.some((each) => each.source === 'body' && each.url !== url))
      urls.mark(id, IS.meantAsCopy);
    if (!urls.is(id, IS.appShell | IS.meantAsCopy)) this.duplicates.add(page);
  }
}
