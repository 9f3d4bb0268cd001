import { INDEXABILITY_REASON } from '../../../src-shared/crawl/indexability';
import type { RobotsDirective } from '../../extract/facts';
import { refreshOf, robotsVerdict } from '../../extract/directives';
import type { CrawledRow } from '../../storage/audit/input-rows';
import { originOf } from './url-text';

const keyOf = ({ agent, content, source }: RobotsDirective) => `${agent} ${content} ${source}`;

/**
 * Shows a staging site as it will be once it is live. What hides the whole site is taken away, or else no page would be
 * indexable, and every check of titles and content would pass unseen. Whatever hides the home page is taken to be site-wide.
 */
export class Staging {
  readonly #origin: string;
  /** Where the home page's canonical says that the site will live. */
  readonly #liveOrigin: string;
  readonly #blanket: Set<string>;

  constructor(
    home: Pick<CrawledRow, 'url' | 'facts'>,
    /** robots.txt disallows the whole site. */
    readonly isClosed: boolean,
  ) {
    const { robots = [], canonicals } = home.facts;
    this.#origin = originOf(home.url);
    this.#liveOrigin = originOf(canonicals?.[0]?.url ?? home.url);
    this.#blanket = new Set(robots.filter((directive) => robotsVerdict([directive]).noindex).map(keyOf));
  }

  /** The staging site's URL for one of the live site. */
  localise = (url: string): string =>
    url.startsWith(`${this.#liveOrigin}/`) ? this.#origin + url.slice(this.#liveOrigin.length) : url;

  treatAsLive(page: CrawledRow): void {
    const { facts } = page;
    if (this.isClosed && page.indexabilityReason === INDEXABILITY_REASON.blocked) page.indexabilityReason = null;
    if (page.status !== 200) return;
    facts.robots = facts.robots?.filter((directive) => !this.#blanket.has(keyOf(directive))) ?? [];
    Object.assign(facts, robotsVerdict(facts.robots));
    page.canonical &&= this.localise(page.canonical);
    const leavesAtOnce = page.refreshId !== null && refreshOf({ refreshes: facts.refreshes ?? [] })?.seconds === 0;
    const isHidden = page.indexabilityReason === INDEXABILITY_REASON.blocked || facts.noindex || leavesAtOnce;
    page.isIndexable = Number(!isHidden && (page.canonical ?? page.url) === page.url);
  }
}
