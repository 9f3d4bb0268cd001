import type { Suggestion } from '../../storage/content/results';
import type { Corpus } from './corpus';
import { LEAST_SCORE, type LinkScorer } from './link-score';
import { EVIDENCE } from './names';
import type { Mention, Phrase, Phrases } from './phrases';
import { quote } from './quote';
import { STYLES } from './tokens';

const MOST_FROM_ONE_PAGE = 8;
/** Words do not mean a page that has less than this share of the evidence for their best. */
const LEAST_SHARE_OF_BEST = 0.25;

/** Finds the words on a page that should link to another. */
export class Suggester {
  /** The page whose mentions were read last, and those that it links to. */
  #linked = new Set<number>();

  constructor(
    private readonly corpus: Corpus,
    private readonly phrases: Phrases,
    private readonly scorer: LinkScorer,
  ) {}

  /** Learns how often each phrase is left without a link. Call it for every page before `suggestFor`. */
  countUnlinked(page: number): void {
    for (const mention of this.#firstMentions(page, this.corpus.tokens.get(page))) this.phrases.countUnlinked(mention);
  }

  /**
   * The first mention of each phrase, in each style. Words that mean this page, or one that it links to already,
   * are left out: they are no reason to link to a lesser namesake.
   */
  #firstMentions(page: number, tokens: Uint32Array): Mention[] {
    this.#linked = new Set(this.corpus.linkedPages.get(page)).add(page);
    const seen = Object.values(STYLES).map(() => new Set<Phrase>());
    return this.phrases.mentionsIn(tokens, EVIDENCE.title).filter(({ phrase, style }) => {
      const seenInItsStyle = seen[style]!;
      if (seenInItsStyle.has(phrase)) return false;
      seenInItsStyle.add(phrase);
      const { targets } = phrase;
      return !targets.some((target, at) => at % 2 === 0 && targets[at + 1]! >= targets[1]! && this.#linked.has(target));
    });
  }

  /** The best first. The vectors of the texts must be focused on the page. No two have the same target, or share any words. */
  suggestFor(page: number): Suggestion[] {
    const { corpus } = this;
    const tokens = corpus.tokens.get(page);
    this.scorer.beginPage(tokens);
    const candidates: { mention: Mention; target: number; score: number }[] = [];
    for (const mention of this.#firstMentions(page, tokens)) {
      const { targets } = mention.phrase;
      for (let at = 0; at < targets.length; at += 2) {
        const target = targets[at]!;
        if (
          targets[at + 1]! < LEAST_SHARE_OF_BEST * targets[1]! ||
          this.#linked.has(target) ||
          !this.#canLink(page, target)
        )
          continue;
        const score = this.scorer.score(mention, target, targets[at + 1]!);
        if (score >= LEAST_SCORE) candidates.push({ mention, target, score });
      }
    }

    const overlap = (a: Mention, b: Mention) => a.start < b.end && b.start < a.end;
    const chosen: typeof candidates = [];
    for (const candidate of candidates.sort((a, b) => b.score - a.score)) {
      if (chosen.some(({ target, mention }) => target === candidate.target || overlap(mention, candidate.mention)))
        continue;
      if (chosen.push(candidate) === MOST_FROM_ONE_PAGE) break;
    }
    const lines = chosen.length ? corpus.mainLines(page) : [];
    return chosen.map(({ mention, target, score }) => ({
      targetId: corpus.pages[target]!.id,
      score: Number(score.toFixed(3)),
      ...quote(mention, tokens, lines),
    }));
  }

  #canLink(page: number, target: number): boolean {
    const { corpus } = this;
    return corpus.isTarget(target) && corpus.areInOneLanguage(page, target) && !corpus.areCopies(page, target);
  }
}
