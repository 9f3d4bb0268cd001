/*
 * A page's text is stored with one block, such as a paragraph or a table cell, on each line. A line starts with the
 * letter of its kind, and control characters mark the words that are links, and those that are code.
 */

/** A `control` is a button, a label or hidden text. An `aside` is a reader's comment, or is in an article's own footer. */
export const BLOCK_KINDS = { heading: 'h', term: 't', prose: 'p', code: 'c', control: 'o', aside: 'a' } as const;
export type BlockKind = keyof typeof BLOCK_KINDS;

/** `goesOn` stands in place of `starts` where a link that began in an earlier block goes on. */
export const LINK_MARKS = { starts: '\x01', ends: '\x02', goesOn: '\x03' } as const;
export const CODE_MARKS = { starts: '\x04', ends: '\x05' } as const;

// eslint-disable-next-line no-control-regex -- The marks are control characters, which no stored text has otherwise.
export const ANY_MARK = /[\x01-\x05]/g;

const LAST_MARK = 5;

const KIND_OF_LETTER = Object.fromEntries(
  Object.entries(BLOCK_KINDS).map(([kind, letter]) => [letter, kind as BlockKind]),
);

const LEAST_UNLINKED_CHARACTERS = 8;

export interface Span {
  start: number;
  end: number;
}

export interface LinkSpan extends Span {
  /** It is a later part of the link before it. */
  goesOn: boolean;
}

export interface Block {
  kind: BlockKind;
  text: string;
  links: LinkSpan[];
  code: Span[];
}

export const isAside = (line: string): boolean => line[0] === BLOCK_KINDS.aside;
export const textOfLine = (line: string): string => line.slice(1).replace(ANY_MARK, '');
export const textOfLines = (lines: string[]): string => lines.map(textOfLine).join('\n');

/** All of a page's stored blocks as one line. It is quicker than joining them one by one. */
export const runningText = (stored: string): string =>
  stored
    .slice(1)
    .replace(/\n.|\u00a0/g, ' ')
    .replace(ANY_MARK, '');

export function blockOf(line: string): Block {
  const links: LinkSpan[] = [];
  const code: Span[] = [];
  let text = '';
  let from = 1;
  for (let at = 1; at < line.length; at++) {
    if (line.charCodeAt(at) > LAST_MARK) continue;
    text += line.slice(from, at);
    from = at + 1;
    if (line[at] === LINK_MARKS.ends) links.at(-1)!.end = text.length;
    else if (line[at] === CODE_MARKS.ends) code.at(-1)!.end = text.length;
    else if (line[at] === CODE_MARKS.starts) code.push({ start: text.length, end: text.length });
    else links.push({ start: text.length, end: text.length, goesOn: line[at] === LINK_MARKS.goesOn });
  }
  return { kind: KIND_OF_LETTER[line[0]!]!, text: text + line.slice(from), links, code };
}

/** The anchor text of each link in some blocks, and whether it is all code. */
export function anchorsIn(blocks: Block[]): Map<string, boolean> {
  const anchors: [string, boolean][] = [];
  for (const { text, links, code } of blocks) {
    let nextCode = 0;
    for (const { start, end, goesOn } of links) {
      const words = text.slice(start, end).trim();
      while (nextCode < code.length && code[nextCode]!.end <= start) nextCode++;
      const isCode = nextCode < code.length && code[nextCode]!.start <= start && code[nextCode]!.end >= end;
      anchors.push(goesOn && anchors.length ? [`${anchors.pop()![0]} ${words}`, false] : [words, isCode]);
    }
  }
  return new Map(anchors);
}

/** Whether a block is prose that is mostly outside its links, as against an entry in a list of links. */
export function isRunningText({ kind, text, links }: Block): boolean {
  const linked = links.reduce((sum, { start, end }) => sum + end - start, 0);
  return kind === 'prose' && text.length - linked >= Math.max(LEAST_UNLINKED_CHARACTERS, linked / 2);
}
