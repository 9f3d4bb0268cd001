import { blockOf } from '../../../src-shared/content/blocks';
import type { ContentProgress } from '../../../src-shared/content/model';
import { wordCountsOf } from '../../storage/content/inputs';
import { ContentWriter } from '../../storage/content/results';
import type { Db } from '../../storage/database';
import { awaitLater } from '../running/background-jobs';
import { decoded, pathOf } from '../site/url-text';
import { Corpus } from './corpus';
import { readTextFromHtml } from './from-html';
import { Indexer } from './indexer';
import { LinkScorer } from './link-score';
import { Names } from './names';
import { OverlapFinder } from './overlap';
import { Phrases } from './phrases';
import { indexForSearch } from './search-index';
import { Suggester } from './suggestions';
import { strongest, Vectors } from './vectors';

const WORDS_OF_TEXT = 64;
const WORDS_OF_TITLE = 16;
/** A word of a title counts as this many in the text. */
const TITLE_WEIGHT = 3;
const RELATED_PAGES = 5;
const LEAST_TO_BE_RELATED = 0.2;
const LEAST_TO_REPLACE = 0.72;
const MOST_HEADINGS = 30;
const MOST_TERMS = 200;

/** The steps, each with the share of the whole that is done when it ends. */
const STEPS = [
  ['Reading the stored HTML', 0.02],
  ['Indexing the text', 0.35],
  ['Finding what each page is about', 0.5],
  ['Learning the names of the pages', 0.65],
  ['Suggesting links', 0.96],
  ['Looking for pages that compete', 1],
] as const;
type Step = (typeof STEPS)[number][0];

/** One analysis of a crawl's content. It goes through the pages a few times, and keeps only some numbers for each in memory. */
class ContentAnalyser {
  readonly #writer: ContentWriter;
  readonly #corpus: Corpus;
  readonly #texts: Vectors;
  readonly #titles: Vectors;
  readonly #phrases = new Phrases();
  readonly #indexer: Indexer;

  constructor(
    db: Db,
    private readonly sessionId: number,
    private readonly report: (step: Step, share: number) => void,
  ) {
    this.#writer = new ContentWriter(db, sessionId);
    this.#corpus = new Corpus(db, sessionId);
    const count = this.#corpus.pages.length;
    this.#texts = new Vectors(count, WORDS_OF_TEXT);
    this.#titles = new Vectors(count, WORDS_OF_TITLE);
    this.#indexer = new Indexer(this.#corpus);
  }

