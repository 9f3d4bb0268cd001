// Walks every call of the contract, so a new one is tested as soon as it is declared.
import { validate } from '@readme/openapi-parser';
import Ajv from 'ajv/dist/2020';
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { generatedFiles } from '../../scripts/reference';
import { fieldsOf, inputSchemaOf, ROUTES } from '../../src-main/server/routes';
import { CALLS } from '../../src-shared/calls/contract';
import { CALLS_WITH_FILE } from '../../src-shared/calls/doors';
import { TABLE_NAMES } from '../../src-shared/tables';
import { basic, exampleOn, startApi } from '../support/api';
import { SERVICE_ACCOUNT, startGoogle } from '../support/google';
import { RENDERING } from '../support/rendering';
import { query, scratchDatabase } from '../support/silkmap';
import { serveHeldTree } from '../support/site';
import { logLine, pagesCsv } from '../support/traffic';
import { serveVariedSite, VARIED_SETTINGS } from '../support/varied-site';

/** The fields that the gate judges, and those that a handler looks up only together with one of them. */
/** This switch is about the session ids in a site's URLs, and names no crawl. */
const SETTINGS_NAMED_LIKE_IDS = ['keepSessionIds'];
const SCOPES = /(^s|S)essionIds?$|^project(Id)?$/;
const WITHIN_A_SCOPE = ['pageId', 'fixId', 'checkId', 'datasetId', 'scheduleId'];

const keysIn = (value, under) =>
  Object.entries(value && typeof value === 'object' ? value : {}).flatMap(([key, inner]) => [
    ...(key === under ? Object.keys(inner) : []),
    ...keysIn(inner, under),
  ]);
const allFieldsOf = (name) => [...new Set(keysIn(inputSchemaOf(name), 'properties'))];
const idFieldsOf = (name) =>
  allFieldsOf(name).filter(
    (field) => !SETTINGS_NAMED_LIKE_IDS.includes(field) && (/Ids?$/.test(field) || SCOPES.test(field)),
  );
const label = ({ method, path }) => `${method} ${path}`;

const TABLE_EXPORT = { kind: 'table', title: 'Changes', format: 'json', query: { sessionId: 1, table: 'changes' } };

/** A call's example, with each id taken from `idsFor(field)`, and its URLs on `site`. */
function sampleOf(name, site, idsFor) {
  const idOf = (field) => idsFor(field)[field] ?? idsFor(field)[field.replace(/^\w+SessionId$/, 'sessionId')];
  const required = inputSchemaOf(name).required ?? [];
  const ids = Object.keys(fieldsOf(name)).filter(
    (field) => idFieldsOf(name).includes(field) || (field === 'key' && required.includes(field)),
  );
  // Of the kinds of export, only a table's names a second session.
  const isOfPair = name === 'prepareExport' && idOf('baselineSessionId') !== idsFor('sessionId').baselineSessionId;
  const example = JSON.stringify(isOfPair ? TABLE_EXPORT : exampleOn(site, CALLS[name].offer));
  const filled = (field, value) =>
    field === 'query'
      ? { ...value, baselineSessionId: idOf('baselineSessionId') }
      : SCOPES.test(field)
        ? idOf(field)
        : value;
  return {
    ...JSON.parse(example, filled),
    ...Object.fromEntries(ids.map((field) => [field, idOf(field)])),
    ...(CALLS_WITH_FILE.includes(name) && {
      file: pagesCsv([
        [site.home, 9],
        [`${site.home}uncrawled`, 1],
      ]),
    }),
    ...(name === 'addSchedule' && { channels: { webhook: site.home }, keyPages: {} }),
    ...(name === 'fetchGoogleData' && { credentials: SERVICE_ACCOUNT }),
  };
}

const googleEnv = async () => (await startGoogle({ pages: [['https://example.com/', 1]] })).env;

async function crawlInto(api, project, site) {
  const { json } = await api.send('POST crawl', { urls: [site.home], project, settings: VARIED_SETTINGS });
  await api.ended(json.id);
  return json;
}

/** A crawl, with an earlier one of the same site to compare it with. */
async function crawlTwice(api, project, site) {
  const { id: baselineSessionId } = await crawlInto(api, project, site);
  return { ...(await crawlInto(api, project, site)), baselineSessionId };
}

/** Fixes are numbered afresh by each audit, so this is asked before each call. */
function idsOf({ database }, { id: sessionId, projectId, project, baselineSessionId }) {
  const [page] = query(database, 'SELECT min(id) AS id FROM pages WHERE session_id = ?', sessionId);
  const [dataset] = query(database, 'SELECT max(id) AS id FROM datasets WHERE project = ?', project);
  const [schedule] = query(database, 'SELECT min(id) AS id FROM schedules WHERE project = ?', project);
  const [fix] = query(database, 'SELECT id, key FROM fixes WHERE session_id = ?', sessionId);
  return {
    sessionId,
    baselineSessionId,
    projectId,
    project,
    pageId: page.id,
    fixId: fix?.id ?? 1,
    key: fix?.key,
    keyId: 1,
    datasetId: dataset.id ?? 1,
    scheduleId: schedule.id ?? 1,
  };
}

