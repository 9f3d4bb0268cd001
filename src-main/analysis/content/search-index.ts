import { textOfLine } from '../../../src-shared/content/blocks';
import { isAscii, LONGEST_WORD, wordsOf } from '../../../src-shared/content/words';
import { pageIdsOf } from '../../storage/content/inputs';
import { ContentWriter } from '../../storage/content/results';
import { linesOf, RepeatedBlocks } from '../../storage/content/texts';
import type { Db } from '../../storage/database';

const OVERLONG_WORD = new RegExp(`\\b\\w{${LONGEST_WORD + 1}}`);

/** The index splits ASCII text just as Silkmap does, but for the limit on a word's length. */
function forIndex(line: string): string {
  const text = textOfLine(line);
  return isAscii(text) && !(text.length > LONGEST_WORD && OVERLONG_WORD.test(text)) ? text : wordsOf(text).join(' ');
}

/**
 * Gives each page its row and its word count, fills the search index, and counts the anchor texts. It needs nothing from
 * the rest of the analysis, so another thread can do it meanwhile.
 */
export function indexForSearch(db: Db, sessionId: number): void {
  const writer = new ContentWriter(db, sessionId);
  const repeated = RepeatedBlocks.of(db, sessionId);
  writer.clear();
  for (const { id, status } of pageIdsOf(db, sessionId)) {
    const lines = status === 200 ? linesOf(db, id) : undefined;
    // A search also covers the blocks that are no part of the main text.
    writer.page(id, lines && repeated.mainWordCount(db, id), lines?.map(forIndex).join(' '));
  }
  writer.anchors();
}
