import { expect, test } from 'vitest';
import { startDesktop } from '../support/electron';
import { crawl, scratchDatabase, scratchFile } from '../support/silkmap';
import { serveSite, treeRoutes } from '../support/site';

test('the API is off until it is switched on, and says why it cannot come on', async () => {
  const [{ silkmap }] = (await startDesktop(scratchDatabase())).windows;
  const call = async (name, input = {}) => (await silkmap.call(name, input)).value;
  expect(await call('getApiSwitch')).toMatchObject({ isOn: false, address: null });
  const { port, home } = await serveSite();
  expect(await call('setApiSwitch', { isOn: true, port })).toMatchObject({
    address: null,
    problem: expect.stringContaining('is in use'),
  });

  const { address } = await call('setApiSwitch', { isOn: true, port: 0 });
  const headers = { 'x-api-key': (await call('createKey', { name: 'a', project: 'b', access: 'full' })).secret };
  const statusOf = async (path, more) => (await fetch(new URL(path, address), { headers, ...more })).status;
  const start = { method: 'POST', body: JSON.stringify({ urls: [home] }) };
  expect([await statusOf('/api/sessions'), await statusOf('/api/crawl', start), await statusOf('/')]).toEqual([
    200, 403, 404,
  ]);
  await call('setApiSwitch', { isOn: false });
  await expect(statusOf('/api/sessions')).rejects.toThrow();
});

test('a crawl is exported and imported through the system’s dialogs', async () => {
  const { engine } = await crawl(await serveSite(treeRoutes(3)));
  const desktop = await startDesktop(engine.database);
  const [{ silkmap }] = desktop.windows;
  expect(await silkmap.importSession()).toEqual({ ok: true, value: null });
  desktop.openPath = desktop.savePath = scratchFile('crawl.db', 'Some notes.');
  expect((await silkmap.importSession()).error.message).toMatch(/^crawl.db is not a database/);
  await silkmap.save((await silkmap.call('prepareExport', { kind: 'session', sessionId: 1 })).value.id);
  expect((await silkmap.importSession()).value).toMatchObject({ id: 2, progress: { fetched: 3 } });
});
