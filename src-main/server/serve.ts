import { getRequestListener } from '@hono/node-server';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { messageOf, SilkmapError } from '../../src-shared/errors';
import type { Engine } from '../api/engine';
import { Access } from './access';
import { createApp } from './app';

export interface ServeOptions {
  /** 0 takes any free port. */
  port: number;
  uiFolder: string;
  onNewLink: (link: string) => void;
}

/** Serves the window's UI on loopback. */
export async function serve(
  engine: Engine,
  { port, uiFolder, onNewLink }: ServeOptions,
): Promise<{ link: string; close(): void }> {
  const server = createServer();
  await once(server.listen(port, '127.0.0.1'), 'listening').catch((error: NodeJS.ErrnoException) => {
    const cause = error.code === 'EADDRINUSE' ? 'is in use' : `cannot be opened (${messageOf(error)})`;
    throw new SilkmapError('failed', `Port ${port} ${cause}; choose another with --port.`);
  });
  const access = new Access((server.address() as AddressInfo).port, onNewLink);
  const listener = getRequestListener(createApp(engine, access, uiFolder).fetch);
  server.on('request', (request, response) => void listener(request, response));
  return { link: access.link, close: () => server.close().closeAllConnections() };
}
