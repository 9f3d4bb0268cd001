import { hash } from 'node:crypto';
import { HEALTH_WEIGHTS, severityRank, type Health, type Severity } from '../../../src-shared/audit/model';
import { shorten } from '../../../src-shared/format';
import { requestPath } from '../../fetch/request-path';
import type { AuditWriter, FixRecord } from '../../storage/audit/writer';
import { addTo } from '../site/packed';
import type { Site } from '../site/site';
import { UrlPattern } from '../site/url-pattern';
import type { Check } from './check';
import type { Cause, CheckRun } from './check-run';
import { changeOf, groupCauses } from './grouping';

const TOP_PAGES = 20;
/** A pattern is named from no more URLs than this, spread evenly over the fix. */
const PATTERN_SAMPLE = 1000;

type Location = number | string;

const worst = (severities: Severity[]): Severity =>
  severities.reduce((a, b) => (severityRank(b) < severityRank(a) ? b : a));

function patternOf(locations: Location[], site: Site): string {
  if (locations.length <= 2)
    return `on ${locations
      .map((each) => shorten(site.show(each), 90))
      .sort()
      .join(' and ')}`;
  const pattern = new UrlPattern();
  const step = Math.ceil(locations.length / PATTERN_SAMPLE);
  for (let at = 0; at < locations.length; at += step) {
    const location = locations[at]!;
    pattern.add(requestPath(typeof location === 'number' ? site.url(location) : location));
  }
  if (pattern.isTelling) return `on ${shorten(String(pattern), 90)}`;
  return locations.length * 2 >= site.count('html') ? 'across the site' : 'in several places';
}

/** Makes the fixes, most important first, and the health score that they add up to. */
export function planFixes(runs: CheckRun[], site: Site, writer: AuditWriter): { fixes: FixRecord[]; health: Health } {
  const rankOf = (location: Location) => (typeof location === 'number' ? site.urls.rank[location]! : 0);
  function extent(check: Check, locations: Location[]) {
    const pagerankShare = Math.min(
      1,
      locations.reduce<number>((sum, each) => sum + rankOf(each), 0) / (site.totalRank || 1),
    );
    const pageShare = Math.min(1, locations.length / (site.count('answered') || 1));
    return { pagerankShare, reach: check.site ? 1 : (pageShare + pagerankShare) / 2 };
  }

  const live = new Set(runs.flatMap(({ causes }) => causes));
  const rootOf = (cause: Cause): Cause => (cause.host && live.has(cause.host) ? rootOf(cause.host) : cause);
  const guests = new Map<Cause, Cause[]>();
  for (const cause of live) if (rootOf(cause) !== cause) addTo(guests, rootOf(cause), cause);

  const fixes: (FixRecord & { reach: number })[] = [];
  const deductions: Health['deductions'] = [];
  for (const { check, causes } of runs) {
    const roots = causes.filter((cause) => rootOf(cause) === cause && cause.severity !== 'information');
    const affected = new Set<Location>();
    const firstFix = fixes.length;
    for (const [severity, alike] of Map.groupBy(roots, (cause) => cause.severity)) {
      for (const group of groupCauses(check, alike, site)) {
        const locations = [...new Set(group.causes.flatMap(writer.locations))];
        for (const location of locations) affected.add(location);
        const cleared = group.causes.flatMap((cause) => [cause, ...(guests.get(cause) ?? [])]);
        const change = changeOf(check, group);
        const isLocal = locations.length <= 2 && !group.place?.startsWith('in the');
        const place = (!isLocal && group.place) || patternOf(locations, site);
        fixes.push({
          ...extent(check, locations),
          key: hash('sha256', `${check.id} ${severity} ${group.identity}`, 'hex').slice(0, 10),
          rank: 0,
          checkId: check.id,
          severity: worst(cleared.map((cause) => cause.severity)),
          summary: `${change}, ${place}`,
          change,
          place,
          pageCount: locations.length,
          findingCount: cleared.reduce((sum, { count }) => sum + count, 0),
          topPages: locations.sort((a, b) => rankOf(b) - rankOf(a)).slice(0, TOP_PAGES),
          causes: cleared,
        });
      }
    }
    if (!affected.size) continue;
    const severity = worst(fixes.slice(firstFix).map((fix) => fix.severity));
    const { reach } = extent(check, [...affected]);
    deductions.push({
      checkId: check.id,
      title: check.title,
      severity,
      reach,
      cost: HEALTH_WEIGHTS[severity] * Math.sqrt(reach),
    });
  }

  fixes.sort(
    (a, b) => severityRank(a.severity) - severityRank(b.severity) || b.reach - a.reach || (a.key < b.key ? -1 : 1),
  );
  fixes.forEach((fix, index) => (fix.rank = index + 1));
  deductions.sort((a, b) => b.cost - a.cost);
  // Rounded down, so that 100 means nothing to fix.
  const score = Math.floor(deductions.reduce((left, { cost }) => left * (1 - cost), 100));
  return { fixes, health: { score: site.count('html') ? score : null, deductions } };
}
