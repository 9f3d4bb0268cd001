import type { Command } from 'commander';
import { existsSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { parse } from 'yaml';
import { severityRank } from '../../src-shared/audit/model';
import { checked } from '../../src-shared/calls/checked';
import { refuseLargeMap } from '../../src-shared/compare/migration';
import { keysOf } from '../../src-shared/compare/model';
import type { Session } from '../../src-shared/crawl/session';
import { messageOf, SilkmapError } from '../../src-shared/errors';
import { report } from '../../src-shared/exports/reports';
import { tableExport } from '../../src-shared/exports/requests';
import {
  EFFECT_SEVERITIES,
  EFFECTS,
  planSchema,
  type Plan,
  type RankChange,
  type RehearsalSummary,
} from '../../src-shared/planning/plan';
import { localName, plural, printable, shorten } from '../../src-shared/text/format';
import type { Engine } from '../api/engine';
import { readText } from '../user-files/text';
import { failOnFindings, failOnOption, type FailOnFlags } from './audit';
import { chosenSession, readInput, withEngine, type Context } from './context';
import { formatOf, formatOptions, printOrSave, sessionOption, type FormatFlags } from './report';
import { print, say } from './terminal';

const MOST_PLAN_BYTES = 20 << 20;

interface RehearseFlags extends FailOnFlags, FormatFlags {
  session?: number;
  save?: string;
}

function parsePlan(path: string, text: string): Record<string, unknown> {
  try {
    const parsed: unknown = parse(text);
    if (typeof parsed === 'object' && parsed && !Array.isArray(parsed)) return parsed as Record<string, unknown>;
  } catch (error) {
    throw new SilkmapError(
      'usage',
      `${path} is not YAML. ${messageOf(error).split('\n')[0]} A value that starts with * needs quotation marks.`,
    );
  }
  throw new SilkmapError('usage', `${path} must list changes under keys such as redirects, remove or noindex.`);
}

/** In a file, `redirects` may name a redirect map's file, and `add_links` may be the word `accepted`. */
async function readPlan(engine: Engine, { origin }: Session, path: string): Promise<Plan> {
  const plan = parsePlan(path, await readText(path, MOST_PLAN_BYTES));
  if (plan.add_links === 'accepted') Object.assign(plan, { add_links: undefined, add_accepted_links: true });
  if (typeof plan.redirects === 'string') {
    const content = (await readInput(resolve(dirname(path), plan.redirects), refuseLargeMap)).toString('base64');
    plan.redirects = await engine.call('listMapRedirects', { redirectMap: { content, site: origin } });
  }
  try {
    return checked(planSchema, plan);
  } catch (error) {
    throw new SilkmapError('usage', `${path} is no valid plan. ${messageOf(error)}`);
  }
}

async function planNamed(engine: Engine, session: Session, name: string): Promise<Plan> {
  if (existsSync(name)) return readPlan(engine, session, name);
  const saved = (await engine.call('listPlans', { projectId: session.projectId })).find((each) => each.name === name);
  if (!saved)
    throw new SilkmapError('not-found', `There is no file "${name}", and the project has no plan of that name.`);
  return saved.plan;
}

function describe({ effects, brokenLinks, winners, losers }: RehearsalSummary, origin: string): string[] {
  const found = keysOf(EFFECTS).flatMap((effect) => {
    const { urls, clicks } = effects[effect];
    const details = [
      plural(urls, 'URL'),
      effect === 'broken' && plural(brokenLinks, 'link'),
      clicks !== null && plural(clicks, 'click'),
    ];
    return urls ? `${EFFECTS[effect]}: ${details.filter(Boolean).join(', ')}` : [];
  });
  const ranks = (heading: string, changes: RankChange[]) =>
    changes.length
      ? [
          heading,
          ...changes.map(
            ({ url, before, after }) =>
              `  ${before.toFixed(2).padStart(6)} → ${after.toFixed(2).padStart(6)}  ${localName(url, origin)}`,
          ),
        ]
      : [];
  return [
    ...(found.length ? found : ['No page would be lost, orphaned or redirected, and no link would break.']),
    ...ranks('PageRank would rise most on:', winners),
    ...ranks('PageRank would fall most on:', losers),
  ];
}

function rehearse(context: Context, name: string, flags: RehearseFlags): Promise<void> {
  formatOf(flags);
  return withEngine(context, 'existing', async (engine) => {
    const session = await chosenSession(engine, flags.session);
    const sessionId = session.id;
    const plan = await planNamed(engine, session, name);
    const summary = await engine.call('rehearse', { sessionId, plan });
    if (flags.save) await engine.call('savePlan', { projectId: session.projectId, name: flags.save, plan });
    const rows = report('Rehearsal', { table: 'rehearsal', plan }, [
      'status_code',
      'indexability',
      'depth',
      'pagerank',
      'url',
      'effects',
    ]);
    if (flags.format ?? flags.output)
      await printOrSave(engine, flags, (format) => tableExport(rows, { sessionId }, format));
    else await print(describe(summary, session.origin).map((line) => `${printable(line)}\n`));
    say(...summary.caveats);

    const { failOn } = flags;
    if (!failOn) return;
    const [unmatched] = summary.unmatched;
    if (unmatched)
      throw new SilkmapError(
        'usage',
        `The plan cannot be judged, because "${shorten(unmatched, 80)}" matches nothing. Check its spelling and its final slash.`,
      );
    const isCounted = (effect: keyof typeof EFFECTS) =>
      effect in EFFECT_SEVERITIES && severityRank(EFFECT_SEVERITIES[effect]!) <= severityRank(failOn);
    const count = keysOf(EFFECTS)
      .filter(isCounted)
      .reduce((sum, effect) => sum + summary.effects[effect].urls, 0);
    if (count) failOnFindings(plural(count, 'effect'), failOn);
  });
}

export function addRehearseCommand(program: Command, context: () => Context): void {
  const command = program
    .command('rehearse')
    .description('Show what a change to the site would do, from a stored crawl and with no request.')
    .argument('<PLAN>', 'A YAML file, or the name of one of the project’s plans')
    .addOption(sessionOption())
    .option('--save <NAME>', 'Keep the plan with the project')
    .addOption(failOnOption('an effect'))
    .action((name: string, flags: RehearseFlags) => rehearse(context(), name, flags));
  for (const option of formatOptions()) command.addOption(option);
}
