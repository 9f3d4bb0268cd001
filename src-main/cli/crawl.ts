import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { SilkmapError } from '../../src-shared/errors';
import { formatCount, formatDuration, plural } from '../../src-shared/format';
import { PAGE_OUTCOME_KEYS, PAGE_OUTCOMES, type Session } from '../../src-shared/session';
import type { SettingKey, Typed } from '../../src-shared/settings';
import { parseStartUrl } from '../../src-shared/start-url';
import type { Engine } from '../api/engine';
import { readUrlList, refuseLongList } from '../crawl/url-list';
import { applyGate, auditLines, type GateFlags } from './audit';
import { chosenSession, commandLine, readInput, withEngine, type Context } from './context';
import { settingsFrom } from './flags';
import { ProgressBar } from './progress-bar';
import { EXIT_INTERRUPTED, interrupted, say } from './terminal';

const MOST_LINES_NAMED = 20;

async function readSeedsFile(path: string): Promise<string[]> {
  const { urls, leftOut, repeats } = readUrlList(legacyHookDecode(await readInput(path, refuseLongList)));
  if (!urls.length)
    throw new SilkmapError(
      'usage',
      `${path} holds no http(s) URL${leftOut[0] ? ` (line ${leftOut[0].line}: ${leftOut[0].reason})` : ''}.`,
    );
  const notes = [repeats && plural(repeats, 'repeat'), leftOut.length && plural(leftOut.length, 'line')].filter(
    Boolean,
  );
  say(`Read ${plural(urls.length, 'URL')} from ${path}${notes.length ? `, leaving out ${notes.join(' and ')}` : ''}.`);
  for (const { line, text, reason } of leftOut.slice(0, MOST_LINES_NAMED)) say(`  line ${line}: ${text} (${reason})`);
  if (leftOut.length > MOST_LINES_NAMED) say(`  and ${formatCount(leftOut.length - MOST_LINES_NAMED)} more`);
  return urls;
}

async function summarise(context: Context, engine: Engine, { id, status, progress, message }: Session): Promise<void> {
  if (status === 'failed') throw new SilkmapError('failed', message ?? 'The crawl failed.');
  const resume = `To go on, run: ${commandLine(context, `resume ${id}`)}`;
  if (status === 'interrupted') throw new SilkmapError('failed', `${message} ${resume}`);

  const done = `${plural(progress.fetched, 'page')} in ${formatDuration(progress.elapsedMs)}`;
  if (status === 'stopped') {
    process.exitCode = EXIT_INTERRUPTED;
    return say(`Session ${id} stopped after ${done}, with ${formatCount(progress.queued)} queued.`, resume);
  }
  const counts = await engine.call('countPages', { sessionId: id });
  const lines: [string, number][] = PAGE_OUTCOME_KEYS.map((outcome) => [PAGE_OUTCOMES[outcome], counts[outcome]]);
  lines.push(['Resources and external links checked', progress.checked]);
  say(`Session ${id} completed: ${done}.`);
  for (const [label, count] of lines) if (count) say(`${formatCount(count).padStart(11)}  ${label}`);
  if (message) say(message);
  say(...(await auditLines(context, engine, id)));
  if (counts.failed || counts['server-error'])
    say(`To try the failures again, run: ${commandLine(context, `retry ${id}`)}`);
  say(`To see the pages, run: ${commandLine(context, `report pages --session ${id}`)}`);
}

/** Begins a run, shows it until it ends or the user stops it, and sums it up. */
async function watch(context: Context, engine: Engine, gate: GateFlags, begin: () => Promise<Session>): Promise<void> {
  const stopWanted = interrupted();
  const bar = new ProgressBar();
  const { id, progress } = await begin();
  bar.show(progress);
  const unsubscribe = engine.subscribe((event) => event.type === 'session' && bar.show(event.session.progress));
  const session = await Promise.race([
    engine.ended(id),
    stopWanted.then(() => engine.call('stopCrawl', { sessionId: id })),
  ]).finally(() => {
    unsubscribe();
    bar.clear();
  });
  await summarise(context, engine, session);
  if (session.status === 'completed') await applyGate(engine, id, gate);
}

export type CrawlFlags = Partial<Record<SettingKey, Typed>> &
  GateFlags & { seed?: string[]; seedsFile?: string; project?: string };

export async function crawl(context: Context, typed: string[], flags: CrawlFlags): Promise<void> {
  const settings = settingsFrom(flags);
  const given = [...typed, ...(flags.seed ?? [])];
  // Checked here as well, so that a mistake is refused before a database is made for it.
  (given.length || flags.seedsFile !== undefined ? given : ['']).forEach(parseStartUrl);
  const urls = flags.seedsFile === undefined ? given : given.concat(await readSeedsFile(flags.seedsFile));
  await withEngine(context, 'create', (engine) =>
    watch(context, engine, flags, () => engine.call('startCrawl', { urls, settings, project: flags.project })),
  );
}

export const resume = (context: Context, sessionId: number | undefined, gate: GateFlags): Promise<void> =>
  withEngine(context, 'existing', async (engine) => {
    const newest = await chosenSession(engine, sessionId);
    const candidates = sessionId ? [newest] : await engine.call('listSessions', {});
    const session =
      candidates.find(({ status }) => status === 'stopped' || status === 'interrupted') ??
      candidates.find(({ id, status }) => status !== 'completed' && (status !== 'failed' || id === newest.id));
    if (!session) {
      say(sessionId ? `Session ${sessionId} is already complete.` : 'There is no unfinished crawl to resume.');
      return applyGate(engine, newest.id, gate);
    }
    await watch(context, engine, gate, () => engine.call('resumeCrawl', { sessionId: session.id }));
  });

export const retry = (context: Context, sessionId: number | undefined, gate: GateFlags): Promise<void> =>
  withEngine(context, 'existing', async (engine) => {
    const { id } = await chosenSession(engine, sessionId);
    await watch(context, engine, gate, () => engine.call('retryFailed', { sessionId: id }));
  });
