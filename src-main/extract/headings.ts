import { IN_DIALOG, IN_HIDDEN, IN_NOSCRIPT, type Element } from './element';
import type { Heading } from './facts';
import { HEADING } from './tags';
import { tidy } from './text';
import type { Attributes } from './tokens';

/** Reads h1 to h6, and ARIA headings. A heading's text ends where another begins. */
export class HeadingReader {
  readonly #headings: Heading[] = [];
  #element: Element | undefined;
  #current: Heading | undefined;

  open(element: Element, attributes: Attributes): void {
    const { tag, state, region } = element;
    if (state & IN_NOSCRIPT) return;
    const native = (tag.traits & HEADING) !== 0;
    if (native || (element.role === 'heading' && !this.#current)) {
      this.#element = element;
      this.#current = {
        level: Number(native ? tag.name[1] : attributes.get('aria-level')) || 2,
        text: '',
        region: region === 'content' ? undefined : region,
        aria: !native,
        hidden: (state & IN_HIDDEN) !== 0,
        dialog: (state & IN_DIALOG) !== 0,
      };
      this.#headings.push(this.#current);
    } else if (this.#current && tag.name === 'img') {
      this.#current.image_alt ||= tidy(attributes.get('alt') ?? '') || undefined;
    }
  }

  close(element: Element): void {
    if (element === this.#element) this.#current = undefined;
  }

  text(text: string): void {
    if (this.#current) this.#current.text += text;
  }

  finish(): Heading[] {
    for (const heading of this.#headings) heading.text = tidy(heading.text);
    return this.#headings;
  }
}
