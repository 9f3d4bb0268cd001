import { textOfLine } from '../../../src-shared/content/blocks';
import { splitWords } from '../../../src-shared/content/words';
import type { Suggestion } from '../../storage/content/results';
import type { Mention } from './phrases';
import { STARTS_BLOCK } from './tokens';

const SENTENCE_AROUND = 140;

let sentences: Intl.Segmenter | undefined;

/** The sentence that holds a mention, cut short if it is long. */
function sentenceAround(text: string, start: number, end: number): Pick<Suggestion, 'sentence' | 'anchorStart'> {
  sentences ??= new Intl.Segmenter('en', { granularity: 'sentence' });
  const from = Math.max(0, start - SENTENCE_AROUND);
  const near = text.slice(from, end + SENTENCE_AROUND);
  const parts = sentences.segment(near);
  const first = parts.containing(start - from)!;
  const last = parts.containing(end - 1 - from)!;
  const stop = last.index + last.segment.length;
  let before = near.slice(first.index, start - from);
  let after = near.slice(end - from, stop).trimEnd();
  if (from > 0 && first.index === 0) before = before.replace(/^\S{0,30}\s|^/, '…');
  if (stop === near.length && from + stop < text.length) after = after.replace(/\s\S{0,30}$|$/, '…');
  return { sentence: (before + text.slice(start, end) + after).toWellFormed(), anchorStart: before.length };
}

/** A mention as it stands on its page, whose main text has these lines and tokens. */
export function quote(
  { start, end }: Mention,
  tokens: Uint32Array,
  lines: string[],
): Omit<Suggestion, 'targetId' | 'score'> {
  let block = -1;
  let blockStart = 0;
  for (let at = 0; at <= start; at++) {
    if (!(tokens[at]! & STARTS_BLOCK)) continue;
    block++;
    blockStart = at;
  }
  const text = textOfLine(lines[block]!);
  const { starts, ends } = splitWords(text);
  const from = starts[start - blockStart]!;
  const to = ends[end - 1 - blockStart]!;
  return { anchorText: text.slice(from, to), ...sentenceAround(text, from, to) };
}
