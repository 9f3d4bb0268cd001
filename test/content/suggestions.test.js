import { expect, test } from 'vitest';
import { analyseContent } from '../../src-main/analysis/content/analyse-content';
import { decideLink } from '../../src-main/storage/content/decisions';
import { auditSite, canonicalTo, links, page, prose, sharedDatabase, SITE } from '../support/audit';
import { LINKED_ROUTES } from '../support/linked-site';
import { readerOf } from '../support/reader';
import { times, urlset } from '../support/site';

const db = sharedDatabase();
const read = readerOf(db);

async function analysed(routes, options) {
  const site = await auditSite(routes, { db, ...options });
  const { sessionId } = site;
  await analyseContent(db, sessionId, () => undefined);
  async function rows(table, ...columns) {
    const found = await read('listRows', { query: { sessionId, table }, columns, limit: 200 });
    return found.rows.map((row) => Object.values(row).join(' | ').replaceAll(SITE, '')).sort();
  }
  async function leadsOf(checkId) {
    const fixId = site.fixes().find((fix) => fix.checkId === checkId).id;
    return (await read('getFix', { sessionId, fixId })).leads.map((lead) =>
      Object.values(lead).join(' ').replaceAll(SITE, '').trim(),
    );
  }
  return { sessionId, rows, leadsOf };
}

const LINK = { sourceUrl: `${SITE}/winter`, targetUrl: `${SITE}/mats` };

test('only unlinked prose is suggested, between indexable pages in one language that are not linked yet', async () => {
  const { rows, leadsOf } = await analysed(LINKED_ROUTES);
  expect(await rows('link-suggestions', 'source_url', 'target_url', 'anchor_text', 'sentence', 'anchor_start')).toEqual(
    ['/winter | /mats | sleeping mats | Thick sleeping mats and camp stoves help a =lot. | 6'],
  );
  expect(await leadsOf('link-to-broken-internal')).toEqual(['/2019/sleeping-mats/ replacement /mats']);
});

test('words are found in a script without spaces', async () => {
  const chinese = (title, text) =>
    page({ root: '<html lang="zh">', title: `<title>${title}</title>`, h1: `<h1>${title}</h1>`, text });
  const { rows } = await analysed({
    '/a': chinese('北京烤鸭', '北京烤鸭是一道名菜。'),
    '/b': chinese('周末旅行', '天气很好。我们晚上一起去吃北京烤鸭然后回家。'),
  });
  expect(await rows('link-suggestions', 'target_url', 'anchor_text', 'sentence')).toEqual([
    '/a | 北京烤鸭 | 我们晚上一起去吃北京烤鸭然后回家。',
  ]);
});

test('the project remembers a decision, and a later crawl shows whether the link was made', async () => {
  const first = await analysed(LINKED_ROUTES, { project: 'Decided' });
  const decide = (decision, link = LINK) => decideLink(db, { sessionId: first.sessionId, ...link, decision });
  expect(() => decide('accepted', { ...LINK, sourceUrl: `${SITE}/german` })).toThrow('has not suggested that link');
  decide('dismissed');
  expect(await (await analysed(LINKED_ROUTES, { project: 'Decided' })).rows('link-suggestions', 'decision')).toEqual([
    'Dismissed',
  ]);
  expect(await (await analysed(LINKED_ROUTES)).rows('link-suggestions', 'decision')).toEqual(['Open']);

  decide('accepted');
  expect(await first.rows('link-plan', 'state', 'anchor_text')).toEqual(['To do | sleeping mats']);
  const edited = await analysed(
    {
      ...LINKED_ROUTES,
      '/winter': page({ main: links('/mats?ref=x') }),
      '/mats?ref=x': page({ canonical: canonicalTo('/mats') }),
    },
    { project: 'Decided' },
  );
  expect(await edited.rows('link-plan', 'state')).toEqual(['Made']);
  const gone = await analysed({ '/mats': page() }, { project: 'Decided' });
  expect(await gone.rows('link-plan', 'state')).toEqual(['Page not read']);
  decide('open');
  expect(await first.rows('link-plan', 'state')).toEqual([]);
});

