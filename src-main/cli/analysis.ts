import type { Engine } from '../api/engine';
import { commandLine, type Context } from './context';
import { ProgressBar } from './progress-bar';
import { EXIT_INTERRUPTED, interrupted, say } from './terminal';

/** Analyses a session and shows its progress. Resolves to false if the user cancelled it. */
export async function watchAnalysis(context: Context, engine: Engine, sessionId: number): Promise<boolean> {
  const bar = new ProgressBar();
  const unsubscribe = engine.subscribe(
    (event) => event.type === 'session' && event.session.progress.analysis && bar.show(event.session.progress),
  );
  const stopWanted = interrupted().then(() => false);
  try {
    if (await Promise.race([engine.call('analyseSession', { sessionId }).then(() => true), stopWanted])) return true;
  } finally {
    unsubscribe();
    bar.clear();
  }
  // Closing the engine stops the analysis.
  say(`The analysis was cancelled. To run it again: ${commandLine(context, `analyse ${sessionId}`)}`);
  process.exitCode = EXIT_INTERRUPTED;
  return false;
}
