import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { resolveHttp } from '../../src-main/extract/urls';
import { PAGE_URL, read } from '../support/read';

const PIECES = [
  'a',
  'B',
  '/',
  '//',
  '.',
  '..',
  '?',
  '#',
  '&',
  '=',
  ' ',
  '\n',
  '\\',
  '%2F',
  '%',
  'é',
  '日',
  ':',
  '@',
  '[',
  "'",
  '"',
  'http:',
  'https://x.test',
  'mailto:',
  '&copy=2',
];
const href = fc.array(fc.constantFrom(...PIECES), { maxLength: 8 }).map((pieces) => pieces.join(''));

function byTheStandard(reference, base) {
  const url = URL.parse(reference, base);
  if (!url || !['http:', 'https:'].includes(url.protocol)) return undefined;
  url.hash = '';
  return url.href;
}

test('a link leads where the URL Standard says, less its fragment', () => {
  fc.assert(
    fc.property(fc.array(href, { maxLength: 6 }), (hrefs) => {
      const page = hrefs
        .map((each) => `<a href="${each.replaceAll('&', '&amp;').replaceAll('"', '&quot;')}">x</a>`)
        .join('');
      expect(read(page).links.map(({ url }) => url)).toEqual(
        hrefs.flatMap((each) => byTheStandard(each, PAGE_URL) ?? []),
      );
    }),
  );
});

test('a resolved URL resolves to itself, from any base', () => {
  fc.assert(
    fc.property(href, fc.webUrl(), (reference, base) => {
      const url = resolveHttp(reference, PAGE_URL);
      fc.pre(url !== undefined);
      expect(resolveHttp(url, base)).toBe(url);
    }),
  );
});

test('slash, case, query order and a bare question mark are kept', () => {
  const paths = ['/a', '/a/', '/A', '/a?', '/a?x=1&y=2', '/a?y=2&x=1', '/%7Ea'];
  expect(paths.map((path) => resolveHttp(path, PAGE_URL))).toEqual(paths.map((path) => `https://site.test${path}`));
});

test("a query is written in the page's encoding, and a path in UTF-8", () => {
  const { links } = read(Buffer.from('<a href="/é?q=é">x</a>', 'latin1'), {
    'content-type': 'text/html; charset=iso-8859-1',
  });
  expect(links[0].url).toBe('https://site.test/%C3%A9?q=%E9');
});
