import * as fc from 'fast-check';
import { html as spec, parse } from 'parse5';
import { expect, test } from 'vitest';
import { PAGE_URL, read } from '../support/read';

const collapse = (text) => text.replace(/[\t\n\f\r ]+/g, ' ').trim();
const squeeze = (text) => text.replace(/\s/g, '');
const attribute = (node, name) => node.attrs.find((each) => each.name === name)?.value;
const isHtml = (node, ...names) => node.namespaceURI === spec.NS.HTML && names.includes(node.tagName);
const UNREAD = ['script', 'style', 'title', 'textarea', 'iframe', 'noembed', 'noframes', 'desc'];

function* elements(node) {
  for (const child of node.childNodes ?? []) if (child.tagName) yield* [child, ...elements(child)];
}
const ancestors = (node) => (node.parentNode?.tagName ? [node.parentNode, ...ancestors(node.parentNode)] : []);
const textOf = (node) =>
  node.value ??
  (node.childNodes ?? [])
    .filter(({ tagName }) => !UNREAD.includes(tagName))
    .map(textOf)
    .join('');

function regionOf(node) {
  for (const above of ancestors(node)) {
    if (isHtml(above, 'nav')) return 'navigation';
    if (isHtml(above, 'aside')) return 'aside';
    if (isHtml(above, 'main')) return 'content';
    const sectioned = ancestors(above).some((each) => isHtml(each, 'article', 'aside', 'main', 'nav', 'section'));
    if (isHtml(above, 'header', 'footer') && !sectioned) return above.tagName;
  }
  return 'content';
}

/** The facts of a page, from the tree that the HTML algorithm builds. */
function oracle(source) {
  const all = [...elements(parse(source, { sourceCodeLocationInfo: true }))];
  // One element for each tag in the source, in source order: the algorithm copies a misnested `a`.
  const byOffset = new Map(
    all
      .filter((node) => node.sourceCodeLocation)
      .reverse()
      .map((node) => [node.sourceCodeLocation.startOffset, node]),
  );
  const written = [...byOffset].sort(([a], [b]) => a - b).map(([, node]) => node);
  const named = (...names) => written.filter((node) => isHtml(node, ...names));
  const sourceOf = (node) => (node.parentNode.tagName === 'head' ? 'head' : 'body');
  const base = new URL(named('base').map((node) => attribute(node, 'href'))[0] ?? '', PAGE_URL);
  const resolved = (node, name) => new URL(attribute(node, name), base).href;
  const anchors = written.filter(({ tagName }) => tagName === 'a');
  return {
    titles: named('title').map((node) => ({ text: collapse(node.childNodes[0]?.value ?? ''), source: sourceOf(node) })),
    descriptions: named('meta').map((node) => ({ text: collapse(attribute(node, 'content')), source: sourceOf(node) })),
    canonicals: named('link').map((node) => [resolved(node, 'href'), sourceOf(node)]),
    images: named('img').map((node) => [resolved(node, 'src'), attribute(node, 'alt') ?? null]),
    links: anchors.map((node) => resolved(node, 'href')),
    levels: named('h1', 'h2').map(({ tagName }) => Number(tagName[1])),
    regions: anchors.map(regionOf),
    anchorTexts: anchors.map((node) => squeeze(textOf(node))),
    headingTexts: named('h1', 'h2').map((node) => squeeze(textOf(node))),
  };
}

function extracted(source) {
  const { facts, images, links } = read(source);
  const { titles = [], descriptions = [], canonicals = [], headings = [] } = facts;
  return {
    titles,
    descriptions,
    canonicals: canonicals.map(({ url, source: where }) => [url, where]),
    images: images.map(({ url, alt }) => [url, alt]),
    links: links.map(({ url }) => url),
    levels: headings.map(({ level }) => level),
    regions: links.map(({ region }) => region),
    anchorTexts: links.map(({ text }) => squeeze(text)),
    headingTexts: headings.map(({ text }) => squeeze(text)),
  };
}

