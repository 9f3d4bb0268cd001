import { baselineFor } from '../../src-shared/compare/lists';
import { SilkmapError } from '../../src-shared/errors';
import { formatCount, formatDuration, plural } from '../../src-shared/text/format';
import { NOTHING_TO_RETRY, PAGE_OUTCOME_KEYS, PAGE_OUTCOMES, type Session } from '../../src-shared/crawl/session';
import { flagOf, SETTINGS, type SettingKey, type Settings, type RawValue } from '../../src-shared/settings';
import { parseStartUrl } from '../../src-shared/urls/start-url';
import type { Engine } from '../api/engine';
import { fileProblem } from '../export/file';
import { streamLines } from '../export/stream';
import { readSeedsFile, type SeedsFlags } from './seeds-file';
import { watchAnalysis } from './analysis';
import { applyFailOn, auditLines, type FailOnFlags } from './audit';
import { chosenSession, commandLine, withEngine, type Context } from './context';
import { ruleTallyLines } from './extract';
import { configuredSecrets, paceFrom, secretsFrom, settingsFrom } from './flags';
import { concludeMigration } from './migration-summary';
import { ProgressBar } from './progress-bar';
import { EXIT_INTERRUPTED, forStandardOutput, interrupted, say } from './terminal';

export async function summarise(context: Context, engine: Engine, session: Session): Promise<void> {
  const { id, status, progress, message, settings } = session;
  const secrets = settings.withheld.map((key) => ` --${flagOf(key)} ${SETTINGS[key].placeholder}`).join('');
  if (status === 'failed') throw new SilkmapError('failed', message ?? 'The crawl failed.');
  const resume = `To go on, run: ${commandLine(context, `resume ${id}${secrets}`)}`;
  if (status === 'interrupted') throw new SilkmapError('failed', `${message} ${resume}`);

  const done = `${plural(progress.fetched, 'page')} in ${formatDuration(progress.elapsedMs)}`;
  if (status === 'stopped') {
    // A stopped crawl has a message only if a limit stopped it. That is no failure, unless nothing was fetched.
    if (message && !progress.fetched) throw new SilkmapError('failed', `${message} ${resume}`);
    if (message) say(message);
    else process.exitCode = EXIT_INTERRUPTED;
    if (settings.save && !message) say('The offline copy gets its files when the crawl is resumed and ends.');
    return say(`Session ${id} stopped after ${done}, with ${formatCount(progress.queued)} queued.`, resume);
  }
  const counts = await engine.call('countPages', { sessionId: id });
  const lines: [string, number][] = PAGE_OUTCOME_KEYS.map((outcome) => [PAGE_OUTCOMES[outcome], counts[outcome]]);
  lines.push(['Resources and external links checked', progress.checked]);
  say(`Session ${id} completed: ${done}.`);
  for (const [label, count] of lines) if (count) say(`${formatCount(count).padStart(11)}  ${label}`);
  if (message) say(message);
  say(...(await ruleTallyLines(engine, id)), ...(await auditLines(context, engine, id)));
  if (counts.failed || counts['server-error'])
    say(`To try the failures again, run: ${commandLine(context, `retry ${id}${secrets}`)}`);
  const earlier = baselineFor(session, await engine.call('listSessions', { projectId: session.projectId }));
  if (earlier) say(`To see what has changed, run: ${commandLine(context, `compare ${earlier.id} ${id}`)}`);
  say(`To see the pages, run: ${commandLine(context, `report pages --session ${id}`)}`);
}

/** Prints each page, as fast as standard output is read. Resolves if the reader closes the pipe, as `head` does. */
function streamPages(engine: Engine, format: 'text' | 'jsonl', bar: ProgressBar): Promise<void> {
  const readerClosed = Promise.withResolvers<void>();
  // Errors are handled in the callback of each write.
  process.stdout.on('error', () => undefined);
  engine.pageReader = (fed) =>
    new Promise((resolve, reject) => {
      bar.clear();
      const lines = streamLines(
        fed.map(({ page }) => page),
        format,
      );
      process.stdout.write(forStandardOutput(lines), (error?: NodeJS.ErrnoException | null) => {
        if (!error) resolve();
        else if (error.code === 'EPIPE' || error.code === 'ERR_STREAM_DESTROYED') readerClosed.resolve();
        else reject(new Error(`The stream could not be written: ${fileProblem(error)}.`));
      });
    });
  return readerClosed.promise;
}

