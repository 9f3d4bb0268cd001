import { once } from 'node:events';
import { createServer } from 'node:http';
import { onTestFinished } from 'vitest';

export const html = (body = '', head = '<title>A page</title>') =>
  `<!doctype html><html><head>${head}</head><body>${body}</body></html>`;
export const linking = (...hrefs) => html(hrefs.map((href) => `<a href="${href}">to ${href}</a>`).join('\n'));
export const moved = (location, status = 301, headers = {}) => ({ status, headers: { location, ...headers } });
export const file = (type, body, headers = {}) => ({ body, headers: { 'content-type': type, ...headers } });
export const plain = (body) => file('text/plain', body);
export const urlset = (...urls) =>
  file('text/xml', `<urlset>${urls.map((url) => `<url><loc>${url}</loc></url>`).join('')}</urlset>`);
export const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));

/** For a route that writes its own response, or none. */
export const HANDLED = Symbol('handled');

/**
 * Serves routes on a loopback port of its own until the test ends; another port is another host to the crawler.
 * A route is HTML, `{ status, headers, body }`, or a function of the request and response that gives either.
 * `routes.other` answers every path without a route.
 */
export async function serveSite(routes = {}, { server = createServer(), scheme = 'http', port = 0 } = {}) {
  const requests = [];
  server.on('request', async (request, response) => {
    const { url: path, method, headers } = request;
    requests.push({ path, method, headers, at: performance.now() });
    const route = routes[path] ?? routes.other;
    const answer = typeof route === 'function' ? await route(request, response) : route;
    if (answer === HANDLED) return;
    const {
      status = 200,
      body,
      ...rest
    } = typeof answer === 'string' ? { body: answer } : (answer ?? { status: 404, body: html('Not found') });
    response.writeHead(status, { 'content-type': 'text/html; charset=utf-8', ...rest.headers }).end(body);
  });
  await once(server.listen(port, '127.0.0.1'), 'listening');
  const close = () => {
    server.close();
    server.closeAllConnections?.();
  };
  onTestFinished(close);

  const host = `127.0.0.1:${server.address().port}`;
  const origin = `${scheme}://${host}`;
  return {
    routes,
    requests,
    host,
    origin,
    home: `${origin}/`,
    port: server.address().port,
    close,
    hits: (path) => requests.filter((request) => request.path === path),
  };
}

/** Pages /, /1, /2 … in a binary tree. `before` runs ahead of each answer, and may hold it up. */
export function treeRoutes(size, before = () => undefined) {
  const page = async (number) => {
    await before(number);
    const children = [2 * number + 1, 2 * number + 2].filter((child) => child < size);
    return html(
      ['/', ...children.map((child) => `/${child}`)].map((href) => `<a href="${href}">to ${href}</a>`).join(''),
      `<title>Page ${number}</title>`,
    );
  };
  return { other: ({ url }) => (/^\/\d*$/.test(url) ? page(Number(url.slice(1))) : undefined) };
}

/** A tree whose pages from `from` on do not answer until `release` is called. */
export async function serveHeldTree(size, from) {
  const { promise, resolve: release } = Promise.withResolvers();
  return { ...(await serveSite(treeRoutes(size, (number) => number >= from && promise))), release };
}
