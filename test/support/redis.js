import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { expect, onTestFinished } from 'vitest';
import { launch, scratchFolder } from './silkmap';

export const hasRedis = !spawnSync('redis-server', ['--version']).error;

async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await new Promise((closed) => server.close(closed));
  return port;
}

/**
 * A Redis server for one test, which `start` and `stop` may be called on again. It forgets everything when it stops.
 * `flagsFor` gives its flags for a port.
 */
export async function redisServer(flagsFor = (port) => ['--port', port]) {
  const port = await freePort();
  const folder = scratchFolder();
  let child;
  async function stop() {
    if (child?.kill('SIGKILL')) await once(child, 'close');
    child = undefined;
  }
  async function start() {
    child = spawn('redis-server', ['--bind', '127.0.0.1', '--save', '', '--dir', folder, ...flagsFor(String(port))]);
    let log = '';
    child.stdout.on('data', (text) => (log += text));
    await expect.poll(() => log).toContain('Ready to accept connections');
  }
  onTestFinished(stop);
  return { port, folder, url: `redis://127.0.0.1:${port}`, start, stop };
}

export function startWorker(url, flags = ['--allow-private'], options = {}) {
  const worker = launch(['worker', '--queue', url, ...flags], options);
  onTestFinished(() => worker.child.kill('SIGKILL'));
  return worker;
}
