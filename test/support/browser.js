import axe from 'axe-core';
import { chromium } from 'playwright-core';
import { afterAll, beforeAll, expect, onTestFinished } from 'vitest';
import { findBrowser } from '../../scripts/find-browser';

/** Runs Chromium for a test file, and returns a function that opens a page. A test fails if its page logs an error. */
export function useBrowser() {
  let browser;
  beforeAll(async () => {
    const executablePath = findBrowser();
    if (!executablePath) throw new Error('No Chrome, Edge or Chromium was found; "npm test" installs one.');
    browser = await chromium.launch({ executablePath });
  });
  afterAll(() => browser?.close());

  return async ({ expectedErrors = /^$/ } = {}) => {
    const context = await browser.newContext({ viewport: { width: 1280, height: 720 } });
    const page = await context.newPage();
    const errors = [];
    page.on('console', (message) => message.type() === 'error' && errors.push(message.text()));
    page.on('pageerror', (error) => errors.push(error.message));
    await page.addInitScript(() =>
      globalThis.addEventListener('securitypolicyviolation', (event) =>
        console.error(`CSP: ${event.violatedDirective}`),
      ),
    );
    onTestFinished(async () => {
      await context.close();
      expect(errors.filter((error) => !expectedErrors.test(error))).toEqual([]);
    });
    return page;
  };
}

/** The accessibility faults of what is on screen, in both themes. */
export async function accessibilityFaults(page) {
  await page.evaluate(axe.source);
  const faults = [];
  for (const colorScheme of ['dark', 'light']) {
    await page.emulateMedia({ colorScheme });
    const { violations } = await page.evaluate('axe.run()');
    faults.push(...violations.map(({ id, nodes }) => `${colorScheme}: ${id} at ${nodes[0].target}`));
  }
  return faults;
}
