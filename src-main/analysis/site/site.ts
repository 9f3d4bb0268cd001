import type { PageTypeRule } from '../../../src-shared/audit/page-types';
import { localName } from '../../../src-shared/text/format';
import type { Settings } from '../../../src-shared/settings';
import type { ImportedFact } from '../../../src-shared/crawl/imported';
import { RobotsFile } from '../../crawl/robots/file';
import { verdictOfChain } from '../../extract/verdict';
import { BINS } from '../../extract/words';
import type { SitemapRow } from '../../storage/audit/input-rows';
import type { AuditInputs } from '../../storage/audit/inputs';
import { partProgress, type ReportProgress } from '../running/progress';
import { Alternates } from './alternates';
import { Duplicates } from './duplicates';
import { ElementIds } from './element-ids';
import { memoised } from './collections';
import { readExternalLinks, readResources, type BrokenResource } from './non-pages';
import { PageTypes } from './page-types';
import { Platforms } from './platforms';
import { PageReader } from './read-pages';
import { readUrls } from './read-urls';
import { RelatedPages } from './related-pages';
import { Staging } from './staging';
import { Templates } from './templates';
import { IS, UrlIndex } from './url-index';
import * as text from './url-text';
import type { MainText } from '../content/main-text';

export const SEARCH_BOT = 'googlebot';
const ERROR_PAGES_SAMPLED = 5;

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
    const ownOriginals = new Set(inputs.pagesWithReturningCanonical());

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
    const pageReader = new PageReader(this, ownOriginals, this.#toolPages);
    for (const page of inputs.crawledPages()) {
      pageReader.read(page);
      reading(this.count('pages') / pageCount);
    }
    this.elementIds.readFragments(inputs, partProgress(reportProgress, 'index', 0.9, 0.95));
    readExternalLinks(inputs, urls, this.tallyUp);
    this.brokenResources = readResources(inputs, this.tallyUp);
    for (const [index, { id: sitemapId }] of this.sitemaps.entries()) {
      reportProgress('index', 0.95);
      for (const { url, alternates } of inputs.sitemapEntries(sitemapId)) {
        const id = urls.idOf(url);
        urls.mark(id, IS.inSitemap);
        this.listedIn[id] = index;
        this.alternates.add(id, alternates);
      }
    }
    for (const id of ownOriginals) if (urls.is(urls.canonical[id]!, IS.inSitemap)) urls.mark(id, IS.inSitemap);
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

  readonly tallyUp = (what: string): void => {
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
}
