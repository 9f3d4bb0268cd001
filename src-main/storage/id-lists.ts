import type { Db } from './database';

const COMMA = ','.charCodeAt(0);
const ZERO = '0'.charCodeAt(0);

/**
 * The column `id` of a query that may have millions of rows. They come as one run of digits, which is several times
 * quicker than a row for each, and puts nothing on the heap.
 */
export function readIds(db: Db, sql: string, ...values: unknown[]): Uint32Array {
  const all = `SELECT count(*) AS count, CAST(group_concat(id) AS BLOB) AS digits FROM (${sql})`;
  const { count, digits } = db.get<{ count: number; digits: Buffer | null }>(all, ...values)!;
  const ids = new Uint32Array(count);
  for (let at = 0, row = 0; digits && at < digits.length; at++) {
    if (digits[at] === COMMA) row++;
    else ids[row] = ids[row]! * 10 + digits[at]! - ZERO;
  }
  return ids;
}
