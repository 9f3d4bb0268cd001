import { statSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, isAbsolute, join } from 'node:path';
import { SilkmapError } from '../../src-shared/errors';

const ON_PATH = [
  'chromium',
  'chromium-browser',
  'google-chrome',
  'google-chrome-stable',
  'microsoft-edge',
  'microsoft-edge-stable',
];
const ON_MACOS = ['Google Chrome', 'Microsoft Edge', 'Chromium'].map((name) => `${name}.app/Contents/MacOS/${name}`);
const ON_WINDOWS = [
  'Google/Chrome/Application/chrome.exe',
  'Microsoft/Edge/Application/msedge.exe',
  'Chromium/Application/chrome.exe',
];

const isFile = (path: string): boolean => statSync(path, { throwIfNoEntry: false })?.isFile() ?? false;

/** A relative folder is passed over, so that the current one never supplies a program. */
const within = (folders: (string | undefined)[], names: string[]): string[] =>
  names.flatMap((name) => folders.flatMap((folder) => (folder && isAbsolute(folder) ? join(folder, name) : [])));

/** The program that is `chosen`, or else named by CHROME_PATH, or else found where browsers are installed. */
export function findBrowser(chosen: string | undefined, env = process.env): string {
  const named = chosen ?? env.CHROME_PATH;
  if (named && !isFile(named))
    throw new SilkmapError('usage', `There is no browser at ${named}${chosen ? '' : ', which CHROME_PATH names'}.`);
  const found =
    named ||
    [
      ...within((env.PATH ?? '').split(delimiter), ON_PATH),
      ...within(['/Applications', join(homedir(), 'Applications')], ON_MACOS),
      ...within([env.PROGRAMFILES, env['PROGRAMFILES(X86)'], env.LOCALAPPDATA], ON_WINDOWS),
    ].find(isFile);
  if (found) return found;
  throw new SilkmapError(
    'failed',
    'Rendering needs Chrome, Edge or Chromium, and none was found. Install one (https://www.google.com/chrome, or ' +
      'the "chromium" package), or give its path with --browser. The desktop app has its own.',
  );
}
