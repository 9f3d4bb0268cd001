import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { X509Certificate } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { buffer } from 'node:stream/consumers';
import { SilkmapError } from '../../src-shared/errors';
import { formatBytes } from '../../src-shared/format';
import { LIMITS } from '../../src-shared/limits';
import { refuseMissingSecrets, secretsIn } from '../../src-shared/secrets';
import type { Settings } from '../../src-shared/settings';
import { fileProblem } from '../export/file';
import type { Access } from '../threads/crawl-thread';
import { readCookiesFile } from './cookies-file';

async function readText(path: string): Promise<string> {
  // A stream with an end, because a pipe or a device declares no size.
  const bytes = await buffer(createReadStream(path, { end: LIMITS.accessFileBytes })).catch((error: unknown) => {
    throw new SilkmapError('usage', `${path} could not be read: ${fileProblem(error)}.`);
  });
  if (bytes.length > LIMITS.accessFileBytes)
    throw new SilkmapError('usage', `${path} is over the limit of ${formatBytes(LIMITS.accessFileBytes)}.`);
  return legacyHookDecode(bytes);
}

/** Node would pass over a file that holds no certificate without a word. */
function readAuthorities(text: string, name: string): string[] {
  const blocks = text.match(/-----BEGIN CERTIFICATE-----[^-]*(?:-----END CERTIFICATE-----)?/g);
  if (!blocks) throw new SilkmapError('usage', `${name} holds no PEM certificate.`);
  return blocks.map((block, index) => {
    try {
      return new X509Certificate(block).toString();
    } catch {
      throw new SilkmapError('usage', `Certificate ${index + 1} in ${name} is damaged.`);
    }
  });
}

/** Gathers what a run needs to get in, or refuses before any session is made or changed. */
export async function loadAccess(settings: Settings): Promise<Access> {
  const { auth, header, proxy, resolve, cookiesFile, caFile } = settings;
  refuseMissingSecrets(settings);
  if (auth && header.some((line) => /^authorization:/i.test(line)))
    throw new SilkmapError('usage', 'Give a Basic login or an Authorization header, not both.');
  if (proxy && resolve.length)
    throw new SilkmapError('usage', 'Host overrides cannot be used with a proxy, which looks names up by itself.');
  return {
    ...secretsIn(settings),
    fileCookies: cookiesFile ? readCookiesFile(await readText(cookiesFile), cookiesFile) : undefined,
    authorities: caFile ? readAuthorities(await readText(caFile), caFile) : undefined,
  };
}
