import { INDEXABILITY_REASON } from '../../../src-shared/crawl/indexability';
import { isThrottling, verdictOf } from '../../extract/verdict';
import type { CrawledRow } from '../../storage/audit/input-rows';
import type { AuditInputs } from '../../storage/audit/inputs';
import type { Alternates } from './alternates';
import type { Duplicates } from './duplicates';
import type { ElementIds } from './element-ids';
import { isLaterPart } from './infer-page-type';
import { notFoundNoticeOn } from './not-found';
import type { PageTypes } from './page-types';
import type { Platforms } from './platforms';
import type { RelatedPages } from './related-pages';
import type { Staging } from './staging';
import type { Templates } from './templates';
import { TITLE_SEPARATOR } from './title-parts';
import { IS, type UrlIndex } from './url-index';
import { hasCapitals } from './url-text';
import { fitsPhones } from './viewport';

/** A page with fewer words than this, a script and an empty app root, gets its content by script. */
const SHELL_WORDS = 20;
const MOST_SEARCH_FORMS = 100;

/** The parts of a `Site` that its pages are entered in. They are described there. */
interface SiteParts {
  inputs: AuditInputs;
  staging: Staging | undefined;
  urls: UrlIndex;
  alternates: Alternates;
  duplicates: Duplicates;
  templates: Templates;
  platforms: Platforms;
  pageTypes: PageTypes;
  elementIds: ElementIds;
  related: RelatedPages;
  searchForms: Map<string, string>;
  sessionIds: Map<string, { count: number; url: string }>;
  throttled: { id: number; status: number; vendor: string | undefined }[];
  redirects: number[];
  notFound: number[];
  hiddenErrorPages: Set<number>;
  home: number;
  tallyUp(what: string): void;
}

/** Takes what a `Site` keeps of each page from its row. */
export class PageReader {
  constructor(
    private readonly site: SiteParts,
    /**
     * The pages whose canonical redirects back to them, as a wrong trailing slash does. The canonical is reported, and the
     * pages are judged as if it were right, or else none of their other faults would show.
     */
    private readonly ownOriginals: Set<number>,
    /** It is set to 1 for each page that has the signs of a tool's page. */
    private readonly toolPages: Uint8Array,
  ) {}

  read(page: CrawledRow): void {
    const { site } = this;
    const { urls } = site;
    site.staging?.treatAsLive(page);
    const { id, url, status, facts } = page;
    site.tallyUp('pages');
    if (page.isStart) {
      urls.mark(id, IS.start);
      site.home ||= id;
    }
    if (page.indexabilityReason === INDEXABILITY_REASON.blocked) urls.mark(id, IS.disallowed);
    if (page.isIndexable) {
      site.tallyUp('indexable-urls');
      urls.mark(id, IS.indexableUrl);
    }
    const headers = () => site.inputs.headers(id);
    const { errorKind, error } = page;
    const isChallenge = !!facts.challenge;
    if (verdictOf({ url, status, errorKind, error, isOnSite: true, isChallenge, headers }) === 'broken')
      urls.mark(id, status === null ? IS.broken | IS.noResponse : IS.broken);
    if (status === null) return site.tallyUp(page.skipReason ?? (errorKind ? 'failed' : 'queued'));

    urls.status[id] = status;
    if (isChallenge || isThrottling(status, headers)) {
      urls.mark(id, IS.throttled);
      site.throttled.push({ id, status, vendor: facts.challenge });
      return site.tallyUp('throttled');
    }
    site.tallyUp('answered');
    urls.mark(page.redirectId ?? page.refreshId ?? 0, IS.redirectTarget);
    for (const name of facts.session_ids ?? []) this.#countSessionId(name, url);
    if (page.hopId) {
      urls.redirect[id] = page.hopId;
      site.related.addRedirect(id, page.hopId);
      urls.mark(id, IS.redirecting);
      site.redirects.push(id);
    }
    if (status === 404 && facts.main_word_count) site.notFound.push(id);
    if (status !== 200) return;

    if (facts.noindex) urls.mark(id, IS.noindex);
    if (page.canonical && page.canonical !== url) {
      if (!this.ownOriginals.has(id)) urls.mark(id, IS.canonicalised);
      else if (!facts.noindex) page.isIndexable = 1;
      const target = urls.idOf(page.canonical);
      urls.canonical[id] = target;
      urls.mark(target, IS.canonicalTarget);
    }
    site.alternates.add(id, facts.hreflang ?? []);
    if (page.error) site.tallyUp('cut');
    else if (page.wordCount === null) site.pageTypes.addFile(id);
    else this.#readHtml(page);
  }

  #countSessionId(name: string, url: string): void {
    const { site } = this;
    const known = site.sessionIds.get(name) ?? { count: 0, url };
    const comesFirst = url.length < known.url.length || (url.length === known.url.length && url < known.url);
    site.sessionIds.set(name, { count: known.count + 1, url: comesFirst ? url : known.url });
  }

  #readNoindexPage(page: CrawledRow): void {
    const { site } = this;
    const { id, facts } = page;
    const isUtility = site.pageTypes.is(id, ['utility', 'search']);
    const signs = [isUtility, facts.nofollow, site.urls.is(id, IS.parameterised)];
    if (signs.filter(Boolean).length >= 2) this.toolPages[id] = 1;
    if (!isUtility && notFoundNoticeOn(page)) site.hiddenErrorPages.add(id);
  }

  #readHtml(page: CrawledRow): void {
    const { site } = this;
    const { urls } = site;
    const { id, url, facts } = page;
    site.tallyUp('html');
    urls.mark(id, IS.html);
    if (facts.has_empty_app_root && facts.script_count && page.wordCount! < SHELL_WORDS) {
      urls.mark(id, IS.appShell);
      site.tallyUp('shell');
    }
    if (facts.noindex) site.tallyUp('noindex');
    const platforms = site.platforms.add(id, facts);
    site.pageTypes.addPage(id, page, platforms);
    if (isLaterPart(page, platforms)) urls.mark(id, IS.laterPage);
    if (facts.has_placeholder_text) urls.mark(id, IS.hasPlaceholderText);
    if (facts.noindex) this.#readNoindexPage(page);
    if (facts.next) urls.nextPage[id] = urls.idOf(facts.next[0]?.url);
    if (facts.element_ids) site.elementIds.add(id, facts.element_ids);
    for (const { action, method, search_parameter: name } of facts.forms ?? []) {
      if (!action || !name || method !== 'get') continue;
      const target = action.split('?', 1)[0]!;
      const known = site.searchForms.get(target);
      if (known ? name < known : site.searchForms.size < MOST_SEARCH_FORMS) site.searchForms.set(target, name);
    }
    site.templates.add(id, url, facts.outline ?? '', page.isIndexable === 1);
    if (!page.isIndexable) return;

    site.tallyUp('indexable');
    urls.mark(id, IS.indexable);
    if (!fitsPhones(facts)) site.tallyUp('not-for-phones');
    if (TITLE_SEPARATOR.test(page.title ?? '')) site.tallyUp('titles-in-parts');
    if (hasCapitals(url)) site.tallyUp('capitals');
    if (!page.canonical && facts.canonicals?.some((each) => each.source === 'body' && each.url !== url))
      urls.mark(id, IS.meantAsCopy);
    if (!urls.is(id, IS.appShell | IS.meantAsCopy)) site.duplicates.add(page);
  }
}
