import type { Tally, ValueTally } from '../../../src-shared/calls/explore';
import { conditionsOf, type Condition, type Filter, type Sort } from '../../../src-shared/tables/query';
import { readIds } from '../id-lists';
import { release } from '../memory';
import type { PackedRows } from '../tables/listing';
import { encodeInts, sortedByCode, type Codes, type Steps } from './arrays';
import { passingCount, passingRows } from './conditions';
import type { FinishedCrawl } from './finished-crawl';
import { Frame, type Coded } from './frame';
import { FLAT } from './layouts';
import { countOf, isFull, combined, rowsOf, type Mask } from './masks';

export const columnsOf = (...filters: Filter[]): string[] => filters.flatMap(conditionsOf).map(({ column }) => column);

/** The frame of a table that is packed row by row. */
export function* flatFrame(crawl: FinishedCrawl, table: keyof typeof FLAT): Steps<Frame> {
  const { cache, sessionId } = crawl;
  yield* cache.ensure(table, function* () {
    const keys = readIds(cache.db, FLAT[table].keys, { sessionId });
    cache.put(`${table}/keys`, encodeInts(keys));
    release(keys);
    yield 0;
  });
  return new Frame(crawl, table, table, FLAT[table].from);
}

/** The rows that pass a filter. It packs the columns that it needs. */
export function* passing(frame: Frame, filter: Filter): Steps<Mask> {
  yield* frame.pack(columnsOf(filter));
  if (!('join' in filter)) return yield* passingRows(frame, filter);
  const masks: Mask[] = [];
  for (const each of filter.filters) masks.push(yield* passing(frame, each));
  return combined(masks.length ? filter.join : 'and', masks, frame.size);
}

export function* inOrder(frame: Frame, mask: Mask, sort: Sort | undefined): Steps<Uint32Array> {
  if (!sort) return rowsOf(mask);
  yield* frame.pack([sort.column]);
  const { codes, codeCount } = frame.coded(sort.column);
  return sortedByCode(rowsOf(mask), codes, codeCount, sort.descending);
}

export function* listFlat(frame: Frame, filter: Filter, sort: Sort | undefined): Steps<PackedRows> {
  const rows = yield* inOrder(frame, yield* passing(frame, filter), sort);
  const keyOf = frame.keyReader();
  return {
    total: rows.length,
    from: frame.from,
    keysAt: (offset, limit) => Array.from(rows.subarray(offset, offset + limit), keyOf),
  };
}

/** A column of numbers, with 0 where there is none. */
export function amountsOf(frame: Frame, key: string): Float64Array {
  return frame.crawl.cache.cached(`${frame.nameOf(key)} amounts`, () => {
    const { values, codes } = frame.coded(key);
    const amounts = new Float64Array(codes.length);
    for (let row = 0; row < codes.length; row++) if (codes[row]) amounts[row] = values[codes[row]! - 1] as number;
    return amounts;
  });
}

/** The filter's condition, if it amounts to exactly one. */
function onlyCondition(filter: Filter): Condition | undefined {
  if (!('join' in filter)) return filter;
  const [first, second] = filter.join === 'and' ? filter.filters.filter((each) => conditionsOf(each).length) : [];
  return first && !second ? onlyCondition(first) : undefined;
}

export function* countFlat(frame: Frame, filters: Filter[], sum: string | undefined): Steps<Tally[]> {
  yield* frame.pack(columnsOf(...filters).concat(sum ?? []));
  const tallies: Tally[] = [];
  for (const filter of filters) {
    const only = sum ? undefined : onlyCondition(filter);
    const count = only && passingCount(frame, only);
    if (count === undefined) {
      const mask = yield* passing(frame, filter);
      tallies.push({ count: countOf(mask), sum: sum ? totalOf(mask, amountsOf(frame, sum)) : 0 });
    } else {
      tallies.push({ count, sum: 0 });
    }
    yield 1;
  }
  return tallies;
}

function totalOf(mask: Mask, amounts: Float64Array): number {
  let total = 0;
  for (let row = 0; row < mask.length; row++) total += mask[row]! * amounts[row]!;
  return total;
}

/** A tally for each value whose count is above 0, in the order of the values. */
export function valueTallies({ values }: Coded, counts: Uint32Array, sums?: Float64Array): ValueTally[] {
  const tallies: ValueTally[] = [];
  counts.forEach((count, code) => {
    if (count) tallies.push({ value: values[code - 1] ?? null, count, sum: sums?.[code] ?? 0 });
  });
  return tallies;
}

export function* countFlatValues(frame: Frame, filter: Filter, column: string, sum?: string): Steps<ValueTally[]> {
  yield* frame.pack([column, ...columnsOf(filter)].concat(sum ?? []));
  const mask = yield* passing(frame, filter);
  const coded = frame.coded(column);
  if (!sum && (isFull(mask) || !countOf(mask))) return countOf(mask) ? valueTallies(coded, coded.counts) : [];
  const counts = new Uint32Array(coded.codeCount);
  const sums = new Float64Array(coded.codeCount);
  addByCode(counts, coded.codes, mask);
  const { codes } = coded;
  if (sum) amountsOf(frame, sum).forEach((amount, row) => (sums[codes[row]!]! += mask[row]! * amount));
  return valueTallies(coded, counts, sums);
}

function addByCode(counts: Uint32Array, codes: Codes, mask: Mask): void {
  for (let row = 0; row < mask.length; row++) counts[codes[row]!]! += mask[row]!;
}
