import { expect, test } from 'vitest';
import { embeddedIn, rewriteLinks } from '../../src-main/offline/links';

const SAVED = {
  'https://a.test/': 'a.test/index.html',
  'https://a.test/dir/next.html': 'a.test/dir/next.html',
  'https://a.test/i.png': 'a.test/i.png',
  'https://a.test/s.css': 'a.test/s.css',
  'https://a.test/list?a=1&b=2': "a.test/it's (1), 100%.html",
  'https://a.test/%E8%A1%A8': 'a.test/表.html',
};
const PAGE = { url: 'https://a.test/dir/page', path: 'a.test/dir/page.html', type: 'text/html', encoding: 'UTF-8' };
const rewriteBytes = (bytes, more, again) => rewriteLinks(bytes, { ...PAGE, ...more }, (url) => SAVED[url], again);
const rewrite = (text, ...more) => String(rewriteBytes(Buffer.from(text), ...more));

test.each([
  ['<A HREF=/ >é</A>', '<A HREF=../index.html >é</A>'],
  ["<a href='/#top'>", "<a href='../index.html#top'>"],
  ['<a href="/list?a=1&amp;b=2">', '<a href="../it%27s%20%281%29%2C%20100%25.html">'],
  ["<a href='gone?a&b=\"'>", "<a href='https://a.test/dir/gone?a&amp;b=%22'>"],
  ['<img src=//cdn.test/x.png>', '<img src=https://cdn.test/x.png>'],
  [
    '<img srcset="/i.png 1x,x,1.png 2x , /i.png">',
    '<img srcset="../i.png 1x,https://a.test/dir/x,1.png 2x , ../i.png">',
  ],
  ['<p style="a:url(&quot;/i.png&quot;);b:url(/i.png)">', '<p style="a:url(&quot;../i.png&quot;);b:url(../i.png)">'],
  ['<style>@import "/s.css";</style>url(/i.png)', '<style>@import "../s.css";</style>url(/i.png)'],
  ['<meta http-equiv=Refresh content="0; URL=/">', '<meta http-equiv=Refresh content="0; URL=../index.html">'],
  ['<base href="/"><img src=i.png><a href=#a>', '<base href="page.html"><img src=../i.png><a href=../index.html#a>'],
  ['<link href=/s.css integrity=x crossorigin>', '<link href=../s.css data-integrity=x data-crossorigin>'],
  ['<![CDATA[a><noscript><img src=/i.png>]]>', '<![CDATA[a><noscript><img src=../i.png>]]>'],
])('%s', (served, saved) => {
  expect(rewrite(served)).toBe(saved);
  expect(rewrite(saved, {}, true)).toBe(saved);
});

test('what is no link, or is right already, stays', () => {
  const page = `<a href="next.html"><a href="#a"><a href=""><a href="mailto:a@a.test"><a href="HTTP://B.test">
    <img src="data:,x"><!-- <a href="/"> --><script>'<a href="/">'</script><textarea><a href="/"></textarea>`;
  expect(rewrite(page)).toBe(page);
});

test('in CSS, url(), @import and image-set() are rewritten, and strings and comments are not', () => {
  const css = (to) => `@namespace url(/ns);@import url( '${to}s.css' );@import/**/"${to}s.css";/* url(/i.png) */
    a{content:"url(/i.png)";b:URL(${to}i.png);c:image-set("${to}i.png" type("image/png"));d:url(#f);e:url("data:,url(/)")}`;
  expect(rewrite(css('/'), { type: 'text/css' })).toBe(css('../'));
  expect(rewrite('a{b:url(\\2f i.png) url("x(1)")}', { type: 'text/css' })).toBe(
    'a{b:url(../i.png) url("https://a.test/dir/x\\(1\\)")}',
  );
});

test.each([
  ['Shift_JIS', '\x95\\', '\xff'],
  ['ISO-2022-JP', '\x1b$BI=\x1b(B', '\x1b$B<a"!\x1b(B'],
  ['UTF-8', '\xe8\xa1\xa8', '\xc3\xff\r\n\0'],
])('in %s, links are read in that encoding and all other bytes stay', (encoding, word, odd) => {
  const page = (href, image) =>
    Buffer.from(`${odd}<a href="${href}"><style>a{b:"${word}";c:url(${image})}</style>`, 'latin1');
  expect(rewriteBytes(page(`/${word}`, '/i.png'), { encoding })).toEqual(page('../%E8%A1%A8.html', '../i.png'));
});

test('UTF-16 stays UTF-16, in either byte order', () => {
  const page = (href) => Buffer.from(`\ufeff\ud800<a href="${href}">表`, 'utf16le');
  expect(rewriteBytes(page('/表'), { encoding: 'UTF-16LE' })).toEqual(page('../%E8%A1%A8.html'));
  expect(rewriteBytes(page('/表').swap16(), { encoding: 'UTF-16BE' })).toEqual(page('../%E8%A1%A8.html').swap16());
});

test('a page embeds its media, frames and backgrounds, and not what it links to', () => {
  const page = '<a href=a><link rel=next href=b><link rel=icon href=c><video src=d#t=1 style="x:url(e)"><iframe src=f>';
  expect(embeddedIn(Buffer.from(page), PAGE).map(({ url, isFrame }) => [url.at(-1), isFrame])).toEqual([
    ['c', false],
    ['d', false],
    ['e', false],
    ['f', true],
  ]);
});