async function untilIdle(api) {
  for (const { id } of (await api.send('GET sessions')).json) await api.ended(id);
}

/** Whatever changes things comes first, so that there is something to read, and whatever deletes comes last. */
const IN_ORDER = ROUTES.toSorted((a, b) => {
  const rank = ({ method, offer }) => (method === 'DELETE' ? 3 : method === 'GET' || offer.needs === 'read' ? 2 : 1);
  return rank(a) - rank(b) || (a.name === 'deleteSession') - (b.name === 'deleteSession');
});

test('every call says how it is offered, and a key’s calls name only ids that are scoped', () => {
  const unrouted = Object.keys(CALLS).filter((name) => !CALLS[name].offer?.routes.length);
  expect(unrouted.sort()).toEqual([
    'cancelExport',
    'cancelVerification',
    'getApiSwitch',
    'getDatabasePath',
    'getDefaultProject',
    'getReportMaterial',
    'getRobots',
    'makePassword',
    'previewUrlList',
    'setApiSwitch',
    'signInToGoogle',
  ]);
  expect(new Set(ROUTES.map(label)).size).toBe(ROUTES.length);
  for (const { name, offer } of ROUTES.filter((route) => route.offer.needs !== 'admin')) {
    const fields = idFieldsOf(name);
    expect
      .soft(
        fields.filter((field) => !SCOPES.test(field) && !WITHIN_A_SCOPE.includes(field)),
        name,
      )
      .toEqual([]);
    expect.soft(offer.isStateless ? !fields.length : fields.some((field) => SCOPES.test(field)), name).toBe(true);
    expect.soft(offer.needs === 'read' && offer.fetches, name).toBeFalsy();
  }
});

test('the generated schemas, references and example are up to date (npm run reference)', async () => {
  for await (const [path, text] of generatedFiles((module) => import(/* @vite-ignore */ `../../${module}`)))
    expect.soft(readFileSync(path, 'utf8') === text, path).toBe(true);
});

test('the OpenAPI document is valid, and every route answers as it says', { timeout: 300_000 }, async () => {
  const env = { SILKMAP_CRAWLER_BROWSER: RENDERING.browser, ...(await googleEnv()) };
  const api = await startApi(scratchDatabase(), { args: ['--allow-private'], env });
  const { json: document, text } = await api.send('GET openapi.json', undefined, {});
  expect(await validate(JSON.parse(text))).toMatchObject({ valid: true, warnings: [] });

  // The document allows for fields to come. Here, one that it does not name is a fault.
  const closed = JSON.parse(text, (_, value) =>
    value?.type === 'object' && value.properties ? { additionalProperties: false, ...value } : value,
  );
  const ajv = new Ajv({ strict: false, validateFormats: false });
  ajv.addSchema({ components: { schemas: closed.components.schemas } }, 'document');
  const referringToDocument = (schema) => JSON.parse(JSON.stringify(schema).replaceAll('"#/', '"document#/'));
  const faultsOf = (schema, value) => (ajv.validate(referringToDocument(schema), value) ? [] : ajv.errors);

  const site = await serveVariedSite('own');
  const session = await crawlTwice(api, 'Own', site);
  const file = (await api.send(`GET sessions/${session.id}/export`)).bytes;
  const held = await serveHeldTree(3, 1);
  const running = (await api.send('POST crawl', { urls: [held.home], settings: { timeout: 600_000 } })).json;
  const settings = { headless: true, renderTimeout: RENDERING.renderTimeout, maxPages: 1, external: false };
  const rendered = (await api.send('POST crawl', { urls: [site.home], settings })).json;
  await api.ended(rendered.id);
  const { sessionId, pageId } = idsOf(api, rendered);
  const special = { importSession: { file }, getRendering: { sessionId, pageId } };
  expect((await api.call('getRendering', special.getRendering)).json).not.toBeNull();
  for (const name of ['pauseCrawl', 'stopCrawl', 'resumeCrawl']) special[name] = { sessionId: running.id };

  for (const route of IN_ORDER) {
    const operation = closed.paths[route.path.replace(/:(\w+)/g, '{$1}')][route.method.toLowerCase()];
    const input = { ...sampleOf(route.name, site, () => idsOf(api, session)), ...special[route.name] };
    if (route.name === 'resumeCrawl') held.release();
    const { status, type, json, text: said } = await api.call(route, input);
    expect(Object.keys(operation.responses), `${label(route)}: ${said.slice(0, 200)}`).toContain(String(status));
    const { content = {} } = operation.responses[status];
    expect.soft(Object.keys(content), label(route)).toEqual(type ? [type] : []);
    if (json !== undefined) expect.soft(faultsOf(content[type].schema, json), label(route)).toEqual([]);
    const { schema, example = {} } = operation.requestBody?.content['application/json'] ?? {};
    if (schema) expect.soft(faultsOf(schema, example), `the example of ${label(route)}`).toEqual([]);
    if (route.offer.fetches && json.id && json.status === 'running') await api.ended(json.id);
  }
  const errorSchema = document.components.responses.Error.content['application/json'].schema;
  expect(faultsOf(errorSchema, (await api.send('GET sessions/999')).json)).toEqual([]);
});

