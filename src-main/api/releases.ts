import { readFileSync } from 'node:fs';
import { join } from 'node:path';

/** The page where Silkmap's releases are published, from "releases" in package.json. Undefined while that is empty. */
export function releasesPage(buildFolder: string): string | undefined {
  const { releases } = JSON.parse(readFileSync(join(buildFolder, '../../package.json'), 'utf8')) as {
    releases?: string;
  };
  return releases?.replace(/\/$/, '') || undefined;
}
