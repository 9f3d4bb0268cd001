import { PairTable } from './pair-table';
import {
  CAN_BE_LINKED,
  IS_JOINED,
  RUNS_ON,
  STARTS_BLOCK,
  STARTS_CLAUSE,
  STYLE_COUNT,
  styleOfToken,
  STYLES,
  WORD_BITS,
  type Style,
} from './tokens';
import { MOST_WORDS, UNKNOWN_WORD } from './vocabulary';

export const LONGEST_PHRASE = 10;
/** This keeps the memory bounded. Names are added in the order of their worth, so the weakest are left out. */
const MOST_NODES = 3_000_000;
const MOST_TARGETS = 12;

/** Words that name one or more pages. */
export interface Phrase {
  /** Each page that it names, and then the evidence for that, counted in links. */
  targets: number[];
  /** The evidence for all pages, also for those that `targets` has no room for. */
  evidence: number;
  /** Its node in the tree. */
  node: number;
}

/** A phrase where it stands in a page's tokens, from `start` up to `end`. */
export interface Mention {
  phrase: Phrase;
  start: number;
  end: number;
  style: Style;
}

/** The phrases that name a site's pages, as a tree of words in which each is found in one pass over a text. */
export class Phrases {
  readonly #firstWords = new Uint32Array(MOST_WORDS);
  /** By a node and a word, the next node. */
  readonly #nextNodes = new PairTable();
  readonly #phrases: (Phrase | undefined)[] = [undefined];

  /** Whether a word is in any phrase other than at its start. Most are not, which saves looking them up. */
  readonly #followsAWord = new Uint8Array(MOST_WORDS);

  /** By node and then by style, the evidence, and the pages that have the words in their prose but do not link them. */
  readonly #evidence = new Float32Array(STYLE_COUNT * MOST_NODES);
  readonly #unlinked = new Uint32Array(STYLE_COUNT * MOST_NODES);

  evidenceIn = (style: Style, { node }: Phrase): number => this.#evidence[STYLE_COUNT * node + style]!;
  unlinkedIn = (style: Style, { node }: Phrase): number => this.#unlinked[STYLE_COUNT * node + style]!;

  countUnlinked({ phrase, style }: Mention): void {
    this.#unlinked[STYLE_COUNT * phrase.node + style]!++;
  }

  #next(node: number, word: number): number {
    if (!node) return this.#firstWords[word]!;
    return this.#followsAWord[word] ? this.#nextNodes.get(node, word) : 0;
  }

  add(words: number[], page: number, evidence: number, style: Style = STYLES.plain): void {
    if (!words.length || words.length > LONGEST_PHRASE || words.includes(UNKNOWN_WORD)) return;
    let node = 0;
    for (const word of words) {
      let next = this.#next(node, word);
      if (!next) {
        if (this.#phrases.length >= MOST_NODES) return;
        next = this.#phrases.push(undefined) - 1;
        if (node) this.#nextNodes.add(node, word, next);
        else this.#firstWords[word] = next;
        if (node) this.#followsAWord[word] = 1;
      }
      node = next;
    }
    const phrase = this.#phrases[node];
    if (phrase) strengthen(phrase, page, evidence);
    else this.#phrases[node] = { targets: [page, evidence], evidence, node };
    this.#evidence[STYLE_COUNT * node + style]! += evidence;
  }

  /**
   * The phrases in a page's sentences, outside their links. One inside a longer name is left out: "table" in "foreign
   * table" does not mean the page on tables. A name has at least `leastEvidence`.
   */
  mentionsIn(tokens: Uint32Array, leastEvidence: number): Mention[] {
    const mentions: Mention[] = [];
    let endOfName = 0;
    for (let start = 0; start < tokens.length; start++) {
      if ((tokens[start]! & (CAN_BE_LINKED | IS_JOINED)) !== CAN_BE_LINKED) continue;
      const firstHere = mentions.length;
      let style = styleOfToken(tokens[start]!);
      let node = this.#firstWords[tokens[start]! & WORD_BITS]!;
      for (let end = start + 1; node; end++) {
        const last = tokens[end - 1]!;
        const phrase = this.#phrases[node];
        const next = end < tokens.length ? tokens[end]! : STARTS_BLOCK;
        style = Math.min(style, styleOfToken(last)) as Style;
        // Words that fill their block are a label, and stand in no sentence.
        const isLabel = tokens[start]! & next & STARTS_BLOCK;
        if (phrase && end > endOfName && !(last & RUNS_ON)) {
          if (phrase.evidence >= leastEvidence) {
            mentions.length = firstHere;
            endOfName = end;
          }
          if (!isLabel) mentions.push({ phrase, start, end, style });
        }
        const goesOn = (next & (CAN_BE_LINKED | STARTS_BLOCK | STARTS_CLAUSE)) === CAN_BE_LINKED;
        node = goesOn ? this.#next(node, next & WORD_BITS) : 0;
      }
    }
    return mentions;
  }
}

/** Adds evidence, and keeps the page with the most of it first. */
function strengthen(phrase: Phrase, page: number, evidence: number): void {
  const { targets } = phrase;
  phrase.evidence += evidence;
  let at = 0;
  while (at < targets.length && targets[at] !== page) at += 2;
  if (at < targets.length) targets[at + 1]! += evidence;
  else if (at < 2 * MOST_TARGETS) targets.push(page, evidence);
  else return;
  if (targets[at + 1]! > targets[1]!) targets.unshift(...targets.splice(at, 2));
}
