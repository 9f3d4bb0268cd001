import * as fc from 'fast-check';
import { expect, onTestFinished, test, vi } from 'vitest';
import { analyseContent } from '../../src-main/analysis/content/analyse-content';
import { readTextFromHtml } from '../../src-main/analysis/content/from-html';
import { openDatabase } from '../../src-main/storage/database';
import { decodeInts, encodeInts } from '../../src-main/storage/packed/arrays';
import {
  buildCrawlPack,
  buildAuditPack,
  buildTextPack,
  FEWEST_PAGES,
  PackedReader,
  packWithLookups,
  wholeListingReader,
} from '../../src-main/storage/packed';
import { INVERTED, ROWS_PER_PART } from '../../src-main/storage/packed/layouts';
import { usablePacks } from '../../src-main/storage/packed/packs';
import { rankColumn } from '../../src-main/storage/packed/rank-column';
import { getClickPath, getPage } from '../../src-main/storage/pages/detail';
import { storeRules } from '../../src-main/storage/pages/rules';
import { Listing } from '../../src-main/storage/tables/listing';
import { Scanner } from '../../src-main/storage/tables/scanner';
import { countRows, countValues, listFolder } from '../../src-main/storage/tables/tallies';
import { TABLES } from '../../src-shared/tables';
import { NUMBERED_EXTRACTIONS } from '../../src-shared/tables/extractions';
import { all, filled, is, range } from '../../src-shared/tables/query';
import { crawl, openEngine, query } from '../support/silkmap';
import { HANDLED, html, linking, moved, serveSite, times, urlset } from '../support/site';

const WORDS = ['Wool', 'wool', 'ÉTÉ', 'été', 'a\u00a0b', 'A b', '😀', 'ｚ', '100%', ''];
const PATHS = ['/a/', '/a/1', '/a/b/2', '/a/b/3?x=/y/', '/a-b/4', '/café/5', '/b/6', '/b/c/d/7', '/8', '/b/'];
const OTHERS = ['/gone', '/old', '/skip', 'https://out.test/x', '/'];

function page(at) {
  const word = (turn) => WORDS[(at * 3 + turn) % WORDS.length];
  const links = times(at + 4, (n) => {
    const link = `<a href="${[...PATHS, ...OTHERS][(at + n * n) % 15]}"${n % 4 ? '' : ' rel=nofollow'}>${word(n % 3)}</a>`;
    return n % 3 ? link : `<nav>${link}</nav>`;
  });
  const images = `<img src="/${at % 3}.png" alt="${word(1)}" width=${at}><img src="data:,${at % 2}" height=5 loading=lazy>`;
  const description = at % 4 ? `<meta name=description content="${word(2)}">` : '';
  const other = encodeURI([...PATHS, ...OTHERS][(at * 5 + 3) % 15]);
  const declarations = [
    `<link rel=canonical href="${encodeURI(PATHS[at])}"><link rel=next href="${other}">`,
    `<link rel=canonical href="${other}"><script type="application/ld+json">{"@context":"https://schema.org","@type":"Product"}</script>`,
    `<link rel=prev href="${other}">`,
    '<script type="application/ld+json">{"broken</script>',
  ];
  const alternates = times(at % 5, (n) => {
    const path = encodeURI([...PATHS, ...OTHERS][(at + 3 * n * n) % 15]);
    return `<link rel=alternate hreflang=${['de', 'EN', 'x-default', 'de'][n]} href="${path}">`;
  });
  return html(
    `<h1>${word(at)}</h1><h2>${word(5)}</h2>${links.join('')}${images}`,
    `<title>${word(0)}</title>${description}${declarations[at % 4]}${alternates.join('')}`,
  );
}

function open(database) {
  const db = openDatabase(database);
  onTestFinished(() => db.close());
  const scanner = new Scanner(db, () => undefined, packWithLookups);
  return { db, scanner, packed: new PackedReader(scanner) };
}

const pack = (db, sessionId) => [
  ...buildCrawlPack(db, sessionId, 1),
  ...buildAuditPack(db, sessionId),
  ...buildTextPack(db, sessionId),
];

