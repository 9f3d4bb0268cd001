import type { Handlers } from '../../../src-shared/calls/call';
import type { EXPLORE_CALLS } from '../../../src-shared/calls/explore';
import { robotsWarnings } from '../../crawl/robots/lines';
import { testUrls } from '../../crawl/robots/tester';
import { PackedReader } from '../../storage/packed';
import { getClickPath, getPage, getPageHtml } from '../../storage/pages/detail';
import { getRawHtml, getRendering, getScreenshot } from '../../storage/pages/renderings';
import { getRobots, robotsOrigins } from '../../storage/site/robots';
import { listSitemaps } from '../../storage/site/sitemaps';
import { Listings } from '../../storage/tables/listing';
import type { Scanner } from '../../storage/tables/scanner';
import { countPages, countRows, countValues, listFolder } from '../../storage/tables/tallies';
import { SLOW_ROBOTS, withinTime } from '../../storage/tables/time-limit';
import { Viewers } from '../viewers';

export function exploreReadHandlers(scanner: Scanner): Handlers<typeof EXPLORE_CALLS> {
  const { db } = scanner;
  const packed = new PackedReader(scanner);
  scanner.usedResources.findPacked = (uses) => packed.resourcesIn(uses);
  scanner.findPagesWithRows = (query) => packed.pagesWithRows(query);
  const listings = new Listings(scanner, (query, signal) => packed.list(query, signal));
  const viewers = new Viewers();
  return {
    listRows: ({ query, columns, offset, limit, isHeld, viewer }) =>
      viewers.serve(viewer, query, async (signal) => {
        const listing = await listings.get(query, isHeld, signal);
        return { total: listing.total, rows: listing.reader(columns)(offset, limit) };
      }),
    countRows: (input) =>
      viewers.serve(
        input.viewer,
        input,
        async (signal) => (await packed.countRows(input, signal)) ?? countRows(scanner, input, signal),
      ),
    countValues: async (input) => (await packed.countValues(input)) ?? countValues(scanner, input),
    countPages: (wanted) => countPages(scanner, wanted, (input) => packed.countRows(input)),
    listFolder: async (input) => (await packed.listFolder(input)) ?? listFolder(scanner, input),
    getPage: (page) => getPage(scanner, page),
    getPageHtml: (page) => getPageHtml(db, page),
    getRendering: (page) => getRendering(db, page),
    getRawHtml: (page) => getRawHtml(db, page) ?? getPageHtml(db, page),
    getScreenshot: (page) => getScreenshot(db, page),
    getClickPath: (page) => getClickPath(scanner, packed, page),
    listSitemaps: ({ sessionId }) => listSitemaps(db, sessionId),
    listRobotsOrigins: ({ sessionId }) => robotsOrigins(db, sessionId),
    getRobots: ({ sessionId, origin }) => getRobots(db, sessionId, origin),
    testRobots: ({ text, isCut, agent, urls, origin }) => ({
      warnings: robotsWarnings(text, isCut),
      results: withinTime(() => testUrls(text, agent, urls, origin), SLOW_ROBOTS, text + urls.length),
    }),
  };
}
