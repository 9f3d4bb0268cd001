import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { analyseContent } from '../../src-main/analysis/content/analyse-content';
import { countMainWords, measureBlocks } from '../../src-main/extract/block-sizes';
import { readDocument } from '../../src-main/extract/document';
import { hashText } from '../../src-main/extract/words';
import { countWords, RepeatedBlocks } from '../../src-main/storage/content/texts';
import { anchorsIn, blockOf, isAside } from '../../src-shared/content/blocks';
import { describeChanges, diffBlocks } from '../../src-shared/content/diff';
import { auditSite, page, prose, sharedDatabase, SITE } from '../support/audit';
import { readerOf } from '../support/reader';
import { times } from '../support/site';

const db = sharedDatabase();
const read = readerOf(db);
const textOf = (html) =>
  readDocument(`${SITE}/`, 200, { 'content-type': 'text/html; charset=utf-8' }, Buffer.from(html), true).text;
const blocksOf = (html) => textOf(html).lines.map(blockOf);

async function rowsOf(sessionId, filter, ...columns) {
  const { rows } = await read('listRows', {
    query: { sessionId, table: 'pages', filter },
    columns: ['url', ...columns],
    limit: 100,
  });
  return Object.fromEntries(rows.map(({ url, ...rest }) => [url.replace(SITE, ''), Object.values(rest)]));
}

test('a page’s text keeps its blocks, their kinds and their links, and nothing of the layout', () => {
  const blocks =
    blocksOf(`<nav>Menu</nav>Outside<main><h1>Boots</h1><p>Wax <a href="/a">the <b>leather</b></a>,\n  then&#1; wait.</p>
    <a href="/b"><h2>Card</h2><p>Teaser</p></a><pre>a = 1</pre><dl><dt>Welt<dd>A seam</dl><button>Buy</button>
    <div class="comments-area"><p>Nice</p></div><script>no()</script></main><footer>Legal</footer>`);
  expect(blocks.map(({ kind, text }) => `${kind}: ${text}`)).toEqual([
    'heading: Boots',
    'prose: Wax the leather, then wait.',
    'heading: Card',
    'prose: Teaser',
    'code: a = 1',
    'term: Welt',
    'prose: A seam',
    'control: Buy',
    'aside: Nice',
  ]);
  expect([...anchorsIn(blocks).keys()]).toEqual(['the leather', 'Card Teaser']);
});

test('any markup gives blocks whose links lie inside them, in order', () => {
  const piece = fc.constantFrom(
    '<a href=/a>',
    '</a>',
    '<p>',
    '</p>',
    '<br>',
    '<h2>',
    '<img>',
    '<td>',
    '<code>',
    '</code>',
    ' ',
    '\n',
    'x',
    '\x01',
    '\x02',
    '&nbsp;',
  );
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 25 }), (pieces) => {
      for (const { text, links } of blocksOf(`<p>Start</p>${pieces.join('')}`)) {
        const edges = [0, ...links.flatMap(({ start, end }) => [start, end]), text.length];
        expect(edges).toEqual(edges.toSorted((a, b) => a - b));
        expect(links.filter(({ start, end }) => start === end)).toEqual([]);
      }
    }),
    { seed: 22, numRuns: 300 },
  );
});

test('dates come from what a page declares, then from its one article, and never from a list', () => {
  const article = (day) => `<article><time datetime="${day}T10:00">Then</time></article>`;
  const declared =
    '<script type="application/ld+json">{"@context":"https://schema.org","dateModified":"2024-05-06"}</script>';
  expect(textOf(declared + article('2023-01-02'))).toMatchObject({ published: '2023-01-02', modified: '2024-05-06' });
  expect(textOf(article('2023-01-02') + article('2023-01-03')).published).toBeUndefined();
});

test('on a theme with no main element, the main text leaves out what the template repeats', async () => {
  const themed = (title, text) => ({
    body: `<!doctype html><title>${title}</title><div class="top"><a href="/">Home</a> ${prose('menu', 60)}</div>
      <div class="post"><h1>${title}</h1><p>${text}</p></div><div class="side"><p>${prose('side', 190)}</p></div>`,
  });
  const routes = Object.fromEntries(times(6, (at) => [`/post/${at}`, themed(`Post ${at}`, prose(at))]));
  const { sessionId, findings } = await auditSite({ ...routes, '/post/soon': themed('Soon', 'Coming soon.') }, { db });
  const expected = [254, 3];
  const shown = async () => (await rowsOf(sessionId, undefined, 'word_count', 'main_word_count'))['/post/soon'];
  expect(await shown()).toEqual(expected);
  expect(findings('content-thin').map(({ url, detail }) => [url, detail])).toEqual([
    ['/post/soon', '3 words of main text'],
  ]);
  await analyseContent(db, sessionId, () => undefined);
  expect(await shown()).toEqual(expected);
});

