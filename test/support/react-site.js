import { createServer } from 'node:http';
import { fileURLToPath } from 'node:url';
import { build } from 'vite';

/** The bundle of react-app.js, with React in it. */
async function bundle() {
  const [{ output }] = await build({
    ...{ configFile: false, logLevel: 'silent', mode: 'production' },
    define: { 'process.env.NODE_ENV': '"production"' },
    build: {
      write: false,
      lib: { entry: fileURLToPath(new URL('react-app.js', import.meta.url)), formats: ['iife'], name: 'shop' },
    },
  });
  return output[0].code;
}

const SHELL = `<!doctype html><html lang="en"><head><meta charset="utf-8"><title>Loading</title>
<meta name="viewport" content="width=device-width, initial-scale=1"><script defer src="/app.js"></script>
<style>body { font: 16px/1.5 sans-serif; margin: 16px } li { margin: 12px 0 }</style>
</head><body><div id="root"></div></body></html>`;

const WORDS = 'leather canvas rubber walking boot sandal summer winter trail ridge valley lace heel sole grip'.split(
  ' ',
);
const prose = (id) => Array.from({ length: 220 }, (_, at) => WORDS[((id + 3) * at * at + at * (id >> 2)) % 15]);

/**
 * The routes of a shop that React draws in the browser: an empty shell for each of / and /items/1 to `size` - 1, which
 * fetches its item from an API. `faults` adds to an item's data, by its number; react-app.js says what each field does.
 */
export async function reactRoutes(size, faults = {}) {
  const script = await bundle();
  const item = (id) => ({
    name: `Walking boot number ${id}, for hill and dale`,
    text: prose(id).join(' '),
    links: [1, 2, 3, 4].flatMap((child) => (4 * id + child < size ? `/items/${4 * id + child}` : [])),
    ...faults[id],
  });
  return {
    '/': SHELL,
    '/app.js': { body: script, headers: { 'content-type': 'text/javascript', 'cache-control': 'max-age=31536000' } },
    other({ url }) {
      const [, isData, id] = /^(\/api)?\/items\/(\d+)$/.exec(url) ?? [];
      if (!(Number(id) < size)) return undefined;
      return isData
        ? { body: JSON.stringify(item(Number(id))), headers: { 'content-type': 'application/json' } }
        : SHELL;
    },
  };
}

/** For the benchmark, which has no test to end with. */
export async function serveReactSite(size) {
  const routes = await reactRoutes(size);
  const server = createServer((request, response) => {
    const route = routes[request.url] ?? routes.other(request);
    const { body, headers } = typeof route === 'string' ? { body: route } : (route ?? {});
    response.writeHead(route ? 200 : 404, { 'content-type': 'text/html', ...headers }).end(body);
  });
  await new Promise((listening) => server.listen(0, '127.0.0.1', listening));
  return { home: `http://127.0.0.1:${server.address().port}/`, close: () => server.close().closeAllConnections() };
}
