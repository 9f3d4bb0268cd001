import { readFileSync } from 'node:fs';
import { expect, test, vi } from 'vitest';
import { CONTENT_SECURITY_POLICY, IPC } from '../../src-shared/doors';
import { reportExport } from '../../src-shared/exports';
import { startDesktop } from '../support/electron';
import { query, scratchDatabase, scratchFile } from '../support/silkmap';
import { serveHeldTree, serveSite, treeRoutes } from '../support/site';

test('the window is sandboxed, and its page comes from app: under the CSP', async () => {
  const desktop = await startDesktop(scratchDatabase());
  const [window] = desktop.windows;
  expect(window.options.webPreferences).toMatchObject({
    sandbox: true,
    contextIsolation: true,
    nodeIntegration: false,
  });
  expect(desktop.schemes).toEqual([{ scheme: 'app', privileges: { standard: true, secure: true } }]);

  const page = await desktop.fetch(window.url);
  expect(page.headers.get('content-security-policy')).toBe(CONTENT_SECURITY_POLICY);
  const [, script] = /src="([^"]+)"/.exec(await page.text());
  expect((await desktop.fetch(new URL(script, window.url))).headers.get('content-type')).toContain('javascript');
  expect((await desktop.fetch(`${window.url}..%2f..%2feslint.config.js`)).status).toBe(404);
});

test('a crawl is started, followed and exported through the preload', async () => {
  const site = await serveSite(treeRoutes(9));
  const desktop = await startDesktop(scratchDatabase());
  const { silkmap } = desktop.windows[0];
  const statuses = [];
  silkmap.subscribe(({ session }) => session && statuses.push(session.status));
  const { value: session } = await silkmap.call('startCrawl', { urls: [site.home], settings: { delay: 0 } });
  await expect.poll(() => statuses.at(-1)).toBe('completed');

  const save = async () =>
    silkmap.save((await silkmap.call('prepareExport', reportExport(session.id, 'pages', 'csv'))).value.id);
  expect(await save()).toEqual({ ok: true, value: null });
  desktop.savePath = scratchFile('pages.csv', '');
  expect(await save()).toEqual({ ok: true, value: desktop.savePath });
  const lines = readFileSync(desktop.savePath, 'utf8').trimEnd().split('\r\n');
  expect([lines.length, lines[0].slice(0, 10)]).toEqual([10, '\ufeff"Address"']);
  expect(await silkmap.call('startCrawl', { urls: ['ftp://x'] })).toMatchObject({
    ok: false,
    error: { kind: 'usage' },
  });
});

test("only the app's own top frame is answered", async () => {
  const desktop = await startDesktop(scratchDatabase());
  const [window] = desktop.windows;
  for (const frame of [null, { url: 'https://stranger.test/', parent: null }, { url: window.url, parent: {} }]) {
    expect((await desktop.invoke(window, frame, IPC.call, 'listSessions', {})).ok).toBe(false);
  }
});

test('the window never navigates, asks for no permission, and opens only web addresses, outside', async () => {
  const desktop = await startDesktop(scratchDatabase());
  const [window] = desktop.windows;
  const [preventDefault, grant] = [vi.fn(), vi.fn()];
  window.webContents.emit('will-navigate', { preventDefault });
  desktop.onPermission(window.webContents, 'media', grant);
  expect([preventDefault.mock.calls, grant.mock.calls]).toEqual([[[]], [[false]]]);
  for (const url of ['https://s.test/', 'file:///etc/hosts', 'smb://s.test/'])
    expect(window.onWindowOpen({ url })).toEqual({ action: 'deny' });
  expect(desktop.opened).toEqual(['https://s.test/']);
});

test('quitting stops a running crawl cleanly', async () => {
  const database = scratchDatabase();
  const desktop = await startDesktop(database);
  await desktop.windows[0].silkmap.call('startCrawl', { urls: [(await serveHeldTree(9, 1)).home] });
  desktop.app.quit();
  expect(await desktop.exited).toBe(0);
  expect(query(database, 'SELECT status FROM crawl_sessions')).toEqual([{ status: 'stopped' }]);
});

test('a file that is no database gets a dialog, and no window', async () => {
  const desktop = await startDesktop(scratchFile('notes.db', 'Notes. '.repeat(100)));
  expect([await desktop.exited, desktop.windows, desktop.errors]).toEqual([
    1,
    [],
    [expect.stringMatching(/notes\.db is not a database/)],
  ]);
});

test('an uncaught error ends the app with a dialog', async () => {
  const desktop = await startDesktop(scratchDatabase());
  desktop.process.emit('uncaughtException', new Error('Something broke.'));
  expect([await desktop.exited, desktop.errors]).toEqual([1, ['Something broke.']]);
});
