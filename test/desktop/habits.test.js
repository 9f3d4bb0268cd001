import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { startDesktop } from '../support/electron';
import { cancellable } from '../support/electron-window';
import { serveProxy } from '../support/proxy';
import { openEngine, query, scratchDatabase, scratchFolder } from '../support/silkmap';
import { serveHeldTree, serveSite, treeRoutes } from '../support/site';

/** The app, in the middle of a crawl that goes on once `site.release` is called. */
async function midCrawl(options) {
  const [database, site] = [scratchDatabase(), await serveHeldTree(9, 3)];
  const desktop = await startDesktop(database, options);
  const [window] = desktop.windows;
  const { value } = await window.silkmap.call('startCrawl', { urls: [site.home], settings: { delay: 0 } });
  await expect.poll(() => site.hits('/3')).toHaveLength(1);
  const status = () => query(database, 'SELECT status FROM crawl_sessions')[0].status;
  return { desktop, window, site, status, session: { sessionId: value.id } };
}

test('a crawl shows on the taskbar, keeps the computer awake unless paused, and announces its end', async () => {
  const { desktop, window, site, session } = await midCrawl();
  const state = () => [window.progressMode, [...desktop.blockers.values()]];
  expect(state()).toEqual(['normal', ['prevent-app-suspension']]);
  await window.silkmap.call('pauseCrawl', session);
  expect(state()).toEqual(['paused', []]);
  expect(window.progress).toBeGreaterThan(0);
  expect(window.progress).toBeLessThan(1);
  await window.silkmap.call('resumeCrawl', session);
  expect(state()).toEqual(['normal', ['prevent-app-suspension']]);

  site.release();
  await expect
    .poll(() => desktop.notifications)
    .toMatchObject([{ title: 'Crawl finished', body: `${site.host}: 9 pages` }]);
  expect([window.progress, desktop.blockers.size]).toEqual([-1, 0]);
  window.minimized = true;
  const heard = new Promise((hear) => window.silkmap.subscribe(hear));
  desktop.notifications[0].emit('click');
  expect(await heard).toEqual({ type: 'show-session', ...session });
  expect(window.minimized).toBe(false);
});

test("a command line's crawl in the same database is none of the app's business", async () => {
  const engine = await openEngine();
  const { id } = await engine.call('startCrawl', { urls: [(await serveHeldTree(9, 1)).home] });
  const desktop = await startDesktop(engine.database);
  await desktop.windows[0].silkmap.call('labelSession', { sessionId: id, name: 'Elsewhere' });
  await expect.poll(() => desktop.blockers.size).toBe(0);
  desktop.app.quit();
  expect([await desktop.exited, desktop.dialogs, desktop.notifications]).toEqual([0, [], []]);
});

test.each([
  ['quitting', ({ desktop }) => desktop.app.quit()],
  ['closing the window', ({ window }) => window.close()],
])('%s in a crawl asks once, and then stops it cleanly', async (_, leave) => {
  const app = await midCrawl();
  const { desktop, window, status } = app;
  leave(app);
  leave(app);
  expect(desktop.dialogs).toHaveLength(1);
  (await desktop.dialog()).press('Cancel');
  await window.silkmap.call('listSessions', {});
  expect([desktop.windows, status()]).toEqual([[window], 'running']);
  leave(app);
  (await desktop.dialog()).press('Stop and Quit');
  expect([await desktop.exited, status(), desktop.notifications]).toEqual([0, 'stopped', []]);
});

test('a computer that shuts down waits for the crawl to stop, but not for a question', async () => {
  const { desktop, status } = await midCrawl();
  expect(cancellable(desktop.powerMonitor, 'shutdown')).toBe(false);
  desktop.app.emit('second-instance', {}, [], '', {});
  expect([await desktop.exited, status(), desktop.dialogs, desktop.windows]).toEqual([0, 'stopped', [], []]);
});

test('on macOS a crawl outlives the window, a refused notification bounces the dock, and that brings the window back', async () => {
  const { desktop, window, site, status } = await midCrawl({ platform: 'darwin' });
  window.close();
  expect([desktop.windows, desktop.dialogs, window.progress]).toEqual([[], [], -1]);
  site.release();
  await expect.poll(() => desktop.notifications).toHaveLength(1);
  desktop.notifications[0].emit('failed', {}, 'Not allowed');
  expect([status(), desktop.hasBounced]).toEqual(['completed', true]);
  desktop.app.emit('activate');
  expect(desktop.windows).toMatchObject([{ options: { name: 'main', windowStatePersistence: true } }]);
});

test('a crashed window reloads while the crawl goes on, but not for ever', async () => {
  const { desktop, window, site, status, session } = await midCrawl();
  for (const loads of [2, 3, 4]) {
    window.crash();
    await expect.poll(() => window.loads).toBe(loads);
  }
  expect((await window.silkmap.call('getSession', session)).value.status).toBe('running');
  window.crash();
  const question = await desktop.dialog();
  site.release();
  await expect.poll(status).toBe('completed');
  expect(window.loads).toBe(4);
  question.press('Go to Start Screen');
  await expect.poll(() => window.loads).toBe(5);
});

