import type { AuditWriter } from '../../storage/audit/writer';
import type { ReportProgress } from '../running/progress';
import { awaitLater, type BackgroundWorker } from '../running/background-jobs';
import { PageReader, type Page } from '../site/page';
import type { Site } from '../site/site';
import { IS } from '../site/url-index';
import type { Check } from './check';
import type { CheckRun } from './check-run';

interface PassContext {
  writer: AuditWriter;
  background: BackgroundWorker;
  reportProgress: ReportProgress;
}

/** Enough that the checks have pages in hand while the other thread writes findings. */
const BATCHES_AHEAD = 8;
const COPIES_AT_ONCE = 50;

/** Picks the runs whose check has one kind of test, and pairs each with that test. */
const withTest = <Test>(runs: CheckRun[], testOf: (check: Check) => Test | undefined) =>
  runs.flatMap((run) => {
    const test = testOf(run.check);
    return test ? { run, test } : [];
  });

/** Returns the ids of all pages in the order that they were read, a batch at a time. */
async function checkPages(
  runs: CheckRun[],
  site: Site,
  { writer, background, reportProgress }: PassContext,
): Promise<number[][]> {
  const onAny = withTest(runs, ({ page }) => page);
  const onIndexable = withTest(runs, ({ page, indexable }) => page ?? indexable);
  const isJudged = new Uint8Array(site.urls.size);
  /** The copies that were met before their originals. They wait, since their faults may be those of the originals. */
  const earlyCopies = new Set<number>();
  function judge(page: Page): void {
    const original = site.urls.originalOf(page.id);
    if (original && !isJudged[original]) return void earlyCopies.add(page.id);
    isJudged[page.id] = 1;
    const standsInResults = site.urls.is(page.id, IS.indexable) && !site.related.parts.has(page.id);
    for (const { run, test } of standsInResults ? onIndexable : onAny) run.test(test, page);
  }

  const reader = new PageReader(site);
  const ask = () => awaitLater(background.call('nextContents'));
  const requested = Array.from({ length: BATCHES_AHEAD }, ask);
  const batches: number[][] = [];
  let done = 0;
  for (let contents = await requested.shift(); contents; contents = await requested.shift()) {
    requested.push(ask());
    reader.each(contents, judge);
    batches.push(contents.ids.filter((id) => !earlyCopies.has(id)));
    done += contents.ids.length;
    reportProgress('pages', done / site.count('pages'));
    if (writer.isFull) await writer.send();
  }
  const waiting = [...earlyCopies];
  for (let first = 0; first < waiting.length; first += COPIES_AT_ONCE) {
    const ids = waiting.slice(first, first + COPIES_AT_ONCE);
    reader.each(site.inputs.contentsOf(ids), judge);
    batches.push(ids);
    reportProgress('pages', 0.99);
    if (writer.isFull) await writer.send();
  }
  reportProgress('pages', 1);
  return batches;
}

/** Runs the checks on every page, URL and resource, and then on the site as a whole, and writes their findings. */
export async function runChecks(runs: CheckRun[], site: Site, context: PassContext): Promise<void> {
  const { writer, reportProgress } = context;
  const batches = await checkPages(runs, site, context);

  const onUrls = withTest(runs, ({ url }) => url);
  let done = 0;
  for (const row of site.inputs.urlRows(batches)) {
    reportProgress('urls', (0.9 * done) / site.count('pages'));
    site.urls.turn[row.id] = ++done;
    if (!site.urls.is(row.id, IS.throttled)) for (const { run, test } of onUrls) run.test(test, row);
    if (writer.isFull) await writer.send();
  }
  const onResources = withTest(runs, ({ resource }) => resource);
  for (const resource of site.inputs.nonPageUrls('resources')) {
    reportProgress('urls', 0.9);
    site.urls.turn[resource.id] ||= ++done;
    if (!resource.isOffSite) for (const { run, test } of onResources) run.test(test, resource);
    if (writer.isFull) await writer.send();
  }
  await writer.send();
  for (const run of runs) {
    reportProgress('urls', 0.95);
    run.testSite();
  }
  await writer.flush();
  reportProgress('urls', 1);
}
