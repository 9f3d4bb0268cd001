import { SEVERITIES, type Severity } from '../../../src-shared/audit/model';
import { AuditInputs } from '../../storage/audit/inputs';
import { rulesOf } from '../../storage/audit/rules';
import { AuditWriter } from '../../storage/audit/writer';
import type { Db } from '../../storage/database';
import { getSession, planOf } from '../../storage/sessions';
import { TOPICS } from '../checks';
import { customChecks } from '../checks/custom';
import { htmlPages } from '../site/page';
import { Site } from '../site/site';
import { IS } from '../site/url-index';
import type { Check } from './check';
import { CheckRun } from './check-run';
import { planFixes } from './fixes';
import { trustIn } from './trust';

/** Puts each run after those that it defers to. */
function inOrder(runs: CheckRun[]): CheckRun[] {
  const ordered = new Set<CheckRun>();
  function add(run: CheckRun): void {
    run.dependencies(runs).forEach(add);
    ordered.add(run);
  }
  runs.forEach(add);
  return [...ordered];
}

function runChecks(runs: CheckRun[], site: Site): void {
  const having = (...tests: (keyof Check)[]) => runs.filter(({ check }) => tests.some((test) => test in check));
  const [onPages, onUrls, onResources] = [having('page', 'indexable'), having('url'), having('resource')];
  for (const page of htmlPages(site)) {
    const isIndexable = site.urls.is(page.id, IS.indexable);
    for (const run of onPages) {
      const test = run.check.page ?? (isIndexable && run.check.indexable);
      if (test) run.test(test, page);
    }
  }
  for (const row of site.inputs.urlRows()) {
    if (!site.urls.is(row.id, IS.throttled)) for (const run of onUrls) run.test(run.check.url!, row);
  }
  for (const resource of site.inputs.checked('resources')) {
    if (!resource.isOffSite) for (const run of onResources) run.test(run.check.resource!, resource);
  }
  for (const run of runs) run.testSite();
}

function bySeverity<Item extends { severity: Severity }>(items: Item[], count: (item: Item) => number) {
  const counts = Object.fromEntries(SEVERITIES.map((severity) => [severity, 0])) as Record<Severity, number>;
  for (const item of items) counts[item.severity] += count(item);
  return counts;
}

/** Judges what a crawl stored, by its project's rules, and replaces the session's audit. The link graph must be analysed. */
export function audit(db: Db, sessionId: number, topics: Record<string, Check[]> = TOPICS): void {
  const { settings, projectId, startUrl, startedAt } = getSession(db, sessionId);
  const rules = rulesOf(db, projectId);
  const isPrivate = planOf(db, sessionId)?.allowPrivate ?? false;
  const site = new Site(new AuditInputs(db, sessionId), settings, {
    startUrl,
    startedAt: Date.parse(startedAt),
    isPrivate,
  });
  const writer = new AuditWriter(db, sessionId, rules);
  const all = Object.entries({ ...topics, 'Custom tests': customChecks(db, sessionId) }).flatMap(([topic, checks]) =>
    checks.map((check) => ({ topic, run: new CheckRun(check, site, writer, rules) })),
  );
  const runs = inOrder(all.map(({ run }) => run));

  runChecks(runs, site);
  writer.flush();
  for (const run of runs) if (run.hasErrored) writer.discard(run.causes);
  const sound = runs.filter((run) => !run.hasErrored);
  const causes = sound.flatMap((run) => run.causes);

  // Clusters are made of the very pages that the two checks report.
  const reported = (id: string) => new Set(causes.filter(({ checkId }) => checkId === id).flatMap(writer.locations));
  const duplicates = { exact: reported('content-exact-duplicate'), near: reported('content-near-duplicate') };
  writer.clusters(site.duplicates.clusters((kind, id) => duplicates[kind].has(id)));

  const results = all.map(({ topic, run }) => ({ topic, ...run.result() }));
  const { fixes, health } = planFixes(sound, site, writer);
  writer.publish(results, fixes, causes, {
    health,
    trust: trustIn(site, results),
    pages: site.count('pages'),
    htmlPages: site.count('html'),
    indexablePages: site.count('indexable'),
    depths: site.depths,
    fixCounts: bySeverity(fixes, () => 1),
    findingCounts: bySeverity(causes, ({ count }) => count),
  });
}
