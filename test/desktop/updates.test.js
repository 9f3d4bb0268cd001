import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { version } from '../../package.json';
import { releaseConfig } from '../../scripts/dist';
import { startDesktop } from '../support/electron';
import { copyWithReleases, FILES, serveRelease } from '../support/release';
import { scratchDatabase, scratchFile, scratchFolder } from '../support/silkmap';
import { HANDLED, plain, serveHeldTree } from '../support/site';

const NEW_APP = '#!/bin/sh\n# The new version.\n';

/** Starts the app as an AppImage, with the real electron-updater. */
async function startPublished(release) {
  const resources = scratchFolder();
  const feed = { provider: 'generic', url: release.origin + FILES, updaterCacheDirName: 'silkmap-updater' };
  writeFileSync(join(resources, 'app-update.yml'), JSON.stringify(feed));
  const appImage = scratchFile('Silkmap.AppImage', 'The old version.');
  const root = copyWithReleases(release.page);
  const desktop = await startDesktop(scratchDatabase(), { root, resources, env: { APPIMAGE: appImage } });
  return Object.assign(desktop, { installed: () => readFileSync(appImage, 'utf8') });
}

async function startHeldCrawl(desktop) {
  const site = await serveHeldTree(9, 1);
  await desktop.windows[0].silkmap.call('startCrawl', { urls: [site.home], settings: { delay: 0 } });
  await expect.poll(() => site.hits('/1')).toHaveLength(1);
  return site;
}

test.each([
  ['from source', undefined],
  ['with no release address', scratchFolder],
])('a build %s has no updater', async (_, resources) => {
  const desktop = await startDesktop(scratchDatabase(), { resources: resources?.() });
  expect([desktop.menuItem('Open Logs'), desktop.menuItem('Check for Updates…')]).toEqual([
    expect.anything(),
    undefined,
  ]);
});

test('a build publishes only to an https address, and insists on a certificate that it was given', () => {
  expect(releaseConfig({ releases: '' }, {})).not.toHaveProperty('publish');
  expect(() => releaseConfig({ releases: 'http://releases.test' }, {})).toThrow(/must be an https address/);
  expect(releaseConfig({}, { CSC_NAME: 'Someone' })).toMatchObject({
    mac: { forceCodeSigning: true },
    win: { forceCodeSigning: false },
  });
});

// The updater replaces an AppImage with "mv".
describe.skipIf(process.platform === 'win32')('a published build', () => {
  test('downloads and installs a newer release, asking before each step, and sends no id', async () => {
    const release = await serveRelease('99.0.0', NEW_APP);
    const desktop = await startPublished(release);
    const offer = await desktop.dialog();
    expect([offer.message, release.hits(release.download)]).toEqual(['Silkmap 99.0.0 is available.', []]);
    offer.press('Download');
    const ready = await desktop.dialog();
    expect(desktop.installed()).toBe('The old version.');
    ready.press('Restart');
    expect([await desktop.exited, desktop.installed()]).toEqual([0, NEW_APP]);
    expect(new Set(release.requests.map(({ headers }) => headers['x-user-staging-id']))).toEqual(new Set(['none']));
  });

  test('asks nothing of the server during a crawl, and answers afterwards', async () => {
    const release = await serveRelease('99.0.0');
    const desktop = await startPublished(release);
    (await desktop.dialog()).press('Later');
    const site = await startHeldCrawl(desktop);
    release.routes.feed = plain(`version: ${version}\nfiles: []`);
    desktop.menuItem('Check for Updates…').click();
    expect((await desktop.dialog()).message).toContain('when the crawl has ended');
    site.release();
    expect((await desktop.dialog()).message).toBe(`Silkmap ${version} is up to date.`);
    expect(release.requests).toHaveLength(2);
    expect(release.requests[1].at).toBeGreaterThan(site.requests.at(-1).at);
  });

  test('gives up a download when a crawl begins, and takes it up afterwards', async () => {
    const release = await serveRelease('99.0.0', NEW_APP);
    let isDropped = false;
    release.routes.installer = (_, response) => {
      response.on('close', () => (isDropped = true)).write('#');
      return HANDLED;
    };
    const desktop = await startPublished(release);
    (await desktop.dialog()).press('Download');
    await expect.poll(() => release.hits(release.download)).toHaveLength(1);
    const site = await startHeldCrawl(desktop);
    await expect.poll(() => isDropped).toBe(true);
    release.routes.installer = () => plain(NEW_APP);
    site.release();
    const ready = await desktop.dialog();
    expect([ready.message, desktop.notifications.length]).toEqual(['Silkmap 99.0.0 is ready to install.', 1]);
    ready.press('Later');
    desktop.app.quit();
    expect([await desktop.exited, desktop.installed()]).toEqual([0, 'The old version.']);
  });

  test('refuses a download that fails its checksum, and offers the download page', async () => {
    const release = await serveRelease('99.0.0', NEW_APP);
    release.routes.installer = () => plain('Something else.');
    const desktop = await startPublished(release);
    (await desktop.dialog()).press('Download');
    (await desktop.dialog()).press('Open Download Page');
    await expect.poll(() => desktop.opened).toEqual([`${release.page}/latest`]);
    expect(desktop.installed()).toBe('The old version.');
  });

  test('only logs a failed check that nobody asked for', async () => {
    const release = await serveRelease('99.0.0');
    release.routes.feed = { status: 500 };
    const desktop = await startPublished(release);
    await expect.poll(() => readFileSync(join(desktop.logs, 'silkmap.log'), 'utf8')).toContain('500 Internal');
    expect(desktop.dialogs).toEqual([]);
    desktop.menuItem('Check for Updates…').click();
    expect((await desktop.dialog()).message).toBe('Silkmap could not update itself.');
  });
});