test('the sizes of a page’s blocks give the words of its main text, whichever blocks repeat', () => {
  const piece = fc.constantFrom('wool ', 'coat', ' - ', '\x01', '\x02', '日本語の本', 'é', 'a b '.repeat(140));
  const line = fc.tuple(fc.constantFrom('p', 'h', 'a'), fc.string({ unit: piece })).map((parts) => parts.join(''));
  fc.assert(
    fc.property(fc.array(fc.tuple(line, fc.boolean())), (blocks) => {
      const lines = blocks.map(([each]) => each);
      const repeated = new RepeatedBlocks(
        new Set(blocks.flatMap(([each, repeats]) => (repeats ? hashText(each) : []))),
      );
      const { blockSizes, asideWordCount } = measureBlocks(lines);
      expect([countMainWords(Buffer.from(blockSizes), repeated.hashes), asideWordCount]).toEqual([
        countWords(repeated.mainLines(lines)),
        countWords(lines.filter(isAside)),
      ]);
    }),
    { seed: 25 },
  );
});

test('short pages are no near duplicates for sharing their theme’s long sidebar', async () => {
  const themed = (at) => ({
    body: `<title>Page ${at}</title><div><p>${prose(at, 12)}</p></div><div><p>${prose('side', 600)}</p></div>`,
  });
  const { urls } = await auditSite(Object.fromEntries(times(6, (at) => [`/post/${at}`, themed(at)])), { db });
  expect(urls('content-near-duplicate')).toEqual([]);
});

test('a search finds the same pages with the index as without it, in any script', async () => {
  const { sessionId } = await auditSite(
    {
      '/a': page({ text: 'Red boots, and a blue coat. ÉCOLE d’été in İzmir, by Dampf&shy;schiff.' }),
      '/b': page({ text: 'Blue boots and a red raincoat.', footer: 'Privacy' }),
      '/c': page({ text: '我们喜欢北京的冬天。' }),
    },
    { db },
  );
  const SEARCHES = {
    'boots RED': ['/a', '/b'],
    '"red boots"': ['/a'],
    '“blue boots” raincoat': ['/b'],
    coat: ['/a'],
    'école izmir dampfschiff': ['/a'],
    北京: ['/c'],
    privacy: [],
    'boots NOT "red': [],
    '* ( "': [],
  };
  const search = (test, text, ...columns) => rowsOf(sessionId, { column: 'page_text', test, text }, ...columns);
  async function expectEach() {
    for (const [text, paths] of Object.entries(SEARCHES))
      expect([text, Object.keys(await search('has-words', text))]).toEqual([text, paths]);
  }
  await expectEach();
  await analyseContent(db, sessionId, () => undefined);
  await expectEach();
  expect(await search('matches', 'rain\\w+', 'text_match')).toEqual({
    '/b': [expect.stringContaining('a red raincoat.')],
  });
});

test('a diff rebuilds both texts, and names a changed price', () => {
  const blocks = fc.array(
    fc.array(fc.constantFrom('a', 'b', '£1', '北京'), { minLength: 1 }).map((words) => words.join(' ')),
  );
  fc.assert(
    fc.property(blocks, blocks, fc.constantFrom(2, 1000), (before, after, mostEdits) => {
      const changes = diffBlocks(before, after, mostEdits);
      const without = (kind) => changes.flatMap((change) => (change.kind === kind ? [] : change.text)).join('');
      expect([without('added'), without('removed')]).toEqual(
        [before, after].map((text) => text.map((block) => `${block}\n`).join('')),
      );
    }),
    { seed: 22, numRuns: 200 },
  );
  expect(describeChanges(['Boots', 'Now £19.99 a pair', 'In stock'], ['Boots', 'Now £24.99 a pair'])).toBe(
    '“£19.99” → “£24.99”, and 1 more change',
  );
});
