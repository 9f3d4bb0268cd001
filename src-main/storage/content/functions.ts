import { runningText, textOfLine } from '../../../src-shared/content/blocks';
import { describeChanges } from '../../../src-shared/content/diff';
import { placeOfTerm, searchTerms, splitWords, wordsOf } from '../../../src-shared/content/words';
import type { Condition } from '../../../src-shared/tables/query';
import { userRegex } from '../../../src-shared/text/user-regex';
import { memoisedLast } from '../recent';
import { countMainWords } from '../../extract/block-sizes';
import { unpackLines, unpackText } from '../../extract/packed-text';
import { RepeatedBlocks } from './texts';

type TextCondition = Extract<Condition, { text: string }>;

const BEFORE_MATCH = 50;
const SNIPPET_LENGTH = 220;

/** The FTS5 query for a search as it is typed. Its words hold no punctuation, so none of them can be an operator. */
export const indexQuery = (typed: string): string =>
  searchTerms(typed)
    .map((term) => `"${term.join(' ')}"`)
    .join(' ') || '""';

function placeOfMatch(text: string, { test, text: typed }: TextCondition): number {
  if (test !== 'has-words') return text.search(userRegex(test === 'matches' ? typed : RegExp.escape(typed), 'i'));
  const { words, starts } = splitWords(text);
  const [term = []] = searchTerms(typed).sort((a, b) => b.length - a.length);
  return starts[placeOfTerm(words, term)] ?? -1;
}

function snippetAt(text: string, place: number): string {
  const earliest = Math.max(0, place - BEFORE_MATCH);
  const space = text.indexOf(' ', earliest);
  const start = earliest && space >= 0 && space < place ? space + 1 : earliest;
  const end = start + SNIPPET_LENGTH;
  return `${start ? '…' : ''}${text.slice(start, end).toWellFormed()}${end < text.length ? '…' : ''}`;
}

/** The SQL functions that read stored text. `repeated` is the JSON of `repeated_blocks.hashes`. */
export function textFunctions() {
  const repeatedBlocks = memoisedLast(RepeatedBlocks.fromJson);
  const termsOf = memoisedLast(searchTerms);
  return {
    page_text: (zstd: Buffer | null) => zstd && runningText(unpackText(zstd)),
    main_word_count: (blockSizes: Buffer, repeated: string | null) =>
      countMainWords(blockSizes, repeatedBlocks(repeated).hashes),
    has_words(typed: string, text: string | number | null): number {
      const words = wordsOf(String(text ?? ''));
      const terms = termsOf(typed);
      return Number(terms.length > 0 && terms.every((term) => placeOfTerm(words, term) >= 0));
    },
    /** `condition` is JSON. Without one, or where it is not found, the snippet is the start of the text. */
    text_snippet: (text: string | null, condition: string | null) =>
      text && snippetAt(text, condition ? Math.max(0, placeOfMatch(text, JSON.parse(condition) as TextCondition)) : 0),
    text_changes: (before: Buffer | null, after: Buffer | null) =>
      before && after && describeChanges(unpackLines(before).map(textOfLine), unpackLines(after).map(textOfLine)),
  };
}
