import { once } from 'node:events';
import { connect } from 'node:net';
import { expect, onTestFinished, test } from 'vitest';
import { installedBrowser } from '../../src-main/render/chromium';
import { startDesktop } from '../support/electron';
import { cancellable } from '../support/electron-window';
import { RENDERING, scripted } from '../support/rendering';
import { query, scratchDatabase } from '../support/silkmap';
import { serveSite } from '../support/site';

async function startRendering(site) {
  const database = scratchDatabase();
  const desktop = await startDesktop(database);
  desktop.chromium = installedBrowser(RENDERING.browser);
  onTestFinished(() => desktop.chromium.close());
  const [main] = desktop.windows;
  const settings = { ...RENDERING, browser: undefined, delay: 0 };
  expect(await main.silkmap.call('startCrawl', { urls: [site.home], settings })).toMatchObject({ ok: true });
  return { desktop, database, main };
}

test('the app renders in hidden, sandboxed windows with no network, and none outlives the crawl', async () => {
  const held = Promise.withResolvers();
  const site = await serveSite({ '/': scripted(`link('/next')`), '/next': () => held.promise });
  const { desktop, database, main } = await startRendering(site);
  await expect.poll(() => site.hits('/next')).toHaveLength(1);

  const [, hidden] = desktop.windows;
  const { session, preload, ...preferences } = hidden.options.webPreferences;
  expect([hidden.options.show, preload]).toEqual([false, undefined]);
  expect(preferences).toMatchObject({ sandbox: true, disableDialogs: true, backgroundThrottling: false });
  expect(hidden.onWindowOpen()).toEqual({ action: 'deny' });
  expect([session.hasPermission(), cancellable(session, 'will-download')]).toEqual([false, false]);
  expect(session.proxy.proxyBypassRules).toBe('<-loopback>');
  await once(connect(new URL(session.proxy.proxyRules).port, '127.0.0.1').resume(), 'close');

  held.resolve(scripted(`document.title = 'Rendered'`));
  await expect.poll(() => query(database, 'SELECT status FROM crawl_sessions')).toEqual([{ status: 'completed' }]);
  expect(query(database, 'SELECT title FROM pages')).toContainEqual({ title: 'Rendered' });
  expect(desktop.windows).toEqual([main]);
});

test('quitting in the middle of a page stops the crawl, and leaves that page in the queue', async () => {
  const site = await serveSite({ '/': scripted(`fetch('/never')`), '/never': () => new Promise(() => undefined) });
  const { desktop, database } = await startRendering(site);
  await expect.poll(() => site.hits('/never')).toHaveLength(1);
  desktop.app.quit();
  (await desktop.dialog()).press('Stop and Quit');
  await desktop.exited;
  expect(desktop.windows).toEqual([]);
  expect(query(database, 'SELECT status, outcome FROM crawl_sessions, pages')).toEqual([
    { status: 'stopped', outcome: 'queued' },
  ]);
});

test('signing in gives the site’s cookies, and no other host’s, once its window is closed', async () => {
  const desktop = await startDesktop(scratchDatabase());
  const signedIn = desktop.windows[0].silkmap.signIn('https://www.shop.example/account');
  await expect.poll(() => desktop.windows[1]?.url).toBe('https://www.shop.example/account');
  const [, window] = desktop.windows;
  expect(window.options.webPreferences).toMatchObject({ sandbox: true });
  window.webContents.emit('did-navigate', {}, 'https://login.example/form');
  expect(window.title).toContain('https://login.example');
  expect(cancellable(window.webContents, 'will-navigate', { url: 'file:///notes.txt' })).toBe(false);

  window.webContents.session.jar = [
    { name: 'session', value: 'abc', domain: 'www.shop.example', hostOnly: true },
    { name: 'wide', value: '1', domain: '.shop.example', hostOnly: false },
    { name: 'sso', value: 'secret', domain: 'login.example', hostOnly: true },
    { name: 'sibling', value: 'secret', domain: 'id.shop.example', hostOnly: true },
  ];
  window.close();
  expect(await signedIn).toEqual({ ok: true, value: ['session=abc', 'wide=1'] });
  await expect.poll(() => window.webContents.session.jar).toEqual([]);
});
