import { messageOf } from '../../src-shared/errors';
import type { Element } from './element';
import type { MarkupFacts } from './facts';
import { tidy } from './text';
import type { Attributes } from './tokens';

const shortType = (type: string): string => tidy(type).replace(/^(?:https?:\/\/(?:www\.)?schema\.org\/|schema:)/, '');

function addTypes(types: Set<string>, list: string | undefined): void {
  for (const type of list?.match(/\S+/g) ?? []) types.add(shortType(type));
}

function addJsonTypes(types: Set<string>, root: unknown): void {
  // A list rather than recursion, because a page chooses how deep this goes.
  const nodes = [root];
  for (const node of nodes) {
    if (typeof node !== 'object' || node === null) continue;
    for (const type of [(node as Record<string, unknown>)['@type']].flat()) {
      if (typeof type === 'string') types.add(shortType(type));
    }
    for (const [key, child] of Object.entries(node)) if (key !== '@context') nodes.push(child);
  }
}

/** Reads JSON-LD, microdata and RDFa. */
export class StructuredDataReader {
  readonly #blocks: string[] = [];
  readonly #microdata = new Set<string>();
  readonly #rdfa = new Set<string>();
  #openBlock: Element | undefined;

  types(attributes: Attributes): void {
    addTypes(this.#microdata, attributes.get('itemtype'));
    addTypes(this.#rdfa, attributes.get('typeof'));
  }

  open(element: Element, attributes: Attributes): void {
    if (!attributes.count) return;
    this.types(attributes);
    if (element.tag.name === 'script' && /^\s*application\/ld\+json/i.test(attributes.get('type') ?? '')) {
      this.#openBlock = element;
      this.#blocks.push('');
    }
  }

  text(text: string, parent: Element): void {
    if (parent === this.#openBlock) this.#blocks[this.#blocks.length - 1] += text;
  }

  finish(): Partial<MarkupFacts> {
    const types = new Set<string>();
    const errors: string[] = [];
    for (const block of this.#blocks) {
      try {
        addJsonTypes(types, JSON.parse(block));
      } catch (error) {
        errors.push(tidy(messageOf(error)));
      }
    }
    return {
      json_ld: this.#blocks.map((block) => block.trim()),
      json_ld_types: [...types],
      json_ld_errors: errors,
      microdata_types: [...this.#microdata],
      rdfa_types: [...this.#rdfa],
    };
  }
}
