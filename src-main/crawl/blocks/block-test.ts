import { isNotFound } from '../../fetch/status';
import { mergeCookies } from '../requests/cookies';
import { deservesRetry, type CrawlRequest } from '../requests/request';
import type { Visit } from '../requests/visit';
import { isSignOfLife } from '../outages/outage-probes';
import { hasCollapsed, lookKey, readAnswer } from './answers';
import { asGoodPage, type Doubt, type Doubts } from './doubts';
import { topFolderOf, withoutRepeats, type GoodPage, type GoodPages } from './good-pages';
import { isRateLimited } from './rate-limit';

/** A good page that no longer opens, with what came in its place. */
export interface ChangedPage {
  page: GoodPage;
  visit: Visit;
  likeness: string | undefined;
  /** The cookies that the site set, without which the page may not open. */
  cookie: string | undefined;
}

export type SendProbe = (request: Pick<CrawlRequest, 'url' | 'purpose' | 'cookie' | 'method'>) => Promise<Visit>;

/** One page may really have changed, so a block is believed only if a second has too, where there is one. */
const PAGES_THAT_MUST_CHANGE = 2;

/** The probes that tell whether the doubted answers of one origin are their URLs' own, or those of a block. */
export class BlockTest {
  constructor(
    private readonly doubts: Doubts,
    private readonly goodPages: GoodPages,
    private readonly isSignedIn: boolean,
    private readonly sendProbe: SendProbe,
  ) {}

  /** Requests good pages again. Returns one that has changed, if the crawler is shut out. */
  async findBlock({ request, response, type, receivedAt }: Doubt): Promise<ChangedPage | undefined> {
    const { doubts, goodPages } = this;
    const near = goodPages.near(request.url);
    if (this.isSignedIn && type === 'refusal') {
      // Public pages go on opening when a login has expired, so one page that has changed is enough.
      const folder = topFolderOf(request.url);
      const justBefore = doubts.all.findLast(
        (doubt) =>
          doubt.receivedAt < receivedAt && topFolderOf(doubt.request.url) === folder && doubts.isDistinctPage(doubt),
      );
      const pages = [justBefore ? asGoodPage(justBefore) : near[0], ...goodPages.overall];
      for (const page of withoutRepeats(pages)) {
        const changed = await this.ask(page, request.cookie);
        if (changed) return changed;
      }
      return undefined;
    }
    // A folder may really be deleted during a crawl. A 404 is a block only if the whole site gives it.
    const pages = isNotFound(response.status) ? goodPages.overall : near;
    let first: ChangedPage | undefined;
    for (const page of pages.slice(0, PAGES_THAT_MUST_CHANGE)) {
      const changed = await this.ask(page, request.cookie);
      if (!changed) return undefined;
      first ??= changed;
      // The next probe would have to wait out the limit, and could tell no more.
      if (isRateLimited(changed.visit.response)) break;
    }
    return first;
  }

  /** Requests one good page again. Undefined if it has not changed, or has changed in a way of its own. */
  async ask(page: GoodPage, cookie: string | undefined): Promise<ChangedPage | undefined> {
    const visit = await this.sendProbe({ url: page.url, purpose: 'page', cookie: mergeCookies(page.cookie, cookie) });
    const answer = readAnswer(page.url, 'page', visit, false);
    const changed = { page, visit, cookie, likeness: answer?.likeness };
    // A firewall that has lost patience drops the connection.
    if (!answer) return isSignOfLife(visit) ? undefined : changed;
    const { type, likeness, look } = answer;
    const isShared = this.doubts.all.some((doubt) => doubt.likeness === likeness && doubt.request.url !== page.url);
    if (!look) return type === 'refusal' || isShared ? changed : undefined;
    if (lookKey(look) === lookKey(page)) return undefined;
    return isShared || hasCollapsed(look, page) ? changed : undefined;
  }

  /** Requests a doubted URL again. If it opens now, there was a block, which lifted before it could be seen. */
  async opensNow(doubt: Doubt): Promise<boolean> {
    const { url, purpose, cookie, method } = doubt.request;
    // The transport retries some answers anyway, and a page's own request may not be safe to repeat.
    if (deservesRetry(doubt) || purpose === 'embedded') return false;
    const visit = await this.sendProbe({ url, purpose, cookie, method });
    const answer = readAnswer(url, purpose, visit, this.isSignedIn);
    return answer ? answer.type === 'page' && answer.likeness !== doubt.likeness : visit.response.status === 200;
  }
}
