#!/usr/bin/env node
// Starts the built command line. SQLite's binary crashes an old Node without a word, so nothing is loaded
// until the version is known; an old Node hands over to the one that is installed with Silkmap.
import { spawn } from 'node:child_process';
import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { constants } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

const NEEDED = 24;
const require = createRequire(import.meta.url);
const launcher = fileURLToPath(import.meta.url);
const cli = join(dirname(launcher), '../out/main/cli.cjs');

function fail(message) {
  console.error(message);
  process.exit(1);
}

function bundledNode() {
  const binary = join('node', 'bin', process.platform === 'win32' ? 'node.exe' : 'node');
  return require.resolve
    .paths('node')
    .map((folder) => join(folder, binary))
    .find((path) => existsSync(path));
}

function handOver() {
  const node = process.env.SILKMAP_HANDED_OVER ? undefined : bundledNode();
  if (!node) fail(`Silkmap needs Node ${NEEDED} or later, and this is Node ${process.versions.node}.`);
  const child = spawn(node, [launcher, ...process.argv.slice(2)], {
    stdio: ['inherit', 'inherit', 'inherit', 'ipc'],
    env: { ...process.env, SILKMAP_HANDED_OVER: '1' },
  });
  // On Windows the child gets Ctrl-C from the console itself, and a signal from here would kill it outright.
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'])
    process.on(signal, () => process.platform === 'win32' || child.kill(signal));
  child.on('error', (error) => fail(`Silkmap could not start ${node}: ${error.message}.`));
  child.on('exit', (code, signal) => process.exit(code ?? 128 + constants.signals[signal]));
}

if (!existsSync(cli)) fail('Silkmap is not built yet; run "npm run build".');
if (parseInt(process.versions.node) < NEEDED) {
  handOver();
} else {
  if (process.env.SILKMAP_HANDED_OVER && process.channel) {
    // Whoever kills the launcher means to kill Silkmap.
    process.on('disconnect', () => process.kill(process.pid, 'SIGKILL'));
    process.channel.unref();
  }
  require(cli);
}
