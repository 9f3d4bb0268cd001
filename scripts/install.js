// Installs the dependencies unless they already match the lock file. It runs on the user's own Node, from 20 up.
import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';

const stamp = 'node_modules/.silkmap-installed';
const wanted = createHash('sha256').update(readFileSync('package-lock.json')).digest('hex');

if (!existsSync(stamp) || readFileSync(stamp, 'utf8') !== wanted) {
  console.error("Installing Silkmap's dependencies…");
  // Not "npm ci": that empties node_modules, which may hold the very Node that is running this.
  const args = [
    'install',
    '--no-save',
    '--global=false',
    '--include=dev',
    '--include=optional',
    '--no-audit',
    '--no-fund',
    '--loglevel=error',
  ];
  const { status } = spawnSync(process.execPath, [process.env.npm_execpath, ...args], {
    stdio: ['ignore', 2, 2],
    env: { ...process.env, SILKMAP_INSTALLING: '1' },
  });
  if (status !== 0) process.exit(status ?? 1);
  writeFileSync(stamp, wanted);
}
