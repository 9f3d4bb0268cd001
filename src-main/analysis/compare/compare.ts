import { SEVERITIES, type Fix } from '../../../src-shared/audit/model';
import {
  FIELDS,
  FIX_CHANGES,
  keysOf,
  noneOf,
  PAGE_CHANGES,
  type Comparison,
  type ComparisonSummary,
  type FixChange,
} from '../../../src-shared/compare/model';
import { countInCommon } from '../../../src-shared/compare/verdict';
import { plural } from '../../../src-shared/text/format';
import { listFixes } from '../../storage/audit/results';
import { ComparisonWriter, getComparison } from '../../storage/compare/comparisons';
import type { SeenPage } from '../../storage/compare/crawl-reader';
import { wasMeantToGo } from '../../storage/compare/former-pages';
import { signatureOf } from '../../storage/compare/lineage';
import type { Db } from '../../storage/database';
import type { Check } from '../audit/check';
import { CheckRules } from '../audit/rules';
import { becameNonIndexable, formerPageMissing } from '../checks/between';
import { AuditedCrawl } from './crawl';
import { fileChanges } from './file-changes';
import { FindingsDiff, stateAfterMatch } from './findings';
import { lossOf } from './losses';
import { FIELD, Pairing, type Change } from './pairing';
import { differingSettings, mayBeDueToSettings, seeLinksDifferently } from './settings';
import { UnmetUrls } from './unmet-urls';

const FIELD_KEYS = keysOf(FIELDS);

/** Says how an indexable page dropped out of search. */
const lossBetween = (old: SeenPage | undefined, now: SeenPage | undefined): string | undefined =>
  old?.isIndexable && now ? lossOf(now)?.state : undefined;

/** `doubtfulTimings` counts the new findings about timings that were not taken for regressions. */
function notesOn(pairing: Pairing, summary: ComparisonSummary, doubtfulTimings: number): string[] {
  const { before, after, map, comparesLinks } = pairing;
  const isHidden = ({ audit, staging }: AuditedCrawl) => audit.htmlPages && !audit.indexableHtmlPages && !staging;
  return [
    !countInCommon(summary) && 'The two crawls have read no page in common.',
    ...[...map.unused].map((line) => `The rule "${line}" matched no URL of session ${before.sessionId}.`),
    ...[before, after].flatMap((crawl) => [
      crawl.incompleteReason &&
        `Session ${crawl.sessionId} may lack pages that the site has: ${crawl.incompleteReason.replace(/^./, (first) => first.toLowerCase())}`,
      isHidden(crawl) &&
        `No page of session ${crawl.sessionId} is indexable. If it is a staging site, crawl it as one.`,
    ]),
    seeLinksDifferently(before.session.settings, after.session.settings) &&
      'The two crawls clean URLs or render pages differently, so no page counts as added or removed.',
    JSON.stringify(before.rules()) !== JSON.stringify(after.rules()) &&
      'The two audits have different thresholds or mutes. Where those apply, nothing counts as new or gone. They also affect the health scores.',
    before.audit.health.method !== after.audit.health.method &&
      'The two audits were made by different methods, so their health scores cannot be compared. Audit the earlier crawl again to compare like with like.',
    doubtfulTimings &&
      `Not counted as regressions: ${plural(doubtfulTimings, 'slow timing')} that may be due to load alone.`,
    !comparesLinks && 'Depth, PageRank and inlinks are not compared, since that needs every link from both crawls.',
  ].filter((note) => typeof note === 'string');
}

interface FixPair {
  kind: FixChange;
  old?: Fix;
  now?: Fix;
}

function fixChanges({ before, after }: Pairing, earlier: FindingsDiff, later: FindingsDiff): FixPair[] {
  const { db } = after;
  const oldFixes = listFixes(db, before.sessionId);
  const changes = listFixes(db, after.sessionId).map((now): FixPair => {
    const match = later.matches.get(now.id);
    // The id of the old fix that shares the most findings with this one.
    const closestId = [...(match?.shared ?? [])].sort((a, b) => b[1] - a[1])[0]?.[0];
    const old =
      oldFixes.find(({ id }) => id === closestId) ??
      oldFixes.find(({ id, key }) => key === now.key && signatureOf(db, id) === signatureOf(db, now.id));
    if (old || closestId !== undefined) return { kind: 'lasting', old, now };
    return { kind: match?.clear ? 'new' : 'unchecked', now };
  });
  for (const old of oldFixes) {
    const match = earlier.matches.get(old.id);
    // A fix that has merged into another is shown under that one.
    if (match?.shared.size || changes.some((change) => change.old === old)) continue;
    const state = stateAfterMatch(match);
    changes.push({ kind: state === 'fixed' ? 'gone' : (state ?? 'unchecked'), old });
  }
  const order = keysOf(FIX_CHANGES);
  return changes.sort((a, b) => order.indexOf(a.kind) - order.indexOf(b.kind));
}

