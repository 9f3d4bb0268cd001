import { tidy } from './text';

/** A page with more words than this has something to say besides the notice. */
export const MOST_WORDS_WITH_NOTICE = 150;
/** A notice stands at the top of the text. */
const START_LENGTH = 400;

const THING = '(?:page|product|item|article|post|topic|listing|job)';
const WANTED = "(?: (?:that )?you(?: are|[’']re| were)? (?:requested|looking for))?";
const IS_MISSING = [
  "(?:could|can)(?:n?[’']t| ?not) be found",
  '(?:was|is) not found',
  "does(?: not|n[’']t) exist",
  'no longer exists',
  'is no longer available',
  'has been (?:removed|deleted)',
].join('|');

const NOTICE = new RegExp(
  [
    `\\b(?:the|this|that)(?: requested)? ${THING}${WANTED} (?:${IS_MISSING})`,
    `\\bwe (?:could|can)(?:n?[’']t| ?not)(?: seem to)? find (?:(?:the|this|that) ${THING}|what you)`,
    '\\bno (?:products|posts|items|articles) (?:were )?found',
  ].join('|'),
  'i',
);

/** The words with which a short English page says that what was asked for is not there. */
export function notFoundNotice(mainText: string, wordCount: number): string | undefined {
  return wordCount > MOST_WORDS_WITH_NOTICE ? undefined : NOTICE.exec(tidy(mainText).slice(0, START_LENGTH))?.[0];
}
