import { Option, type Command } from 'commander';
import { SEVERITIES, type Severity } from '../../src-shared/audit/model';
import { baselineFor, COMPARISON_LISTS, currentCrawlOf } from '../../src-shared/compare/lists';
import {
  countFrom,
  FIELDS,
  FIX_CHANGE_WORDS,
  keysOf,
  PAGE_CHANGES,
  type Comparison,
} from '../../src-shared/compare/model';
import { countInCommon, verdictOf } from '../../src-shared/compare/verdict';
import { SilkmapError } from '../../src-shared/errors';
import { tableExport } from '../../src-shared/exports/requests';
import { formatCount, plural, printable } from '../../src-shared/text/format';
import type { Engine } from '../api/engine';
import { failOnFindings, failOnOption, refuseIncompleteAudit, type FailOnFlags } from './audit';
import { chosenSession, commandLine, withEngine, type Context } from './context';
import { repeatable, wholeNumber } from './flags';
import { printOrSave, segmentOption, formatOf, formatOptions, type FormatFlags } from './report';
import { print, say } from './terminal';

const MOST_SHOWN = 5;

interface CompareFlags extends FailOnFlags, FormatFlags {
  map?: string[];
  list?: keyof typeof COMPARISON_LISTS;
}

export const mapOption = (what: string): Option =>
  new Option(
    '--map <RULE>',
    `${what}, as "OLD => NEW" with hosts or folders, or "~ REGEX => NEW". May be repeated.`,
  ).argParser(repeatable);

/** Such as "3 added, 1 removed". */
export function tally<Key extends string>(labels: Record<Key, string>, counts: Record<NoInfer<Key>, number>): string {
  const lower = (label: string) => label.replace(/^[A-Z](?=[a-z ]*$)/, (first) => first.toLowerCase());
  return (
    keysOf(labels)
      .flatMap((key) => (counts[key] ? `${formatCount(counts[key])} ${lower(labels[key])}` : []))
      .join(', ') || 'none'
  );
}

async function summary(
  context: Context,
  engine: Engine,
  comparison: Comparison,
  { map, segment }: CompareFlags,
): Promise<string[]> {
  const { sessionId, baselineSessionId, health, pages, fields, fixes, regressions } = comparison;
  const query = { sessionId, baselineSessionId, segment, ...COMPARISON_LISTS.regressions.query };
  const first = await engine.call('listRows', {
    query,
    columns: ['severity', 'check_id', 'url', 'detail'],
    offset: 0,
    limit: MOST_SHOWN,
  });
  const same = [map && '--map', segment && '--segment'].filter(Boolean).join(' and ');
  const rules = same && ` with the same ${same}`;
  const severities = Object.fromEntries(SEVERITIES.map((severity) => [severity, severity])) as Record<Severity, string>;
  const causes = await engine.call('countValues', { query, column: 'cause' });
  return [
    verdictOf(comparison),
    `Session ${baselineSessionId} → ${sessionId}. Health ${health.before ?? 'none'} → ${health.after ?? 'none'}.`,
    ...[comparison.impliedRule ?? [], comparison.map].flat().map((rule) => `Mapped: ${rule}`),
    ...comparison.settings.map(({ name, before, after }) => `Setting differs: ${name}, ${before} → ${after}`),
    ...comparison.notes,
    ...comparison.fileChanges,
    `Pages: ${tally({ ...PAGE_CHANGES, unchanged: 'Unchanged' }, pages)}.`,
    ...(pages.changed + pages.moved ? [`Changed: ${tally(FIELDS, fields)}.`] : []),
    `Fixes: ${tally(FIX_CHANGE_WORDS, fixes)}.`,
    `Regressions: ${tally(severities, regressions)}.`,
    ...first!.rows.map((row) => `${String(row.severity).padStart(11)}  ${row.check_id}  ${row.url}  ${row.detail}`),
    ...(causes.length > 1
      ? [
          'By cause:',
          ...causes.slice(0, MOST_SHOWN).map(({ value, count }) => `${formatCount(count).padStart(11)}  ${value}`),
        ]
      : []),
    ...(comparison.unrequested
      ? [
          `${plural(comparison.unrequested, 'old URL')} may be dead or redirected. To request them, run: ${commandLine(context, `check-migration --from ${baselineSessionId}`)}`,
        ]
      : []),
    `For the rows, run${rules}: ${commandLine(context, `compare ${baselineSessionId} ${sessionId} --list pages`)} (or fixes, or regressions)`,
  ];
}

/** `--fail-on` must not pass when too little was read to judge. */
async function failOnRegressions(
  engine: Engine,
  { sessionId, pages, regressions }: Comparison,
  { failOn }: FailOnFlags,
) {
  if (!failOn) return;
  const found = countFrom(regressions, failOn);
  if (found) return failOnFindings(plural(found, 'regression'), failOn);
  if (!countInCommon({ pages }))
    throw new SilkmapError('failed', 'The two crawls have read no page in common, so there is nothing to pass.');
  const { htmlPages, trust } = (await engine.call('getAudit', { sessionId }))!;
  const endedByItself = trust.level === 'full' || trust.notes.some(({ kind }) => kind === 'lone-page');
  if (htmlPages === 1 && pages.unchecked && endedByItself)
    throw new SilkmapError('failed', `Session ${sessionId} ended after one page, so there is nothing to pass.`);
  await refuseIncompleteAudit(engine, sessionId, failOn);
}

function compare(context: Context, ids: (number | undefined)[], flags: CompareFlags): Promise<void> {
  const wantsRows = (flags.list ?? flags.format ?? flags.output) !== undefined;
  formatOf(flags);
  return withEngine(context, 'existing', async (engine) => {
    const [first, second] = ids;
    const sessions = await engine.call('listSessions', {});
    const session = await chosenSession(engine, second ?? currentCrawlOf(sessions)?.id);
    const baselineSessionId = first ?? baselineFor(session, sessions)?.id;
    if (!baselineSessionId)
      throw new SilkmapError(
        'not-found',
        `The project ${session.project} has no crawl before session ${session.id}; crawl the site again, or name two sessions.`,
      );
    const pair = { sessionId: session.id, baselineSessionId };
    const { segment } = flags;
    await engine.call('compareSessions', { ...pair, map: flags.map });
    const comparison = (await engine.call('getComparison', { ...pair, segment }))!;
    if (wantsRows)
      await printOrSave(engine, flags, (format) =>
        tableExport(COMPARISON_LISTS[flags.list ?? 'pages'], pair, format, { segment }),
      );
    else await print((await summary(context, engine, comparison, flags)).map((line) => `${printable(line)}\n`));
    if (wantsRows) say(...comparison.notes);
    await failOnRegressions(engine, comparison, flags);
  });
}

export function addCompareCommand(program: Command, context: () => Context): void {
  const sessionId = wholeNumber('A session id', 1);
  const command = program
    .command('compare')
    .description('Compare two crawls: pages, fixes and regressions.')
    .argument('[BEFORE]', 'The baseline session. Default: the one before AFTER in its project', sessionId)
    .argument('[AFTER]', 'Default: the newest session', sessionId)
    .addOption(mapOption('Take the baseline’s URLs to the other crawl’s'))
    .addOption(segmentOption())
    .addOption(failOnOption('a regression'))
    .addOption(
      new Option('--list <ROWS>', 'Print or save these rows, in place of the summary').choices(
        keysOf(COMPARISON_LISTS),
      ),
    )
    .action((before: number | undefined, after: number | undefined, flags: CompareFlags) =>
      compare(context(), [before, after], flags),
    );
  for (const option of formatOptions()) command.addOption(option);
}
