import { beforeAll, expect, test } from 'vitest';
import { sharedEnd, sharedStart } from '../../src-shared/text/tell-apart';
import { auditSite, canonicalTo, jsonLd, links, page, sharedDatabase, SITE } from '../support/audit';
import { readerOf } from '../support/reader';
import { file } from '../support/site';

const db = sharedDatabase();
const read = readerOf(db);
const alternates = (byCode) =>
  Object.entries(byCode)
    .map(([code, path]) => `<link rel="alternate" hreflang="${code}" href="${SITE}${path}">`)
    .join('');
let sessionId;

beforeAll(async () => {
  ({ sessionId } = await auditSite(
    {
      '/en': page({
        head: alternates({ en: '/en', DE: '/de', fr: '/fr', es: '/es' }),
        main: '<img src="/a.png"><img src="/a.png" alt="">',
      }),
      '/de': page({ head: alternates({ en: '/en', de: '/de' }), main: '<img src="/a.png" alt="A fell">' }),
      '/fr': page({ canonical: '', head: jsonLd({ '@type': 'Prodcut' }) }),
      '/list': page({ head: '<link rel="next" href="/list?page=2">', main: links('/list?page=2') }),
      '/list?page=2': page({ canonical: canonicalTo('/list') }),
      '/a.png': file('image/png', 'png'),
    },
    { db },
  ));
});

async function rowsOf(table, columns, search) {
  const { rows } = await read('listRows', { query: { sessionId, table, search }, columns });
  return rows.map((row) => Object.values(row).join(' | ').replaceAll(SITE, '')).sort();
}

test('hreflang says of each alternate whether it links back', async () => {
  expect(await rowsOf('hreflang', ['code_pair', 'target_url', 'return_link'])).toEqual([
    'de de | /de | Same page',
    'de en | /en | Present',
    'en de | /de | Present',
    'en en | /en | Same page',
    'en es | /es | Not checked',
    'en fr | /fr | Missing',
  ]);
});

test('a range of alternates keeps its order when it goes back and forth between pages', async () => {
  const query = { sessionId, table: 'hreflang', sort: { column: 'code_pair', descending: true } };
  const byCode = { ...query, sort: { column: 'code', descending: false } };
  const range = async (wanted) =>
    (await read('listRows', { query: wanted, columns: ['code_pair'], offset: 1, limit: 4 })).rows;
  const rows = (...pairs) => pairs.map((pair) => ({ code_pair: pair }));
  expect(await range(query)).toEqual(rows('en es', 'en en', 'en de', 'de en'));
  expect(await range(byCode)).toEqual(rows('de de', 'en en', 'de en', 'en es'));
});

test('an image has one row, however often it is shown', async () => {
  const columns = ['url', 'page_count', 'alt_text', 'missing_alt_count', 'empty_alt_count', 'unsized_count'];
  expect(await rowsOf('image-files', columns)).toEqual(['/a.png | 2 | A fell | 1 | 1 | 3']);
});

test('canonicals, pagination and structured data each have their table', async () => {
  expect(await rowsOf('canonicals', ['url', 'canonical_kind', 'canonical_status_code'], 'list')).toEqual([
    '/list | Self-referencing | 200',
    '/list?page=2 | Canonicalised | 200',
  ]);
  expect(await rowsOf('pagination', ['url', 'is_later_page', 'next_status_code'])).toEqual([
    '/list | false | 200',
    '/list?page=2 | true | ',
  ]);
  expect(await rowsOf('structured-data', ['url', 'types', 'issue_count'], 'Prodcut')).toEqual(['/fr | Prodcut | 1']);
});

test('the part of a text that its neighbours share is found from either end', () => {
  expect(sharedStart('post-120', ['post-120', 'post-13', 'page'])).toBe(6);
  expect(sharedEnd('/util/index.html', ['/lang/index.html', '/x'])).toBe('/index.html'.length);
});
