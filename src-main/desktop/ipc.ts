import { app, BrowserWindow, dialog, ipcMain, type IpcMainInvokeEvent } from 'electron';
import { extname, join } from 'node:path';
import { IPC } from '../../src-shared/doors';
import { outcomeOf, type Outcome } from '../../src-shared/errors';
import type { Engine } from '../api/engine';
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

  handle(IPC.save, (event, exportId) =>
    outcomeOf(async () => {
      const { fileName, chunks } = engine.openExport(exportId);
      const extension = extname(fileName).slice(1);
      try {
        const { canceled, filePath } = await dialog.showSaveDialog(BrowserWindow.fromWebContents(event.sender)!, {
          defaultPath: join(app.getPath('downloads'), fileName),
          filters: [{ name: extension.toUpperCase(), extensions: [extension] }],
        });
        if (canceled) return null;
        await saveFile(filePath, chunks);
        return filePath;
      } finally {
        await engine.call('cancelExport', { exportId: exportId as number });
      }
    }),
  );

  engine.subscribe((event) => {
    for (const window of BrowserWindow.getAllWindows()) window.webContents.send(IPC.event, event);
  });
}
