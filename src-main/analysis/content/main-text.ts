import { textOfLines } from '../../../src-shared/content/blocks';
import { hashText, hashWords, signature } from '../../extract/words';
import { asideWordCounts, countWords, linesOf, RepeatedBlocks } from '../../storage/content/texts';
import type { Db } from '../../storage/database';
import { addTo } from '../site/collections';
import { similarity } from '../site/similarity';

/**
 * A block is part of a template if it is on this many of its pages, and on this share of them. A sentence, such as one
 * author's biography, needs a smaller share than a few words do, which may be a price that many products have.
 */
const FEWEST_PAGES = 5;
const LEAST_SHARE = { ofSentence: 0.15, ofFewWords: 0.5 };
const SHORTEST_SENTENCE = 25;
/** Fewer words than this may be only the name of a product's variant. */
const FEWEST_OWN_WORDS = 10;
const PAGES_SAMPLED = 100;

/** The main text of one crawl's pages, without the blocks that their templates repeat. */
export class MainText {
  readonly repeated: RepeatedBlocks;
  /** For each template, the words in the blocks that it repeats. */
  readonly #repeatedWords = new Map<unknown, number>();
  readonly #asideWords: Uint32Array;

  /** Learns the repeated blocks from a sample of each template's pages, and stores them. */
  static learn = (db: Db, sessionId: number, templateOf: (id: number) => unknown): MainText =>
    new MainText(db, sessionId, templateOf);

  private constructor(
    private readonly db: Db,
    sessionId: number,
    private readonly templateOf: (id: number) => unknown,
  ) {
    this.#asideWords = asideWordCounts(db, sessionId);
    const idsByTemplate = new Map<unknown, number[]>();
    // Copies of one page count once, or its whole text would pass for the template's.
    const sql = `SELECT min(id) FROM page_rows WHERE session_id = ? AND status_code = 200 AND content_hash IS NOT NULL
      GROUP BY content_hash ORDER BY content_hash`;
    // The order of their hashes is as good as a random one, and does not depend on the order of the crawl.
    for (const id of db.statement(sql).pluck().iterate(sessionId) as Iterable<number>) {
      const template = templateOf(id);
      if ((idsByTemplate.get(template)?.length ?? 0) < PAGES_SAMPLED) addTo(idsByTemplate, template, id);
    }

    const hashes = new Set<number>();
    for (const [template, ids] of idsByTemplate) {
      const lines = this.#linesRepeatedAmong(ids);
      for (const line of lines) hashes.add(hashText(line));
      this.#repeatedWords.set(template, countWords(lines));
    }
    this.repeated = new RepeatedBlocks(hashes);
    this.repeated.save(db, sessionId);
  }

  #linesRepeatedAmong(ids: number[]): string[] {
    if (ids.length < FEWEST_PAGES) return [];
    const counts = new Map<string, number>();
    for (const id of ids)
      for (const line of new Set(linesOf(this.db, id))) counts.set(line, (counts.get(line) ?? 0) + 1);
    return [...counts].flatMap(([line, count]) => {
      const share = line.length > SHORTEST_SENTENCE ? LEAST_SHARE.ofSentence : LEAST_SHARE.ofFewWords;
      return count >= Math.max(FEWEST_PAGES, ids.length * share) ? line : [];
    });
  }

  /** Whether two pages each have a text of their own, and are alike only in what their template repeats. */
  differ(id: number, otherId: number): boolean {
    if (!this.repeated.hashes.size) return false;
    const [own, other] = [id, otherId].map((each) =>
      hashWords(textOfLines(this.repeated.mainLines(linesOf(this.db, each) ?? []))),
    ) as [number[], number[]];
    return Math.min(own.length, other.length) >= FEWEST_OWN_WORDS && similarity(signature(own), signature(other)) < 0.5;
  }

  /**
   * The words of a page's main text. `whole` is their number with its asides and repeated blocks. If that is far enough above
   * `limit` for them not to matter, nothing is read.
   */
  wordCountBelow(limit: number, id: number, whole: number): number {
    const mostLeftOut = this.#asideWords[id]! + (this.#repeatedWords.get(this.templateOf(id)) ?? 0);
    if (!mostLeftOut || whole - mostLeftOut >= limit) return whole;
    return this.repeated.mainWordCount(this.db, id) ?? whole;
  }
}