/** The second crawl in its file, with a scanner that knows nothing of packs to compare with. */
async function packedSite() {
  const routes = Object.fromEntries(PATHS.map((path, at) => [encodeURI(path), page(at)]));
  const site = await serveSite({
    ...routes,
    '/': linking('/a/', '/old'),
    '/old': moved('/b/6'),
    '/0.png': { status: 200 },
  });
  site.routes['/sitemap.xml'] = urlset(...PATHS.slice(4).map((path) => site.origin + encodeURI(path)));
  const settings = { external: false, exclude: ['skip'] };
  const { engine } = await crawl(site, settings);
  const { session } = await crawl(site, { ...settings, engine });
  const plain = new Scanner(open(engine.database).db, () => undefined);
  pack(open(engine.database).db, session.id);
  return { site, engine, sessionId: session.id, plain, ...open(engine.database) };
}

const columnsOf = (table) => Object.keys(TABLES[table].columns).filter((key) => !(key in NUMBERED_EXTRACTIONS));
const isPacked = (key) => !TABLES.pages.columns[key].isNeverPacked;
const read = (listing, table, offset = 0, limit = 1000) => listing.reader(columnsOf(table))(offset, limit);
const rounded = (value) =>
  JSON.parse(JSON.stringify(value, (_, each) => (typeof each === 'number' ? +each.toFixed(6) : each)));

/** Conditions on these columns, made from the values that the rows have. */
function filtersOn(table, columns, rows) {
  const condition = fc.constantFrom(...columns).chain((key) => {
    const { type } = TABLES[table].columns[key];
    const value = fc.constantFrom(...new Set(rows.map((row) => row[key])));
    const of = (tests, more) => fc.record({ column: fc.constant(key), test: fc.constantFrom(...tests), ...more });
    const bound = value.map((each) => each ?? undefined);
    const piece = fc.tuple(value, fc.constantFrom(0, 1, -2, -4), fc.constantFrom(undefined, -1));
    const text = fc.oneof(
      piece.map(([each, from, to]) => (each ?? '').slice(from, to).toWellFormed()),
      fc.constantFrom('/a/', '/CAFÉ', 'É', '%', 'WOOL'),
    );
    const ofText = [
      of(['contains', 'lacks', 'is', 'is-not', 'starts', 'ends', 'under'], { text }),
      of(['matches', 'fails'], { text: fc.constantFrom('^/a', '\\d$', '^$', 'é', '^w') }),
    ];
    return fc.oneof(
      of(['empty', 'not-empty']),
      of(['in', 'not-in'], { values: fc.array(value, { maxLength: 3 }) }),
      ...({ number: [of(['range'], { min: bound, max: bound }), of(['range'], { below: bound })], id: [] }[type] ??
        ofText),
    );
  });
  const group = (inner) =>
    fc.record({ join: fc.constantFrom('and', 'or'), filters: fc.array(inner, { maxLength: 2 }) });
  return group(fc.oneof(condition, group(condition)));
}