const pairs = (names) => names.split(' ').flatMap((name) => [`<${name}>`, `</${name}>`]);
const TEXT = ['word', ' ', '\r\n', '&amp;', '&nbsp;', '&copy x', '&#x41;', 'a < b', 'é'];
const LEAVES = [
  '<meta name=description content=" a &amp; b ">',
  '<META NAME="Description" content=c content=d>',
  '<link rel=canonical href="c?a=1&copy=2">',
  '<base href="/base/">',
  '<img src=i.png>',
  "<image src='j.png' alt=''>",
  '<br>',
  '<title>T &lt; <b> </title>',
  '<!-- <a href=/comment> -->',
  '<script>"<a href=/script>"</script>',
  '<script><!-- <script></script> <a href=/nested> --></script>',
  '<textarea><a href=/textarea></textarea>',
];

const soup = (tokens) =>
  fc
    .array(fc.constantFrom(...tokens), { maxLength: 30, size: 'max' })
    .map((parts) => `<!doctype html>${parts.join('')}`);

function agreeOn(arbitrary, keys) {
  const pick = (facts) => Object.fromEntries((keys ?? Object.keys(facts)).map((key) => [key, facts[key]]));
  fc.assert(fc.property(arbitrary, (source) => void expect(pick(extracted(source))).toEqual(pick(oracle(source)))));
}

test('in any soup of tags, the same elements are found, in the head or out of it', () => {
  const tokens = [
    ...TEXT,
    ...LEAVES,
    ...pairs('html head body div p span h1 h2 li template svg foreignObject x-y'),
    '<a href=1></a>',
    '<A HREF="/2"/></a>',
    '<svg/>',
    '<!-->',
    '<![CDATA[ x ]]>',
    '<iframe><a href=/iframe></iframe>',
    '<style>a{}</style>',
  ];
  agreeOn(soup(tokens), ['titles', 'descriptions', 'canonicals', 'images', 'links', 'levels']);
});

test('in any soup of blocks, each link is in the same landmark', () => {
  const tokens = [
    ...pairs('nav header footer aside main section div p span ul li dl dd dt h1 h2 button'),
    '<a href=1>x</a>',
    '<a href=2>y</a>',
    '<hr>',
  ];
  agreeOn(soup(tokens), ['links', 'regions']);
});

test('in a nested page with optional end tags left out, every fact is the same', () => {
  const many = (part) => fc.array(part, { maxLength: 3 }).map((parts) => parts.join(''));
  const wrap = (open, close, inside) => inside.map((inner) => open + inner + close);
  const loosely = (name, inside) => fc.oneof(wrap(`<${name}>`, `</${name}>`, inside), wrap(`<${name}>`, '', inside));
  const words = many(fc.constantFrom(...TEXT, ...LEAVES, '<svg><title>Icon</title></svg>'));
  const styled = many(fc.oneof(words, wrap('<b>', '</b>', words), wrap('<span>', '</span>', words)));
  const inline = many(fc.oneof(styled, wrap('<a href=to>', '</a>', styled)));
  const { flow } = fc.letrec((tie) => ({
    flow: many(
      fc.oneof(
        { maxDepth: 3 },
        inline,
        loosely('p', inline),
        wrap('<h1>', '</h1>', inline),
        wrap('<h2>', '</h1>', inline),
        ...['div', 'nav', 'footer', 'aside', 'main', 'template'].map((name) =>
          wrap(`<${name}>`, `</${name}>`, tie('flow')),
        ),
        wrap('<ul>', '</ul>', many(loosely('li', tie('flow')))),
        wrap('<table>', '</table>', many(loosely('tr', many(loosely('td', tie('flow')))))),
      ),
    ),
  }));
  agreeOn(flow.map((body) => `<!doctype html>${body}`));
});

test('no text makes the extractor throw', () => {
  const scraps = fc.array(
    fc.constantFrom(...`< > </ <! <!-- --> <? <![CDATA[ ]]> / = " ' & \0 a script title svg href`.split(' '), ' '),
    { maxLength: 25 },
  );
  fc.assert(
    fc.property(scraps, (parts) => void expect(read(parts.join('')).content.wordCount).toBeGreaterThanOrEqual(0)),
  );
});
