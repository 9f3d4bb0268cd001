import { SilkmapError } from '../../src-shared/errors';
import { installedProgram, isFile } from './installed';

/** The program that is `chosen`, or else named by CHROME_PATH, or else found where browsers are installed. */
export function findBrowser(chosen: string | undefined, env = process.env): string {
  const named = chosen ?? env.CHROME_PATH;
  if (named && !isFile(named))
    throw new SilkmapError('usage', `There is no browser at ${named}${chosen ? '' : ', which CHROME_PATH names'}.`);
  const found = named || installedProgram(env);
  if (found) return found;
  throw new SilkmapError(
    'failed',
    'Rendering needs Chrome, Edge or Chromium, and none was found. Install one (https://www.google.com/chrome, or ' +
      'the "chromium" package), or give its path with --browser. The desktop app has its own.',
  );
}
