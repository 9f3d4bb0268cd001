import { severityRank, worstOf } from '../../../src-shared/audit/model';
import { deduplicator, type Location } from '../../../src-shared/audit/locations';
import { TOP_PAGES } from '../../storage/audit/results';
import type { AuditWriter, FixRecord } from '../../storage/audit/writer';
import type { ReportPartProgress } from '../running/progress';
import { addTo, memoised } from '../site/collections';
import type { Site } from '../site/site';
import { IS } from '../site/url-index';
import { areaOf, type Area } from './areas';
import type { Cause } from './cause';
import type { Check, Wording } from './check';
import type { CheckRun } from './check-run';
import { excuseOfType } from './excuses';
import { fixKey } from './fix-key';
import { placeId, placeOfPages, type FixPlace } from './fix-place';
import { describeFix } from './fix-wording';
import { groupCauses, type Group } from './grouping';
import { dueJobs, type DueJob } from './jobs';
import { namePages, type NamedSegment } from './name-pages';

/** A fault is "across the site" only if it is on this share of the pages that its check applies to. */
const NEARLY_EVERYWHERE = 0.85;

const needsFix = ({ severity }: Cause): boolean => severity !== 'information';

/** Returns a function that gives the cause at the root of another, whose fix clears both. */
function rootFinder(runs: CheckRun[], jobs: DueJob[], writer: AuditWriter): (cause: Cause) => Cause {
  const causesOf = memoised(
    (checkId: string) => runs.find(({ check }) => check.id === checkId)?.causes.filter(needsFix) ?? [],
  );
  const live = new Set(runs.flatMap(({ check }) => causesOf(check.id)));
  const byLocation = memoised(
    (checkId: string) =>
      new Map(causesOf(checkId).flatMap((cause) => writer.locations(cause).map((at) => [at, cause]))),
  );
  // Of the causes with a shared remedy, the most severe check's lead the fix.
  const sharing = [...live].filter(({ family }) => family.remedy?.isShared);
  sharing.sort((a, b) => severityRank(a.severity) - severityRank(b.severity) || a.checkId.localeCompare(b.checkId));
  const leaderOf = memoised((remedyId: string) => sharing.find(({ family }) => family.remedy!.id === remedyId));
  return function rootOf(cause: Cause): Cause {
    const { follows, checkId, family } = cause;
    const followed =
      follows && (follows.at ? byLocation(follows.checkId).get(follows.at) : causesOf(follows.checkId)[0]);
    const job = jobs.find(({ checks }) => checks.includes(checkId, 1) && needsFix(cause));
    const leader = family.remedy?.isShared && leaderOf(family.remedy.id);
    const parent = [cause.parent, followed, job?.leader, leader?.checkId === checkId ? undefined : leader].find(
      (each) => each && live.has(each),
    );
    return parent ? rootOf(parent) : cause;
  };
}

/** How many pages a check could have asked to change. */
function pagesOpenTo(check: Check, site: Site): number {
  const { urls } = site;
  let count = 0;
  for (let id = 0; id < urls.size; id++) {
    const isJudged = check.indexable ? urls.is(id, IS.indexable) && !urls.is(id, IS.laterPage) : urls.is(id, IS.html);
    if (isJudged && !urls.originalOf(id) && !site.isToolPage(id) && !excuseOfType(check, id, site)) count++;
  }
  return count;
}

/** The words of the remedy that all the causes share, or else those of their check. */
function wordingOf(check: Check, causes: Cause[]): Wording {
  const { remedy } = causes[0]!.family;
  if (remedy && causes.every(({ family }) => family.remedy?.id === remedy.id)) return { how: check.how, ...remedy };
  return { ...check, action: check.action ?? check.title };
}

function sharedArea(causes: Cause[]): Area | undefined {
  const area = areaOf(causes[0]!);
  return causes.every((cause) => areaOf(cause) === area) ? area : undefined;
}

/** The place by which a later crawl recognises a fix. One or two pages are known by their URLs, unless the fault is the layout's. */
function lastingPlace(check: Check, { place }: Group, pageCount: number, byUrls: FixPlace): FixPlace {
  if (check.isSiteWide) return { kind: 'site' };
  const isInLayout = place?.kind === 'template' || place?.kind === 'region';
  return (pageCount > 2 || isInLayout ? place : undefined) ?? byUrls;
}