test('a key sees and changes nothing of another project, by any route', { timeout: 300_000 }, async () => {
  const api = await startApi(scratchDatabase(), { args: ['--allow-private'], env: await googleEnv() });
  const [ownSite, theirSite] = [await serveVariedSite('own'), await serveVariedSite('THEIRS')];
  const theirs = await crawlInto(api, 'THEIRS', theirSite);
  const own = await crawlTwice(api, 'Own', ownSite);
  await api.call('setAuditRule', {
    projectId: theirs.projectId,
    rule: { checkId: 'h1-missing', pattern: 'THEIRS', muted: true },
  });
  for (const file of [pagesCsv([[`${theirSite.home}THEIRS`, 9]]), logLine('/THEIRS')])
    await api.call('addData', { project: 'THEIRS', name: 'THEIRS', file });
  await api.call('addSchedule', { project: 'THEIRS', urls: [theirSite.home], options: { cron: '0 0 29 2 *' } });
  await api.keyFor('THEIRS');
  const [key, readKey] = [await api.keyFor('Own'), await api.keyFor('own', 'read')];
  const theirState = async () => [
    theirSite.requests.length,
    (await api.send(`GET sessions?projectId=${theirs.projectId}`)).json,
    (await api.send(`GET sessions/${theirs.id}/fixes`)).json,
    (await api.send(`GET projects/${theirs.projectId}/audit-rules`)).json,
    (await api.send(`GET projects/${theirs.projectId}/data`)).json,
    (await api.send(`GET schedules?projectId=${theirs.projectId}`)).json,
    (await api.send('GET keys')).json,
    (await api.send('GET preferences')).json,
  ];
  const before = await theirState();
  const leak = new RegExp(`THEIRS|${RegExp.escape(theirSite.host)}\\b`);

  async function ask(route, input, headers) {
    const answer = await api.call(route, input, headers);
    expect.soft(leak.exec(answer.text)?.[0], `${label(route)} with ${JSON.stringify(input)}`).toBeUndefined();
    return answer;
  }

  for (const route of IN_ORDER) {
    const { name, offer } = route;
    const sample = (foreign, ids = idsOf(api, theirs)) =>
      sampleOf(name, ownSite, (field) => (foreign.includes(field) ? ids : idsOf(api, own)));
    const statusOf = async (input, headers) => (await ask(route, input, headers)).status;
    expect.soft(await statusOf(sample([]), {}), label(route)).toBe(401);
    if (offer.needs !== 'read') expect.soft(await statusOf(sample([]), readKey), label(route)).toBe(403);

    const fields = idFieldsOf(name);
    for (const foreign of [fields, ...fields.map((field) => [field])]) {
      if (!foreign.length) continue;
      const answer = await ask(route, sample(foreign), key);
      if (!foreign.some((field) => SCOPES.test(field))) continue;
      expect.soft([403, 404], `${label(route)} with their ${foreign}`).toContain(answer.status);
      // Theirs cannot be told from what does not exist.
      const none = { ...idsOf(api, theirs), sessionId: 999, projectId: 999, project: 'None' };
      const missing = await ask(route, sample(foreign, none), key);
      expect.soft(missing.text.replace('999', theirs.id), label(route)).toBe(answer.text);
    }

    // The same request works on its own project, so the refusals above are not for some other fault.
    const status = await statusOf(sample([]), offer.needs === 'read' ? readKey : key);
    expect.soft(offer.needs === 'admin' ? [403] : [200, 204, 409], label(route)).toContain(status);
    if (offer.fetches) await untilIdle(api);
    if (name === 'listRows')
      for (const table of TABLE_NAMES)
        await ask(
          ROUTES.find((each) => each.name === 'prepareExport'),
          {
            kind: 'table',
            title: table,
            format: 'json',
            query: {
              sessionId: own.id,
              baselineSessionId: own.baselineSessionId,
              table,
              draft: { origin: ownSite.origin, text: '', agent: 'a' },
            },
          },
          key,
        );
  }

  expect((await api.send('POST exports', { kind: 'backup' }, key)).status).toBe(403);
  // A body or a query cannot stand in for the id in the path.
  expect(
    (await api.send(`POST sessions/${theirs.id}/analyse?sessionId=${own.id}`, { sessionId: own.id }, key)).status,
  ).toBe(404);
  expect((await api.send('GET projects', undefined, key)).json).toEqual([{ id: own.projectId, name: 'Own' }]);
  expect((await api.send('GET sessions', undefined, basic(key['x-api-key']))).status).toBe(401);
  expect(await theirState()).toEqual(before);

  // Left to itself, a crawl would join the project of its site's last one.
  const { json: again } = await api.send('POST crawl', { urls: [theirSite.home], settings: { maxPages: 1 } }, key);
  expect(again.project).toBe('Own');
});
