import { app, BrowserWindow, dialog, ipcMain, type IpcMainInvokeEvent } from 'electron';
import { join } from 'node:path';
import { IPC } from '../../src-shared/doors';
import { outcomeOf, type Outcome } from '../../src-shared/errors';
import type { Engine } from '../api/engine';
import { csvChunks } from '../export/csv';
import { saveFile } from '../export/file';
import { APP_URL } from './window';

const REFUSED: Outcome<never> = {
  ok: false,
  error: { kind: 'usage', message: 'Only the Silkmap window may call this.' },
};

/** The one gate for messages from a window. Handlers return outcomes, because Electron mangles a thrown error. */
function handle(
  channel: string,
  handler: (event: IpcMainInvokeEvent, ...args: unknown[]) => Promise<Outcome<unknown>>,
): void {
  ipcMain.handle(channel, (event, ...args: unknown[]) => {
    const frame = event.senderFrame;
    return frame?.parent === null && frame.url.startsWith(APP_URL) ? handler(event, ...args) : REFUSED;
  });
}

export function connectIpc(engine: Engine): void {
  handle(IPC.call, (_, name, input) => engine.answer(name, input));

  handle(IPC.saveReport, (event, request) =>
    outcomeOf(async () => {
      const report = await engine.report(request);
      const { canceled, filePath } = await dialog.showSaveDialog(BrowserWindow.fromWebContents(event.sender)!, {
        defaultPath: join(app.getPath('downloads'), report.fileName),
        filters: [{ name: 'CSV', extensions: ['csv'] }],
      });
      if (canceled) return null;
      await saveFile(filePath, csvChunks(report, true));
      return filePath;
    }),
  );

  engine.subscribe((event) => {
    for (const window of BrowserWindow.getAllWindows()) window.webContents.send(IPC.event, event);
  });
}
