import { parse } from 'csv-parse/sync';
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { accessibilityFaults, useBrowser } from '../support/browser';
import { startDesktop } from '../support/electron';
import { crawl, launch, query, scratchDatabase, scratchFile, startServer } from '../support/silkmap';
import { html, linking, serveHeldTree, serveSite, times } from '../support/site';

const newPage = useBrowser();

/** Finders for the parts of the window. */
function windowOn(page) {
  const button = (name) => page.getByRole('button', { name, exact: true });
  const tab = (name) => page.getByRole('navigation', { name: 'Pages by outcome' }).getByRole('link', { name });
  return {
    page,
    button,
    tab,
    shows: (text) => page.getByRole('main').getByText(text).first().waitFor(),
    counts: (name, count) => expect.poll(() => tab(name).locator('strong').textContent()).toBe(count),
    row: (position) => page.locator(`[aria-rowindex="${position + 1}"]`),
    async set(label, value) {
      if (!(await page.getByLabel('Find a setting').count()))
        await page.getByRole('button', { name: /^Settings/ }).click();
      await page.getByLabel(label, { exact: true }).fill(value);
    },
  };
}

async function openInBrowser(database, options) {
  const server = await startServer(database);
  const page = await newPage(options);
  await page.goto(server.link);
  return { ...windowOn(page), server };
}

test('type a URL, watch the table fill, pause, stop, resume, export and delete', async () => {
  const site = await serveHeldTree(300, 7);
  const { page, button, shows, counts, row, set, server } = await openInBrowser();
  await page.getByLabel('Start URL').waitFor();
  expect(await page.getByRole('textbox').count()).toBe(1);
  await set('Delay', '0');
  await page.getByLabel('Start URL').fill(site.host);
  await page.keyboard.press('Enter');

  await counts('Success', '7');
  await counts('Queued', '8');
  await expect.poll(() => row(1).textContent()).toContain('200 OKPage 0');
  expect(await accessibilityFaults(page)).toEqual([]);
  await button('Pause').click();
  await shows('Paused');
  await button('Stop').click();
  await shows('Stopped');
  await button('More actions').click();
  await button('Analyse links now').click();
  await expect.poll(() => row(1).textContent()).toContain('100.00');

  await button('Resume').dblclick({ delay: 150 });
  await shows('Running');
  site.release();
  await shows('Completed');
  await counts('Success', '300');

  await button('Export CSV').click();
  const [download] = await Promise.all([page.waitForEvent('download'), button('Pages').click()]);
  expect(download.suggestedFilename()).toBe('127.0.0.1-pages.csv');
  expect(
    parse(readFileSync(await download.path()), { columns: true, bom: true })
      .map((each) => each['Title 1'])
      .sort(),
  ).toEqual(times(300, (number) => `Page ${number}`).sort());

  await button('More actions').click();
  await button('Delete crawl…').click();
  expect(await accessibilityFaults(page)).toEqual([]);
  await button('Delete').click();
  await page.getByLabel('Start URL').waitFor();
  expect(query(server.database, 'SELECT * FROM pages')).toEqual([]);
});

test('the table scrolls over all rows with few in the page, sorts, and opens what each count counted', async () => {
  const paths = times(3000, (index) => `/x${String(index).padStart(4, '0')}`);
  const site = await serveSite({
    '/': html(`${linking('/gone', ...paths)}`, '<title><img src=x onerror=alert(1)></title>'),
  });
  const { engine } = await crawl(site, { exclude: ['/x'] });
  const { page, button, tab, row, shows } = await openInBrowser(engine.database);
  await page.getByRole('link', { name: site.host }).click();
  await shows('<img src=x onerror=alert(1)>');

  await page.getByRole('table').focus();
  await page.keyboard.press('End');
  await expect.poll(() => row(3002).textContent()).toContain('/x2999Excluded');
  expect(await page.getByRole('row').count()).toBeLessThan(60);

  await button('Address').click();
  await page.locator('[aria-sort=ascending]').waitFor();
  await button('Address').click();
  await expect.poll(() => row(1).textContent()).toContain('/x2999');
  await tab('Client errors').click();
  await expect
    .poll(() => page.getByRole('row').allTextContents())
    .toEqual([expect.any(String), expect.stringContaining('/gone404')]);
  await tab('Redirects').click();
  await shows('Nothing under');
  await page.goBack();
  await shows('404 Not Found');
});

