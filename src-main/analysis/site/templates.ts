import { requestPath } from '../../fetch/request-path';

export interface Template {
  /** A URL pattern, such as `/products/*`, with a telling element where two templates share one. */
  name: string;
  html: number;
  indexable: number;
}

/** Sums up URL paths as one pattern, in which `*` stands for whatever varies. */
export class UrlPattern {
  #start: string | undefined;
  #end = '';
  #varies = false;

  add(path: string): void {
    if (this.#start === undefined) return void (this.#start = this.#end = path);
    this.#varies ||= path !== this.#start;
    while (!path.startsWith(this.#start)) this.#start = this.#start.slice(0, -1);
    while (!path.endsWith(this.#end)) this.#end = this.#end.slice(1);
  }

  merge(other: UrlPattern): void {
    this.add(other.#varies ? `${other.#start}\n${other.#end}` : other.#start!);
    this.#varies ||= other.#varies;
  }

  toString(): string {
    if (!this.#varies) return this.#start ?? '';
    // Cut at separators: pages that happen to share a letter share no part of their name.
    const start = /^.*[/?=]/.exec(this.#start!)?.[0] ?? '/';
    return `${start}*${/[/.][^\n]*$/.exec(this.#end)?.[0].replace(/^\/$/, '') ?? ''}`;
  }
}

interface Shape {
  labels: string[];
  pattern: UrlPattern;
  html: number;
  indexable: number;
  template?: Template;
}

const MOST_SHAPES = 20_000;
const MOST_TEMPLATES = 200;
/** Pages of one template differ by its optional blocks. */
const LEAST_OVERLAP = 0.55;

function overlap(first: string[], second: string[]): number {
  const shared = first.filter((label) => second.includes(label)).length;
  return shared / (first.length + second.length - shared);
}

/** Sorts HTML pages into templates by their outlines. */
export class Templates {
  readonly #numbers = new Map<string, number>();
  readonly #shapes: Shape[] = [];
  /** One more than the shape's number. */
  readonly #shapeOf: Uint16Array;

  constructor(size: number) {
    this.#shapeOf = new Uint16Array(size);
  }

  add(id: number, url: string, outline: string, isIndexable: boolean): void {
    const key = this.#numbers.has(outline) || this.#numbers.size < MOST_SHAPES ? outline : '';
    if (!this.#numbers.has(key))
      this.#numbers.set(
        key,
        this.#shapes.push({ labels: key.split(' '), pattern: new UrlPattern(), html: 0, indexable: 0 }),
      );
    const shape = this.#shapes[(this.#shapeOf[id] = this.#numbers.get(key)!) - 1]!;
    shape.pattern.add(requestPath(url));
    shape.html++;
    if (isIndexable) shape.indexable++;
  }

  /** The commonest shapes found the templates, so the result does not depend on the order of the crawl. */
  settle(): void {
    const founders: Shape[] = [];
    const ordered = this.#shapes.toSorted((a, b) => b.html - a.html || (a.labels.join() < b.labels.join() ? -1 : 1));
    for (const shape of ordered) {
      const founder =
        founders.find(({ labels }) => overlap(labels, shape.labels) >= LEAST_OVERLAP) ?? founders[MOST_TEMPLATES];
      if (founder) founder.pattern.merge(shape.pattern);
      else founders.push(shape);
      shape.template = founder?.template ?? { name: '', html: 0, indexable: 0 };
      shape.template.html += shape.html;
      shape.template.indexable += shape.indexable;
    }
    for (const [pattern, namesakes] of Map.groupBy(founders, (founder) => String(founder.pattern))) {
      for (const { labels, template } of namesakes) {
        const uses = (label: string) => namesakes.filter((other) => other.labels.includes(label)).length;
        const [telling] = labels.toSorted((a, b) => uses(a) - uses(b));
        const isClear = namesakes.length === 1 && !/^\/\*(?:\.\w+)?$/.test(pattern);
        template!.name = telling && !isClear ? `${pattern} (${telling})` : pattern;
      }
    }
  }

  of(id: number): Template | undefined {
    return this.#shapes[this.#shapeOf[id]! - 1]?.template;
  }
}
