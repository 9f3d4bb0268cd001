import { expect, test } from 'vitest';
import { readSitemap } from '../../src-main/extract/sitemap';

const [A, B] = ['https://s.test/a', 'https://s.test/b?x=1&y=2'];
const B_XML = B.replace('&', '&amp;');
const read = (text, whole = true) => readSitemap(Buffer.from(text), whole);
const urls = ({ entries }) => entries.map(({ url }) => url);

test.each([
  [
    'urlset',
    `\ufeff\n<?xml version="1.0"?><urlset><url><loc> <![CDATA[${A}]]>\n</loc></url><url><loc>${B_XML}</loc></url></urlset>`,
  ],
  [
    'urlset',
    `<s:urlset><s:url><image:image><image:loc>https://s.test/i.png</image:loc></image:image><s:loc>${A}</s:loc></s:url><s:url><s:loc>${B_XML}</s:loc></s:url></s:urlset>`,
  ],
  ['index', `<sitemapindex><sitemap><loc>${A}</loc></sitemap><sitemap><loc>${B_XML}</loc></sitemap></sitemapindex>`],
  [
    'rss',
    `<rss><channel><link>https://s.test/</link><item><link>${A}</link></item><item><atom:link rel="self" href="https://s.test/no"/><link>${B_XML}</link></item></channel></rss>`,
  ],
  [
    'atom',
    `<feed><link href="https://s.test/"/><entry><link rel="edit" href="https://s.test/no"/><link href="${A}"/></entry><entry><link rel="alternate" href="${B_XML}"/></entry></feed>`,
  ],
  ['text', `${A}\r\n\r\n ${B} `],
])('format %#: %s', (format, text) => {
  const sitemap = read(text);
  expect([sitemap.format, urls(sitemap), sitemap.error]).toEqual([format, [A, B], null]);
});

test('an entry keeps its date and its alternates; one without an absolute URL is counted', () => {
  const { entries, invalidEntries } = read(
    `<urlset><url><loc>${A}</loc><lastmod>2026-01-02</lastmod><xhtml:link rel="alternate" hreflang="de" href="${A}/de"/></url><url><loc>/relative</loc></url></urlset>`,
  );
  expect(entries).toEqual([{ url: A, lastmod: '2026-01-02', alternates: [{ code: 'de', url: `${A}/de` }] }]);
  expect(invalidEntries).toBe(1);
});

test('a file that is cut short never gives half a URL', () => {
  const xml = read(`<urlset><url><loc>${A}</loc></url><url><loc>https://s.test/ha`);
  expect([urls(xml), xml.error]).toEqual([[A], expect.stringContaining('ends early')]);
  expect(urls(read(`${A}\nhttps://s.test/ha`, false))).toEqual([A]);
});

test.each(['<!doctype html><html><a href="https://s.test/">x</a></html>', 'Not found', ''])(
  '%j is no sitemap',
  (text) => {
    expect(read(text)).toMatchObject({ format: null, entries: [], error: 'The file is not a sitemap' });
  },
);

test('endless nesting is given up on', () => {
  expect(read(`<urlset>${'<a>'.repeat(500_000)}`).error).toMatch(/not well formed/);
});
