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
export function serveProxy({ refusal, login } = {}) {
  const asked = [];
  const refusalOf = ({ headers }) =>
    refusal ?? (login && headers['proxy-authorization'] !== `Basic ${btoa(login)}` && 407);
  const server = createServer((request, response) => {
    asked.push(request.url);
    if (refusalOf(request)) return response.writeHead(refusalOf(request)).end();
    const { port, pathname, search } = new URL(request.url);
    const { method, headers } = request;
    delete headers['proxy-authorization'];
    forward({ host: '127.0.0.1', port, path: pathname + search, method, headers }, (answer) =>
      answer.pipe(response.writeHead(answer.statusCode, answer.headers)),
    )
      .on('error', () => response.writeHead(502).end())
      .end();
  });
  server.on('connect', (request, client) => {
    const { url } = request;
    asked.push(url);
    if (refusalOf(request)) client.end(`HTTP/1.1 ${refusalOf(request)} No\r\n\r\n`);
    else tunnel(client, url.split(':').at(-1), 'HTTP/1.1 200 OK\r\n\r\n');
  });
  return listen(server, 'http', asked);
}

/** The same for SOCKS5, for host names only. */
export function serveSocksProxy({ login } = {}) {
  const asked = [];
  const server = createTcpServer((client) => {
    const answer = (bytes, next) => client.once('data', next).write(Buffer.from(bytes));
    const connectTo = (request) => {
      const port = request.readUInt16BE(request.length - 2);
      asked.push(`${request.subarray(5, -2)}:${port}`);
      tunnel(client, port, Buffer.of(5, 0, 0, 1, 0, 0, 0, 0, 0, 0));
    };
    const checkLogin = (given) => {
      const isRight = `${given.subarray(2, 2 + given[1])}:${given.subarray(3 + given[1])}` === login;
      if (isRight) answer([1, 0], connectTo);
      else client.end(Buffer.of(1, 1));
    };
    client.once('data', () => (login ? answer([5, 2], checkLogin) : answer([5, 0], connectTo)));
  });
  return listen(server, 'socks5', asked);
}
