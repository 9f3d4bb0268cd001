/**
 * Reading a large crawl, through the engine's calls as the window makes them. One engine serves it all, and nothing is
 * asked twice, so every request is the first of its kind. It works on a copy, which it ends by deleting the session from.
 */
import { rmSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { MB, sizeOf } from '../bench.js';
import { openEngine, reportTimes, source, windowOn } from '../window.js';

const [{ TABS }, { TABLES }, { openColumns }, { all, any, empty, filled, inFolder, is, isNot, range }] =
  await Promise.all(
    [
      'src-shared/explorer/tabs.ts',
      'src-shared/tables/index.ts',
      'src-shared/tables/column.ts',
      'src-shared/tables/query.ts',
    ].map(source),
  );

const megabytes = (bytes) => `${Math.round(bytes / MB)} MB`;
/** Shares of a table, the same in every run. */
const PLACES = [0.999, 0.5, 0.137, 0.81, 0.33];

const bins = (column, bounds) => [undefined, ...bounds].map((min, at) => range(column, { min, below: bounds[at] }));

async function openSession({ call, queryOf, timed }) {
  const values = (column, among) => call('countValues', { query: queryOf('pages', { filter: filled(among) }), column });
  const counts = (filters) => call('countRows', { query: queryOf('pages'), filters });
  await timed('open a session', 'overview', () =>
    Promise.all([
      call('getAudit', {}),
      call('listFixes', {}),
      call('countPages', {}),
      values('status_code', 'fetched_at'),
      values('indexability_reason', 'indexability'),
      values('content_type', 'status_code'),
      values('skip_reason', 'skip_reason'),
      counts([...bins('depth', [1, 2, 3, 4, 5, 6, 7, 8]), empty('depth')]),
      counts(bins('response_time_s', [0.1, 0.2, 0.5, 1, 2, 5])),
    ]),
  );
}

/** The shop is crawled without a browser and has no data, so it lacks the tabs of rendering and of traffic. */
const isOfShop = ([name, { table }]) =>
  name !== 'traffic' && !['rendering', 'console', 'requests', 'accessibility'].includes(table);

async function tabs({ rows, timed, tabQuery, presetCounts }) {
  for (const [name, tab] of Object.entries(TABS).filter(isOfShop)) {
    const jump = (query, total, place) =>
      timed('jump to a row', `${name} ${query.sort?.column ?? ''}`, () =>
        rows(query, tab.columns, Math.floor(total * place)),
      );
    const [{ total }] = await timed('switch tab', name, () =>
      Promise.all([rows(tabQuery(tab), tab.columns), presetCounts(tab)]),
    );
    for (const place of PLACES) await jump(tabQuery(tab), total, place);
    for (const [at, column] of tab.columns.entries()) {
      for (const descending of [false, true]) {
        const query = tabQuery(tab, { sort: { column, descending } });
        await timed('sort by a default column', `${name} ${column}`, () => rows(query, tab.columns));
        await jump(query, total, PLACES[(at + descending) % PLACES.length]);
      }
    }
  }
}

async function details({ call, queryOf, rows, timed }) {
  const byRank = queryOf('pages', { sort: { column: 'pagerank', descending: true } });
  const { total } = await rows(byRank, []);
  for (let at = 0; at < 20; at++) {
    const [{ page_id: pageId }] = (await rows(byRank, [], Math.floor((total * at) / 20))).rows;
    const part = (what, work) => timed('page detail', `${what} of page ${pageId}`, work);
    const table = (what, name, filter, columns) => part(what, () => rows(queryOf(name, { filter }), columns));
    await part('summary', () => Promise.all([call('getPage', { pageId }), call('getClickPath', { pageId })]));
    await part('findings', () => call('listPageFindings', { pageId }));
    const inward = all(is('target_id', pageId), isNot('page_id', pageId));
    await table('inlinks', 'links', inward, ['source_url', 'anchor_text', 'region', 'follow', 'path']);
    await table('outlinks', 'links', is('page_id', pageId), ['target_url', 'anchor_text', 'status_code', 'region']);
    await table('images', 'images', is('page_id', pageId), TABS.images.columns);
    await table('resources', 'resource-uses', is('page_id', pageId), ['url', 'kind', 'status_code', 'size_bytes']);
  }
}

/** A level comes with its top pages and its histogram. */
async function treemap({ call, queryOf, rows, timed }) {
  const sort = { column: 'pagerank', descending: true };
  for (const folders = ['']; folders.length;) {
    const folder = folders.shift();
    const [{ entries }] = await timed('treemap level', folder || 'origins', () =>
      Promise.all([
        call('listFolder', { folder, order: 'sum', mix: 'outcome', limit: 1000 }),
        rows(queryOf('pages', { filter: all(inFolder('pages', folder), filled('pagerank')), sort }), [
          'url',
          'pagerank',
        ]),
        call('countRows', {
          query: queryOf('pages', { filter: inFolder('pages', folder) }),
          filters: bins('pagerank', [0.1, 0.3, 1, 3, 10, 30]),
        }),
      ]),
    );
    folders.push(
      ...entries
        .filter(({ pageId }) => !pageId)
        .slice(0, 5)
        .map(({ path }) => path),
    );
  }
}

async function fixes({ call, queryOf, rows, timed }) {
  const [listed] = await timed('fixes', 'list', () => Promise.all([call('listFixes', {}), call('listChecks', {})]));
  for (const { id, checkId } of listed.slice(0, 20)) {
    const filter = all(is('fix_id', id), is('check_id', checkId));
    const findings = queryOf('findings', { filter, sort: { column: 'pagerank', descending: true } });
    await timed('fixes', checkId, () =>
      Promise.all([call('getFix', { fixId: id }), rows(findings, ['url', 'detail', 'selector', 'pagerank'])]),
    );
  }
}

const text = (column, test, words) => ({ column, test, text: words });
const FILTERS = {
  overview: [
    text('title', 'contains', 'wenba'),
    text('meta_description', 'lacks', 'ba'),
    text('url', 'matches', '-\\d+7$'),
    text('canonical', 'ends', '99'),
    all(range('word_count', { min: 300 }), any(is('depth', 3), text('h1', 'starts', 'ke'))),
  ],
  internal: [
    text('anchor_text', 'contains', 'wenba'),
    text('target_url', 'matches', 'range-\\d+5$'),
    all(text('source_url', 'starts', '/garden/'), is('region', 'Footer')),
  ],
  images: [text('alt_text', 'starts', 'ba')],
};

/** The counts of the presets are asked for at the same time, but the clock stops at the first rows. */
async function narrowing({ rows, timed, tabQuery, presetCounts }) {
  async function show(group, what, tab, view) {
    const listed = timed(group, what, () => rows(tabQuery(tab, view), tab.columns));
    await Promise.all([listed, view.sort ?? presetCounts(tab, view)]);
  }
  for (const [name, tab] of Object.entries(TABS).filter(isOfShop)) {
    for (const [preset, [, filter]] of Object.entries(tab.presets))
      await timed('filter', `${name} ${preset}`, () => rows(tabQuery(tab, { filter }), tab.columns));
    for (const filter of FILTERS[name] ?? [])
      await show('filter', `${name} ${JSON.stringify(filter)}`, tab, { filter });
  }
  for (const name of ['overview', 'internal', 'images', 'resources']) {
    const tab = TABS[name];
    for (const search of ['ba', 'lisigu', '31628', 'no such words'])
      await show('search', `${name} ${search}`, tab, { search });
    for (const column of openColumns(TABLES[tab.table]).filter(
      (key) => !tab.columns.includes(key) && !TABLES[tab.table].columns[key].isNeverPacked,
    ))
      await show('other sort', `${name} ${column}`, tab, { sort: { column, descending: true } });
  }
  const typed = (search) => rows(tabQuery(TABS.overview, { search }), TABS.overview.columns);
  const older = typed('fonun');
  await sleep(20);
  await timed('search that supersedes another', 'overview', () => typed('fonunu'));
  await older;
}

async function exportPages(bench, engine, sessionId) {
  const [startedAt, before, memory] = [performance.now(), process.memoryUsage.rss(), []];
  const request = { kind: 'table', title: 'Pages', query: { sessionId, table: 'pages' }, format: 'csv' };
  let bytes = 0;
  for await (const chunk of engine.openExport((await engine.call('prepareExport', request)).id).chunks) {
    bytes += Buffer.byteLength(chunk);
    memory.push(process.memoryUsage.rss() - before);
  }
  const most = (share) => megabytes(memory.slice(0, Math.ceil(memory.length * share)).reduce((a, b) => Math.max(a, b)));
  bench.figure(
    'export all pages',
    `${megabytes(bytes)} of CSV in ${((performance.now() - startedAt) / 1000).toFixed(1)} s`,
  );
  bench.figure('export all pages: memory added', `${most(0.1)} by the first tenth, ${most(1)} by the end`);
}

async function deleteSession(bench, engine, sessionId) {
  const [startedAt, before] = [performance.now(), sizeOf(engine.database)];
  await engine.call('deleteSession', { sessionId });
  if ((await engine.call('listSessions', {})).some(({ id }) => id === sessionId))
    throw new Error('It is still listed.');
  bench.figure('delete: gone from the list', `${Math.round(performance.now() - startedAt)} ms`);
  await engine.deletions();
  const seconds = Math.round((performance.now() - startedAt) / 1000);
  bench.figure('delete: the file', `${megabytes(before)} to ${megabytes(sizeOf(engine.database))} in ${seconds} s`);
}

export async function run(bench) {
  const copy = await bench.copyOfBigCrawl();
  const engine = await openEngine(copy);
  try {
    // The window opens on its list of sessions, and the user takes a moment to choose one.
    const [{ id: sessionId }] = await engine.call('listSessions', {});
    await engine.call('getPreferences', {});
    await sleep(1000);
    const window = windowOn(engine, sessionId);
    for (const use of [openSession, tabs, details, treemap, fixes, narrowing]) await use(window);
    reportTimes(bench, window.times);
    await exportPages(bench, engine, sessionId);
    await deleteSession(bench, engine, sessionId);
  } finally {
    await engine.close();
    rmSync(copy);
  }
}
