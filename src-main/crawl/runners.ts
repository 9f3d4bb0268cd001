import type { Copier } from '../offline/copier';
import type { QueuedNonPage } from '../storage/crawl/non-page-queue';
import type { QueuedPage } from '../storage/crawl/page-queue';
import type { QueuedSitemap } from '../storage/crawl/sitemap-queue';
import { saveRendering } from '../storage/pages/renderings';
import { copyRunner } from './copying';
import type { PageFeed } from './page-feed';
import type { CrawlContext } from './plan';
import type { Frontier } from './queue/frontier';
import { QueueRunner, type PendingWrite, type WriteQueue } from './queue/lane';
import type { Retractions } from './queue/retractions';
import type { PageRendering } from './rendering/page-rendering';
import type { FeedPlace } from './requests/request';
import { NON_PAGE_OPTIONS } from './requests/requester';

/**
 * How many items of each queue are in memory. It is enough to keep the workers busy while some hosts or retries wait.
 */
const ITEMS_IN_MEMORY = 500;
/**
 * A crawl with a page or depth limit stops reading sitemaps at this many URLs, or at the page limit if that is higher.
 */
const MAX_LISTED_WHEN_LIMITED = 50_000;

interface RunnerContext extends CrawlContext {
  writes: WriteQueue;
  frontier: Frontier;
  retractions: Retractions;
  rendering: PageRendering | undefined;
  copier: Copier | undefined;
  feed: PageFeed | undefined;
}

function nextSitemap({ session, recorder: { sitemaps }, frontier, writes }: RunnerContext): QueuedSitemap[] {
  const { maxPages } = session.settings;
  const file = sitemaps.next();
  if (!file) return [];
  if (!frontier.isLimited || sitemaps.listed < Math.max(MAX_LISTED_WHEN_LIMITED, maxPages ?? 0)) return [file];
  writes.post(() => sitemaps.skipRest(maxPages ? 'max-pages' : 'max-depth'));
  return [];
}

async function readSitemap(context: RunnerContext, file: QueuedSitemap): Promise<PendingWrite> {
  const { requester, recorder, retractions } = context;
  const hops = await requester.follow(file.url, { purpose: 'sitemap' });
  return retractions.retractable('sitemaps', file, hops, () => recorder.recordSitemap(file, hops));
}

async function fetchPage(context: RunnerContext, page: QueuedPage, place?: FeedPlace): Promise<PendingWrite> {
  const { db, session, requester, recorder, retractions, rendering, copier } = context;
  const staging = copier?.stagingFor(page.url, page.anchor);
  const fetch = () =>
    page.followsWithCookies
      ? requester.pageBehindCookies(page.url, staging, place)
      : requester.page(page.url, staging, place);
  const hop = await (rendering?.page(fetch) ?? fetch());
  return retractions.retractable('pages', page, [hop], () => {
    copier?.recordPage(hop, staging !== undefined);
    recorder.recordPage(page, hop);
    if (hop.rendered) saveRendering(db, session.id, page.id, hop.rendered);
  });
}

async function requestNonPage(context: RunnerContext, nonPage: QueuedNonPage): Promise<PendingWrite> {
  const { requester, recorder, retractions, copier } = context;
  const hops = await requester.follow(nonPage.url, NON_PAGE_OPTIONS[nonPage.kind]);
  return retractions.retractable('non-pages', nonPage, hops, () => {
    recorder.recordNonPage(nonPage, hops);
    if (!copier?.stagingFor(nonPage.url)) copier?.recordUnsaved(hops.at(-1)!);
  });
}

/** A runner for each of a crawl's queues. Only the pages' runner works until the start URLs have settled the scope. */
export function makeRunners(context: RunnerContext) {
  const { session, recorder, requester, writes, frontier, retractions, rendering, copier, feed } = context;
  if (feed) feed.pagesAtOnce = () => rendering?.pagesAtOnce ?? session.settings.workers;
  const sitemapRunner = new QueueRunner(
    1,
    writes,
    () => nextSitemap(context),
    (file) => readSitemap(context, file),
  );
  const pageRunner = new QueueRunner(
    ITEMS_IN_MEMORY + session.settings.workers,
    writes,
    (count, active) => frontier.next(count, active, recorder.sitemaps.next() !== undefined),
    (page) => feed?.withPlace((place) => fetchPage(context, page, place)) ?? fetchPage(context, page),
  );
  const nonPageRunners = [false, true].map(
    (offSite) =>
      new QueueRunner(
        ITEMS_IN_MEMORY,
        writes,
        (count) => recorder.nonPages.head(offSite, count),
        (nonPage) => requestNonPage(context, nonPage),
      ),
  );
  const copyRunners = copier ? [copyRunner(ITEMS_IN_MEMORY, writes, copier, requester, retractions)] : [];
  return { pageRunner, runners: [sitemapRunner, ...nonPageRunners, ...copyRunners, pageRunner] };
}
