import type { HttpBindings } from '@hono/node-server';
import { RESPONSE_ALREADY_SENT } from '@hono/node-server/utils/response';
import { Hono } from 'hono';
import { bodyLimit } from 'hono/body-limit';
import { streamSSE } from 'hono/streaming';
import { pipeline } from 'node:stream/promises';
import { CONTENT_SECURITY_POLICY, UI_ROUTES } from '../../src-shared/doors';
import { outcomeOf, type ErrorKind } from '../../src-shared/errors';
import { formatBytes } from '../../src-shared/format';
import { LIMITS } from '../../src-shared/limits';
import type { Engine } from '../api/engine';
import { uiFile } from '../api/ui-files';
import type { Access } from './access';

const STATUS = { usage: 400, 'not-found': 404, conflict: 409, failed: 500 } as const satisfies Record<
  ErrorKind,
  number
>;

const HEADERS = {
  'content-security-policy': CONTENT_SECURITY_POLICY,
  'x-content-type-options': 'nosniff',
  'referrer-policy': 'same-origin',
  'cache-control': 'no-store',
};

export function createApp(engine: Engine, access: Access, uiFolder: string) {
  const app = new Hono<{ Bindings: HttpBindings }>();
  app.use(async (context, next) => {
    await next();
    if (!context.env.outgoing.headersSent)
      for (const [name, value] of Object.entries(HEADERS)) context.header(name, value);
  });
  app.use(access.guard);

  const tooLarge = {
    ok: false,
    error: { kind: 'usage', message: `The request is over the limit of ${formatBytes(LIMITS.urlListBytes)}.` },
  };
  const limit = bodyLimit({ maxSize: LIMITS.urlListBytes, onError: (context) => context.json(tooLarge, 413) });
  app.post(`${UI_ROUTES.call}/:name`, limit, async (context) => {
    const outcome = await engine.answer(context.req.param('name'), await context.req.json().catch(() => undefined));
    return context.json(outcome, outcome.ok ? 200 : STATUS[outcome.error.kind]);
  });

  app.get(`${UI_ROUTES.export}/:id`, async (context) => {
    const outcome = await outcomeOf(() => engine.openExport(Number(context.req.param('id'))));
    if (!outcome.ok) return context.json(outcome, STATUS[outcome.error.kind]);
    const { fileName, chunks } = outcome.value;
    const { outgoing } = context.env;
    outgoing.writeHead(200, {
      ...HEADERS,
      'content-type': 'application/octet-stream',
      'content-disposition': `attachment; filename="${fileName}"`,
    });
    outgoing.flushHeaders();
    // A failure breaks the connection, which is how a browser knows to throw the part that it has away.
    pipeline(chunks, outgoing).catch(() => undefined);
    return RESPONSE_ALREADY_SENT;
  });

  app.get(UI_ROUTES.events, (context) =>
    streamSSE(context, async (stream) => {
      const unsubscribe = engine.subscribe((event) => void stream.writeSSE({ data: JSON.stringify(event) }));
      const closed = new Promise<void>((resolve) => stream.onAbort(resolve));
      await stream.write(': open\n\n');
      await closed;
      unsubscribe();
    }),
  );

  app.get('*', (context) => uiFile(uiFolder, context.req.path));
  return app;
}
