import { addLink, parseRefresh, type LinkDeclaration } from './directives';
import { IN_NOSCRIPT, type Element } from './element';
import type { Declared, HeaderFacts, MarkupFacts, RobotsDirective, Source } from './facts';
import { FITS_HEAD } from './tags';
import { keywords, tidy } from './text';
import type { Attributes } from './tokens';
import type { Resolve } from './urls';

const CRAWLER_NAME = /^(?:robots|yandex|slurp|baiduspider|[\w-]*bot(?:-\w+)?)$/;
const FEED_TYPE = /^application\/(?:rss|atom)\+xml$/;

/** Reads `html`, `title`, `base`, `meta` and `link`, wherever in the page they stand. */
export class MetadataReader {
  declaresCharset = false;
  readonly baseHrefs: string[] = [];
  readonly #facts: Partial<MarkupFacts> = {};
  readonly #titles: Declared[] = [];
  readonly #descriptions: Declared[] = [];
  readonly #openGraph: Record<string, string[]> = {};
  readonly #twitter: Record<string, string[]> = {};
  readonly #links: LinkDeclaration[] = [];
  readonly #robots: RobotsDirective[] = [];
  readonly #refreshes: { content: string; source: Source; noscript: boolean }[] = [];
  #openTitle: Element | undefined;

  root(attributes: Attributes): void {
    for (const [fact, name] of [
      ['lang', 'lang'],
      ['xml_lang', 'xml:lang'],
      ['dir', 'dir'],
    ] as const) {
      const value = attributes.get(name);
      if (value !== undefined) this.#facts[fact] ??= tidy(value);
    }
  }

  open(element: Element, attributes: Attributes, inHead: boolean): void {
    const { name, traits } = element.tag;
    const source = inHead ? 'head' : 'body';
    const noscript = (element.state & IN_NOSCRIPT) !== 0;
    if (inHead && noscript && !(traits & FITS_HEAD)) this.#facts.head_noscript_element ??= name.slice(0, 40);
    if (!(traits & FITS_HEAD)) return;
    if (name === 'meta') return this.#meta(attributes, source, noscript);
    if (noscript) return;

    const href = attributes.get('href');
    if (name === 'title') {
      this.#openTitle = element;
      this.#titles.push({ text: '', source });
    } else if (name === 'base' && href !== undefined) {
      this.baseHrefs.push(href);
    } else if (name === 'link') {
      const [hreflang, media, type] = ['hreflang', 'media', 'type'].map((each) => attributes.get(each));
      this.#links.push({ href: href ?? '', rel: keywords(attributes.get('rel')), hreflang, media, type, source });
    }
  }

  text(text: string, parent: Element): void {
    if (parent === this.#openTitle) this.#titles.at(-1)!.text += text;
  }

  #meta(attributes: Attributes, source: Source, noscript: boolean): void {
    const [name = '', property = '', pragma] = ['name', 'property', 'http-equiv'].map((each) =>
      attributes.get(each)?.trim().toLowerCase(),
    );
    const written = attributes.get('content') ?? '';
    const content = tidy(written);
    if (attributes.has('charset') || (pragma === 'content-type' && /charset/i.test(content)))
      this.declaresCharset = true;
    if (pragma === 'refresh') this.#refreshes.push({ content: written, source, noscript });
    if (CRAWLER_NAME.test(name)) this.#robots.push({ agent: name, content, source, noscript });
    if (noscript) return;

    if (pragma === 'content-security-policy') this.#facts.content_security_policy ??= content;
    // In the body, one with itemprop describes an item of microdata, and not the page.
    if (name === 'description' && !(source === 'body' && attributes.has('itemprop')))
      this.#descriptions.push({ text: content, source });
    if (name === 'keywords' || name === 'viewport' || name === 'generator') this.#facts[name] ??= content;
    for (const key of new Set([property, name])) {
      if (key.startsWith('og:')) (this.#openGraph[key] ??= []).push(content);
      if (key.startsWith('twitter:')) (this.#twitter[key] ??= []).push(content);
    }
  }

  /** Adds to what the headers declared, and returns the facts that only markup gives. */
  finish(declared: HeaderFacts, resolve: Resolve): Partial<MarkupFacts> {
    for (const link of this.#links) addLink(declared, link, resolve);
    for (const directive of this.#robots) declared.robots.push(directive);
    for (const { content, ...where } of this.#refreshes) {
      const refresh = parseRefresh(content, resolve);
      if (refresh) declared.refreshes.push({ ...refresh, ...where });
    }
    const urlsOf = (wanted: (link: LinkDeclaration) => unknown) =>
      this.#links.filter(wanted).flatMap(({ href }) => resolve(href) ?? []);
    return {
      ...this.#facts,
      base_hrefs: this.baseHrefs.map(tidy),
      titles: this.#titles.map(({ text, source }) => ({ text: tidy(text), source })),
      descriptions: this.#descriptions,
      open_graph: this.#openGraph,
      twitter: this.#twitter,
      amp_url: urlsOf(({ rel }) => rel.includes('amphtml'))[0],
      mobile_url: urlsOf(({ rel, media }) => rel.includes('alternate') && media?.includes('max-width'))[0],
      feed_urls: urlsOf(({ rel, type }) => rel.includes('alternate') && FEED_TYPE.test(type ?? '')),
    };
  }
}
