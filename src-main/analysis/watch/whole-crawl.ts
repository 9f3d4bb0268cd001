import { SEVERITIES, severityRank } from '../../../src-shared/audit/model';
import { formatCount, plural } from '../../../src-shared/text/format';
import type { Schedule } from '../../../src-shared/watch/schedule';
import { listFixes, listPageFindings } from '../../storage/audit/results';
import type { Db } from '../../storage/database';
import { regressionsOf, type RegressionRow } from '../../storage/watch/inputs';
import { memoryOf, type Loss, type WatchMemory } from '../../storage/watch/memory';
import { becameNonIndexable } from '../checks/between';
import { declarationOf } from '../checks/declarations';
import { compareCrawls } from '../compare/compare';
import { AuditedCrawl } from '../compare/crawl';
import { robotsRulesOf } from '../compare/file-changes';
import { lossByStatus, lossOf } from '../compare/losses';
import type { Fetcher } from '../verify/recrawl';
import { verifyFix } from '../verify/verify';
import { mostSeriousFirst, regressionsFrom, titled, type Worsening } from './regressions';
import {
  CERTIFICATE_CHECK,
  expiringCertificates,
  failureOf,
  isDown,
  isRefusal,
  looksBlocked,
  robotsChanges,
  siteNotices,
  type Judgement,
} from './site-state';
import { spotCheck, type SpotCheck } from './spot-check';

/** Of the pages that have one cause, so many are fetched again. */
const PAGES_FETCHED_AGAIN = 50;
/** A smaller fall in indexable pages is ordinary editing. */
const LEAST_FALL = { share: 0.1, pages: 5 };
const FORMER_PAGE_CHECK = 'former-page-missing';

interface LostPage {
  url: string;
  checkId: string;
  loss: Loss;
}

function lostPagesIn(rows: RegressionRow[], crawl: AuditedCrawl, indexableBefore: string[]): LostPage[] {
  const lostAt = (url: string) => {
    const page = crawl.pageAt(url);
    if (page) crawl.treatAsLive(page);
    const loss = page && lossOf(page);
    return loss ? { url, checkId: becameNonIndexable.id, loss } : [];
  };
  return [
    ...rows.flatMap(({ url, checkId, severity }) => {
      if (checkId === FORMER_PAGE_CHECK) return { url, checkId, loss: { ...lossByStatus(404), severity } };
      return checkId === becameNonIndexable.id ? lostAt(url) : [];
    }),
    // The baseline does not have these as indexable, though they were.
    ...indexableBefore.flatMap(lostAt),
  ];
}

/** Leaves out the pages that are indexable again. If all that were fetched again are, the rest are taken to be too. */
function stillLost(alike: LostPage[], { pages }: SpotCheck): LostPage[] {
  const isLost = ({ url }: LostPage) => !pages.get(url)?.isIndexable;
  return alike.slice(0, PAGES_FETCHED_AGAIN).some(isLost) ? alike.filter(isLost) : [];
}

function worseningOf(alike: LostPage[]): Worsening {
  const { checkId, loss } = alike[0]!;
  const urls = alike.map(({ url }) => ({ url, detail: `It was indexable, and now ${loss.state}` }));
  return { checkId, severity: loss.severity, urls, describe: (pages) => `${pages} ${loss.event}` };
}

const worstOf = (rows: RegressionRow[]): RegressionRow =>
  rows.reduce((a, b) => (severityRank(b.severity) < severityRank(a.severity) ? b : a));

/** The findings that the last run doubted and this crawl has again. The comparison takes them for old ones. */
function seenAgain({ doubted = [] }: WatchMemory, crawl: AuditedCrawl): RegressionRow[] {
  if (!doubted.length) return [];
  const { db, sessionId } = crawl;
  const keys = new Map(listFixes(db, sessionId).map(({ id, key }) => [id, key]));
  return doubted.flatMap(({ url, checkId }) => {
    const pageId = crawl.idOf(url);
    const found = pageId && listPageFindings(db, { sessionId, pageId }).find((each) => each.checkId === checkId);
    if (!found) return [];
    return { url, checkId, severity: found.severity, detail: found.detail, fixKey: keys.get(found.fixId!) ?? null };
  });
}

/** Sorts the regressions other than lost pages by whether a second fetch shows them. */
async function confirmFindings(rows: RegressionRow[], crawl: AuditedCrawl, fetcher: Fetcher) {
  const { db, sessionId } = crawl;
  const confirmed: RegressionRow[][] = [];
  const doubted: RegressionRow[][] = [];
  for (const alike of Map.groupBy(rows, ({ fixKey, checkId }) => fixKey ?? checkId).values()) {
    // The other findings of a fix follow from its worst ones.
    const { checkId, fixKey: key } = worstOf(alike);
    const own = alike.filter((row) => row.checkId === checkId);
    const wanted = { sessionId, maxPages: PAGES_FETCHED_AGAIN, onlyUrls: own.map(({ url }) => url) };
    const verdict = key ? (await verifyFix(db, { ...wanted, key }, fetcher)).verdict : 'unknown';
    // A check that needs the whole site cannot be repeated on a few pages, so the crawl's word stands.
    if (verdict === 'present' || (verdict === 'unknown' && !declarationOf(checkId).timing)) confirmed.push(own);
    else if (!declarationOf(checkId).timing) doubted.push(own);
  }
  const worsenings = [...Map.groupBy(confirmed.flat(), ({ checkId }) => checkId)].map(([checkId, alike]) => ({
    checkId,
    severity: worstOf(alike).severity,
    urls: alike.map(({ url, detail }) => ({ url, detail })),
    describe: titled(crawl.results.get(checkId)!.title),
  }));
  return { worsenings, doubted: doubted.flat().map(({ url, checkId }) => ({ url, checkId })) };
}

