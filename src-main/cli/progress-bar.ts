import { describeAnalysis } from '../../src-shared/crawl/analysis';
import { formatCount, formatDuration, plural, printable } from '../../src-shared/text/format';
import { shareDone, timeLeftMs, type Progress } from '../../src-shared/crawl/session';
import { say } from './terminal';

const BAR_WIDTH = 20;
const LOG_EVERY_MS = 10_000;

function describe(progress: Progress): string {
  const { phase, fetched, queued, unchecked, rate, elapsedMs, slowedBy, waitingFor, analysis, workers } = progress;
  if (waitingFor) return `${plural(fetched, 'page')}, waiting for ${waitingFor}`;
  if (analysis) return `Analysing ${plural(fetched, 'page')}: ${describeAnalysis(analysis)}`;
  if (phase === 'starting') return 'Starting';
  if (phase === 'analysing') return `Analysing ${plural(fetched, 'page')}`;
  const parts = [
    plural(fetched, 'page'),
    `${formatCount(queued)} queued`,
    unchecked && `${formatCount(unchecked)} to check`,
    workers && plural(workers.filter(({ refusal }) => !refusal).length, 'worker'),
  ];
  const left = timeLeftMs(progress);
  const time = `${formatDuration(elapsedMs)}${left ? ` and ${formatDuration(left)} to go` : ''}`;
  return [...parts, `${formatCount(Math.round(rate))}/s`, time, slowedBy].filter(Boolean).join(', ');
}

/** Shows progress as a bar on a terminal, or as a line every few seconds when standard error is redirected. */
export class ProgressBar {
  #loggedAt = performance.now();
  /** What the crawl last waited for, and how many pages it had by then. */
  #wait: Pick<Progress, 'waitingFor' | 'fetched'> | undefined;
  readonly #refused = new Set<string>();

  show(progress: Progress): void {
    const { stderr } = process;
    this.#announceWait(progress);
    this.#announceRefusals(progress);
    if (stderr.isTTY) {
      const filled = Math.round(shareDone(progress) * BAR_WIDTH);
      const line = `${'█'.repeat(filled)}${'░'.repeat(BAR_WIDTH - filled)} ${printable(describe(progress))}`;
      stderr.write(`\r${line.slice(0, (stderr.columns || 80) - 1)}\x1b[K`);
    } else if (performance.now() - this.#loggedAt > LOG_EVERY_MS) {
      this.#loggedAt = performance.now();
      say(describe(progress));
    }
  }

  /** A crawl that gives up also stops waiting, so the wait is called over only once another page has come. */
  #announceWait({ waitingFor, fetched }: Progress): void {
    const wait = this.#wait;
    if (waitingFor) {
      this.#wait = { waitingFor, fetched };
      if (waitingFor !== wait?.waitingFor)
        this.#announce(`Paused, waiting for ${waitingFor}. The crawl will go on by itself.`);
    } else if (wait && fetched > wait.fetched) {
      this.#wait = undefined;
      this.#announce('The wait is over.');
    }
  }

  #announceRefusals({ workers = [] }: Progress): void {
    for (const { name, refusal } of workers) {
      if (!refusal || this.#refused.has(name)) continue;
      this.#refused.add(name);
      this.#announce(`The worker ${name} gets no work, because it ${refusal}.`);
    }
  }

  #announce(message: string): void {
    this.clear();
    say(message);
  }

  clear(): void {
    if (process.stderr.isTTY) process.stderr.write('\r\x1b[K');
  }
}
