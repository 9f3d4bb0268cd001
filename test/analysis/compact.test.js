// The compact forms in which a large crawl is stored and analysed give back what they were given.
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { EDGE_BITS, Edges } from '../../src-main/analysis/graph/edges';
import { FindingBacklog } from '../../src-main/storage/audit/backlog';
import { Kinds } from '../../src-main/storage/packed/kinds';
import { parseLinkLists, encodeLinkLists } from '../../src-main/storage/pages/link-lists';
import { times } from '../support/site';

const listsOf = (rows, width) => times(width, (field) => rows.map((row) => row[field]));

test('a page’s links, whatever their ids', () => {
  const id = fc.nat(31).chain((bits) => fc.nat(2 ** bits - 1));
  fc.assert(
    fc.property(fc.array(fc.tuple(id, id, id, id)), (links) => {
      expect(parseLinkLists(encodeLinkLists(listsOf(links, 4)))).toEqual(listsOf(links, 4));
    }),
    { seed: 25 },
  );
});

test.each([1, 63, 64, 65, 2 ** 14, 2 ** 14 + 1, 2 ** 22, 2 ** 22 + 1, 2 ** 28])('the edges among %i pages', (pages) => {
  const targets = [pages - 1, 0, pages - 1, pages >> 1];
  const edges = new Edges(targets.length, pages);
  targets.forEach((target) => edges.push(target, 1));
  edges.addFlags(1, 2);
  const read = times(edges.count, (at) => [edges.at(at) >>> EDGE_BITS, edges.at(at) & 3]);
  expect(read).toEqual(targets.map((target, at) => [target, at === 1 ? 3 : 1]));
});

test('the kinds of row, as their table grows', async () => {
  const row = fc.tuple(fc.integer({ min: -1, max: 150 }), fc.nat(40), fc.constantFrom(0, 2 ** 31 - 1));
  const pages = await fc.sample(fc.array(row, { maxLength: 200, size: 'max' }), { seed: 25, numRuns: 200 });
  const kinds = new Kinds(3);
  const found = pages.flatMap((rows) => {
    const ofPage = new Uint32Array(rows.length);
    kinds.add(listsOf(rows, 3), ofPage);
    return [...ofPage];
  });
  const rows = pages.flat();
  const values = times(3, (facet) => kinds.valuesOf(facet));
  expect(found.map((kind) => values.map((ofFacet) => ofFacet[kind]))).toEqual(rows);
  const alike = [...Map.groupBy(rows, String).values()];
  expect(alike.length).toBeGreaterThan(4096);
  expect([...kinds.sizes()]).toEqual(alike.map(({ length }) => length));
});

test('findings that are held back, which long details make ready sooner', () => {
  const backlog = new FindingBacklog();
  const detail = 'x'.repeat(1000);
  const urlIdOf = (number) => (number * 7919) % 1000;
  times(20_000, (number) => backlog.add(number, urlIdOf(number), detail));
  expect(backlog.hasReady).toBe(true);
  backlog.endRun();
  const given = [];
  while (backlog.hasReady) backlog.take(3000, (number, urlId) => given.push([number, urlId]));
  const sortedRun = (first, count) =>
    times(count, (at) => [first + at, urlIdOf(first + at)]).sort((a, b) => a[1] - b[1]);
  expect(given).toEqual([...sortedRun(0, 16_000), ...sortedRun(16_000, 4000)]);
});