test('packed columns give the rows, counts and folders that scans give', async () => {
  const { site, sessionId, scanner, packed, plain } = await packedSite();
  const inverted = Object.entries(INVERTED).map(([table, { facets }]) => [
    table,
    ['source_url', ...facets.flatMap(({ columns }) => columns)],
  ]);
  for (const [table, columns] of [
    ['pages', columnsOf('pages').slice(1).filter(isPacked)],
    ['findings', ['fix_id', 'check_id', 'pagerank']],
    ...inverted,
    ...['canonicals', 'structured-data', 'pagination', 'hreflang'].map((table) => [table, columnsOf(table).slice(1)]),
  ]) {
    const everything = read(await Listing.of(plain, { sessionId, table }), table);
    expect(everything.length).toBeGreaterThan(table === 'pagination' ? 4 : 9);
    const filters = filtersOn(table, columns, everything);

    async function compare(view, offset, limit) {
      const query = { sessionId, table, ...view };
      const rows = await packed.list(query);
      const [quick, slow] = [await Listing.of(scanner, query, undefined, () => rows), await Listing.of(plain, query)];
      expect([rows.total, read(quick, table, offset, limit)]).toEqual([slow.total, read(slow, table, offset, limit)]);
    }
    for (const column of columns) await compare({ sort: { column, descending: false } });

    const sort = fc.record({ column: fc.constantFrom(...columns), descending: fc.boolean() });
    const view = fc.record(
      table === 'findings'
        ? { filter: filters, sort }
        : {
            filter: filters,
            sort: fc.option(sort, { nil: undefined, freq: 3 }),
            search: fc.constantFrom('', '', 'b/', 'été'),
          },
    );
    const countable = columns.filter((key) => !['text', 'url'].includes(TABLES[table].columns[key].type));
    await fc.assert(
      fc.asyncProperty(
        view,
        filters,
        fc.nat(6),
        fc.constantFrom(...countable),
        async (view, filter, offset, column) => {
          // More tests of the page than that are left to a scan.
          fc.pre(JSON.stringify([view, filter]).split('source_url').length < 4);
          await compare(view, offset, offset % 2 ? 7 : 1000);
          const input = {
            query: { sessionId, table, ...view },
            filters: [filter],
            column,
            sum: table === 'pages' ? 'pagerank' : undefined,
          };
          expect(rounded(await packed.countRows(input))).toEqual(rounded(await countRows(plain, input)));
          expect(rounded(await packed.countValues(input))).toEqual(rounded(await countValues(plain, input)));
        },
      ),
      { numRuns: Number(process.env.RUNS ?? 60) },
    );
  }

  for (const folder of ['', ...['/', '/a/', '/a/b/', '/b/', '/none/'].map((path) => site.origin + path)])
    for (const more of [
      {},
      { limit: 2, order: 'sum' },
      { order: 'sum', sum: 'clicks' },
      { foldersOnly: true, limit: 1 },
      { filter: range('depth', { min: 2 }) },
    ]) {
      const input = {
        sessionId,
        folder,
        order: 'count',
        sum: 'pagerank',
        mix: 'depth',
        foldersOnly: false,
        limit: 200,
        ...more,
      };
      expect(rounded(await packed.listFolder(input))).toEqual(rounded(await listFolder(plain, input)));
    }

  const unpacked = { firstSource: () => undefined };
  for (const { page_id: pageId } of read(await Listing.of(plain, { sessionId, table: 'pages' }), 'pages')) {
    const page = { sessionId, pageId };
    expect(await getClickPath(scanner, packed, page)).toEqual(await getClickPath(plain, unpacked, page));
    expect(getPage(scanner, page)).toEqual(getPage(plain, page));
  }
  const redirects = async (by) => read(await Listing.of(by, { sessionId, table: 'redirects' }), 'redirects');
  expect(await redirects(scanner)).toEqual(await redirects(plain));
}, 120_000);

test('any stretch of very many links is the one that a scan gives', async () => {
  const anchor = (at, n) => `<a href="/${(at * n) % 2100}">${n % 7 ? 'more' : `a longer anchor, number ${n}`}</a>`;
  const routes = times(12, (at) => [`/p${at}`, html(times(4000, (n) => anchor(at, n)).join(''))]);
  const site = await serveSite({ ...Object.fromEntries(routes), '/': linking(...routes.map(([path]) => path)) });
  const { engine, session } = await crawl(site, { exclude: ['/\\d+$'] });
  const { scanner, packed } = open(engine.database);
  for (const view of [
    {},
    { sort: { column: 'anchor_text', descending: true } },
    { sort: { column: 'verdict', descending: false }, search: '1' },
    { sort: { column: 'source_url', descending: true }, filter: { column: 'target_url', test: 'ends', text: '99' } },
  ]) {
    const query = { sessionId: session.id, table: 'links', ...view };
    const [rows, slow] = [await packed.list(query), await Listing.of(scanner, query)];
    const quick = await Listing.of(scanner, query, undefined, () => rows);
    expect(rows.total).toBe(slow.total);
    for (const offset of [0, 0.4, 0.856, 0.999].map((share) => Math.floor(share * slow.total)))
      expect(read(quick, 'links', offset, 150)).toEqual(read(slow, 'links', offset, 150));
  }
});

