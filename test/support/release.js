import { createHash } from 'node:crypto';
import { cpSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { scratchFolder } from './silkmap';
import { plain, serveSite } from './site';

export const FILES = '/releases/latest/download';

/** Serves one release, laid out as on GitHub. `installer` is its AppImage. */
export async function serveRelease(version, installer = '#!/bin/sh\n') {
  const name = `Silkmap-${version}-linux-x86_64.AppImage`;
  const sha512 = createHash('sha512').update(installer).digest('base64');
  const routes = {
    feed: plain(
      `version: ${version}\nfiles:\n  - url: ${name}\n    sha512: ${sha512}\n    size: ${installer.length}\n`,
    ),
    [`${FILES}/${name}`]: (...exchange) => routes.installer(...exchange),
    installer: () => plain(installer),
    other: ({ url }) => (url.startsWith(`${FILES}/latest`) ? routes.feed : undefined),
  };
  const site = await serveSite(routes);
  return { ...site, page: `${site.origin}/releases`, download: `${FILES}/${name}` };
}

/** A copy of the built product, as if a maintainer had set its release address. */
export function copyWithReleases(releases) {
  const root = scratchFolder();
  for (const folder of ['bin', 'out']) cpSync(folder, join(root, folder), { recursive: true });
  symlinkSync(resolve('node_modules'), join(root, 'node_modules'), 'junction');
  const manifest = JSON.parse(readFileSync('package.json', 'utf8'));
  writeFileSync(join(root, 'package.json'), JSON.stringify({ ...manifest, releases }));
  return root;
}
