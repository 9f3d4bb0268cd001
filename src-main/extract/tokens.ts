import { decodeHTMLAttribute } from 'entities/decode';
import { Tokenizer } from 'htmlparser2';

/** One start tag's attributes. The object is reused for the next tag, so nothing may keep it. */
export class Attributes {
  readonly names: string[] = [];
  readonly values: string[] = [];
  /** Where each name, and each value that is not empty, starts in the page. */
  readonly nameStarts: number[] = [];
  readonly valueStarts: number[] = [];
  count = 0;

  get(name: string): string | undefined {
    for (let index = 0; index < this.count; index++) {
      if (this.names[index] !== name) continue;
      const value = this.values[index]!;
      return value.includes('&') ? decodeHTMLAttribute(value) : value;
    }
    return undefined;
  }

  has(name: string): boolean {
    return this.get(name) !== undefined;
  }
}

export interface TokenSink {
  /** In XHTML, any element may close itself. */
  readonly xml: boolean;
  startTag(name: string, attributes: Attributes, selfClosing: boolean): void;
  endTag(name: string): void;
  /** Character references are left as written. */
  text(source: string, at: number): void;
  doctype(declaration: string): void;
  isInForeignContent(): boolean;
}

/** Where a script that starts at `from` really ends: inside `<!--`, a nested script pair does not end it. */
function endOfScript(html: string, from: number): number {
  const marks = /<!(?=--)|-->|<\/?script[\t\n\f\r />]/gi;
  marks.lastIndex = from;
  let state: 'plain' | 'comment' | 'nested' = 'plain';
  for (let mark = marks.exec(html); mark; mark = marks.exec(html)) {
    if (mark[0] === '-->') state = 'plain';
    else if (mark[0] === '<!') state = state === 'plain' ? 'comment' : state;
    else if (mark[0][1] !== '/') state = state === 'comment' ? 'nested' : state;
    else if (state === 'nested') state = 'comment';
    else return mark.index;
  }
  return html.length;
}

/** Each restart may rescan the rest of the page, so a hostile page gets only so many. */
const MOST_RESTARTS = 50;

/** Tokenizes until the end, or until htmlparser2 departs from the standard: then returns where to start afresh. */
function run(html: string, offset: number, sink: TokenSink, mayRestart: boolean): number | undefined {
  const attributes = new Attributes();
  let name = '';
  let scriptStart = -1;
  let restartAt: number | undefined;

  function restart(at: number): void {
    restartAt = at;
    tokenizer.pause();
  }
  function endStartTag(end: number, selfClosing: boolean): void {
    scriptStart = name === 'script' && !sink.xml && !sink.isInForeignContent() ? end + 1 : -1;
    sink.startTag(name, attributes, selfClosing);
  }
  const ignore = () => undefined;

  // Leaving references undecoded lets the tokenizer skip through text; most of it has none.
  const tokenizer = new Tokenizer(
    { decodeEntities: false, recognizeSelfClosing: sink.xml },
    {
      isInForeignContext: () => sink.isInForeignContent(),
      onopentagname(start, end) {
        name = html.slice(start, end).toLowerCase();
        attributes.count = 0;
      },
      onattribname(start, end) {
        attributes.names[attributes.count] = html.slice(start, end).toLowerCase();
        attributes.nameStarts[attributes.count] = offset + start;
        attributes.values[attributes.count++] = '';
      },
      onattribdata(start, end) {
        if (!attributes.values[attributes.count - 1]) attributes.valueStarts[attributes.count - 1] = offset + start;
        attributes.values[attributes.count - 1] += html.slice(start, end);
      },
      onopentagend: (end) => endStartTag(end, false),
      onselfclosingtag: (end) => endStartTag(end, true),
      onclosetag(start, end) {
        if (scriptStart >= 0 && mayRestart && html.slice(scriptStart, start).includes('<!--')) {
          const realEnd = endOfScript(html, scriptStart);
          if (realEnd > start) return restart(realEnd);
        }
        scriptStart = -1;
        sink.endTag(html.slice(start, end).toLowerCase());
      },
      ontext(start, end) {
        if (start >= 0) sink.text(html.slice(start, end), offset + start);
      },
      oncdata(start, end, closing) {
        // In HTML this is a comment that ends at the first ">".
        if (sink.xml || sink.isInForeignContent()) return sink.text(html.slice(start, end - closing), offset + start);
        const close = html.indexOf('>', start);
        if (mayRestart && close >= 0 && close < end) restart(close + 1);
      },
      ondeclaration: (start, end) => sink.doctype(html.slice(start, end)),
      onattribend: ignore,
      onattribentity: ignore,
      oncomment: ignore,
      onend: ignore,
      onprocessinginstruction: ignore,
      ontextentity: ignore,
    },
  );
  tokenizer.write(html);
  tokenizer.end();
  return restartAt;
}

export function tokenize(html: string, sink: TokenSink): void {
  let rest = html;
  for (let restarts = 0; ; restarts++) {
    const restartAt = run(rest, html.length - rest.length, sink, restarts < MOST_RESTARTS);
    if (restartAt === undefined) return;
    rest = rest.slice(restartAt);
  }
}