test('an orphan’s fix names the words to link, or else a related page', async () => {
  const onTarps = (seed) => page({ text: `${prose('tarps', 40)} ${prose(seed)}` });
  const { leadsOf } = await analysed({
    '/': page({ title: '<title>Welcome</title>', h1: '', main: links('/winter', '/tarps') }),
    '/sitemap.xml': urlset(`${SITE}/mats`, `${SITE}/more-tarps`),
    '/winter': LINKED_ROUTES['/winter'],
    '/mats': LINKED_ROUTES['/mats'],
    '/tarps': onTarps(1),
    '/more-tarps': onTarps(2),
  });
  expect((await leadsOf('page-orphan')).sort()).toEqual([
    '/mats suggestion /winter sleeping mats',
    '/more-tarps related /tarps',
  ]);
});

test('pages compete if they answer the same search, and anchors are counted by region', async () => {
  const post = (title, seed) =>
    page({
      title: `<title>${title}</title>`,
      h1: `<h1>${title}</h1>`,
      text: `${'best hiking boots '.repeat(5)} ${prose('boots', 50)} ${prose(seed)}`,
    });
  const { rows } = await analysed({
    '/best': post('Best hiking boots', 1),
    '/best-2022': post('The best hiking boots of 2022', 2),
    '/care': post('Looking after your hiking boots', 3),
    '/part-2': post('Best hiking boots, part 2', 4),
    ...Object.fromEntries(times(8, (at) => [`/other/${at}`, page()])),
    '/more': page({
      main: '<p>See <a href="/best-2022">our pick</a>, or <a href="/care">our pick</a>.',
      footer: '<a href="/care">Care</a>',
    }),
  });
  expect(await rows('overlap', 'group', 'topic', 'advice', 'url')).toEqual(
    ['1 | Best hiking boots | Keep | /best-2022', '1 | Best hiking boots | Merge or refocus | /best'].map((row) =>
      expect.stringMatching(new RegExp(`^${RegExp.escape(row)}$`, 'i')),
    ),
  );
  const anchors = await rows('anchors', 'target_url', 'anchor_text', 'region', 'link_count', 'target_count');
  expect(anchors.filter((row) => row.startsWith('/care'))).toEqual([
    '/care | Care | Footer | 1 | 1',
    '/care | See /care | Content | 1 | 1',
    '/care | our pick | Content | 1 | 2',
  ]);
});

const using = (markup) => page({ main: `<p>You can always use ${markup} on the file that is open.</p>` });

test('a name is suggested only in the style in which it is linked, and never as a part of a longer name', async () => {
  const { rows } = await analysed({
    '/statement': page({ main: '<p>The SHOW statement prints a setting, and os.path joins names.</p>' }),
    '/linked': using('<a href="/statement">SHOW</a> or <a href="/statement"><code>os.path</code></a>'),
    '/linked-too': using('<a href="/statement">SHOW</a> and <a href="/statement"><code>os.path</code></a>'),
    '/capitals': using('SHOW'),
    '/code': using('<code>show</code>'),
    '/plain': using('show'),
    '/option': using('--SHOW'),
    '/module': using('<code>os.path</code>'),
    '/member': using('<code>os.path.join</code>'),
  });
  expect(await rows('link-suggestions', 'source_url', 'target_url', 'anchor_text')).toEqual([
    '/capitals | /statement | SHOW',
    '/module | /statement | os.path',
  ]);
});

test('one link is enough to teach a coined name, but not an ordinary word in code', async () => {
  const { rows } = await analysed({
    '/streams': page({ main: '<p>A stream has the methods read and read_exactly.</p>' }),
    '/linked': using('<a href="/streams"><code>read</code></a> or <a href="/streams"><code>read_exactly</code></a>'),
    '/ordinary': using('<code>read</code>'),
    '/coined': using('<code>read_exactly</code>'),
  });
  expect(await rows('link-suggestions', 'source_url', 'anchor_text')).toEqual(['/coined | read_exactly']);
});

test('a sign or a number in a title does not name the page', async () => {
  const titled = (title) => page({ title: `<title>${title}</title>`, h1: `<h1>${title}</h1>` });
  const { rows } = await analysed({
    '/underscore': titled('_-Index'),
    '/year': titled('1848 Index'),
    '/topic': titled('Tarpaulin Index'),
    ...Object.fromEntries(times(4, (at) => [`/other/${at}`, using('the index')])),
    '/mentions': using('<b>_</b> or 1848 or Tarpaulin'),
  });
  const anchors = await rows('link-suggestions', 'anchor_text');
  expect(anchors).toEqual(['Tarpaulin']);
});