function fallInPages(before: AuditedCrawl, after: AuditedCrawl, recovered: number): string[] {
  const had = before.audit.indexablePages;
  const has = after.audit.indexablePages + recovered;
  const areWhole = [before, after].every(({ incompleteReason, wasThrottled }) => !incompleteReason && !wasThrottled);
  const isFall = areWhole && had - has >= Math.max(LEAST_FALL.pages, LEAST_FALL.share * had);
  return isFall ? [`Indexable pages fell from ${formatCount(had)} to ${formatCount(has)}.`] : [];
}

/** Why a crawl that read some pages still cannot be held against its baseline. */
function failureBeside(before: AuditedCrawl, after: AuditedCrawl, lost: LostPage[]): string | undefined {
  const refused = lost.filter(({ url }) => isRefusal(after.pageAt(url)?.status)).length;
  if (looksBlocked(refused, before.audit.indexablePages))
    return `Silkmap was blocked: ${plural(refused, 'page')} that opened before refused it.`;
  const wasWhole = !after.incompleteReason;
  after.markIncompleteIfOnePage(before);
  const isLone = after.audit.htmlPages === 1 && before.audit.htmlPages > 1 && !lost.length;
  const looksLikeNotice =
    (wasWhole && after.incompleteReason) || after.audit.trust.notes.some(({ kind }) => kind === 'lone-page');
  return isLone && looksLikeNotice
    ? 'Only one page opened, and it may be a login, a notice or a bot challenge.'
    : undefined;
}

/** Compares a scheduled crawl with the last good one, and fetches what got worse once more. */
export async function judgeCrawl(
  db: Db,
  schedule: Schedule,
  { sessionId, baselineSessionId }: { sessionId: number; baselineSessionId: number | undefined },
  fetcher: Fetcher,
): Promise<Judgement> {
  const after = new AuditedCrawl(db, sessionId);
  const failure = failureOf(after);
  if (failure) return { failure };
  const memory = memoryOf(db, schedule.id);
  const crawledRobots = robotsRulesOf(after);
  const site = { robots: crawledRobots && [...crawledRobots], certificates: expiringCertificates(after) };
  const crawled = `Crawled ${plural(after.session.progress.fetched, 'page')}`;
  if (!baselineSessionId)
    return { ...siteNotices(memory, site), regressions: [], summary: `${crawled}, to compare the next run with.` };

  const before = new AuditedCrawl(db, baselineSessionId);
  compareCrawls(db, baselineSessionId, sessionId, []);
  const severities = SEVERITIES.slice(0, severityRank(schedule.severity) + 1);
  const rows = regressionsOf(db, { sessionId, baselineSessionId }, severities).concat(seenAgain(memory, after));
  const isDownNow = (url: string) => {
    const page = after.pageAt(url);
    return page !== undefined && isDown(page);
  };
  // A page that this crawl did not reach may be down still.
  const { stillDown = [], back = [] } = Object.groupBy(memory.down ?? [], (url) =>
    isDownNow(url) || !after.pageAt(url) ? 'stillDown' : 'back',
  );
  const seemLost = lostPagesIn(rows, after, [...(memory.recovered ?? []), ...back]);
  const blocked = failureBeside(before, after, seemLost);
  if (blocked) return { failure: blocked };

  let losses = [...Map.groupBy(seemLost, ({ loss }) => loss.event).values()];
  if (losses.length || robotsChanges(memory.robots, site.robots).length) {
    const samples = losses.flatMap((alike) => alike.slice(0, PAGES_FETCHED_AGAIN).map(({ url }) => url));
    const urls = [after.session.startUrl, ...samples];
    const again = await spotCheck({ urls, settings: after.session.settings, rules: [] }, fetcher);
    losses = losses.map((alike) => stillLost(alike, again)).filter(({ length }) => length);
    site.robots = again.robots ?? site.robots;
  }
  const seemingUrls = new Set(seemLost.map(({ url }) => url));
  const recovered = [...seemingUrls.difference(new Set(losses.flat().map(({ url }) => url)))];
  // What else is found on a lost page comes from the same event.
  const others = rows.filter(({ url, checkId }) => !seemingUrls.has(url) && checkId !== CERTIFICATE_CHECK);

  const { worsenings, doubted } = await confirmFindings(others, after, fetcher);
  const wentDown = [
    ...losses.flat().map(({ url }) => url),
    ...others.map(({ url }) => url).filter((url) => before.pageAt(url)?.isIndexable),
  ].filter(isDownNow);

  const told = siteNotices(memory, site);
  const regressions = [
    // A lost page has its type and its category only in the baseline.
    ...regressionsFrom(losses.map(worseningOf), before),
    ...regressionsFrom(worsenings, after),
  ];
  return {
    regressions: regressions.sort(mostSeriousFirst),
    notices: [...fallInPages(before, after, recovered.length), ...told.notices],
    summary: `${crawled}: nothing to report.`,
    memory: { ...told.memory, recovered, doubted, down: [...new Set([...stillDown, ...wentDown])] },
  };
}
