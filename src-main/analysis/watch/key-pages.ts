import { severityRank } from '../../../src-shared/audit/model';
import { localName, plural } from '../../../src-shared/text/format';
import { parseStartUrl } from '../../../src-shared/urls/start-url';
import { siteKeyOf } from '../../../src-shared/urls/url-parts';
import type { Schedule } from '../../../src-shared/watch/schedule';
import { rulesOf } from '../../storage/audit/rules';
import { CrawlReader } from '../../storage/compare/crawl-reader';
import type { Db } from '../../storage/database';
import { newestCrawlOf, topPages } from '../../storage/watch/inputs';
import { memoryOf, type PageState } from '../../storage/watch/memory';
import { getSession } from '../../storage/workspace/sessions';
import { becameNonIndexable } from '../checks/between';
import type { Fetcher } from '../verify/recrawl';
import { mostSeriousFirst, regressionsFrom, titled, type Worsening } from './regressions';
import { isRefusal, looksBlocked, NOT_FETCHED, robotsChanges, siteNotices, type Judgement } from './site-state';
import { spotCheck, type SpotCheck } from './spot-check';

/** `cause` is the same for the changes that are told together. */
type Change = Omit<Worsening, 'urls'> & { cause: string; url: string; detail: string };

const isRedirect = ({ status }: PageState): boolean => status !== null && status >= 300 && status < 400;

const isFailing = ({ status, isDown }: PageState): boolean => isDown || status! >= 400;

function changesOn(before: PageState, now: PageState): Change[] {
  const { url, loss } = now;
  // A key page need not be indexable, as a checkout is not. It has still got worse if it stops working.
  const hasBroken = isRedirect(before) ? !isRedirect(now) && loss : before.status === 200 && isFailing(now);
  if ((!before.isIndexable && !hasBroken) || (before.isDown && now.isDown)) return [];
  if (loss) {
    const { event, state, severity } = loss;
    const earlier = before.isIndexable ? 'was indexable' : isRedirect(before) ? 'redirected' : 'worked';
    const detail = `It ${earlier}, and now ${state}`;
    return [
      { cause: event, checkId: becameNonIndexable.id, severity, url, detail, describe: (pages) => `${pages} ${event}` },
    ];
  }
  return now.findings
    .filter(({ checkId }) => !before.findings.some((earlier) => earlier.checkId === checkId))
    .map(({ checkId, severity, title, detail }) => ({
      cause: checkId,
      checkId,
      severity,
      url,
      detail,
      describe: titled(title),
    }));
}

/** The start URL, the pages that the user chose, and the top ones of the project's newest crawl. */
function pagesToWatch(db: Db, schedule: Schedule) {
  const { urls: chosen, top } = schedule.keyPages!;
  const typed = parseStartUrl(schedule.urls[0]!);
  const crawlId = newestCrawlOf(db, schedule.projectId, siteKeyOf(typed.url));
  const crawled = crawlId ? getSession(db, crawlId) : undefined;
  // Only a crawl can tell that a site which was typed without a scheme has no https.
  const start =
    typed.schemeGuessed && crawled?.origin.startsWith('http:') ? typed.url.replace('https:', 'http:') : typed.url;
  // A path belongs to the address that the start URL redirects to, if it does.
  const chosenUrls = chosen.map((path) => parseStartUrl(new URL(path, crawled?.origin ?? start).href).url);
  const topUrls = crawlId ? topPages(db, crawlId, top).map(({ url }) => url) : [];
  const watched = new Set([start, ...chosenUrls, ...topUrls]);
  return { crawlId, chosenUrls, watched, isSchemeUnknown: typed.schemeGuessed && !crawled };
}

/** Checks a schedule's key pages and robots.txt against its last good run. */
export async function checkKeyPages(db: Db, schedule: Schedule, fetcher: Fetcher): Promise<Judgement> {
  const { projectId, settings } = schedule;
  const { crawlId, chosenUrls, watched, isSchemeUnknown } = pagesToWatch(db, schedule);
  const memory = memoryOf(db, schedule.id);
  const earlier = new Map(memory.keyPages?.map((page) => [page.url, page]));
  // A page may have left the top ones because a crawl saw it break, so it is looked at once more.
  const spot = { urls: [...watched, ...earlier.keys()], settings, rules: rulesOf(db, projectId) };

  const changesIn = ({ pages }: SpotCheck) =>
    [...pages.values()]
      .flatMap((page) => (earlier.has(page.url) ? changesOn(earlier.get(page.url)!, page) : []))
      .filter(({ severity }) => severityRank(severity) <= severityRank(schedule.severity));
  const first = await spotCheck(spot, fetcher);
  const firstChanges = changesIn(first);
  const isQuiet = !first.failure && !firstChanges.length && !robotsChanges(memory.robots, first.robots).length;
  const last = isQuiet ? first : await spotCheck(spot, fetcher);
  const mayLackHttps = isSchemeUnknown && !memory.keyPages && last.failure?.startsWith(NOT_FETCHED);
  if (last.failure)
    return { failure: last.failure + (mayLackHttps ? ' If the site has no https, write its URL with http://.' : '') };
  const refused = [...last.pages.values()].filter(
    ({ url, status }) => isRefusal(status) && earlier.get(url)?.isIndexable,
  );
  if (looksBlocked(refused.length, earlier.size))
    return { failure: `Silkmap was blocked: ${plural(refused.length, 'key page')} refused it.` };

  const isSeenTwice = ({ url, cause }: Change) => firstChanges.some((each) => each.url === url && each.cause === cause);
  const { confirmed = [], doubtful = [] } = Object.groupBy(changesIn(last), (change) =>
    isSeenTwice(change) ? 'confirmed' : 'doubtful',
  );
  const worsenings = [...Map.groupBy(confirmed, ({ cause }) => cause).values()].map((changes) => ({
    ...changes[0]!,
    urls: changes.map(({ url, detail }) => ({ url, detail })),
  }));
  const stateToKeep = (url: string) => {
    const before = earlier.get(url);
    const now = last.pages.get(url);
    // A page that was held back, or that changed only between the two fetches, is judged by the next run.
    if (!now || doubtful.some((change) => change.url === url)) return before ?? [];
    return now.isDown && before ? { ...before, isDown: true } : now;
  };
  const landingOf = (url: string) => last.landings.get(url) ?? url;
  const withLandings = new Set([...watched].flatMap((url) => [url, landingOf(url)]));
  const unfit = chosenUrls.flatMap((url) => {
    const loss = last.pages.get(landingOf(url))?.loss;
    return loss ? ` ${localName(url, new URL(url).origin)} ${loss.state}.` : [];
  });
  const told = siteNotices(memory, last);
  const lacksTop =
    schedule.keyPages!.top && !crawlId ? ' The top pages will be added once the project has a crawl of the site.' : '';
  return {
    regressions: regressionsFrom(worsenings, crawlId ? new CrawlReader(db, crawlId) : undefined).sort(mostSeriousFirst),
    notices: told.notices,
    summary: `Checked ${plural(watched.size, 'page')} and robots.txt${memory.keyPages ? ': nothing to report' : ', to compare the next run with'}.${unfit.join('')}${lacksTop}`,
    memory: { ...told.memory, keyPages: [...withLandings].flatMap(stateToKeep) },
  };
}
