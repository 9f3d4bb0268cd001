import type { Mention, Phrases } from './phrases';
import { IN_HEADING, IS_COINED, IS_JOINED, STYLES, WORD_BITS } from './tokens';
import type { Vectors } from './vectors';
import type { Vocabulary } from './vocabulary';

export const LEAST_SCORE = 0.6;

/**
 * What each sign adds to the log-odds that an editor would take a link. The weights are those of a logistic regression,
 * rounded. docs/reference/content.md says what it was fitted to.
 */
const WEIGHTS = {
  base: 2,
  // These are multiplied by a logarithm.
  linkRate: 0.6,
  evidence: 0.4,
  shareOfBest: 0.2,
  namesakes: -0.5,
  likeness: 0.6,
  spreadOfWord: -0.13,
  // These are multiplied by a number from 0 to 1.
  isSubject: 1.4,
  shareOfTitle: 0.6,
  shareOfText: 0.5,
  // These count in full, or not at all.
  isCoined: 1.2,
  isPlainWord: -0.4,
  /** Such as `read` or `path`, which is the name of something else on every page. */
  isWordInCode: -2.3,
  isInOwnHeading: -0.45,
};

/** Evidence for a name in capitals or in code hardly counts for it in plain words. The other way round it counts for more. */
const OTHER_STYLE = { forPlain: 0.01, fromPlain: 0.5 };
/** A site that never links some words may just have no habit of linking. */
const LEAST_LINK_RATE = 0.05;

/** Words are a page's subject if they have these shares of its title's and its text's weight. */
const SUBJECT = { leastOfTitle: 0.5, fullOfText: 0.2, forOneWord: 0.32 };
const FULL_SHARE_OF_TEXT = 0.1;

/** Judges how well a link fits some words of one page. */
export class LinkScorer {
  #tokens: Uint32Array = new Uint32Array();
  readonly #wordsOfHeadings = new Set<number>();

  constructor(
    private readonly vocabulary: Vocabulary,
    private readonly phrases: Phrases,
    private readonly texts: Vectors,
    private readonly titles: Vectors,
  ) {}

  /** Chooses the page that the links would be on. `texts` must be focused on it too. */
  beginPage(tokens: Uint32Array): void {
    this.#tokens = tokens;
    this.#wordsOfHeadings.clear();
    for (const token of tokens) if (token & IN_HEADING) this.#wordsOfHeadings.add(token & WORD_BITS);
  }

  /** From 0 to 1. `evidence` is what says that the mention's phrase means this target. */
  score(mention: Mention, target: number, evidence: number): number {
    const words: number[] = [];
    for (let at = mention.start; at < mention.end; at++) words.push(this.#tokens[at]! & WORD_BITS);
    const { targets } = mention.phrase;
    const logOdds =
      WEIGHTS.base +
      this.#forWording(mention, words) +
      this.#forTopic(mention, words, target) +
      WEIGHTS.linkRate * Math.log(Math.max(LEAST_LINK_RATE, this.#linkRate(mention))) +
      WEIGHTS.evidence * Math.log(evidence) +
      WEIGHTS.shareOfBest * Math.log(evidence / targets[1]!) +
      WEIGHTS.namesakes * Math.log(targets.length / 2);
    const toScore = (sum: number) => 1 / (1 + Math.exp(-sum));
    // The likeness is the costliest part, and can only lower the score.
    if (toScore(logOdds) < LEAST_SCORE) return 0;
    return toScore(logOdds + WEIGHTS.likeness * Math.log(Math.min(1, 0.05 + 2 * this.texts.similarityTo(target))));
  }

  /** How likely the words are to mean the same on two pages. */
  #forWording({ start, end, style }: Mention, words: number[]): number {
    let sum = words.every((word) => this.#wordsOfHeadings.has(word)) ? WEIGHTS.isInOwnHeading : 0;
    if (words.length === 1) sum += WEIGHTS.spreadOfWord * Math.log(this.vocabulary.spread(words[0]!));
    // Several words of code that are joined, as in `os.path`, are a coined name too.
    const marks = style === STYLES.code ? IS_COINED | IS_JOINED : IS_COINED;
    for (let at = start; at < end; at++) if (this.#tokens[at]! & marks) return sum + WEIGHTS.isCoined;
    if (words.length > 1 || style === STYLES.capitals) return sum;
    return sum + (style === STYLES.code ? WEIGHTS.isWordInCode : WEIGHTS.isPlainWord);
  }

  /** Words that the target is about deserve a link, even on a site that never gives them one. */
  #forTopic({ phrase, style }: Mention, words: number[], target: number): number {
    const ofTitle = this.titles.shareOf(target, words);
    const ofText = this.texts.shareOf(target, words);
    const canBeSubject = ofTitle >= SUBJECT.leastOfTitle && this.phrases.evidenceIn(style, phrase) > 0;
    const asSubject = Math.min(1, ofText / SUBJECT.fullOfText) * (words.length > 1 ? 1 : SUBJECT.forOneWord);
    return (
      WEIGHTS.shareOfTitle * Math.sqrt(ofTitle) +
      WEIGHTS.shareOfText * Math.sqrt(Math.min(1, ofText / FULL_SHARE_OF_TEXT)) +
      (canBeSubject ? WEIGHTS.isSubject * asSubject : 0)
    );
  }

  /** How often the site makes these words a link, from 0 to 1. */
  #linkRate({ phrase, style }: Mention): number {
    const { phrases } = this;
    const fromOtherStyles =
      style === STYLES.plain
        ? OTHER_STYLE.forPlain * phrase.evidence
        : OTHER_STYLE.fromPlain * phrases.evidenceIn(STYLES.plain, phrase);
    const linked = Math.max(phrases.evidenceIn(style, phrase), fromOtherStyles);
    // This page is one of those that leave them unlinked.
    const unlinked = Math.max(0, phrases.unlinkedIn(style, phrase) - 1);
    return linked / (linked + unlinked + 1);
  }
}