  /** Nothing is written before `indexed` resolves, since each result belongs to a row that the indexing makes. */
  async run(indexed: Promise<void>): Promise<void> {
    const writer = this.#writer;
    for (const page of this.#everyPage('Indexing the text')) this.#indexer.add(page);
    this.#describe();
    const scorer = new LinkScorer(this.#corpus.vocabulary, this.#phrases, this.#texts, this.#titles);
    const suggester = new Suggester(this.#corpus, this.#phrases, scorer);
    for (const page of this.#everyPage('Learning the names of the pages'))
      if (this.#corpus.isSource(page)) suggester.countUnlinked(page);
    await indexed;
    const suggestionCount = this.#suggest(suggester);
    const { contentInlinks } = this.#indexer;
    const wordCounts = wordCountsOf(this.#corpus.db, this.sessionId);
    const finder = new OverlapFinder(this.#corpus, this.#texts, this.#titles, { contentInlinks, wordCounts });
    const members = finder.find((share) => this.report('Looking for pages that compete', share));
    for (const member of members) writer.overlap(member);
    const { pageCount } = this.#corpus.vocabulary;
    writer.publish({
      analysedAt: new Date().toISOString(),
      pageCount,
      suggestionCount,
      overlapCount: members.at(-1)?.group ?? 0,
    });
  }

  *#everyPage(step: Step): Generator<number> {
    const { length } = this.#corpus.pages;
    for (let page = 0; page < length; page++) {
      this.report(step, page / length);
      yield page;
    }
  }

  /** Finds the words that each page is about, and the phrases that name it. */
  #describe(): void {
    const corpus = this.#corpus;
    const { vocabulary } = corpus;
    // Only a link that an author has made shows that such a page is worth another.
    const isIndex = (page: number) => corpus.listsOfLinks.has(page) && corpus.pages[page]!.type !== 'category';
    const names = new Names(corpus, this.#phrases);
    for (const page of corpus.pages.keys())
      if (corpus.isInSearch(page) && !isIndex(page)) names.addTitleAndQueries(page);
    for (const page of this.#everyPage('Finding what each page is about')) {
      if (!corpus.pages[page]!.hasText) continue;
      const title = corpus.numbersOfWords(corpus.subjectOf(page));
      this.#titles.set(page, vocabulary.weigh(title), corpus.isTarget(page));
      const weights = vocabulary.weigh(corpus.tokens.get(page), ...Array<number[]>(TITLE_WEIGHT).fill(title));
      // A word that no other page has cannot make two pages alike.
      const shared = weights.filter(([word]) => vocabulary.pagesWith(word) > 1);
      this.#texts.set(page, shared, corpus.isInSearch(page) && (corpus.isTarget(page) || corpus.isSource(page)));
      if (!corpus.isInSearch(page)) continue;

      for (const anchor of this.#indexer.anchorsTo(page)) names.addAnchor(page, anchor, vocabulary.wasWeighed);
      const isTopic = (word: number) => this.#texts.has(page, word);
      if (!corpus.isTarget(page) || isIndex(page)) continue;
      names.addPartsOfTitle(page);
      const { heading = [], term = [] } = Object.groupBy(corpus.headings.get(page).map(blockOf), ({ kind }) => kind);
      for (const { text } of heading.slice(0, MOST_HEADINGS)) names.addHeading(page, text, isTopic);
      for (const block of term.slice(0, MOST_TERMS)) names.addTerm(page, block);
    }
    this.#texts.finish();
    this.#titles.finish();
  }

  /** Stores each page's suggestions and figures. Returns how many suggestions there are. */
  #suggest(suggester: Suggester): number {
    const corpus = this.#corpus;
    const { pages } = corpus;
    const incoming = new Uint32Array(pages.length);
    const found = Array.from(this.#everyPage('Suggesting links'), (page) => {
      this.#texts.focusOn(this.#texts.of(page));
      const suggestions = corpus.isSource(page) ? suggester.suggestFor(page) : [];
      if (suggestions.length) this.#writer.suggestions(pages[page]!.id, suggestions);
      for (const { targetId } of suggestions) incoming[corpus.numberOf(targetId)!]!++;
      const related = this.#texts
        .nearest((other) => other !== page && corpus.areInOneLanguage(page, other))
        .filter(({ similarity }) => similarity >= LEAST_TO_BE_RELATED)
        .slice(0, RELATED_PAGES);
      return {
        outgoing: suggestions.length,
        relatedIds: related.map((each) => pages[each.page]!.id),
        similarity: related[0]?.similarity ?? null,
      };
    });
    found.forEach(({ outgoing, relatedIds, similarity }, page) => {
      const isTarget = corpus.isTarget(page);
      this.#writer.result(pages[page]!.id, {
        contentInlinks: this.#indexer.contentInlinks[page]!,
        suggestedInlinks: isTarget ? incoming[page]! : null,
        suggestedOutlinks: corpus.isSource(page) ? outgoing : null,
        linkNeed: isTarget ? this.#linkNeedOf(page) : null,
        relatedIds,
        similarity,
        replacementId: this.#replacementFor(page),
      });
    });
    return incoming.reduce((sum, count) => sum + count, 0);
  }

  /** It is 1 for a page with no traffic and no in-content inlink. It rises with traffic, and falls with each such link. */
  #linkNeedOf(page: number): number {
    const { clicks, impressions } = this.#corpus.pages[page]!;
    const worth = 1 + Math.log2(1 + (clicks ?? 0) + (impressions ?? 0) / 20);
    return worth / Math.sqrt(1 + this.#indexer.contentInlinks[page]!);
  }

  /** For a URL that is gone, the page whose title is most like the end of its path, or like one of its anchor texts. */
  #replacementFor(page: number): number | null {
    const corpus = this.#corpus;
    const { vocabulary } = corpus;
    const { status, url } = corpus.pages[page]!;
    if (status !== 404 && status !== 410) return null;
    const slug = decoded(pathOf(url))
      .replace(/\.\w{2,5}$|\/$/, '')
      .split('/')
      .at(-1)!
      .replaceAll('_', ' ');
    const anchors = this.#indexer
      .anchorsTo(page)
      .slice(0, 3)
      .map(({ text }) => text);
    const [best] = [slug, ...anchors]
      .flatMap((text) => {
        // A word that no page has, such as "old", counts for no more than the rarest that one does.
        const weights = vocabulary.weigh(corpus.numbersOfWords(text));
        const most = Math.max(0, ...weights.flatMap(([word, weight]) => (vocabulary.pagesWith(word) ? weight : [])));
        this.#titles.focusOn(
          strongest(
            weights.map(([word, weight]) => [word, Math.min(weight, most)]),
            WORDS_OF_TITLE,
          ),
        );
        return this.#titles.nearest(() => true).slice(0, 1);
      })
      .sort((a, b) => b.similarity - a.similarity);
    return best && best.similarity >= LEAST_TO_REPLACE ? corpus.pages[best.page]!.id : null;
  }
}

/**
 * Indexes a crawl's text, and finds link suggestions, related and competing pages, and anchor texts. `index` may run
 * `indexForSearch` on another thread.
 */
export async function analyseContent(
  db: Db,
  sessionId: number,
  onProgress: (progress: ContentProgress) => void,
  index: () => void | Promise<void> = () => indexForSearch(db, sessionId),
): Promise<void> {
  function report(text: Step, share: number): void {
    const at = STEPS.findIndex(([name]) => name === text);
    const from = STEPS[at - 1]?.[1] ?? 0;
    onProgress({ text, share: from + (STEPS[at]![1] - from) * share });
  }
  readTextFromHtml(db, sessionId, (share) => report('Reading the stored HTML', share));
  const analyser = new ContentAnalyser(db, sessionId, report);
  await analyser.run(awaitLater(Promise.resolve(index())));
}