test('a second instance opens no database, and the first comes forward', async () => {
  const other = scratchDatabase();
  const first = await startDesktop(scratchDatabase(), { platform: 'win32' });
  const second = await startDesktop(other, { isFirst: false });
  expect([await second.exited, second.windows, existsSync(other)]).toEqual([0, [], false]);

  first.windows[0].minimized = true;
  first.app.emit('second-instance', {}, [], '', {});
  expect(first.windows).toMatchObject([{ minimized: false }]);
  first.app.emit('second-instance', {}, [], '', second.lockData);
  expect([await first.exited, first.relaunch.args.at(-1)]).toEqual([0, `--db=${other}`]);
});

test("the last --db counts, in either spelling and among Chromium's switches", async () => {
  const [unused, database] = [scratchDatabase(), join(scratchFolder(), 'My Crawls.db')];
  await startDesktop(undefined, { args: [`--db=${unused}`, '--no-sandbox', '--db', database] });
  expect([existsSync(unused), existsSync(database)]).toEqual([false, true]);
});

test.skipIf(process.platform === 'win32')('an AppImage starts itself again, once its crawl has stopped', async () => {
  const appImage = join(scratchFolder(), 'Silkmap.AppImage');
  writeFileSync(appImage, '#!/bin/sh\necho "$@" > "$0.args"\n', { mode: 0o755 });
  const { desktop, status } = await midCrawl({ env: { APPIMAGE: appImage } });
  desktop.openPath = scratchDatabase();
  desktop.menuItem('Open Database…').click();
  (await desktop.dialog()).press('Stop and Quit');
  expect([await desktop.exited, status(), desktop.lockData]).toEqual([0, 'stopped', undefined]);
  await expect.poll(() => readFileSync(`${appImage}.args`, 'utf8')).toContain(` --db=${desktop.openPath}\n`);
});

test.each([
  ['darwin', ['about', 'services', 'hide', 'quit', 'close', 'paste', 'windowMenu', 'help']],
  ['win32', ['quit', 'paste', 'help', 'about']],
])('the %s menu has the roles that the system expects, in its order', async (platform, expected) => {
  const { menu } = await startDesktop(scratchDatabase(), { platform, resources: scratchFolder() });
  const telling = ['about', 'services', 'hide', 'quit', 'close', 'paste', 'windowMenu', 'help', 'toggleDevTools'];
  expect(menu.map(({ role }) => role).filter((role) => telling.includes(role))).toEqual(expected);
  const shortcuts = menu.flatMap(({ accelerator }) => accelerator ?? []);
  expect(new Set(shortcuts).size).toBe(shortcuts.length);
});

test.each(['darwin', 'win32', 'linux'])('on %s each command of the window has a shortcut', async (platform) => {
  const desktop = await startDesktop(scratchDatabase(), { platform });
  const heard = [];
  desktop.windows[0].silkmap.subscribe(({ command }) => heard.push(command));
  for (const { accelerator, click } of desktop.menu) if (accelerator) click?.();
  await expect
    .poll(() => heard.toSorted())
    .toEqual(['appearance', 'back', 'export', 'find', 'forward', 'new-crawl', 'palette', 'shortcuts']);
});

test('a command for a closed window opens it, and waits for its page to listen', async () => {
  const desktop = await startDesktop(scratchDatabase(), { platform: 'darwin' });
  desktop.windows[0].close();
  desktop.menuItem('New Crawl').click();
  const [window] = desktop.windows;
  await expect.poll(() => window.loads).toBe(1);
  expect(await new Promise((hear) => window.silkmap.subscribe(hear))).toEqual({
    type: 'command',
    command: 'new-crawl',
  });
});

test('a text field has a menu for the clipboard, and the rest of the page has none', async () => {
  const desktop = await startDesktop(scratchDatabase());
  for (const isEditable of [false, true])
    desktop.windows[0].webContents.emit('context-menu', {}, { isEditable, selectionText: '' });
  expect(desktop.popups).toEqual([['cut', 'copy', 'paste', 'selectAll'].map((role) => ({ role }))]);
});

test('a full log is set aside for a new one, and the menu opens their folder', async () => {
  const home = scratchFolder();
  mkdirSync(join(home, 'logs'));
  writeFileSync(join(home, 'logs/silkmap.log'), 'Earlier.\n'.repeat(200_000));
  const desktop = await startDesktop(scratchDatabase(), { home });
  desktop.process.emit('unhandledRejection', new Error('Something slipped.'));
  desktop.menuItem('Open Logs').click();
  expect(readdirSync(desktop.revealed[0])).toEqual(['silkmap.log', 'silkmap.old.log']);
  expect(readFileSync(join(desktop.logs, 'silkmap.log'), 'utf8')).toMatch(/^.* Silkmap \d.*\s.*Something slipped/);
});

test("a crawl takes the system's proxies in their order", async () => {
  const [down, proxy, site] = [await serveProxy(), await serveProxy(), await serveSite(treeRoutes(3))];
  down.close();
  const proxies = `QUIC ${down.host};PROXY ${down.host}; PROXY ${proxy.host};DIRECT`;
  const desktop = await startDesktop(scratchDatabase(), { proxies });
  await desktop.windows[0].silkmap.call('startCrawl', { urls: [site.home], settings: { delay: 0 } });
  await expect.poll(() => desktop.notifications).toMatchObject([{ title: 'Crawl finished' }]);
  expect(proxy.asked).toEqual(expect.arrayContaining(site.requests.map(({ path }) => site.origin + path)));
});
