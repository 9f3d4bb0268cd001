import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { chromium } from 'playwright-core';

const { env } = process;
const ON_PATH = ['chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable', 'microsoft-edge'];
const ON_MACOS = ['Google Chrome', 'Microsoft Edge', 'Chromium'];
const ON_WINDOWS = ['Google/Chrome/Application/chrome.exe', 'Microsoft/Edge/Application/msedge.exe'];

/** The path of Chrome, Edge or Chromium for the browser tests, if there is one. CHROME_PATH comes first. */
export function findBrowser() {
  const within = (folders, names) =>
    names.flatMap((name) => folders.filter(Boolean).map((folder) => join(folder, name)));
  return [
    env.CHROME_PATH,
    ...within((env.PATH ?? '').split(delimiter), ON_PATH),
    ...ON_MACOS.map((name) => `/Applications/${name}.app/Contents/MacOS/${name}`),
    ...within([env.PROGRAMFILES, env['PROGRAMFILES(X86)'], env.LOCALAPPDATA], ON_WINDOWS),
    chromium.executablePath(),
  ].find((path) => path && existsSync(path));
}
