import { once } from 'node:events';
import { createServer, request as forward } from 'node:http';
import { connect, createServer as createTcpServer } from 'node:net';
import { onTestFinished } from 'vitest';

async function listen(server, scheme, asked) {
  const sockets = new Set();
  server.on('connection', (socket) => sockets.add(socket.on('error', () => undefined)));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const close = () => {
    server.close();
    for (const socket of sockets) socket.destroy();
  };
  onTestFinished(close);
  const host = `127.0.0.1:${server.address().port}`;
  return { asked, host, url: `${scheme}://${host}`, close };
}

function tunnel(client, port, greeting) {
  const upstream = connect(port, '127.0.0.1', () => {
    client.write(greeting);
    client.pipe(upstream).pipe(client);
  });
  upstream.on('error', () => client.destroy());
  client.on('close', () => upstream.destroy());
}

/** An HTTP proxy to which every host name means loopback. With `refusal`, it answers that status to everything. */
export function serveProxy({ refusal } = {}) {
  const asked = [];
  const server = createServer((request, response) => {
    asked.push(request.url);
    if (refusal) return response.writeHead(refusal).end();
    const { port, pathname, search } = new URL(request.url);
    const { method, headers } = request;
    forward({ host: '127.0.0.1', port, path: pathname + search, method, headers }, (answer) =>
      answer.pipe(response.writeHead(answer.statusCode, answer.headers)),
    )
      .on('error', () => response.writeHead(502).end())
      .end();
  });
  server.on('connect', ({ url }, client) => {
    asked.push(url);
    if (refusal) client.end(`HTTP/1.1 ${refusal} No\r\n\r\n`);
    else tunnel(client, url.split(':').at(-1), 'HTTP/1.1 200 OK\r\n\r\n');
  });
  return listen(server, 'http', asked);
}

/** The same for SOCKS5, without a login and for host names only. */
export function serveSocksProxy() {
  const asked = [];
  const server = createTcpServer((client) =>
    client.once('data', () => {
      client.write(Buffer.of(5, 0));
      client.once('data', (request) => {
        const port = request.readUInt16BE(request.length - 2);
        asked.push(`${request.subarray(5, -2)}:${port}`);
        tunnel(client, port, Buffer.of(5, 0, 0, 1, 0, 0, 0, 0, 0, 0));
      });
    }),
  );
  return listen(server, 'socks5', asked);
}
