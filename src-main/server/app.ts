import { Hono } from 'hono';
import { bodyLimit } from 'hono/body-limit';
import { streamSSE } from 'hono/streaming';
import { CONTENT_SECURITY_POLICY, UI_ROUTES } from '../../src-shared/doors';
import { outcomeOf, type ErrorKind } from '../../src-shared/errors';
import { formatBytes } from '../../src-shared/format';
import { LIMITS } from '../../src-shared/limits';
import type { Engine } from '../api/engine';
import { uiFile } from '../api/ui-files';
import { csvChunks } from '../export/csv';
import type { Access } from './access';

const STATUS = { usage: 400, 'not-found': 404, conflict: 409, failed: 500 } as const satisfies Record<
  ErrorKind,
  number
>;

export function createApp(engine: Engine, access: Access, uiFolder: string): Hono {
  const app = new Hono();
  app.use(async (context, next) => {
    await next();
    context.header('content-security-policy', CONTENT_SECURITY_POLICY);
    context.header('x-content-type-options', 'nosniff');
    context.header('referrer-policy', 'same-origin');
    context.header('cache-control', 'no-store');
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

  app.get(`${UI_ROUTES.report}/:sessionId/:report`, async (context) => {
    const { sessionId, report } = context.req.param();
    const outcome = await outcomeOf(() => engine.report({ sessionId: Number(sessionId), report }));
    if (!outcome.ok) return context.json(outcome, STATUS[outcome.error.kind]);
    return context.body(ReadableStream.from(csvChunks(outcome.value, true)).pipeThrough(new TextEncoderStream()), 200, {
      'content-type': 'text/csv; charset=utf-8',
      'content-disposition': `attachment; filename="${outcome.value.fileName}"`,
    });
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
