import type { Row } from '../../../src-shared/tables/column';
import type { Query } from '../../../src-shared/tables/query';
import { FilterWriter } from '../tables/filter';
import type { Listing, ReadRows } from '../tables/listing';
import type { Scanner } from '../tables/scanner';
import type { InvertedName } from './inverted';
import { INVERTED, PAGE_COLUMNS, type Facet } from './layouts';

/** Past this many values of one facet, their cells are forgotten. */
const MOST_REMEMBERED = 100_000;

const PAGE: Facet = {
  by: 'p.id',
  from: '(SELECT value AS id FROM json_each(@keys)) p',
  columns: Object.keys(PAGE_COLUMNS),
};

/**
 * Reads many links, images or uses of resources. Most of a row follows from its page or from one of its facets, such as
 * its target, and those recur. So the rows are read as numbers, and each number's cells are worked out once.
 */
export function facetRowsReader(
  scanner: Scanner,
  listing: Listing,
  query: Query & { table: InvertedName },
  columns: string[],
): ReadRows {
  const { catalogue } = scanner.scanOf(query).writer;
  const scan = { query, writer: new FilterWriter(catalogue) };
  const facets = [PAGE, ...INVERTED[query.table].facets]
    .map((facet, at) => ({
      ...facet,
      name: `facet_${at}`,
      columns: columns.filter((key) => facet.columns.includes(key)),
    }))
    .filter((facet) => facet.columns.length)
    .map((facet) => ({
      ...facet,
      known: new Map<unknown, Row>(),
      read: scanner.prepare(scan, `SELECT ${catalogue.selectList(facet.columns)} FROM ${facet.from}`),
    }));
  const others = columns.filter((key) => !facets.some((facet) => facet.columns.includes(key)));
  const numbers = facets.map(({ by, name }) => `${by} AS ${name}`);
  const readNumbers = listing.sqlReader([...numbers, ...others.map((key) => catalogue.selectList([key]))].join());
  const emptyRow: Row = Object.fromEntries(columns.map((key) => [key, null]));

  return (offset, limit) => {
    const numbered = readNumbers(offset, limit);
    const rows = numbered.map(() => ({ ...emptyRow }));
    for (const { name, columns: keys, known, read } of facets) {
      if (known.size > MOST_REMEMBERED) known.clear();
      const values = numbered.map((row) => row[name]);
      const unknown = [...new Set(values.filter((value) => !known.has(value)))];
      read({ keys: JSON.stringify(unknown) }).forEach((cells, at) => known.set(unknown[at], cells));
      const cellsOfRows = values.map((value) => known.get(value)!);
      for (const key of keys) copyColumn(key, cellsOfRows, rows);
    }
    for (const key of others) copyColumn(key, numbered, rows);
    return rows;
  };
}

function copyColumn(key: string, from: Row[], to: Row[]): void {
  for (let at = 0; at < to.length; at++) to[at]![key] = from[at]![key]!;
}
