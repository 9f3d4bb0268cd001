import { ANY_MARK, BLOCK_KINDS, CODE_MARKS, LINK_MARKS } from '../../src-shared/content/blocks';
import { IN_CODE, IN_DIALOG, IN_HIDDEN, IN_MAIN, type Element } from './element';
import { HEADING } from './tags';
import { collapse } from './text';
import type { Attributes } from './tokens';

/** What is kept of a page's words. */
export interface PageText {
  /** Its blocks, in the form that src-shared/content/blocks.ts describes. */
  lines: string[];
  /** The days that it declares, as YYYY-MM-DD. */
  published?: string;
  modified?: string;
}

/** Elements that part two words, and yet stand inside a sentence. */
const WITHIN_BLOCK = new Set(['acronym', 'img', 'picture', 'source', 'svg', 'math']);
const CONTROLS = new Set(['button', 'label', 'summary', 'th', 'caption']);
const { starts, ends, goesOn } = LINK_MARKS;
const EMPTY_LINK = new RegExp(`[${starts}${goesOn}] ?${ends}`, 'g');
/** A soft hyphen is seen only at the end of a line. */
const UNWRITTEN = new RegExp(`${ANY_MARK.source}|\u00ad`, 'g');
const HAS_UNWRITTEN = new RegExp(UNWRITTEN.source);
const ISO_DAY = /^\s*(\d{4}-\d\d-\d\d)/;

const DATE_NAMES: Record<string, 'published' | 'modified' | undefined> = {
  'article:published_time': 'published',
  'article:modified_time': 'modified',
  'og:updated_time': 'modified',
  datePublished: 'published',
  dateModified: 'modified',
};
const DATE_IN_JSON = /"(date(?:Published|Modified))"\s*:\s*"([^"]{10,40})"/g;

/** The usual classes of the part of a page that readers write. */
const COMMENTS = /(?:^|\s)(?:comments|comments-area|comment-?list|comment-respond|wp-block-comments)(?:\s|$)/;
const CAN_HOLD_COMMENTS = new Set(['div', 'section', 'ol', 'ul']);

function kindOf({ tag, role }: Element, attributes: Attributes): string | undefined {
  if (tag.name === 'footer' || (CAN_HOLD_COMMENTS.has(tag.name) && COMMENTS.test(attributes.get('class') ?? '')))
    return BLOCK_KINDS.aside;
  if (tag.traits & HEADING || role === 'heading') return BLOCK_KINDS.heading;
  if (tag.name === 'dt') return BLOCK_KINDS.term;
  if (tag.name === 'pre') return BLOCK_KINDS.code;
  return CONTROLS.has(tag.name) ? BLOCK_KINDS.control : undefined;
}

/** A comment is an article too, but is named as a comment, or stands inside the article that it is about. */
function isOutermostArticle(element: Element): boolean {
  for (let above = element.parent; above; above = above.parent) if (above.tag.name === 'article') return false;
  return element.region === 'content' && !element.label.includes('comment');
}

/** Puts the marks of code around a text, but inside the white space at its ends. */
function markedAsCode(text: string): string {
  const code = text.trim();
  if (!code) return text;
  const start = text.indexOf(code);
  return text.slice(0, start) + CODE_MARKS.starts + code + CODE_MARKS.ends + text.slice(start + code.length);
}

/** Reads the blocks of text outside a page's navigation, header, footer and asides. If it has a `main`, only that counts. */
export class PageTextReader {
  readonly #inMain: string[] = [];
  readonly #outsideMain: string[] = [];
  readonly #declared: Pick<PageText, 'published' | 'modified'> = {};
  readonly #shown: Pick<PageText, 'published' | 'modified'> = {};
  #articles = 0;
  #line = '';
  #lineIsInMain = false;
  #lineHasLink = false;
  #lineKind: string = BLOCK_KINDS.prose;
  /** The outermost open element that makes its text something other than prose. */
  #special: { element: Element; kind: string } | undefined;
  #link: Element | undefined;
  #linkState: 'unwritten' | 'open' | 'broken off' = 'unwritten';

