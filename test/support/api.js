import { ROUTES } from '../../src-main/server/routes';
import { startServer } from './silkmap';

export const PASSWORD = 'correct horse';
export const basic = (password, user = 'admin') => ({ authorization: `Basic ${btoa(`${user}:${password}`)}` });
export const ADMIN = basic(PASSWORD);

/** A call's example with its URLs on `site`, also those in a file that it sends as base64 `content`. */
export function exampleOn(site, { example = {} }) {
  const moved = (text) => text.replace(/https?:\/\/([\w-]+\.)*example\.com/g, site.origin);
  return JSON.parse(moved(JSON.stringify(example)), (field, value) =>
    field === 'content' ? btoa(moved(atob(value))) : value,
  );
}

/** Starts `serve`. `send('GET sessions')` asks as admin, and `call` finds a call's route and fills it in. */
export async function startApi(database, { args = [], env } = {}) {
  const server = await startServer(database, {
    args: ['serve', ...args],
    env: { SILKMAP_SERVER_PASSWORD: PASSWORD, ...env },
  });

  async function send(route, body, headers = ADMIN) {
    const [, method, path] = /^(\w+) \/?(.*)$/.exec(route);
    const sent = body?.constructor === Object ? JSON.stringify(body) : body;
    const response = await fetch(`${server.origin}/api/${path}`, { method, headers, body: sent, duplex: 'half' });
    const bytes = Buffer.from(await response.arrayBuffer());
    const type = response.headers.get('content-type')?.split(';')[0];
    const text = bytes.toString();
    const json = type === 'application/json' ? JSON.parse(text) : undefined;
    return { status: response.status, headers: response.headers, type, bytes, text, json };
  }

  function call(wanted, { file, ...input }, headers) {
    const { method, path } = wanted.path ? wanted : ROUTES.find(({ name }) => name === wanted);
    const filled = path.replace(/:(\w+)/g, (_, field) => {
      const value = encodeURIComponent(input[field]);
      delete input[field];
      return value;
    });
    if (method !== 'GET' && method !== 'DELETE' && !file) return send(`${method} ${filled}`, input, headers);
    const pairs = Object.entries(input).flatMap(([key, value]) => [value].flat().map((each) => [key, each]));
    return send(`${method} ${filled}?${new URLSearchParams(pairs)}`, file, headers);
  }

  const keyFor = async (project, access = 'full') => ({
    'x-api-key': (await send('POST keys', { name: access, project, access })).json.secret,
  });
  return { ...server, send, call, keyFor, ended: (id) => send(`GET sessions/${id}/events`) };
}
