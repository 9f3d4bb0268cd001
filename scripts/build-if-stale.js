// Builds unless out/ is newer than every source file. It prints to standard error alone, so that reports can be piped.
import { spawnSync } from 'node:child_process';
import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';

// As npm's "prepare" step, this builds the package for a tarball or an install from git. install.js sets that
// step off too, on the way to a build of its own.
if (process.env.SILKMAP_INSTALLING) process.exit(0);

// To prepare a git URL for a global install, npm links its temporary clone into place, deletes it, and reports success.
const { npm_config_global: isGlobal, npm_config_install_links: copies, _PACOTE_NO_PREPARE_: isFromGit } = process.env;
if (isFromGit && isGlobal === 'true' && copies !== 'true') {
  console.error('To install Silkmap globally from git, add --install-links to the npm command.');
  process.exit(1);
}

const changedAt = (path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
const sources = ['src-main', 'src-renderer', 'src-shared']
  .flatMap((folder) => readdirSync(folder, { recursive: true }).map((name) => join(folder, name)))
  .concat('package.json', 'package-lock.json', 'electron.vite.config.js');

// The renderer is built last.
if (Math.max(...sources.map(changedAt)) > changedAt('out/renderer/index.html')) {
  const { status } = spawnSync(process.execPath, [process.env.npm_execpath, 'run', '-s', 'build'], {
    stdio: ['ignore', 2, 2],
  });
  process.exitCode = status ?? 1;
}
