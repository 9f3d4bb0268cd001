import type { Cell, Row } from '../../../src-shared/tables/column';
import type { Query } from '../../../src-shared/tables/query';
import type { Listing, ReadRows } from '../tables/listing';
import type { Scanner } from '../tables/scanner';
import { intAt, placeOf } from './arrays';
import { facetRowsReader } from './facet-rows';
import { FinishedCrawl } from './finished-crawl';
import { Frame } from './frame';
import { isInverted } from './inverted';
import { FLAT, ROWS_PER_PART } from './layouts';
import { PackCache } from './pack-cache';
import { usablePacks } from './packs';

/** Gives a packed column's value in each row. It is quick only if the rows come in order. */
function cellReader(frame: Frame, key: string): (row: number) => Cell {
  const { values, counts } = frame.coded(key);
  const onlyCode = counts.indexOf(frame.size);
  // The codes stay as they are stored, which takes a third of the memory.
  const codes = onlyCode < 0 ? frame.crawl.cache.get(`${frame.nameOf(key)}/codes`) : undefined;
  const codeAt = (row: number) => (codes ? intAt(codes, row) : onlyCode);
  if (!frame.catalogue.isText(key)) return (row) => (codeAt(row) ? values[codeAt(row) - 1]! : null);
  let loaded = { part: -1, texts: [] as string[] };
  return (row) => {
    if (!codeAt(row)) return null;
    const part = Math.floor(row / ROWS_PER_PART);
    if (part !== loaded.part) loaded = { part, texts: frame.text(key, part).toString().split('\0') };
    return loaded.texts[row % ROWS_PER_PART]!;
  };
}

/**
 * Reads a listing from start to end, as an export does. The pages of a large crawl, if they are not sorted, come from
 * the packed columns, which is several times quicker than working each value out again. Links, images and uses of
 * resources are read by their facets.
 */
export function wholeListingReader(scanner: Scanner, listing: Listing, query: Query, columns: string[]): ReadRows {
  const { sessionId, table, sort } = query;
  if (isInverted(table)) return facetRowsReader(scanner, listing, { ...query, table }, columns);
  const { db } = scanner;
  const readAll = listing.reader(columns);
  const packs = table === 'pages' && !sort ? usablePacks(db, sessionId) : [];
  if (!packs.length) return readAll;

  const cache = new PackCache(db, packs, 0);
  const frame = new Frame(new FinishedCrawl(scanner, sessionId, cache), table, table, FLAT.pages.from);
  const isPacked = (key: string) => cache.has(frame.nameOf(key));
  const readRest = listing.reader([...new Set(['page_id', ...columns.filter((key) => !isPacked(key))])]);
  let opened: { ids: Float64Array; readers: (((row: number) => Cell) | undefined)[] } | undefined;

  function readPacked(offset: number, limit: number): Row[] {
    opened ??= { ids: frame.keys, readers: columns.map((key) => (isPacked(key) ? cellReader(frame, key) : undefined)) };
    const { ids, readers } = opened;
    const emptyRow: Row = Object.fromEntries(columns.map((key) => [key, null]));
    return readRest(offset, limit).map((rest) => {
      const place = placeOf(ids, rest.page_id as number);
      const row = { ...emptyRow };
      columns.forEach((key, at) => (row[key] = readers[at] ? readers[at](place) : (rest[key] as Cell)));
      return row;
    });
  }

  // In one transaction, so that no analysis can remove a pack between the check and the read.
  return db.sqlite.transaction((offset: number, limit: number) => {
    const usable = usablePacks(db, sessionId);
    const areCurrent = packs.every(({ id }, at) => usable[at]?.id === id);
    return areCurrent ? readPacked(offset, limit) : readAll(offset, limit);
  });
}
