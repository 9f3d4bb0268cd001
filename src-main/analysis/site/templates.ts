import { requestPath } from '../../fetch/request-path';
import { UrlPattern } from './url-pattern';

export interface Template {
  /** A URL pattern, such as `/products/*`, with a telling element where two templates share one. */
  name: string;
  html: number;
  indexable: number;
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

/** An outline this long that another holds whole is that page with some blocks empty. A shorter one is a bare frame. */
const LEAST_TO_NEST = 3;

function fits(labels: string[], founder: string[]): boolean {
  // Many generators name the kind of page in the body's class.
  if (labels[0] !== founder[0] && [labels, founder].every(([first]) => first?.startsWith('body'))) return false;
  const shared = labels.filter((label) => founder.includes(label)).length;
  if (shared === labels.length && shared >= LEAST_TO_NEST) return true;
  return shared / (labels.length + founder.length - shared) >= LEAST_OVERLAP;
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
      const founder = founders.find(({ labels }) => fits(shape.labels, labels)) ?? founders[MOST_TEMPLATES];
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
        const isClear = namesakes.length === 1 && namesakes[0]!.pattern.isTelling;
        template!.name = telling && !isClear ? `${pattern} (${telling})` : pattern;
      }
    }
  }

  of(id: number): Template | undefined {
    return this.#shapes[this.#shapeOf[id]! - 1]?.template;
  }
}
