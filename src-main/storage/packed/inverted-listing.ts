import type { Query } from '../../../src-shared/tables/query';
import { TABLE_SQL } from '../tables';
import { FilterWriter, wholeFilter } from '../tables/filter';
import type { PackedRows } from '../tables/listing';
import { bisect, codeAtRank, valuesAt, placeOf, startsOf, type Steps } from './arrays';
import { inOrder } from './flat';
import { PAGE_COLUMNS, INVERTED } from './layouts';
import { combined, maskOf } from './masks';
import { facetOf, type Selection, type InvertedTable } from './inverted';

/** Some of one page's rows. Of those whose sorted column has `code`, it skips `skip` and takes the next `take`. */
interface Piece {
  page: number;
  code: number;
  skip: number;
  take: number;
}

/** Pages in listing order, and the number of each one's first row. Without `pages`, it is every page in order of id. */
interface PageOrder {
  pages?: Uint32Array;
  starts: Uint32Array;
}

/** Up to this many rows, sorting their postings is quicker than counting for every page. */
const FEW_ROWS = 20_000;

/** Of the ranges that `starts` marks off, those that overlap the wanted rows, each with the part that overlaps. */
function* overlapping(starts: Uint32Array, offset: number, limit: number) {
  const end = Math.min(offset + limit, starts.at(-1)!);
  for (let row = offset; row < end;) {
    const at = bisect(starts.length, (place) => starts[place]! <= row) - 1;
    const take = Math.min(end, starts[at + 1]!) - row;
    yield { at, skip: row - starts[at]!, take };
    row += take;
  }
}

const piecesOf = ({ pages, starts }: PageOrder, code: number, offset: number, limit: number): Piece[] =>
  Array.from(overlapping(starts, offset, limit), ({ at, ...part }) => ({ page: pages?.[at] ?? at, code, ...part }));

/** The selected kinds, if they have only a few rows in all. */
function kindsIfFew({ sizes }: InvertedTable, selections: Selection[]): number[] | undefined {
  const found = new Set<number>();
  let rows = 0;
  for (const { kinds } of selections) {
    for (let kind = kinds.indexOf(1); kind >= 0; kind = kinds.indexOf(1, kind + 1)) {
      found.add(kind);
      rows += sizes[kind]!;
      if (rows > FEW_ROWS) return undefined;
    }
  }
  return [...found];
}

function* byPage(inverted: InvertedTable, selections: Selection[], sort: Query['sort']): Steps<PageOrder> {
  const kinds = !sort && kindsIfFew(inverted, selections);
  if (kinds) return fewRows(inverted, selections, kinds);
  const counts = inverted.countsByPage(selections);
  if (!sort) return { starts: startsOf(counts) };
  const pages = yield* inOrder(inverted.pages, maskOf(counts.length, 1), {
    ...sort,
    column: PAGE_COLUMNS[sort.column]!,
  });
  return { pages, starts: startsOf(valuesAt(counts, pages)) };
}

/** Orders a few rows by collecting and sorting their postings. */
function fewRows(inverted: InvertedTable, selections: Selection[], kinds: number[]): PageOrder {
  const found: number[] = [];
  for (const { pages, kinds: wanted } of selections) {
    for (const kind of kinds.filter((each) => wanted[each]))
      inverted.postingsOf(kind, (postings, from, to) => {
        for (const page of postings.subarray(from, to)) if (pages[page]) found.push(page);
      });
  }
  const pages: number[] = [];
  const starts: number[] = [];
  for (const [at, page] of new Uint32Array(found).sort().entries()) {
    if (page === pages.at(-1)) continue;
    pages.push(page);
    starts.push(at);
  }
  return { pages: new Uint32Array(pages), starts: new Uint32Array([...starts, found.length]) };
}

/** How many rows have each code, in the order of `codeAtRank`. */
function totalsByRank(counts: Uint32Array, codes: Uint32Array, codeCount: number, descending: boolean): Uint32Array {
  const totals = new Uint32Array(codeCount);
  for (let kind = 0; kind < codes.length; kind++) totals[codes[kind]!]! += counts[kind]!;
  if (descending) return totals.reverse();
  const withoutValue = totals[0]!;
  totals.copyWithin(0, 1);
  totals[codeCount - 1] = withoutValue;
  return totals;
}

/** The kinds whose codes are marked. */
function kindsAmong(codes: Uint32Array, marked: Uint8Array): number[] {
  const kinds: number[] = [];
  for (let kind = 0; kind < codes.length; kind++) if (marked[codes[kind]!]) kinds.push(kind);
  return kinds;
}

