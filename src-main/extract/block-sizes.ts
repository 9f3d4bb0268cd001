/*
 * Which of a page's blocks are its main text is known only once the whole site has been read. So the crawl stores an entry
 * for each block that has words and is no aside: its hash in four bytes, and its number of words in one. A longer block
 * has several entries. The main text can then be counted without reading it.
 */
import { isAside, textOfLine } from '../../src-shared/content/blocks';
import { hashText, WordHasher } from './words';

const HASH_BYTES = 4;
const ENTRY_BYTES = HASH_BYTES + 1;
const MOST_WORDS_IN_ENTRY = 255;

export interface BlockSizes {
  blockSizes: Uint8Array;
  asideWordCount: number;
}

export function measureBlocks(lines: string[]): BlockSizes {
  const hasher = new WordHasher();
  const entries: number[] = [];
  let asideWordCount = 0;
  for (const line of lines) {
    const before = hasher.hashes.length;
    hasher.add(textOfLine(line));
    const words = hasher.finish().length - before;
    if (isAside(line)) {
      asideWordCount += words;
      continue;
    }
    const hash = hashText(line);
    for (let left = words; left > 0; left -= MOST_WORDS_IN_ENTRY)
      entries.push(hash, hash >> 8, hash >> 16, hash >> 24, Math.min(left, MOST_WORDS_IN_ENTRY));
  }
  return { blockSizes: new Uint8Array(entries), asideWordCount };
}

/** The number of words in the blocks whose hashes are not among `repeated`. */
export function countMainWords(blockSizes: Buffer, repeated: ReadonlySet<number>): number {
  let words = 0;
  for (let at = 0; at < blockSizes.length; at += ENTRY_BYTES)
    if (!repeated.has(blockSizes.readInt32LE(at))) words += blockSizes[at + HASH_BYTES]!;
  return words;
}
