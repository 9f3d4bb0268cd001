import { join } from 'node:path';
import { RemoteWorker } from '../remote/worker';
import { VisitPool } from '../threads/visit-pool';
import { openBrowser } from './browser';

export interface WorkerOptions {
  queue: string;
  name: string;
  allowsPrivate: boolean;
  concurrency: number;
  /** The program to render with, if not the one that Silkmap finds. */
  browser: string | undefined;
}

/** `buildFolder` holds the built thread files. */
export function startWorker(buildFolder: string, options: WorkerOptions, log: (message: string) => void): RemoteWorker {
  const { queue, name, allowsPrivate, concurrency, browser } = options;
  return new RemoteWorker(
    queue,
    name,
    {
      allowsPrivate,
      concurrency,
      startVisitPool: (connection) => new VisitPool(join(buildFolder, 'visit-thread.cjs'), connection),
      // A crawl never chooses which program runs here.
      openBrowser: (settings) => openBrowser({ ...settings, browser }, {}),
    },
    log,
  );
}
