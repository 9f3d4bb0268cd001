import { BrowserWindow, nativeTheme, protocol, session, shell } from 'electron';
import { uiFile } from '../api/ui-files';

export const APP_URL = 'app://silkmap/';

/** Must run before the app is ready. A scheme of its own lets the page have a CSP header, which file: cannot. */
export function registerAppScheme(): void {
  protocol.registerSchemesAsPrivileged([{ scheme: 'app', privileges: { standard: true, secure: true } }]);
}

export function serveAppScheme(uiFolder: string): void {
  protocol.handle('app', ({ url }) => uiFile(uiFolder, new URL(url).pathname));
  session.defaultSession.setPermissionRequestHandler((_contents, _permission, grant) => grant(false));
}

export function openWindow(preload: string): void {
  const window = new BrowserWindow({
    title: 'Silkmap',
    width: 1360,
    height: 860,
    minWidth: 1024,
    minHeight: 700,
    backgroundColor: nativeTheme.shouldUseDarkColors ? '#15171c' : '#ffffff',
    webPreferences: { preload, sandbox: true, contextIsolation: true, nodeIntegration: false },
  });
  // Every URL in the tables is a stranger's: none may load in this window, and only web addresses may open at all.
  window.webContents.on('will-navigate', (event) => event.preventDefault());
  window.webContents.setWindowOpenHandler(({ url }) => {
    if (/^https?:\/\//.test(url)) void shell.openExternal(url);
    return { action: 'deny' };
  });
  void window.loadURL(APP_URL);
}
