import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { all, any, is, isNot, range } from '../../src-shared/tables/query';
import { html, linking, serveSite, times, treeRoutes } from '../support/site';
import { crawlTables } from '../support/tables';

const TITLES = [
  '100% wool',
  'a_b',
  'aXb',
  'ÉTÉ',
  'été chaud',
  "it's \\ here",
  'Shoes',
  'shoes and socks',
  'Ünï (1)',
  '',
];

async function titledSite() {
  const routes = { '/': linking(...TITLES.map((_, at) => `/${at}`), '/gone', '/café') };
  TITLES.forEach((title, at) => (routes[`/${at}`] = html('word '.repeat(at), `<title>${title}</title>`)));
  return crawlTables(await serveSite(routes));
}

function passes(row, filter) {
  if (filter.join) return filter.filters[filter.join === 'and' ? 'every' : 'some']((each) => passes(row, each));
  const value = row[filter.column];
  const [text, wanted] = [String(value ?? '').toLowerCase(), filter.text?.toLowerCase()];
  const { min = -Infinity, below = Infinity, values } = filter;
  return {
    contains: () => text.includes(wanted),
    lacks: () => !text.includes(wanted),
    is: () => text === wanted,
    'is-not': () => text !== wanted,
    starts: () => text.startsWith(wanted),
    ends: () => text.endsWith(wanted),
    empty: () => text === '',
    'not-empty': () => text !== '',
    range: () => value !== null && value >= min && value < below,
    in: () => values.includes(value),
    'not-in': () => !values.includes(value),
  }[filter.test]();
}

test('any filter lists the rows that a plain reading of it gives, and counts the same', async () => {
  const { engine, rows, values, queryOf } = await titledSite();
  const everything = await rows('pages');
  const condition = fc.oneof(
    fc.record({
      column: fc.constant('title'),
      test: fc.constantFrom('contains', 'lacks', 'is', 'is-not', 'starts', 'ends'),
      text: fc.constantFrom(...TITLES, '%', '_', '\\', 'É', 'SHOES', '(', 'ï (', "'"),
    }),
    fc.record({ column: fc.constantFrom('title', 'word_count'), test: fc.constantFrom('empty', 'not-empty') }),
    fc.record({ min: fc.nat(5), below: fc.nat(12) }).map((bounds) => range('word_count', bounds)),
    fc.record({
      column: fc.constant('indexability_reason'),
      test: fc.constantFrom('in', 'not-in'),
      values: fc.subarray([null, 'Client Error', 'noindex']),
    }),
  );
  const group = (inner) =>
    fc.record({ join: fc.constantFrom('and', 'or'), filters: fc.array(inner, { minLength: 1, maxLength: 3 }) });
  await fc.assert(
    fc.asyncProperty(group(fc.oneof(condition, group(condition))), async (filter) => {
      const expected = everything.filter((row) => passes(row, filter)).map(({ url }) => url);
      expect(await values('pages', 'url', { filter })).toEqual(expected);
      const [{ count }] = await engine.call('countRows', { query: queryOf('pages'), filters: [filter] });
      expect(count).toBe(expected.length);
    }),
    { numRuns: 150 },
  );
});

test('search and regular expressions ignore case, and a URL is found as it reads', async () => {
  const { values } = await titledSite();
  expect(await values('pages', 'title', { search: ' Été ' })).toEqual(['ÉTÉ', 'été chaud']);
  expect(await values('pages', 'url', { search: 'CAFÉ' })).toEqual(['/caf%C3%A9']);
  for (const [test, text] of [
    ['is', '/CAFÉ'],
    ['starts', '/caf'],
    ['matches', '^/caf'],
    ['matches', '^(/x|/c)'],
    ['starts', 'http'],
  ])
    expect(await values('pages', 'url', { search: 'caf', filter: { column: 'url', test, text } })).toEqual([
      '/caf%C3%A9',
    ]);
  for (const text of ['é$', '%A9$'])
    expect(await values('pages', 'url', { filter: { column: 'url', test: 'matches', text } })).toEqual(['/caf%C3%A9']);
  const filter = all(
    { column: 'title', test: 'matches', text: '^shoes' },
    { column: 'title', test: 'fails', text: 'socks$' },
  );
  expect(await values('pages', 'title', { filter })).toEqual(['Shoes']);
  expect(
    (
      await values('pages', 'title', {
        search: 't',
        sort: { column: 'title', descending: false },
        filter: range('word_count', { min: 2, max: 6 }),
      })
    ).join(),
  ).toBe("A page,A page,aXb,ÉTÉ,été chaud,it's \\ here,Shoes");
});

test('a wrong filter is refused with its cause, a runaway pattern is stopped, and the next query is answered', async () => {
  const { values } = await crawlTables(await serveSite({ '/': html('', `<title>${'a'.repeat(60)}!</title>`) }));
  const titles = (more) => values('pages', 'title', more);
  const matching = (text) => titles({ filter: any({ column: 'title', test: 'matches', text }) });
  await expect(matching('(')).rejects.toThrow(/must be a regular expression \(unterminated group\)/);
  await expect(matching('^(a+)+$')).rejects.toMatchObject({
    kind: 'usage',
    message: expect.stringContaining('takes too long'),
  });
  await expect(titles({ filter: is('1; DROP TABLE urls', 1) })).rejects.toThrow(/has no column/);
  await expect(titles({ sort: { column: 'constructor', descending: true } })).rejects.toThrow(/has no column/);
  expect(await matching('^a+!$')).toHaveLength(1);
});

test('any stretch of a sorted table can be read, with absent values last', async () => {
  const { engine, queryOf, values } = await crawlTables(await serveSite({ ...treeRoutes(12), '/5': { status: 404 } }));
  const sort = { column: 'title', descending: true };
  expect(
    await engine.call('listRows', { query: queryOf('pages', { sort }), columns: ['title'], offset: 1, limit: 3 }),
  ).toEqual({
    total: 11,
    rows: [{ title: 'Page 8' }, { title: 'Page 7' }, { title: 'Page 6' }],
  });
  expect((await values('pages', 'title', { sort: { ...sort, descending: false } })).at(-1)).toBe(null);
  expect(
    await engine.call('countValues', { query: queryOf('pages', { filter: isNot('depth', 0) }), column: 'status_code' }),
  ).toEqual([
    { value: 200, count: 9, sum: 0 },
    { value: 404, count: 1, sum: 0 },
  ]);
});

test("a table of many slices has each row once, and a viewer's newer request ends its older one", async () => {
  const paths = times(12_000, (index) => `/x${index}`);
  const { engine, queryOf } = await crawlTables(await serveSite({ '/': linking(...paths) }), { exclude: ['/x'] });
  const list = (more, offset = 0) =>
    engine.call('listRows', { query: queryOf('pages', more), columns: ['url'], offset, limit: 5000, viewer: 'a' });
  const blocks = await Promise.all([1, 5001, 10_001].map((offset) => list({}, offset)));
  expect(blocks.flatMap(({ rows }) => rows.map(({ url }) => new URL(url).pathname))).toEqual(paths);
  expect(await Promise.all([list({ search: 'x1' }), list({ search: 'x11999' })])).toMatchObject([null, { total: 1 }]);
  expect((await list({ search: 'x1' })).total).toBe(3111);
});
