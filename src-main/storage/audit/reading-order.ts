import type { Db } from '../database';
import { lastUrlId, pageIds } from '../pages/graph';

/**
 * The order in which an audit reads a session's pages. Whatever is read first becomes a finding's example, and ids
 * depend on which response came first. So pages are read breadth first from the start URLs, taking each page's links
 * as they stand in it, and then the pages that no link reaches follow by URL. On a large site that is far from the order
 * of their ids, so each table that is read in this order costs a seek for every page.
 */
export class ReadingOrder {
  /** By URL id, 1 for a page that has no place in the order yet. */
  readonly #isUnplaced: Uint8Array;
  readonly #ids: Uint32Array;
  /** By page id, the target of its redirect or refresh. */
  readonly #onward: Map<number, number>;
  #placed = 0;
  #read = 0;

  constructor(
    private readonly db: Db,
    private readonly sessionId: number,
  ) {
    const pages = pageIds(db, sessionId);
    this.#ids = new Uint32Array(pages.length);
    this.#isUnplaced = new Uint8Array(lastUrlId(db) + 1);
    for (const id of pages) this.#isUnplaced[id] = 1;
    const onward =
      'SELECT id, coalesce(redirect_id, refresh_id) AS target FROM page_rows WHERE session_id = ? AND target';
    this.#onward = new Map(db.statement(onward).raw().all(sessionId) as [number, number][]);
    this.#place(db.column('SELECT id FROM page_rows WHERE session_id = ? AND is_start ORDER BY id', sessionId));
  }

  /** Up to `count` of the pages that come next. It is empty once all are read. */
  upcoming(count: number): number[] {
    if (this.#read === this.#placed && this.#placed < this.#ids.length)
      this.#place(this.db.column('SELECT id FROM urls WHERE session_id = ? ORDER BY url', this.sessionId));
    return [...this.#ids.subarray(this.#read, Math.min(this.#read + count, this.#placed))];
  }

  /** Moves past the next page, which links to these URLs. */
  advance(targets: number[]): void {
    const onward = this.#onward.get(this.#ids[this.#read++]!);
    if (onward) this.#place([onward]);
    this.#place(targets);
  }

  #place(ids: number[]): void {
    for (const id of ids) {
      if (!this.#isUnplaced[id]) continue;
      this.#isUnplaced[id] = 0;
      this.#ids[this.#placed++] = id;
    }
  }
}
