import { test } from 'vitest';
import { useBrowser } from '../support/browser';
import { scratchDatabase } from '../support/silkmap';
import { serveSite, treeRoutes } from '../support/site';
import { openWindow } from '../support/window';

const newPage = useBrowser();

test('the window says what a crawl is waiting for, until it goes on by itself', async () => {
  const site = await serveSite(treeRoutes(15, (number) => number === 5 && site.close()));
  const { page, shows, isAccessible } = await openWindow(await newPage(), scratchDatabase());
  await page.getByRole('textbox').first().fill(site.home);
  await page.keyboard.press('Enter');
  await shows(`Waiting for ${site.host} or the network to come back.`);
  await isAccessible();
  await serveSite(treeRoutes(15), { port: site.port });
  await shows('15 pages fetched');
  await page.getByText('go on by itself').waitFor({ state: 'detached' });
});
