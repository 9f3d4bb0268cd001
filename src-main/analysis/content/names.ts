import type { Block } from '../../../src-shared/content/blocks';
import { topQueriesOf } from '../../storage/content/inputs';
import type { Corpus } from './corpus';
import type { Phrases } from './phrases';
import { styleOf } from './tokens';

/** How much each kind of name says that its words mean a page. A link in a list usually repeats the title. */
export const EVIDENCE = {
  linkInProse: 1,
  linkInList: 0.1,
  title: 0.3,
  partOfTitle: 0.2,
  query: 1,
  heading: 0.08,
  term: 0.3,
};
/** An anchor such as "read more", whose words are not on its target, keeps this share of its worth. */
const STRAY = 0.15;

/** A word on more than this share of the pages neither starts nor ends a name that is cut from a title. */
const COMMON = 0.5;
const RARE = { pages: 5, share: 0.03 };
const LONGEST_PART = 4;
/** A part names the page if it has this share of the title's rare words, weighted by their rarity. */
const LEAST_SHARE_OF_TITLE = 0.5;

/** Numbering, such as "5.3." or "Chapter 5.", and what follows a name in brackets. */
const NUMBERING = /^(?:\p{L}+\s)?[\dA-Z]{1,4}(?:\.\d+)*\.\s|\s?\([^()]*\)[\s#¶]*$/gu;
const BETWEEN_WORDS = /[^\p{L}\p{M}\p{N}_]+/u;
const isName = (text: string): boolean => /\p{L}.*\p{L}/u.test(text) && !/^\p{ASCII}{0,2}$/u.test(text);

export interface Anchor {
  text: string;
  evidence: number;
  isCode: boolean;
}

/** Teaches `phrases` the words that name each page. */
export class Names {
  constructor(
    private readonly corpus: Corpus,
    private readonly phrases: Phrases,
  ) {}

  #wordsOf = (text: string): number[] => (isName(text) ? this.corpus.numbersOfWords(text.replace(NUMBERING, '')) : []);

  /** A single word that many pages use, such as "parameters", does not name the one that has it as a heading. */
  #isParticular = ([word = 0, another]: number[]): boolean =>
    another !== undefined ||
    this.corpus.vocabulary.pagesWith(word) <= Math.max(RARE.pages, RARE.share * this.corpus.vocabulary.pageCount);

  /** `isOnPage` tells whether a word is in the page's own text. */
  addAnchor(page: number, { text, evidence, isCode }: Anchor, isOnPage: (word: number) => boolean): void {
    const words = isName(text) ? this.corpus.numbersOfWords(text) : [];
    this.phrases.add(words, page, evidence * (words.every(isOnPage) ? 1 : STRAY), styleOf(text, isCode));
  }

  addTitleAndQueries(page: number): void {
    const { corpus, phrases } = this;
    const { id, h1 } = corpus.pages[page]!;
    const titles = new Map([corpus.subjectOf(page), h1 ?? ''].map((text) => [this.#wordsOf(text).join(), text]));
    for (const text of titles.values()) phrases.add(this.#wordsOf(text), page, EVIDENCE.title, styleOf(text));
    for (const query of topQueriesOf(corpus.db, id)) phrases.add(this.#wordsOf(query), page, EVIDENCE.query);
  }

  /** The runs of words that carry most of a title's meaning, such as "sleeping mats" in "How to choose sleeping mats". */
  addPartsOfTitle(page: number): void {
    const { rarity, spread } = this.corpus.vocabulary;
    const subject = this.corpus.subjectOf(page);
    const words = this.#wordsOf(subject);
    const weightOf = (part: number[]) => part.reduce((sum, word) => sum + rarity(word), 0);
    const whole = weightOf(words);
    const style = styleOf(subject);
    const nameless = subject
      .split(BETWEEN_WORDS)
      .filter((piece) => !isName(piece))
      .flatMap(this.corpus.numbersOfWords);
    for (let first = 0; first < words.length; first++)
      for (let end = first + 1; end <= Math.min(words.length, first + LONGEST_PART); end++) {
        const part = words.slice(first, end);
        if (part.every((word) => nameless.includes(word))) continue;
        const share = weightOf(part) / whole;
        const hasCommonEdge = spread(part[0]!) > COMMON || spread(part.at(-1)!) > COMMON;
        if (part.length < words.length && share >= LEAST_SHARE_OF_TITLE && !hasCommonEdge)
          this.phrases.add(part, page, EVIDENCE.partOfTitle * share, style);
      }
  }

  /** A term that the page defines, such as an entry of a glossary or the name of a setting. */
  addTerm(page: number, { text, code }: Block): void {
    const words = this.#wordsOf(text);
    if (this.#isParticular(words)) this.phrases.add(words, page, EVIDENCE.term, styleOf(text, code[0]?.start === 0));
  }

  addHeading(page: number, text: string, isTopic: (word: number) => boolean): void {
    const words = this.#wordsOf(text);
    if (words.some(isTopic) && this.#isParticular(words))
      this.phrases.add(words, page, EVIDENCE.heading, styleOf(text));
  }
}