/** Compares an audited crawl with its baseline, and stores the result in place of their last comparison. */
export function compareCrawls(db: Db, baselineSessionId: number, sessionId: number, rules: string[]): Comparison {
  const before = new AuditedCrawl(db, baselineSessionId);
  const after = new AuditedCrawl(db, sessionId);
  const settingsBefore = before.session.settings;
  const settingsAfter = after.session.settings;
  const writer = new ComparisonWriter(before, after);
  const summary: ComparisonSummary = {
    map: [],
    impliedRule: null,
    pages: noneOf([...keysOf(PAGE_CHANGES), 'unchanged']),
    fields: noneOf(FIELD_KEYS),
    fixes: noneOf(keysOf(FIX_CHANGES)),
    regressions: noneOf(SEVERITIES),
    health: { before: before.audit.health.score, after: after.audit.health.score },
    settings: differingSettings(settingsBefore, settingsAfter),
    fileChanges: [],
    unrequested: 0,
    notes: [],
  };

  // The audit compared this crawl with the one before it, which may not be this baseline. So that check is repeated here.
  const checkRules = new CheckRules(becameNonIndexable, after.rules());
  const formerPageRules = new CheckRules(formerPageMissing, after.rules());
  const unmet = new UnmetUrls(before, after);
  function regress({ id, severity }: Check, at: number | string, loss: string): void {
    summary.regressions[severity]++;
    writer.regression(id, severity, at, `It was indexable, and now ${loss}`);
  }
  function onPage({ kind, old, now, atOldUrl, fields }: Change): void {
    const isUnmet = old?.isIndexable && (kind === 'removed' || (kind === 'moved' && !atOldUrl));
    const failure = isUnmet && unmet.add(old.url);
    if (failure && !formerPageRules.mutes(old.url) && !wasMeantToGo(db, old.id))
      regress(formerPageMissing, old.url, failure);
    summary.pages[kind]++;
    if (kind === 'unchanged') return;
    writer.page(kind, old?.id, now?.id, fields);
    for (const field of FIELD_KEYS) if (fields & FIELD[field]) summary.fields[field]++;
    // A page that has moved is lost too, if its old URL is dead or its new one is closed to search.
    const page =
      kind === 'changed' ? now : kind === 'moved' ? [atOldUrl, now].find((each) => lossBetween(old, each)) : undefined;
    // Without its indexability, an imported page that answered 200 may have been noindex all along.
    const loss = (before.knows('indexability') || page?.status !== 200) && lossBetween(old, page);
    if (!page || !loss || checkRules.mutes(page.url) || mayBeDueToSettings(page.status, settingsBefore, settingsAfter))
      return;
    if (becameNonIndexable.excusedOn!.includes(after.typeOf(page.id)!) || wasMeantToGo(db, old!.id)) return;
    regress(becameNonIndexable, page.id, loss);
  }
  const pairing = new Pairing(before, after, rules, onPage, unmet.check);

  const earlier = new FindingsDiff(pairing, before);
  const later = new FindingsDiff(pairing, after, (cause, at) => {
    if (cause.checkId === becameNonIndexable.id) return;
    summary.regressions[cause.severity]++;
    writer.finding(cause, at);
  });
  for (const checkId of before.results.keys()) earlier.compare(checkId);
  for (const checkId of after.results.keys()) later.compare(checkId);
  for (const { kind, old, now } of fixChanges(pairing, earlier, later)) {
    summary.fixes[kind]++;
    writer.fix(kind, old?.id, now?.id);
  }
  const { lines, implied = null } = pairing.map;
  writer.publish({
    ...summary,
    map: lines,
    impliedRule: implied,
    fileChanges: fileChanges(pairing),
    unrequested: unmet.unrequested,
    notes: notesOn(pairing, summary, later.doubtfulTimings).concat(unmet.note ?? []),
  });
  return getComparison(db, { sessionId, baselineSessionId })!;
}