function withCode(codes: Uint32Array, code: number): Uint8Array {
  const mask = maskOf(codes.length);
  for (let kind = 0; kind < codes.length; kind++) mask[kind] = Number(codes[kind] === code);
  return mask;
}

/** Orders rows by a column of a facet. Postings are read only for the values that the wanted rows have. */
function byFacet(
  inverted: InvertedTable,
  selections: Selection[],
  facet: number,
  { column, descending }: NonNullable<Query['sort']>,
) {
  const { codes: ofValues, codeCount } = inverted.facets[facet]!.coded(column);
  const { keys, crawl } = inverted.facets[facet]!;
  const ofKinds = () =>
    crawl.cache.cached(`${inverted.table} ${column} codes`, () => valuesAt(ofValues, inverted.placesIn(facet)));
  const starts = startsOf(totalsByRank(inverted.countsByKind(selections), ofKinds(), codeCount, descending));
  let latest: (PageOrder & { code: number }) | undefined;

  function manyRows(code: number): PageOrder {
    if (latest?.code === code) return latest;
    const mask = withCode(ofKinds(), code);
    const narrowed = selections.map(({ pages, kinds }) => ({
      pages,
      kinds: combined('and', [kinds, mask], mask.length),
    }));
    const counts = inverted.countsByPage(narrowed);
    latest = { code, starts: startsOf(counts) };
    return latest;
  }

  return {
    total: starts.at(-1)!,
    codeOf: (value: number) => ofValues[placeOf(keys, value)]!,
    pieces(offset: number, limit: number): Piece[] {
      const parts = Array.from(overlapping(starts, offset, limit), (part) => ({
        ...part,
        code: codeAtRank(part.at, codeCount, descending),
      }));
      const codes = ofKinds();
      const few = new Uint8Array(codeCount);
      for (const { at, code } of parts) few[code] = Number(starts[at + 1]! - starts[at]! <= FEW_ROWS);
      const kinds = Map.groupBy(few.includes(1) ? kindsAmong(codes, few) : [], (kind) => codes[kind]!);
      return parts.flatMap(({ code, skip, take }) =>
        piecesOf(few[code] ? fewRows(inverted, selections, kinds.get(code)!) : manyRows(code), code, skip, take),
      );
    },
  };
}

/** Orders rows by their pages alone, in the form that `byFacet` returns. Every row then has code 0. */
function inPageOrder(order: PageOrder): ReturnType<typeof byFacet> {
  return { total: order.starts.at(-1)!, codeOf: () => 0, pieces: (offset, limit) => piecesOf(order, 0, offset, limit) };
}

/** The postings tell which pages hold a range of rows. The table's own SQL then finds the rows on those pages. */
export function* listInverted(inverted: InvertedTable, query: Query): Steps<PackedRows> {
  const { table, pages } = inverted;
  const selections = yield* inverted.select(wholeFilter(query));
  const facet = query.sort ? facetOf(table, query.sort.column) : -1;
  if (facet >= 0) yield* inverted.facets[facet]!.pack([query.sort!.column]);
  const order =
    facet < 0
      ? inPageOrder(yield* byPage(inverted, selections, query.sort))
      : byFacet(inverted, selections, facet, query.sort!);

  const writer = new FilterWriter(pages.crawl.catalogue(table));
  const { joins, position } = TABLE_SQL[table];
  const find = pages.crawl.scanner.prepare(
    { query, writer },
    `SELECT p.id, json_group_array(${position}) AS positions, json_group_array(${INVERTED[table].facets[facet]?.by ?? 0}) AS facets
     FROM page_rows p ${joins} WHERE p.id IN (SELECT value FROM json_each(@pages)) AND ${writer.query(query)} GROUP BY p.id`,
  );
  return {
    total: order.total,
    keysAt(offset, limit) {
      const pieces = order.pieces(offset, limit).map((piece) => ({ ...piece, id: pages.keys[piece.page]! }));
      const found = new Map(
        find({ pages: JSON.stringify(pieces.map(({ id }) => id)) }).map(({ id, positions, facets }) => {
          const values = JSON.parse(facets as string) as number[];
          return [id, Map.groupBy(JSON.parse(positions as string) as number[], (_, at) => order.codeOf(values[at]!))];
        }),
      );
      return pieces.flatMap(({ id, code, skip, take }) =>
        (found.get(id)?.get(code) ?? []).slice(skip, skip + take).map((at) => [id, at]),
      );
    },
  };
}
