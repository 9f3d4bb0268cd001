import { IN_CODE, IN_MAIN, type Element } from './element';
import type { MarkupFacts } from './facts';
import { MOST_WORDS_WITH_NOTICE, notFoundNotice } from './not-found';
import { contentHash, signature, WordHasher } from './words';

export interface Content {
  wordCount: number;
  /** Null when the page has no main text. */
  hash: string | null;
  signature: Uint8Array | null;
}

const PLACEHOLDER = /lorem\s+ipsum/i;

/** The words of one part of a page. */
class Passage {
  readonly words = new WordHasher();
  /** The start of its text. It stops growing once it is too long for a notice that the page was not found. */
  start = '';

  add(text: string): void {
    if (this.words.hashes.length <= MOST_WORDS_WITH_NOTICE) this.start += text;
    this.words.add(text);
  }
}

/** Reads the words of a page, and tells its main text from the navigation, header, footer and asides around it. */
export class ContentReader {
  readonly #main = new Passage();
  readonly #outsideMain = new Passage();
  readonly #landmarks = new Passage();
  #hasMain = false;
  #hasPlaceholder = false;
  #wordEnded = false;

  open(element: Element): void {
    if (element.state & IN_MAIN) this.#hasMain = true;
  }

  endWord(): void {
    this.#wordEnded = true;
  }

  text(text: string, { state, region }: Element): void {
    const inContent = state & IN_MAIN ? this.#main : this.#outsideMain;
    const passage = region === 'content' ? inContent : this.#landmarks;
    if (this.#wordEnded) passage.add(' ');
    passage.add(text);
    this.#wordEnded = false;
    if (text.length > 10 && !(state & IN_CODE) && PLACEHOLDER.test(text)) this.#hasPlaceholder = true;
  }

  finish(): { content: Content; facts: Partial<MarkupFacts> } {
    const wordsInMain = this.#main.words.finish();
    const wordsOutsideMain = this.#outsideMain.words.finish();
    const main = wordsInMain.length ? wordsInMain : wordsOutsideMain;
    return {
      content: {
        wordCount: wordsInMain.length + wordsOutsideMain.length + this.#landmarks.words.finish().length,
        hash: main.length ? contentHash(main) : null,
        signature: main.length ? signature(main) : null,
      },
      facts: {
        main_word_count: main.length,
        has_main: this.#hasMain,
        has_placeholder_text: this.#hasPlaceholder,
        not_found_text: notFoundNotice(wordsInMain.length ? this.#main.start : this.#outsideMain.start, main.length),
      },
    };
  }
}