/** Makes the fixes, most important first. */
export function planFixes(
  runs: CheckRun[],
  site: Site,
  { writer, segments }: { writer: AuditWriter; segments: NamedSegment[] },
  reportProgress: ReportPartProgress,
): FixRecord[] {
  const rankOf = (location: Location) => (typeof location === 'number' ? site.urls.rank[location]! : 0);
  // This breaks ties, because the order in which a large crawl's findings are stored depends on the URLs' ids.
  const turnOf = (location: Location) => (typeof location === 'number' ? site.urls.turn[location]! : 0);
  const pagesFor = memoised(({ check }: CheckRun) => pagesOpenTo(check, site));
  const jobs = dueJobs(runs, site, pagesFor);
  const distinct = deduplicator(site.urls.size);
  const rootOf = rootFinder(runs, jobs, writer);
  const followers = new Map<Cause, Cause[]>();
  for (const cause of runs.flatMap(({ causes }) => causes))
    if (rootOf(cause) !== cause) addTo(followers, rootOf(cause), cause);

  function fixFor(run: CheckRun, group: Group, job: DueJob | undefined, onRead: () => void) {
    const { check } = run;
    const locations = distinct(group.causes.map(writer.locations)).sort(
      (a, b) => rankOf(b) - rankOf(a) || turnOf(a) - turnOf(b),
    );
    const cleared = group.causes.flatMap((cause) => [cause, ...(followers.get(cause) ?? [])]);
    const byUrls = placeOfPages(locations, site, onRead);
    const wording: Wording = job ?? wordingOf(check, group.causes);
    const area = sharedArea(group.causes);
    const pageCount = locations.length;
    const htmlPages = locations.filter((at) => typeof at === 'number' && site.urls.is(at, IS.html)).length;
    const isAcrossSite = !!check.isSiteWide || (htmlPages > 2 && htmlPages >= pagesFor(run) * NEARLY_EVERYWHERE);
    const pages = namePages(locations, byUrls, site, segments);

    const task = area && area !== 'sidebar' && check.id.startsWith('link-') ? 'menu' : wording.task;
    const strongest = typeof locations[0] === 'number' ? locations[0] : 0;
    const platform = task && site.platforms.of(strongest).find(({ where }) => where?.[task]);
    const rank = locations.reduce<number>((sum, each) => sum + rankOf(each), 0);
    const pagerankShare = check.resource ? 0 : Math.min(1, rank / (site.totalRank || 1));
    const pageShare = Math.min(1, pageCount / (site.count('answered') || 1));
    return {
      ...describeFix(wording, group.causes, {
        urlCount: pageCount,
        pages,
        area,
        isAcrossSite,
        isOfSite: !!check.site && !check.url,
      }),
      reach: check.site && !check.losesPages ? 1 : (pageShare + pagerankShare) / 2,
      pagerankShare,
      rank: 0,
      checkId: check.id,
      severity: worstOf(cleared.map((cause) => cause.severity)),
      how: wording.how,
      platform: platform?.name ?? null,
      platformHow: platform?.where![task!] ?? null,
      placeId: placeId(lastingPlace(check, group, pageCount, byUrls)),
      pageCount,
      findingCount: cleared.reduce((sum, { count }) => sum + count, 0),
      topPages: locations.slice(0, TOP_PAGES),
      causes: cleared,
    };
  }

  const fixes: (FixRecord & { reach: number })[] = [];
  for (const [index, run] of runs.entries()) {
    const { check, causes } = run;
    const onRead = () => reportProgress(index / runs.length);
    const job = jobs.find(({ checks }) => checks[0] === check.id);
    const roots = causes.filter((cause) => rootOf(cause) === cause && needsFix(cause));
    roots.sort((a, b) => severityRank(a.severity) - severityRank(b.severity));
    const keys = new Set<string>();
    for (const [severity, alike] of Map.groupBy(roots, (cause) => cause.severity)) {
      for (const group of groupCauses(job ? { ...check, isOneFix: true } : check, alike, site)) {
        onRead();
        const key = fixKey(check.replaces ?? check.id, severity, group.identity, keys);
        keys.add(key);
        fixes.push({ ...fixFor(run, group, job, onRead), key });
      }
    }
  }

  fixes.sort(
    (a, b) => severityRank(a.severity) - severityRank(b.severity) || b.reach - a.reach || (a.key < b.key ? -1 : 1),
  );
  fixes.forEach((fix, index) => (fix.rank = index + 1));
  return fixes;
}