/** Begins a run, and shows it until it ends or the user stops it. */
export async function runWithProgress(
  engine: Engine,
  { stream }: Settings,
  begin: () => Promise<Session>,
): Promise<Session> {
  const bar = new ProgressBar();
  const stopWanted = Promise.race([interrupted(), ...(stream === 'none' ? [] : [streamPages(engine, stream, bar)])]);
  const { id, progress } = await begin();
  bar.show(progress);
  const unsubscribe = engine.subscribe((event) => event.type === 'session' && bar.show(event.session.progress));
  return Promise.race([engine.ended(id), stopWanted.then(() => engine.call('stopCrawl', { sessionId: id }))]).finally(
    () => {
      unsubscribe();
      bar.clear();
    },
  );
}

async function runAndSummarise(
  context: Context,
  engine: Engine,
  failOnFlags: FailOnFlags,
  settings: Settings,
  begin: () => Promise<Session>,
): Promise<void> {
  const session = await runWithProgress(engine, settings, begin);
  const { id } = session;
  if (session.status === 'completed' && (await concludeMigration(context, engine, id, { failOn: failOnFlags.failOn })))
    return;
  await summarise(context, engine, session);
  // `--fail-on` must not pass merely because a limit cut the crawl short.
  const isCutShort = session.status === 'stopped' && session.message !== null;
  if (isCutShort && failOnFlags.failOn && !(await watchAnalysis(context, engine, id))) return;
  if (isCutShort || session.status === 'completed') await applyFailOn(engine, id, failOnFlags);
}

export type ResumeFlags = Partial<Record<SettingKey, RawValue>> & FailOnFlags;
export type CrawlFlags = ResumeFlags & SeedsFlags & { seed?: string[]; project?: string };

export async function crawl(context: Context, typed: string[], flags: CrawlFlags): Promise<void> {
  const settings = settingsFrom(flags, context.config.crawler);
  const given = [...typed, ...(flags.seed ?? [])];
  // Checked here as well, so that a mistake is refused before a database is made for it.
  for (const url of given) parseStartUrl(url);
  // An empty URL throws the error that asks for one.
  if (!given.length && flags.seedsFile === undefined) parseStartUrl('');
  const urls = given.concat(await readSeedsFile(flags));
  await withEngine(context, 'create', (engine) =>
    runAndSummarise(context, engine, flags, settings, () =>
      engine.call('startCrawl', { urls, settings, project: flags.project }),
    ),
  );
}

/** A crawl that a site has shut out may get further at a slower pace. What the flags do not name stays as it was, unless a new speed sets it. */
async function changePace(engine: Engine, { id, settings }: Session, flags: ResumeFlags): Promise<void> {
  const changes = paceFrom(flags);
  const { speed, workers, delay, rate, burst } = settings;
  const kept = changes.speed ? { rate, burst } : { speed, workers, delay, rate, burst };
  if (Object.keys(changes).length) await engine.call('setPace', { sessionId: id, pace: { ...kept, ...changes } });
}

export const resume = (context: Context, sessionId: number | undefined, flags: ResumeFlags): Promise<void> =>
  withEngine(context, 'existing', async (engine) => {
    const secrets = secretsFrom(flags);
    const newest = await chosenSession(engine, sessionId);
    const candidates = sessionId ? [newest] : await engine.call('listSessions', {});
    const session =
      candidates.find(({ status }) => status === 'stopped' || status === 'interrupted') ??
      candidates.find(({ id, status }) => status !== 'completed' && (status !== 'failed' || id === newest.id));
    if (!session) {
      say(sessionId ? `Session ${sessionId} is already complete.` : 'There is no unfinished crawl to resume.');
      return applyFailOn(engine, newest.id, flags);
    }
    await changePace(engine, session, flags);
    await runAndSummarise(context, engine, flags, session.settings, () =>
      engine.call('resumeCrawl', {
        sessionId: session.id,
        secrets: { ...configuredSecrets(context.config.crawler, session.settings), ...secrets },
      }),
    );
  });

export const retry = (context: Context, sessionId: number | undefined, flags: ResumeFlags): Promise<void> =>
  withEngine(context, 'existing', async (engine) => {
    const secrets = secretsFrom(flags);
    const session = await chosenSession(engine, sessionId);
    const { id, settings, status } = session;
    if (status === 'completed' && !(await engine.call('countFailed', { sessionId: id })).count) {
      say(NOTHING_TO_RETRY);
      return applyFailOn(engine, id, flags);
    }
    await changePace(engine, session, flags);
    await runAndSummarise(context, engine, flags, settings, () =>
      engine.call('retryFailed', {
        sessionId: id,
        secrets: { ...configuredSecrets(context.config.crawler, settings), ...secrets },
      }),
    );
  });
