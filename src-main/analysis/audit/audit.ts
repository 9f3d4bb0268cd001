import { SEVERITIES, type DuplicateCluster, type Severity } from '../../../src-shared/audit/model';
import { AuditInputs } from '../../storage/audit/inputs';
import { pageTypeRulesOf, rulesOf } from '../../storage/audit/rules';
import { AuditWriter, purgeRetiredAudits } from '../../storage/audit/writer';
import type { Db } from '../../storage/database';
import { rankFixes } from '../../storage/traffic/fix-traffic';
import { dataRevisionOf, joinData } from '../../storage/traffic/join';
import { getSession, planOf } from '../../storage/workspace/sessions';
import { customChecks } from '../checks/custom';
import { inheritKeys } from '../compare/keys';
import { MainText } from '../content/main-text';
import { partProgress, type ReportProgress } from '../running/progress';
import { logTrimmer } from '../running/log-trimmer';
import type { BackgroundWorker } from '../running/background-jobs';
import { Site } from '../site/site';
import type { Check } from './check';
import { CheckRun } from './check-run';
import { planFixes } from './fixes';
import { labelPages } from './page-labels';
import { runChecks } from './passes';
import { scoreSite } from './score';
import { trustIn } from './trust';

/** Orders the runs so that each comes after those named in its `yieldsTo` and `partOf`. */
function inOrder(runs: CheckRun[]): CheckRun[] {
  const ordered = new Set<CheckRun>();
  function add(run: CheckRun): void {
    if (ordered.has(run)) return;
    run.dependencies(runs).forEach(add);
    ordered.add(run);
  }
  runs.forEach(add);
  return [...ordered];
}

function bySeverity<Item extends { severity: Severity }>(items: Item[], count: (item: Item) => number) {
  const counts = Object.fromEntries(SEVERITIES.map((severity) => [severity, 0])) as Record<Severity, number>;
  for (const item of items) counts[item.severity] += count(item);
  return counts;
}

interface AuditOptions {
  topics: Record<string, Check[]>;
  reportProgress: ReportProgress;
  background: BackgroundWorker;
  /** Resolves once the link graph's measures are stored. */
  measured: Promise<void>;
}

/** Judges what a crawl stored, by its project's rules, and replaces the session's audit. */
export async function audit(
  db: Db,
  sessionId: number,
  { topics, reportProgress, background, measured }: AuditOptions,
): Promise<void> {
  const { settings, projectId, startUrl, origin, startedAt } = getSession(db, sessionId);
  const rules = rulesOf(db, projectId);
  const pageTypeRules = pageTypeRulesOf(db, projectId);
  const { allowPrivate: isPrivate = false, importedFacts } = planOf(db, sessionId) ?? {};
  const crawl = { startUrl, origin, startedAt: Date.parse(startedAt), isPrivate, importedFacts };
  joinData(db, sessionId);
  const site = new Site(new AuditInputs(db, sessionId), settings, crawl, pageTypeRules, reportProgress);
  site.mainText = MainText.learn(db, sessionId, (id) => site.templates.of(id));
  await measured;
  site.readMeasures(reportProgress);
  const trimLog = logTrimmer(db, sessionId, reportProgress);
  const writer = new AuditWriter(
    db,
    sessionId,
    { rules, pageTypeRules },
    (batch) => background.call('writeFindings', batch),
    trimLog,
  );
  const all = Object.entries({ ...topics, 'Custom tests': customChecks(db, sessionId) }).flatMap(([topic, checks]) =>
    checks.map((check) => ({ topic, run: new CheckRun(check, site, writer, rules) })),
  );
  const runs = inOrder(all.map(({ run }) => run));

  reportProgress('duplicates', 1);
  await runChecks(runs, site, { writer, background, reportProgress });
  for (const run of runs) if (run.hasErrored) writer.discard(run.causes);
  const completed = runs.filter((run) => !run.hasErrored);
  const causes = completed.flatMap((run) => run.causes);

  // Clusters hold exactly the pages that the duplicate checks report.
  function reportedAs(kind: DuplicateCluster['kind']) {
    const reporting = completed.filter(({ check }) => check.clusters === kind);
    return new Set(reporting.flatMap((run) => run.causes).flatMap(writer.locations));
  }
  const duplicates = { exact: reportedAs('exact'), near: reportedAs('near') };
  writer.clusters(site.duplicates.clusters((kind, id) => duplicates[kind].has(id)));

  const results = all.map(({ topic, run }) => ({
    topic,
    ...run.result(),
    isOfSite: run.check.site !== undefined,
    losesPages: run.check.losesPages ?? false,
    scoredAtMost: run.check.scoredAtMost ?? null,
  }));
  const segments = await labelPages(db, sessionId, site, trimLog);
  const fixes = planFixes(completed, site, { writer, segments }, partProgress(reportProgress, 'fixes', 0, 0.5));
  const health = scoreSite(site, results, causes, writer);
  reportProgress('fixes', 0.6);
  const summary = {
    health,
    trust: trustIn(site, results),
    platforms: site.platforms.all().map(({ name }) => name),
    dataRevision: dataRevisionOf(db, sessionId),
    pages: site.count('pages'),
    htmlPages: site.count('html'),
    indexablePages: site.count('indexable-urls'),
    indexableHtmlPages: site.count('indexable'),
    depths: site.depths,
    fixCounts: bySeverity(fixes, () => 1),
    findingCounts: bySeverity(causes, ({ count }) => count),
  };
  writer.publish(results, fixes, causes, summary, (auditId) => {
    inheritKeys(db, sessionId, auditId);
    rankFixes(db, sessionId, auditId);
  });
  // If this is cancelled, the next audit removes what is left of the old one.
  const purge = purgeRetiredAudits(db, sessionId);
  while (!purge.next().done) trimLog();
  reportProgress('fixes', 1);
}
