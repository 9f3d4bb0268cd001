import type { Command } from 'commander';
import { hostname } from 'node:os';
import { SilkmapError } from '../../src-shared/errors';
import { readSetting } from '../../src-shared/settings';
import { shorten } from '../../src-shared/text/format';
import type { Context } from './context';
import { wholeNumber } from './flags';
import { interrupted, say } from './terminal';

const DEFAULT_CONCURRENCY = 16;
const LONGEST_NAME = 100;

interface WorkerFlags {
  queue?: string;
  allowPrivate?: true;
  concurrency?: number;
  name?: string;
  browser?: string;
}

async function work({ buildFolder, config }: Context, flags: WorkerFlags): Promise<void> {
  const queue =
    flags.queue === undefined ? config.crawler.queue : (readSetting('queue', flags.queue, '--queue') as string);
  if (!queue) throw new SilkmapError('usage', 'Give the queue to work for, such as --queue redis://queue.example.com.');
  // Loaded only here, since BullMQ would slow every start.
  const { startWorker } = await import('../api/worker');
  const options = {
    queue,
    name: shorten(flags.name || `${hostname()}-${process.pid}`, LONGEST_NAME),
    allowsPrivate: flags.allowPrivate ?? false,
    concurrency: flags.concurrency ?? DEFAULT_CONCURRENCY,
    browser: flags.browser ?? config.crawler.browser,
  };
  const worker = startWorker(buildFolder, options, say);
  await Promise.race([interrupted(), worker.failure]).finally(() => worker.close());
}

export function addWorkerCommand(program: Command, context: () => Context): void {
  program
    .command('worker')
    .description('Fetch and render pages for the crawls on a queue, until Ctrl-C.')
    .option('--queue <URL>', 'The Redis or Valkey server, as redis:// or rediss://')
    .option('--allow-private', 'Let crawls reach loopback and private addresses from this machine')
    .option(
      '--concurrency <N>',
      `The most requests in flight for one crawl. Default: ${DEFAULT_CONCURRENCY}`,
      wholeNumber('--concurrency', 1, 500),
    )
    .option('--name <NAME>', 'What crawls call it. Default: the host name and the process id')
    .option('--browser <FILE>', 'The Chrome, Edge or Chromium program to render with')
    .action((flags: WorkerFlags) => work(context(), flags));
}
