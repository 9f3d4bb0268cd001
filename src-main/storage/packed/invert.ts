import type { Db } from '../database';
import { release } from '../memory';
import { decodeInts, encodeInts, encodeNumbers, valuesAt, distinctValues, sortedByCode, type Steps } from './arrays';
import type { Frame } from './frame';
import { Kinds } from './kinds';
import { POSTINGS_PER_PART, type InvertedLayout } from './layouts';
import { PackCache } from './pack-cache';

const PAGES_PER_STEP = 1000;
/** Postings are put in order in rounds, to save memory. Each round goes through all the rows, so there are only a few. */
const LEAST_POSTINGS_PER_ROUND = 1024 * POSTINGS_PER_PART;
const MOST_ROUNDS = 6;
/** An array with a number for each kind is stored as one value, which SQLite's driver allows no more than 512 MB. */
const MOST_KINDS = 100_000_000;

/** For each of the pages in a JSON array of ids, one list for each facet, with a number for each of the page's rows. */
function listsOf(db: Db, { rows, page, facets, read }: InvertedLayout, pageIds: string): Iterable<number[][]> {
  if (read) return read(db, pageIds);
  // SQLite returns one text for all the pages, because making a result row for each would cost more than the read.
  const lists = facets.map(({ by }) => `json_group_array(${by})`);
  const sql = `SELECT '[' || group_concat((SELECT '[' || concat_ws(',', ${lists.join()}) || ']' FROM ${rows} WHERE ${page} = k.value)) || ']'
    FROM json_each(?) k`;
  return JSON.parse(db.value(sql, pageIds)) as number[][][];
}

/** Reads every row once. Each row's kind is written to `spill`, and each page's count of rows to `perPage`. */
function* readKinds(pages: Frame, layout: InvertedLayout, perPage: Uint32Array, spill: PackCache): Steps<Kinds> {
  const { keys } = pages;
  const kinds = new Kinds(layout.facets.length);
  let found = new Uint32Array();
  for (let first = 0; first < keys.length && kinds.count < MOST_KINDS; first += PAGES_PER_STEP) {
    let page = first;
    let row = 0;
    for (const lists of listsOf(spill.db, layout, `[${keys.subarray(first, first + PAGES_PER_STEP).join()}]`)) {
      const count = lists[0]!.length;
      perPage[page++] = count;
      if (row + count > found.length) found = new Uint32Array(found.buffer.transfer(8 * (row + count)));
      kinds.add(lists, found.subarray(row, row + count));
      row += count;
    }
    spill.put('kinds', encodeInts(found.subarray(0, row)), first);
    yield (0.7 * first) / keys.length;
  }
  kinds.close();
  return kinds;
}

/** Puts the kinds in the order of their first facet, and returns where each one's postings start. It frees `kinds`. */
function* putKinds(cache: PackCache, name: string, kinds: Kinds): Steps<Uint32Array> {
  let order: Uint32Array = new Uint32Array();
  function putInOrder(array: string, ofKinds: Uint32Array): void {
    const ordered = valuesAt(ofKinds, order);
    const bytes = encodeInts(ordered);
    release(ordered);
    cache.put(`${name}/${array}`, bytes);
    release(bytes);
  }
  for (let facet = 0; facet < kinds.width; facet++) {
    const { distinct, places } = distinctValues(kinds.valuesOf(facet));
    if (facet === 0) order = orderByPlace(places, distinct.length);
    cache.put(`${name} ${facet}/keys`, encodeNumbers(distinct));
    cache.made.add(`${name} ${facet}`);
    putInOrder(`facet ${facet}`, places);
    release(distinct, places);
    yield 0.75;
  }
  const sizes = kinds.sizes();
  kinds.release();
  putInOrder('sizes', sizes);
  const starts = new Uint32Array(sizes.length);
  for (let at = 0, start = 0; at < order.length; at++) {
    starts[order[at]!] = start;
    start += sizes[order[at]!]!;
  }
  release(sizes, order);
  return starts;
}

function orderByPlace(places: Uint32Array, placeCount: number): Uint32Array {
  const kinds = places.map((_, kind) => kind);
  // Code 0 would sort last, so the codes start at 1.
  const codes = places.map((place) => place + 1);
  const order = sortedByCode(kinds, codes, placeCount + 1, false);
  release(kinds, codes);
  return order;
}

/**
 * Builds an inverted index of a table. Rows that agree in every facet are of one *kind*, and a kind's *postings* are the pages
 * that hold such a row, in order and with repeats.
 */
export function* invert(pages: Frame, name: string, layout: InvertedLayout): Steps {
  const { cache } = pages.crawl;
  const perPage = new Uint32Array(pages.keys.length);
  const spill = PackCache.temporary(cache.db);
  try {
    const kinds = yield* readKinds(pages, layout, perPage, spill);
    if (kinds.count >= MOST_KINDS) return;
    const starts = yield* putKinds(cache, name, kinds);
    cache.put(`${name}/per page`, encodeInts(perPage));
    const total = perPage.reduce((sum, count) => sum + count, 0);
    const partsPerRound = Math.ceil(Math.max(LEAST_POSTINGS_PER_ROUND, total / MOST_ROUNDS) / POSTINGS_PER_PART);
    const buffer = new Uint32Array(Math.min(total, partsPerRound * POSTINGS_PER_PART));
    const next = new Uint32Array(starts.length);
    for (let done = 0; done < total; done += buffer.length) {
      const round = buffer.subarray(0, total - done);
      next.set(starts);
      for (let first = 0; first < perPage.length; first += PAGES_PER_STEP) {
        fillPostings(decodeInts(spill.get('kinds', first)), perPage, first, next, round, done);
        yield 0.8 + (0.2 * done) / total;
      }
      for (let at = 0; at < round.length; at += POSTINGS_PER_PART) {
        cache.put(
          `${name}/postings`,
          encodeInts(round.subarray(at, at + POSTINGS_PER_PART)),
          (done + at) / POSTINGS_PER_PART,
        );
        yield 0.8;
      }
    }
    release(buffer, next, starts);
  } finally {
    spill.clear();
  }
}

/**
 * Writes the postings of a batch of pages, as far as they fall in this round, which starts at posting number `done`.
 * `found` has each row's kind, and `next` has for each kind the number of its next posting.
 */
function fillPostings(
  found: Uint32Array,
  perPage: Uint32Array,
  first: number,
  next: Uint32Array,
  round: Uint32Array,
  done: number,
) {
  for (let page = first, at = 0; at < found.length; page++) {
    for (const end = at + perPage[page]!; at < end; at++) {
      const place = next[found[at]!]!++ - done;
      if (place >= 0 && place < round.length) round[place] = page;
    }
  }
}
