/*
 * An analysis reads every link three times, and SQLite takes far longer over fifty rows than over one. So a crawl also
 * stores each page's links as one value, in `link_lists`. It has the four lists below, one after another. Each number
 * is written as its difference from the one before, in as few bytes as that needs.
 */
import type { Db } from '../database';

/** A page's links in order, as ids. A fragment is 0 where there is none. */
export type LinkLists = [targets: number[], anchors: number[], fragments: number[], places: number[]];

/** What `LINK_LISTS_OF_PAGE` gives. */
export type StoredLinks = Uint8Array | string;

const LISTS = ['target_id', 'anchor_id', 'coalesce(fragment_id, 0)', 'place_id'];

/** SQL for the links of page `p`. A page that was imported, or crawled by version 0.1.0, has only its rows, and gives JSON. */
export const LINK_LISTS_OF_PAGE = `coalesce((SELECT bytes FROM link_lists WHERE id = p.id),
  (SELECT '[' || concat_ws(',', ${LISTS.map((list) => `json_group_array(${list})`).join()}) || ']'
   FROM link_rows WHERE source_id = p.id))`;

/** A byte holds seven bits of a number, and this bit says that more follow. */
const MORE = 0x80;
const MOST_BYTES_OF_NUMBER = 5;

export function encodeLinkLists(lists: LinkLists): Uint8Array {
  const bytes = Buffer.allocUnsafe(lists.length * lists[0].length * MOST_BYTES_OF_NUMBER);
  let length = 0;
  for (const list of lists) {
    let previous = 0;
    for (const id of list) {
      const difference = id - previous;
      previous = id;
      // The lowest bit is the sign.
      let rest = ((difference << 1) ^ (difference >> 31)) >>> 0;
      for (; rest >= MORE; rest >>>= 7) bytes[length++] = rest | MORE;
      bytes[length++] = rest;
    }
  }
  return bytes.subarray(0, length);
}

export function parseLinkLists(stored: StoredLinks): LinkLists {
  if (typeof stored === 'string') return JSON.parse(stored) as LinkLists;
  let numbers = 0;
  for (let at = 0; at < stored.length; at++) if (stored[at]! < MORE) numbers++;
  let at = 0;
  return LISTS.map(() => {
    const list = new Array<number>(numbers / LISTS.length);
    for (let index = 0, id = 0; index < list.length; index++) {
      let value = 0;
      let shift = 0;
      for (; stored[at]! >= MORE; shift += 7) value |= (stored[at++]! - MORE) << shift;
      value |= stored[at++]! << shift;
      id += (value >>> 1) ^ -(value & 1);
      list[index] = id;
    }
    return list;
  }) as LinkLists;
}

/** The links of the pages in a JSON array of ids, in that order. They are parsed one page at a time. */
export function linkListsOf(db: Db, pageIds: string): IteratorObject<LinkLists> {
  const sql = `SELECT ${LINK_LISTS_OF_PAGE} FROM (SELECT value AS id FROM json_each(?)) p`;
  return db.column<StoredLinks>(sql, pageIds).values().map(parseLinkLists);
}

export const linkListsOfPage = (db: Db, pageId: number): LinkLists =>
  parseLinkLists(db.value(`SELECT ${LINK_LISTS_OF_PAGE} FROM (SELECT ? AS id) p`, pageId));
