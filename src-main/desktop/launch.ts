import { app } from 'electron';
import { spawn } from 'node:child_process';
import { resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { log } from './log';

const args = process.argv.slice(1);
// Not strict, because Chromium's own switches are among them.
const { db } = parseArgs({ args, options: { db: { type: 'string' } }, strict: false }).values;

/** The database that the app was started with, if any. */
export const givenDatabase = db && typeof db === 'string' ? resolve(db) : undefined;

/** Starts the app again on another database. This instance must exit next. */
export function relaunchOn(database: string): void {
  // The last --db counts.
  const next = [...args, `--db=${database}`];
  if (process.platform !== 'linux') return app.relaunch({ args: next });
  // Electron relaunches through a helper in the app's own folder, which an AppImage unmounts as it exits.
  app.releaseSingleInstanceLock();
  spawn(process.env.APPIMAGE ?? process.execPath, next, { detached: true, stdio: 'ignore' })
    .on('error', (error) => log.error('Restarting:', error))
    .unref();
}
