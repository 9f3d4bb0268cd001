import { isAside, textOfLines } from '../../../src-shared/content/blocks';
import { countMainWords } from '../../extract/block-sizes';
import { unpackLines, type PackedText } from '../../extract/packed-text';
import { hashText, hashWords } from '../../extract/words';
import type { Db } from '../database';
import { raiseRevision } from '../tables/revisions';

export function saveText(db: Db, id: number, text: PackedText): void {
  db.run('INSERT OR REPLACE INTO page_texts (id, zstd, raw_zstd) VALUES (?, ?, ?)', id, text.zstd, text.rawZstd);
  const sql =
    'INSERT OR REPLACE INTO text_facts (id, published, modified, aside_word_count, block_sizes) VALUES (?, ?, ?, ?, ?)';
  db.run(sql, id, text.published, text.modified, text.asideWordCount, text.blockSizes);
}

/** Every block that is stored of a page. Undefined if it has no stored text. */
export function linesOf(db: Db, id: number, column: 'zstd' | 'raw_zstd' = 'zstd'): string[] | undefined {
  const zstd = db.value<Buffer | null | undefined>(`SELECT ${column} FROM page_texts WHERE id = ?`, id);
  return zstd ? unpackLines(zstd) : undefined;
}

export const countWords = (lines: string[]): number => hashWords(textOfLines(lines)).length;

/** By page id, the words in its asides. */
export function asideWordCounts(db: Db, sessionId: number): Uint32Array {
  const counts = new Uint32Array(
    db.value<number>('SELECT coalesce(max(id), 0) + 1 FROM page_rows WHERE session_id = ?', sessionId),
  );
  const sql = `SELECT id, aside_word_count FROM text_facts INDEXED BY texts_with_asides
    WHERE aside_word_count > 0 AND id BETWEEN (SELECT min(id) FROM page_rows WHERE session_id = ?) AND ?`;
  for (const [id, count] of db
    .statement(sql)
    .raw()
    .iterate(sessionId, counts.length - 1) as Iterable<[number, number]>)
    counts[id] = count;
  return counts;
}

/** The blocks that repeat across the templates of one crawl. A page's main text is its other blocks, without its asides. */
export class RepeatedBlocks {
  constructor(readonly hashes: ReadonlySet<number>) {}

  static fromJson = (json: string | null | undefined): RepeatedBlocks =>
    new RepeatedBlocks(new Set(JSON.parse(json ?? '[]') as number[]));

  static of = (db: Db, sessionId: number): RepeatedBlocks =>
    RepeatedBlocks.fromJson(db.value('SELECT hashes FROM repeated_blocks WHERE session_id = ?', sessionId));

  isMain = (line: string): boolean => !isAside(line) && !(this.hashes.size && this.hashes.has(hashText(line)));

  mainLines = (lines: string[]): string[] => lines.filter(this.isMain);

  /** The number of words in a page's main text. Undefined if it has no stored text. */
  mainWordCount(db: Db, id: number): number | undefined {
    const blockSizes = db.value<Buffer | undefined>('SELECT block_sizes FROM text_facts WHERE id = ?', id);
    return blockSizes && countMainWords(blockSizes, this.hashes);
  }

  save(db: Db, sessionId: number): void {
    const json = JSON.stringify([...this.hashes].sort());
    db.write(() => {
      if (json === db.value('SELECT hashes FROM repeated_blocks WHERE session_id = ?', sessionId)) return;
      db.run('INSERT OR REPLACE INTO repeated_blocks (session_id, hashes) VALUES (?, ?)', sessionId, json);
      raiseRevision(db, sessionId, 'text');
      forgetContentAnalysis(db, sessionId);
    });
  }
}

/** Hides what was worked out from a crawl's text. The next analysis, or the session's deletion, removes the rows. */
export function forgetContentAnalysis(db: Db, sessionId: number): void {
  db.run('DELETE FROM content_analyses WHERE session_id = ?', sessionId);
  raiseRevision(db, sessionId, 'content');
}

/** Gives back some of the space that deleted pages hold in the text index. Returns 0 once there is no more. */
export function tidyTextIndex(db: Db, pages: number): number {
  const changes = () => db.value<number>('SELECT total_changes()');
  const before = changes();
  db.run("INSERT INTO text_index (text_index, rank) VALUES ('merge', CAST(? AS INTEGER))", pages);
  // FTS5 counts one change for a merge that found nothing to do.
  return changes() - before - 1;
}
