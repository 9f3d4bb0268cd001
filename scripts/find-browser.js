import { existsSync } from 'node:fs';
import { chromium } from 'playwright-core';
import { installedProgram } from '../src-main/render/installed.ts';

/** The path of Chrome, Edge or Chromium for the browser tests, if there is one. CHROME_PATH comes first. */
export const findBrowser = () =>
  [process.env.CHROME_PATH, installedProgram(process.env), chromium.executablePath()].find(
    (path) => path && existsSync(path),
  );
