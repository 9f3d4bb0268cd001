import { zstdCompressSync, zstdDecompressSync } from 'node:zlib';
import { measureBlocks, type BlockSizes } from './block-sizes';
import type { PageText } from './page-text';

/** A page's text as it crosses to another thread and is stored. */
export interface PackedText extends Omit<PageText, 'lines'>, BlockSizes {
  zstd: Uint8Array;
  /** For a page that was rendered: its text as the server sent it. */
  rawZstd?: Uint8Array;
}

/** The result is copied, because a small Buffer is a view of a larger one, all of which would be sent. */
export const packText = ({ lines, ...facts }: PageText): PackedText => ({
  ...facts,
  ...measureBlocks(lines),
  zstd: new Uint8Array(zstdCompressSync(lines.join('\n'))),
});

export const unpackText = (zstd: Uint8Array): string => zstdDecompressSync(zstd).toString();

export function unpackLines(zstd: Uint8Array): string[] {
  const lines = unpackText(zstd);
  return lines ? lines.split('\n') : [];
}
