import { hash } from 'node:crypto';
import { UNSPACED } from '../../src-shared/content/words';

const FNV_START = 0x811c9dc5 | 0;
const fold = (sum: number, code: number): number => Math.imul(sum ^ code, 0x01000193);

export function hashText(text: string, start = FNV_START): number {
  let sum = start;
  for (let index = 0; index < text.length; index++) sum = fold(sum, text.charCodeAt(index));
  return sum;
}

const enum Kind {
  Unknown,
  Space,
  Sign,
  Letter,
  /** A character of a script that puts no spaces between words. */
  Unspaced,
}

const kinds = new Uint8Array(0x10000) as unknown as Kind[];

function classify(code: number): Kind {
  const character = String.fromCharCode(code);
  if (/[\s\u200b]/.test(character)) return Kind.Space;
  if (UNSPACED.test(character)) return Kind.Unspaced;
  return /[\p{L}\p{N}]/u.test(character) ? Kind.Letter : Kind.Sign;
}

const kindOf = (code: number): Kind => (kinds[code] ||= classify(code));

let segmenter: Intl.Segmenter | undefined;
/** The segmenter's cost grows faster than its input, so it gets a sentence's worth at a time. */
const LONGEST_RUN = 256;

/**
 * Gives a hash for each word of a text that comes in pieces, so that the pieces need not be joined. A word is a run between
 * spaces with a letter or digit in it, or a dictionary word in CJK and Thai.
 */
export class WordHasher {
  /** A hash for each word that has ended. */
  readonly hashes: number[] = [];
  #sum = FNV_START;
  #hasLetter = false;
  #unspacedRun = '';

  add(text: string): void {
    let sum = this.#sum;
    let hasLetter = this.#hasLetter;
    for (let index = 0; index < text.length; index++) {
      const code = text.charCodeAt(index);
      const kind = code >= 97 && code <= 122 ? Kind.Letter : kindOf(code);
      if (this.#unspacedRun !== '' && kind !== Kind.Unspaced) this.#endUnspacedRun();
      if (kind === Kind.Letter || kind === Kind.Sign) {
        sum = fold(sum, code);
        hasLetter ||= kind === Kind.Letter;
        continue;
      }
      if (hasLetter) this.hashes.push(sum);
      sum = FNV_START;
      hasLetter = false;
      if (kind === Kind.Space) continue;
      this.#unspacedRun += text[index];
      if (this.#unspacedRun.length > LONGEST_RUN) this.#endUnspacedRun();
    }
    this.#sum = sum;
    this.#hasLetter = hasLetter;
  }

  /** Ends the last word, and returns all the hashes. */
  finish(): number[] {
    this.add(' ');
    return this.hashes;
  }

  #endUnspacedRun(): void {
    const run = this.#unspacedRun;
    this.#unspacedRun = '';
    if (run.length === 1) return void this.hashes.push(hashText(run));
    segmenter ??= new Intl.Segmenter('en', { granularity: 'word' });
    for (const { segment } of segmenter.segment(run)) this.hashes.push(hashText(segment));
  }
}

export function hashWords(text: string): number[] {
  const hasher = new WordHasher();
  hasher.add(text);
  return hasher.finish();
}

/** Equal for two texts with the same words in the same order. */
export const contentHash = (words: number[]): string => hash('sha256', new Int32Array(words), 'hex').slice(0, 16);

export const BINS = 128;
const SHINGLE = 3;
const EMPTY = 1 << 30;
const minimums = new Int32Array(BINS);

/**
 * A one-permutation MinHash over three-word shingles: 128 bins of a byte, 0 where a bin is empty. The share of
 * equal bins, among those filled in either of two signatures, estimates the texts' Jaccard similarity.
 */
export function signature(words: number[]): Uint8Array {
  minimums.fill(EMPTY);
  for (let index = 0; index + SHINGLE <= words.length; index++) {
    let mixed = 0;
    for (let offset = 0; offset < SHINGLE; offset++) {
      mixed = Math.imul(mixed ^ words[index + offset]!, 0x9e3779b1);
      mixed ^= mixed >>> 15;
    }
    const bin = mixed & (BINS - 1);
    minimums[bin] = Math.min(minimums[bin]!, mixed >>> 7);
  }
  const bins = new Uint8Array(BINS);
  for (let bin = 0; bin < BINS; bin++) if (minimums[bin] !== EMPTY) bins[bin] = (minimums[bin]! % 255) + 1;
  return bins;
}
