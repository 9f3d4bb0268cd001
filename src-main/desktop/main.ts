import { app, BrowserWindow, dialog } from 'electron';
import { join } from 'node:path';
import { messageOf } from '../../src-shared/errors';
import { defaultDatabase } from '../api/data-folder';
import { Engine } from '../api/engine';
import { connectIpc } from './ipc';
import { openWindow, registerAppScheme, serveAppScheme } from './window';

const preload = join(__dirname, '../preload/preload.cjs');

async function start(): Promise<void> {
  const engine = await Engine.open(app.commandLine.getSwitchValue('db') || defaultDatabase(), __dirname);
  connectIpc(engine);
  serveAppScheme(join(__dirname, '../renderer'));
  openWindow(preload);

  app.on('activate', () => {
    if (!BrowserWindow.getAllWindows().length) openWindow(preload);
  });
  app.on('window-all-closed', () => {
    if (process.platform !== 'darwin') app.quit();
  });
  app.on('will-quit', (event) => {
    event.preventDefault();
    void engine.close().finally(() => app.exit(0));
  });
}

function giveUp(title: string, error: unknown): void {
  dialog.showErrorBox(title, messageOf(error));
  app.exit(1);
}

// Electron would carry on in an unknown state. Ending is safe: a crawl resumes from its last commit.
process.on('uncaughtException', (error) => giveUp('Silkmap has to close', error));
registerAppScheme();
// Not awaited at the top level: "ready" waits for this module to finish.
app
  .whenReady()
  .then(start)
  .catch((error: unknown) => giveUp('Silkmap cannot start', error));