test("a packed crawl's reads scan no table, and work nothing out again", async () => {
  const { db, sessionId, scanner, packed } = await packedSite();
  const pageId = db.value('SELECT max(id) FROM page_rows WHERE session_id = ? AND depth > 1', sessionId);
  const statements = [];
  const prepare = db.sqlite.prepare.bind(db.sqlite);
  db.sqlite.prepare = (sql) => (statements.push(sql), prepare(sql));
  for (const [table, view] of [
    ['pages', { sort: { column: 'title_copies', descending: true }, search: 'wool' }],
    ['links', { sort: { column: 'verdict', descending: true } }],
    ['links', { filter: all(is('target_id', pageId)) }],
    ['findings', { sort: { column: 'pagerank', descending: true } }],
    ['pages', { sort: { column: 'main_word_count', descending: true } }],
    ['canonicals', { sort: { column: 'canonical_status_code', descending: true } }],
    ['structured-data', { sort: { column: 'issue_count', descending: true }, search: 'product' }],
    ['pagination', {}],
    ['hreflang', { sort: { column: 'return_link', descending: true } }],
  ])
    read(await Listing.of(scanner, { sessionId, table, ...view }, undefined, (query) => packed.list(query)), table);
  getPage(scanner, { sessionId, pageId });
  await getClickPath(scanner, packed, { sessionId, pageId });

  expect(statements.filter((sql) => /^INSERT/.test(sql))).toEqual([]);
  const steps = statements.flatMap((sql) => {
    const named = Object.fromEntries(Array.from(sql.matchAll(/@(\w+)/g), ([, name]) => [name, '[]']));
    const unnamed = Array.from(sql.matchAll(/\?/g), () => 1);
    return prepare(`EXPLAIN QUERY PLAN ${sql}`)
      .all(...unnamed, named)
      .map(({ detail }) => detail);
  });
  const isWide = (step) =>
    /^SCAN (?!packs|.*VIRTUAL|CONSTANT|hop|origin|\()|AUTOMATIC|(?<!audits.*)\((session_id|pack_id)=\?( AND name=\?)?\)$/.test(
      step,
    );
  // Whether a session is a migration check, and which schedule made it, each read one entry of an index at most.
  const readsOneEntry = (step) => /COVERING INDEX migration_rows_by_session|INDEX runs_by_session/.test(step);
  expect(steps.length).toBeGreaterThan(100);
  expect(steps.filter((step) => isWide(step) && !readsOneEntry(step))).toEqual([]);
});

test('columns of data that a crawl lacks are empty without being read, and are read once it has the data', async () => {
  const { db, sessionId, packed } = await packedSite();
  const filters = ['clicks', 'google_canonical', 'content_inlink_count'].map((key) => filled(key));
  const counts = async () =>
    (await packed.countRows({ query: { sessionId, table: 'pages' }, filters })).map(({ count }) => count);
  const prepare = vi.spyOn(db.sqlite, 'prepare');
  expect(await counts()).toEqual([0, 0, 0]);
  expect(prepare.mock.calls.filter(([sql]) => /traffic_rows|content_rows/.test(sql))).toEqual([]);
  await analyseContent(db, sessionId, () => undefined);
  const analysed = db.value('SELECT count(content_inlink_count) FROM content_rows');
  expect([await counts(), analysed > 9]).toEqual([[0, 0, analysed], true]);
});

test('text that is read from stored HTML replaces the packed word counts, and leaves the other packs in use', async () => {
  const site = await serveSite({ '/': html('<p>Three plain words</p>') });
  const { engine, session } = await crawl(site, { text: false, storeHtml: true });
  const { db, packed } = open(engine.database);
  pack(db, session.id);
  const input = { query: { sessionId: session.id, table: 'pages' }, column: 'main_word_count' };
  const state = async () => [
    (await packed.countValues(input))[0].value,
    usablePacks(db, session.id).map(({ kind }) => kind),
  ];
  expect(await state()).toEqual([null, ['crawl', 'audit', 'text']]);
  readTextFromHtml(db, session.id, () => undefined);
  expect(await state()).toEqual([3, ['crawl', 'audit']]);
});

test('a scan of hreflang skips to the pages that have alternates, and loses none', async () => {
  const paths = times(1000, (number) => `/${number}`);
  const withAlternate = (path) => html('', `<link rel=alternate hreflang=en href="${path}">`);
  const routes = Object.fromEntries(['/7', '/8', '/650', '/999'].map((path) => [path, withAlternate(path)]));
  const site = await serveSite({ ...routes, '/': linking(...paths), other: html() });
  const sitemap = urlset(`${site.origin}/330`);
  const alternate = `<xhtml:link xmlns:xhtml="http://www.w3.org/1999/xhtml" rel="alternate" hreflang="fr" href="${site.origin}/331"/>`;
  site.routes['/sitemap.xml'] = { ...sitemap, body: sitemap.body.replace('</loc>', `</loc>${alternate}`) };
  const { engine, session } = await crawl(site);
  const query = { sessionId: session.id, table: 'hreflang', sort: { column: 'source_url', descending: false } };
  const { scanner, packed } = open(engine.database);
  scanner.findPagesWithRows = (wanted) => packed.pagesWithRows(wanted);
  const rows = read(await Listing.of(scanner, query), 'hreflang');
  expect(rows.map((row) => new URL(row.source_url).pathname)).toEqual(['/330', '/650', '/7', '/8', '/999']);
  expect(await packed.pagesWithRows(query)).toHaveLength(5);
});

test('many alternates are packed as a scan gives them, also where a page’s rows lie in two parts', async () => {
  const paths = times(70, (number) => `/${number}?a\\b`);
  const alternates = (at) =>
    paths.map((path, n) => ((at * n) % 11 === 1 ? '' : `<link rel=alternate hreflang=x${n % 9} href="${path}">`));
  const routes = paths.map((path, at) => [path, html('', alternates(at).join('') + alternates(at)[0])]);
  const site = await serveSite({ ...Object.fromEntries(routes), '/': linking(paths[0]) });
  const { engine, session } = await crawl(site);
  const { scanner, packed } = open(engine.database);
  for (const column of ['return_link', 'target_url', 'source_code']) {
    const query = { sessionId: session.id, table: 'hreflang', sort: { column, descending: true } };
    const [rows, slow] = [await packed.list(query), await Listing.of(scanner, query)];
    const quick = await Listing.of(scanner, query, undefined, () => rows);
    expect([rows.total, rows.total > 2 * ROWS_PER_PART]).toEqual([slow.total, true]);
    for (const offset of [0, 1950, 4400])
      expect(read(quick, 'hreflang', offset, 100)).toEqual(read(slow, 'hreflang', offset, 100));
  }
  const tallies = await packed.countValues({
    query: { sessionId: session.id, table: 'hreflang' },
    column: 'return_link',
  });
  expect(tallies.map(({ value }) => value)).toEqual(['Present', 'Same page']);
});

test('a pack that is unfinished or out of date is never read, and goes with the next one or its session', async () => {
  const { site, engine, db, sessionId } = await packedSite();
  const packs = () =>
    query(engine.database, 'SELECT contents IS NOT NULL AS isWhole FROM packs').map(({ isWhole }) => isWhole);
  const links = async () =>
    (await engine.call('listRows', { query: { sessionId, table: 'links' }, columns: ['path'], isHeld: true })).total;
  const [before, pages] = [await links(), await engine.call('countPages', { sessionId })];
  expect([pack(db, sessionId), packs()]).toEqual([[], [1, 1, 1]]);

  await engine.call('analyseSession', { sessionId });
  pack(db, sessionId);
  expect(query(engine.database, 'SELECT id FROM packs')).toEqual([{ id: 1 }, { id: 3 }, { id: 4 }]);

  site.routes['/gone'] = linking('/new', '/');
  db.run(
    "UPDATE page_rows SET outcome = 'server-error', status_code = 500 WHERE status_code = 404 AND session_id = ?",
    sessionId,
  );
  await engine.call('retryFailed', { sessionId });
  await engine.ended(sessionId);
  buildCrawlPack(db, sessionId, 1).find((share) => share > 0.3);
  expect([packs(), await links()]).toEqual([[0], before + 2]);
  pack(db, sessionId);
  expect([packs(), await links()]).toEqual([[1, 1, 1], before + 2]);
  expect((await engine.call('countPages', { sessionId })).success).toBe(pages.success + 1);

  await engine.call('deleteSession', { sessionId });
  await engine.deletions();
  expect(packs()).toEqual([]);
});

test('a large crawl that is analysed while it runs goes on showing its new rows', async () => {
  const late = Promise.withResolvers();
  const site = await serveSite({
    '/': linking('/list', '/late', '/never'),
    '/list': linking(...times(FEWEST_PAGES, (number) => `/${number}`)),
    '/late': () => late.promise,
    '/never': () => HANDLED,
  });
  const engine = await openEngine();
  const settings = { delay: 0, maxDepth: 1, timeout: 100_000 };
  const { id: sessionId } = await engine.call('startCrawl', { urls: [site.home], settings });
  const fetched = () => expect.poll(async () => (await engine.call('getSession', { sessionId })).progress.fetched);
  await fetched().toBe(2);
  await engine.call('analyseSession', { sessionId });
  late.resolve(html());
  await fetched().toBe(3);
  await engine.call('pauseCrawl', { sessionId });
  expect((await engine.call('countPages', { sessionId })).success).toBe(3);
});

test('new extractions never show the values of the old, even if their run is cut short', async () => {
  const site = await serveSite({ '/': html('<h1>Wool</h1>') });
  const { engine, session } = await crawl(site, { extract: ['Heading = css: h1'] });
  const { db, packed } = open(engine.database);
  const input = {
    query: { sessionId: session.id, table: 'pages' },
    filters: [filled(Object.keys(NUMBERED_EXTRACTIONS)[0])],
  };
  expect(await packed.countRows(input)).toMatchObject([{ count: 1 }]);
  storeRules(db, session.id, { extract: ['Price = css: .price'], test: [] });
  expect(await packed.countRows(input)).toMatchObject([{ count: 0 }]);
});

test('whole numbers of any width come back as they were', () => {
  const numbers = fc.nat(32).chain((bits) => fc.uint32Array({ max: 2 ** bits - 1 }));
  fc.assert(fc.property(numbers, (values) => void expect(decodeInts(encodeInts(values))).toEqual(values)));
});

test('texts are ranked in the order of their bytes, in however many slices they are read', () => {
  const piece = fc.constantFrom('a', 'b', 'é', '😀', 'https://shop.test/', 'sixteen bytes...');
  const texts = fc.array(fc.string({ unit: piece, maxLength: 4 }), { maxLength: 200, size: 'max' });
  fc.assert(
    fc.property(texts, fc.constantFrom(1, 4000, 1e6), (all, bytesAtOnce) => {
      const asPart = (some) => Buffer.from(some.map((text) => `${text}\0`).join(''));
      const steps = rankColumn(all.length, () => [asPart(all.slice(0, 50)), asPart(all.slice(50))], bytesAtOnce);
      let step = steps.next();
      while (!step.done) step = steps.next();
      const inOrder = [...new Set(['', ...all])].sort((a, b) => Buffer.compare(Buffer.from(a), Buffer.from(b)));
      expect([...step.value]).toEqual(all.map((text) => inOrder.indexOf(text) + 1));
    }),
    { seed: 3 },
  );
});

test('an export of packed pages has the values of a scan, also once the pack is gone', async () => {
  const { db, scanner, plain, sessionId } = await packedSite();
  const wanted = { sessionId, table: 'pages', filter: range('status_code', { min: 200 }) };
  const columns = columnsOf('pages');
  const expected = (await Listing.of(plain, wanted)).reader(columns)(0, 1000);
  const readPacked = wholeListingReader(scanner, await Listing.of(scanner, wanted), wanted, columns);
  // No analysis follows, so only a reader of the pack still has the titles.
  const titles = db.all('SELECT id, title FROM page_rows');
  db.run('UPDATE page_rows SET title = NULL');
  expect([...readPacked(0, 5), ...readPacked(5, 1000)]).toEqual(expected);
  for (const row of titles) db.run('UPDATE page_rows SET title = @title WHERE id = @id', row);
  db.run('UPDATE packs SET contents = NULL');
  db.run('DELETE FROM packed_parts');
  expect(readPacked(0, 1000)).toEqual(expected);
});

test('an export of links, images or uses of resources has the rows of a scan, whichever columns it has', async () => {
  const { scanner, plain, sessionId } = await packedSite();
  for (const table of Object.keys(INVERTED)) {
    const keys = columnsOf(table);
    const wanted = { sessionId, table, sort: { column: 'status_code', descending: true } };
    for (const columns of [keys, keys.toReversed(), ...keys.map((key) => [key])]) {
      const expected = (await Listing.of(plain, wanted)).reader(columns)(0, 1000);
      const readRows = wholeListingReader(scanner, await Listing.of(scanner, wanted), wanted, columns);
      expect(expected.length).toBeGreaterThan(7);
      expect(JSON.stringify([...readRows(0, 7), ...readRows(7, 1000)])).toBe(JSON.stringify(expected));
    }
  }
});
