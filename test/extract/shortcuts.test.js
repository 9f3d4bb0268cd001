import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { Attributes } from '../../src-main/extract/token-sink';
import { fullTokenizer, tokenize } from '../../src-main/extract/tokens';
import { isPlainFragment, plainResolver } from '../../src-main/extract/urls';
import { hashWords, WordHasher } from '../../src-main/extract/words';

const madeOf = (pieces, maxLength) =>
  fc.array(fc.constantFrom(...pieces), { maxLength, size: 'max' }).map((chosen) => chosen.join(''));

function tokensBy(read, xml) {
  const tokens = [];
  read({
    xml,
    startTag(name, { count, names, values, nameStarts, valueStarts }, selfClosing) {
      const each = (_, at) => [names[at], values[at], nameStarts[at], values[at] && valueStarts[at]];
      tokens.push([name, selfClosing, Array.from({ length: count }, each)]);
    },
    endTag: (name) => tokens.push(`/${name}`),
    text: (text, at) => tokens.push({ text, at }),
    doctype: (doctype) => tokens.push({ doctype }),
    isInForeignContent: () => false,
  });
  return tokens;
}

test('plain tags are read as htmlparser2 reads them', () => {
  const pieces = `<a|<p>|</p>|</a|<h1|<script|</script>|<title>|</title>|<B|>|>|/>|/|<|</| | |\n|\f|=|"|'| id="x"| x='>'| y=""| z|a-b|É|:|<!--|-->|<!doctype html>|<?x|&amp;`;
  const inFull = (html) => (sink) => {
    const read = fullTokenizer(html, sink, new Attributes());
    for (let at = 0; at < html.length;) at = read(at);
  };
  fc.assert(
    fc.property(madeOf(pieces.split('|'), 14), fc.boolean(), (html, xml) => {
      expect(tokensBy((sink) => tokenize(html, sink), xml)).toEqual(tokensBy(inFull(html), xml));
    }),
    { seed: 6, numRuns: 10_000 },
  );
});

test('a plain href resolves as by the URL Standard', () => {
  const pieces = `/ / ../ ./ . .. a b.html ? # %2e %41 : \\ ' ^ @ ; & = ~ é http://h/ http: //`.split(' ');
  const bases = ['http://h/', 'http://h/a/b/c.html?q=/x/#f', 'https://h:8/a//b/', 'http://u:p@h/a/', 'ftp://h/a/'];
  let taken = 0;
  fc.assert(
    fc.property(madeOf([...pieces, ' '], 6), fc.constantFrom(...bases), (href, base) => {
      const url = plainResolver(base)(href);
      if (url === undefined) return;
      taken++;
      expect(url).toBe(new URL(href, base).href);
    }),
    { seed: 6, numRuns: 20_000 },
  );
  expect(taken).toBeGreaterThan(2000);
});

test('a plain fragment is one that the URL Standard leaves alone', () => {
  for (let code = 0; code < 300; code++) {
    const fragment = `a${String.fromCharCode(code)}b`;
    expect(isPlainFragment(fragment), fragment).toBe(new URL(`http://h/#${fragment}`).hash === `#${fragment}`);
  }
});

test('a text has the same words wherever its elements cut it', () => {
  const letters = ['a', 'É', '7', '-', ' ', '\u00a0', '東京', '都', 'に', 'กา'];
  fc.assert(
    fc.property(fc.array(madeOf(letters, 5)), (pieces) => {
      const hasher = new WordHasher();
      for (const piece of pieces) hasher.add(piece);
      expect(hasher.finish()).toEqual(hashWords(pieces.join('')));
    }),
    { seed: 6, numRuns: 500 },
  );
});