  open(element: Element, attributes: Attributes): void {
    const { name } = element.tag;
    if (name === 'a' && attributes.get('href') !== undefined) {
      this.#endLink();
      this.#link = element;
      this.#linkState = 'unwritten';
    } else if (name === 'meta' || name === 'time') this.#readDate(element, attributes);
    else if (name === 'article' && isOutermostArticle(element)) this.#articles++;
    const kind = !this.#special && kindOf(element, attributes);
    if (kind) this.#special = { element, kind };
  }

  close(element: Element): void {
    if (element === this.#special?.element) this.#special = undefined;
    if (element !== this.#link) return;
    this.#endLink();
    this.#link = undefined;
  }

  /** For the start or the end of an element that is not inline. */
  endWord({ tag, foreign }: Element): void {
    if (!this.#line) return;
    // A custom element is inline unless its styles say otherwise.
    if (foreign || WITHIN_BLOCK.has(tag.name) || tag.name.includes('-')) this.#line += ' ';
    else this.#endBlock();
  }

  text(text: string, { state, region }: Element): void {
    if (region !== 'content' || state & IN_DIALOG) return;
    if (!this.#line) {
      if (!text.trim()) return;
      this.#lineIsInMain = (state & IN_MAIN) !== 0;
      this.#lineKind = this.#special?.kind ?? (state & IN_HIDDEN ? BLOCK_KINDS.control : BLOCK_KINDS.prose);
    }
    if (this.#link && this.#linkState !== 'open') {
      this.#line += this.#linkState === 'unwritten' ? starts : goesOn;
      this.#linkState = 'open';
      this.#lineHasLink = true;
    }
    // Testing is quicker than a replacement that finds nothing.
    const words = HAS_UNWRITTEN.test(text) ? text.replace(UNWRITTEN, '') : text;
    this.#line += state & IN_CODE && this.#lineKind !== BLOCK_KINDS.code ? markedAsCode(words) : words;
  }

  script(source: string): void {
    if (!source.includes('schema.org')) return;
    for (const [, name, value] of source.matchAll(DATE_IN_JSON))
      this.#declared[DATE_NAMES[name!]!] ??= ISO_DAY.exec(value!)?.[1];
  }

  #readDate({ tag, region }: Element, attributes: Attributes): void {
    const day = ISO_DAY.exec(attributes.get(tag.name === 'meta' ? 'content' : 'datetime') ?? '')?.[1];
    if (!day) return;
    const name = attributes.get('property') ?? attributes.get('itemprop') ?? '';
    const declared = Object.hasOwn(DATE_NAMES, name) ? DATE_NAMES[name] : undefined;
    if (tag.name === 'meta') {
      if (declared) this.#declared[declared] ??= day;
    } else if (this.#articles === 1 && region === 'content') {
      const classes = attributes.get('class') ?? '';
      const isUpdate = /updated|modified/.test(classes) && !classes.includes('published');
      this.#shown[declared ?? (isUpdate ? 'modified' : 'published')] ??= day;
    }
  }

  #endLink(): void {
    if (!this.#link || this.#linkState !== 'open') return;
    this.#line += ends;
    this.#linkState = 'broken off';
  }

  #endBlock(): void {
    this.#endLink();
    const line = collapse(this.#lineHasLink ? this.#line.replace(EMPTY_LINK, ' ') : this.#line);
    if (line) (this.#lineIsInMain ? this.#inMain : this.#outsideMain).push(this.#lineKind + line);
    this.#line = '';
    this.#lineHasLink = false;
  }

  finish(): PageText {
    this.#endBlock();
    // The dates that a list of articles shows are theirs, and not its own.
    const shown = this.#articles > 1 ? {} : this.#shown;
    return {
      lines: this.#inMain.length ? this.#inMain : this.#outsideMain,
      published: this.#declared.published ?? shown.published,
      modified: this.#declared.modified ?? shown.modified,
    };
  }
}
