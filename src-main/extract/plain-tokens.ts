import type { Attributes, TokenSink } from './token-sink';

const [SPACE, QUOTE, APOSTROPHE, DASH, SLASH, LESS, EQUALS, GREATER] = [32, 34, 39, 45, 47, 60, 61, 62];

const isLetter = (code: number): boolean => code >= 97 && code <= 122;
const isInName = (code: number): boolean => isLetter(code) || code === DASH || (code >= 48 && code <= 57);
const isBlank = (code: number): boolean => code === SPACE || code === 10 || code === 9 || code === 13;

/** What follows one of these is text up to its end tag. */
const ENDS_MARKUP = new Set('iframe noembed noframes plaintext script style textarea title xmp'.split(' '));

interface Name {
  text: string;
  endsMarkup: boolean;
}

const LONGEST_NAME = 40;
const NO_NAME: Name = { text: '', endsMarkup: false };
/** The names last met, by a hash of their letters. */
const names = new Array<Name>(1024).fill(NO_NAME);

/** The lower-case name that starts at `from`, or `NO_NAME`. */
function nameAt(html: string, from: number): Name {
  let slot = html.charCodeAt(from);
  if (!isLetter(slot)) return NO_NAME;
  let end = from + 1;
  for (let code; end < html.length && isInName((code = html.charCodeAt(end))); end++) slot = (slot * 37 + code) & 1023;
  if (end - from > LONGEST_NAME) return NO_NAME;

  const known = names[slot]!;
  let same = known.text.length === end - from ? 0 : -1;
  while (same >= 0 && from + same < end && known.text.charCodeAt(same) === html.charCodeAt(from + same)) same++;
  if (from + same === end) return known;
  // As a property's key, it becomes V8's one copy of that string: compared by address, and holding no page alive.
  const text = Object.keys({ [html.slice(from, end)]: 0 })[0]!;
  return (names[slot] = { text, endsMarkup: ENDS_MARKUP.has(text) });
}

/** Reads a start tag's attributes, and returns the place of its `>` or `/>`, or -1 if the tag is not plain. */
function readAttributes(html: string, from: number, attributes: Attributes): number {
  let count = 0;
  let at = from;
  while (isBlank(html.charCodeAt(at))) {
    const { text } = nameAt(html, ++at);
    if (text === '') continue;
    attributes.names[count] = text;
    attributes.nameStarts[count] = at;
    at += text.length;
    if (html.charCodeAt(at) !== EQUALS) {
      attributes.values[count++] = '';
      continue;
    }
    const quote = html.charCodeAt(at + 1);
    if (quote !== QUOTE && quote !== APOSTROPHE) return -1;
    const end = html.indexOf(quote === QUOTE ? '"' : "'", at + 2);
    if (end < 0) return -1;
    attributes.valueStarts[count] = at + 2;
    attributes.values[count++] = html.slice(at + 2, end);
    at = end + 1;
  }
  attributes.count = count;
  return html.charCodeAt(html.charCodeAt(at) === SLASH ? at + 1 : at) === GREATER ? at : -1;
}

/**
 * Reads text, and tags that are written the usual way: in lower case, with quoted values. That is nearly all of a page,
 * and it needs no state machine. Returns the place of the first thing that does.
 */
export function readPlainTokens(html: string, from: number, sink: TokenSink, attributes: Attributes): number {
  let at = from;
  while (at < html.length) {
    if (html.charCodeAt(at) !== LESS) {
      const next = html.indexOf('<', at);
      if (next < 0) break;
      sink.text(html.slice(at, next), at);
      at = next;
    }
    if (html.charCodeAt(at + 1) === SLASH) {
      const { text } = nameAt(html, at + 2);
      const end = at + 2 + text.length;
      if (text === '' || html.charCodeAt(end) !== GREATER) break;
      sink.endTag(text);
      at = end + 1;
    } else {
      const { text, endsMarkup } = nameAt(html, at + 1);
      const end = text === '' || endsMarkup ? -1 : readAttributes(html, at + 1 + text.length, attributes);
      if (end < 0) break;
      const selfClosing = html.charCodeAt(end) === SLASH;
      sink.startTag(text, attributes, selfClosing);
      at = end + (selfClosing ? 2 : 1);
    }
  }
  return at;
}