test('the form explains what is wrong, and reads a pasted list', async () => {
  const site = await serveSite({ '/a': html(), '/b': html() });
  const { page, button, shows, counts, set } = await openInBrowser();
  await page.getByLabel('Start URL').fill('ftp://files.test');
  await button('Start crawl').click();
  await shows('only http and https can be crawled');
  await set('Exclude', '(');
  await shows('unterminated group');
  expect(await accessibilityFaults(page)).toEqual([]);
  await set('Exclude', '');

  await page.getByLabel('Find a setting').fill('mode');
  expect(await page.getByLabel('Workers').count()).toBe(0);
  await page.getByLabel('Mode').selectOption('list');
  await page.getByLabel('URL list').fill(`URL\tClicks\n${site.origin}/a\t3\n${site.origin}/b\t1\nTotal\t4`);
  await shows('2 URLs, 1 line left out');
  await button('Start crawl').click();
  await counts('Success', '2');
});

test("the command line's crawl shows as it runs, and can be resumed here once it is killed", async () => {
  const site = await serveHeldTree(20, 3);
  const { page, button, shows, counts, server } = await openInBrowser();
  const running = launch(['crawl', site.home, '--delay', '0', '--db', server.database]);
  await page.getByRole('link', { name: site.host }).click();
  await counts('Success', '3');
  running.child.kill('SIGKILL');
  await shows('Silkmap closed during this crawl');
  site.release();
  await button('Resume').click();
  await counts('Success', '20');
});

test('more tabs than the browser has connections all stay live', async () => {
  const { page, server } = await openInBrowser();
  const tabs = [];
  for (let count = 0; count < 6; count++) {
    tabs.push(await page.context().newPage());
    await tabs.at(-1).goto(server.origin);
  }
  const { button, counts } = windowOn(tabs.at(-1));
  await tabs
    .at(-1)
    .getByLabel('Start URL')
    .fill((await serveSite({ '/': html() })).home);
  await button('Start crawl').click();
  await counts('Success', '1');
});

test('a failed crawl says why, and a server that has gone says what to do', async () => {
  const site = await serveSite({ '/robots.txt': { status: 500 } });
  const { page, button, shows, set, server } = await openInBrowser(undefined, { expectedErrors: /net::ERR_/ });
  await set('Retries', '0');
  await page.getByLabel('Start URL').fill(site.home);
  await button('Start crawl').click();
  await shows('robots.txt answered 500');
  expect(await accessibilityFaults(page)).toEqual([]);
  server.child.kill();
  await shows('Silkmap is not running');
});

test('the same window crawls and exports over the desktop bridge', async () => {
  const site = await serveSite({ '/': linking('/a'), '/a': html() });
  const desktop = await startDesktop(scratchDatabase());
  const [{ silkmap, url }] = desktop.windows;
  const { page, button, shows, counts } = windowOn(await newPage());
  // Chromium has no app: scheme, so its requests are answered by the app's handler under another name.
  await page.route('**/*', async (route) => {
    const response = await desktop.fetch(new URL(new URL(route.request().url()).pathname, url));
    await route.fulfill({
      status: response.status,
      headers: Object.fromEntries(response.headers),
      body: await response.text(),
    });
  });
  await page.exposeFunction('overBridge', (name, ...args) => silkmap[name](...args));
  await page.addInitScript(() => {
    const relay =
      (name) =>
      (...args) =>
        window.overBridge(name, ...args);
    window.silkmap = {
      call: relay('call'),
      save: relay('save'),
      subscribe: (listener) => ((window.hear = listener), () => undefined),
    };
  });
  await page.goto('http://localhost/');
  const unsubscribe = silkmap.subscribe((event) => void page.evaluate((each) => window.hear(each), event));

  await page.getByLabel('Start URL').fill(site.home);
  await button('Start crawl').click();
  await shows('Completed');
  await counts('Success', '2');
  unsubscribe();
  desktop.savePath = scratchFile('links.csv', '');
  await button('Export CSV').click();
  await button('Internal links').click();
  await shows(`Saved to ${desktop.savePath}`);
  expect(readFileSync(desktop.savePath, 'utf8')).toContain(`"${site.origin}/a","to /a",200`);
});
