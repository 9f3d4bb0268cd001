import { isRunningText, type Block } from '../../../src-shared/content/blocks';
import { MOST_WORDS } from './vocabulary';
import type { WordReader } from './word-reader';

/* A page's text is split into words once. Each becomes a token: the word's number, with these flags above it. */

export const WORD_BITS = MOST_WORDS - 1;
export const STARTS_BLOCK = MOST_WORDS;
/** It stands in a sentence, and outside any link. */
export const CAN_BE_LINKED = MOST_WORDS << 1;
/** Punctuation stands before it that no anchor should run across. */
export const STARTS_CLAUSE = MOST_WORDS << 2;
/** It is the later part of a name such as "java.util", or follows a sign as in "--help". */
export const IS_JOINED = MOST_WORDS << 3;
/** It is an earlier part of a word such as "long-term" or "java.util". */
export const RUNS_ON = MOST_WORDS << 4;
/** It is spelt as no ordinary word is, as "max_size", "PostgreSQL" and "Mk4" are, and so has only one meaning. */
export const IS_COINED = MOST_WORDS << 5;
/** It stands in a heading, or in a term that the page defines. */
export const IN_HEADING = MOST_WORDS << 6;
/** The two bits from here on hold its style. */
const STYLE_UNIT = MOST_WORDS << 7;

/** "SHOW" and `with` can name pages where "show" and "with" do not. A word with an underscore counts as code. */
export const STYLES = { plain: 0, code: 1, capitals: 2 } as const;
export type Style = (typeof STYLES)[keyof typeof STYLES];
export const STYLE_COUNT = 3;

export const styleOfToken = (token: number): Style => (Math.floor(token / STYLE_UNIT) & 3) as Style;

const ENDS_CLAUSE = /[.!?;:,]\s|[。！？、，；|()[\]]/;
/** The signs that make one name of the words on both sides, and those that also stand between two words, as in "it's". */
const BINDERS = '-.@';
const JOINERS = `${BINDERS}/'’`;

const COINED = /_|[a-z][A-Z\d]|[A-Z]{2}[a-z]{2}/;

const isInCapitals = (text: string): boolean => text === text.toUpperCase() && text !== text.toLowerCase();
const startsInLowerCase = (code: number): boolean => code >= 97 && code <= 122;

export function styleOf(text: string, isCode = false): Style {
  if (text.includes('_')) return STYLES.code;
  if (isInCapitals(text)) return STYLES.capitals;
  return isCode ? STYLES.code : STYLES.plain;
}

function flagsOfGap(text: string, start: number, end: number): number {
  if (end - start === 1 && text[start] === ' ') return 0;
  if ((end - start === 1 ? JOINERS : BINDERS).includes(text[end - 1]!)) return IS_JOINED;
  return ENDS_CLAUSE.test(text.slice(start, end)) ? STARTS_CLAUSE : 0;
}

/** A heading that is a link names another page, unless the link is only a sign such as "#". */
export const namesItsPage = ({ kind, links }: Block): boolean =>
  (kind === 'heading' || kind === 'term') && links.every(({ start, end }) => end - start <= 2);

/** Adds a block's tokens to `tokens`. A block without words gets one token, so that blocks can be counted. */
export function addTokens(tokens: number[], block: Block, reader: WordReader): void {
  const { text, links, code } = block;
  const count = reader.read(text);
  const { numbers, starts, ends } = reader;
  const hasUnderscore = text.includes('_');
  const isProse = isRunningText(block);
  const ofBlock = namesItsPage(block) ? IN_HEADING : 0;
  let nextLink = 0;
  let nextCode = 0;
  if (!count) tokens.push(STARTS_BLOCK);
  for (let at = 0; at < count; at++) {
    const start = starts[at]!;
    const end = ends[at]!;
    let token = numbers[at]! | ofBlock | (at ? 0 : STARTS_BLOCK);
    while (nextLink < links.length && links[nextLink]!.end <= start) nextLink++;
    if (isProse && (nextLink === links.length || links[nextLink]!.start >= end)) {
      token |= CAN_BE_LINKED | (at ? flagsOfGap(text, ends[at - 1]!, start) : 0);
      while (nextCode < code.length && code[nextCode]!.end <= start) nextCode++;
      const isCode = nextCode < code.length && code[nextCode]!.start <= start;
      const isBound = at + 1 < count && starts[at + 1] === end + 1 && BINDERS.includes(text[end]!);
      // An author who ends the code there, as in `orders`.`id`, has marked a whole name.
      if (isBound && !(isCode && code[nextCode]!.end === end && text[end] === '.')) token |= RUNS_ON;
      // A word in the middle of some code, such as an argument, names nothing.
      if (isCode && at && starts[at - 1]! >= code[nextCode]!.start) token |= IS_JOINED;
      if (isCode || hasUnderscore || !startsInLowerCase(text.charCodeAt(start))) {
        const word = text.slice(start, end);
        token |= (STYLE_UNIT * styleOf(word, isCode)) | (COINED.test(word) ? IS_COINED : 0);
      }
    }
    tokens.push(token);
  }
}
