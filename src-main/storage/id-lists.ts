import type { Db } from './database';

/** The first column of a query that may have many millions of rows. An ordinary array would take several times the memory. */
export function readIds(db: Db, sql: string, ...values: unknown[]): Uint32Array {
  let ids = new Uint32Array(1 << 10);
  let count = 0;
  for (const id of db
    .statement(sql)
    .pluck()
    .iterate(...values) as Iterable<number>) {
    if (count === ids.length) ids = new Uint32Array(ids.buffer.transfer(2 * ids.byteLength));
    ids[count++] = id;
  }
  return new Uint32Array(ids.buffer.transfer(count * ids.BYTES_PER_ELEMENT));
}
