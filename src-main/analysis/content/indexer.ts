import { anchorsIn, blockOf, isRunningText, type Block } from '../../../src-shared/content/blocks';
import { regionOfPlace, textWithId } from '../../storage/content/inputs';
import { linkListsOfPage } from '../../storage/pages/link-lists';
import { memoised } from '../site/collections';
import type { Corpus } from './corpus';
import { EVIDENCE, type Anchor } from './names';
import { addTokens, namesItsPage, WORD_BITS } from './tokens';

/** A page with more than this share of its text in links is an index or a table of contents. */
const MOST_LINKED = 0.6;

/** The first reading of each page: it numbers the words, and finds the links that stand in main text. */
export class Indexer {
  readonly contentInlinks: Uint32Array;
  /** By the page that they lead to and then by anchor id, the evidence of the links in main text. The id is negated for code. */
  readonly #anchors = new Map<number, Map<number, number>>();
  readonly #anchorText = memoised((id: number) => textWithId(this.corpus.db, id));
  readonly #isInContent = memoised((placeId: number) => regionOfPlace(this.corpus.db, placeId) === 'content');

  constructor(private readonly corpus: Corpus) {
    this.contentInlinks = new Uint32Array(corpus.pages.length);
  }

  add(page: number): void {
    const { corpus } = this;
    const { vocabulary } = corpus;
    if (!corpus.pages[page]!.hasText) return;
    const lines = corpus.mainLines(page);
    const blocks = lines.map(blockOf);
    corpus.headings.set(
      page,
      lines.filter((_, at) => namesItsPage(blocks[at]!)),
    );
    const tokens: number[] = [];
    for (const block of blocks) addTokens(tokens, block, corpus.reader);
    corpus.tokens.set(page, tokens);
    vocabulary.beginPage();
    for (const token of tokens) vocabulary.countWord(token & WORD_BITS);
    for (const word of corpus.numbersOfWords(corpus.subjectOf(page))) vocabulary.countWord(word);
    let length = 0;
    let linked = 0;
    for (const { text, links } of blocks) {
      length += text.length;
      for (const { start, end } of links) linked += end - start;
    }
    if (linked > MOST_LINKED * length) corpus.listsOfLinks.add(page);
    this.#readLinks(page, blocks);
  }

  /** The anchor texts that lead to a page from main text, each with its evidence. */
  anchorsTo = (page: number): Anchor[] =>
    Array.from(this.#anchors.get(page) ?? [], ([key, evidence]) => ({
      text: this.#anchorText(Math.abs(key)),
      evidence,
      isCode: key < 0,
    }));

  #readLinks(page: number, blocks: Block[]): void {
    const { corpus } = this;
    const inMainText = anchorsIn(blocks);
    const inProse = anchorsIn(blocks.filter(isRunningText));
    const [targets, anchors, , places] = linkListsOfPage(corpus.db, corpus.pages[page]!.id);
    /** By the page that they count for, the ids of the anchor texts that have been counted. */
    const counted = new Map<number, Set<number> | undefined>();
    for (let at = 0; at < targets.length; at++) {
      const linked = corpus.numberOf(targets[at]!);
      if (linked === undefined) continue;
      const target = corpus.pageBehind(targets[at]!)!;
      if (!counted.has(target)) counted.set(target, undefined);
      const anchorId = anchors[at]!;
      if (!this.#isInContent(places[at]!)) continue;
      const text = this.#anchorText(anchorId);
      const isCode = inMainText.get(text);
      if (isCode === undefined) continue;
      // A link to a section of its own page is no inlink, but shows what its words mean there.
      if (linked !== page) this.contentInlinks[linked]!++;

      const anchorIds = counted.get(target) ?? new Set();
      if (anchorIds.has(anchorId)) continue;
      counted.set(target, anchorIds.add(anchorId));
      const evidence = inProse.has(text) ? EVIDENCE.linkInProse : EVIDENCE.linkInList;
      const key = isCode ? -anchorId : anchorId;
      const sums = this.#anchors.get(target) ?? new Map<number, number>();
      this.#anchors.set(target, sums.set(key, (sums.get(key) ?? 0) + evidence));
    }
    corpus.linkedPages.set(page, [...counted.keys()]);
  }
}
