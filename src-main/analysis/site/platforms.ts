import { header, type Headers } from '../../fetch/headers';
import type { Facts } from '../../storage/audit/input-rows';
import { PLATFORMS } from '../platforms';
import type { Platform } from '../platforms/platform';

interface Evidence {
  facts: Facts;
  headers?: Headers;
  /** The URLs of scripts and stylesheets. */
  assets?: string[];
}

/** Each class has a space before it. */
export const classesOf = ({ root_classes: root = '', body_classes: body = '' }: Facts): string => ` ${root} ${body}`;

function isShownBy({ signs }: Platform, { facts, headers = {}, assets = [] }: Evidence): boolean {
  const generators = [facts.generator ?? '', ...(facts.more_generators ?? [])];
  return (
    generators.some((text) => signs.generator?.test(text)) ||
    (signs.classes?.test([classesOf(facts), ...(facts.json_ld_classes ?? [])].join(' ')) ?? false) ||
    Object.entries(signs.headers ?? {}).some(([name, value]) => value.test(header(headers, name) ?? '')) ||
    assets.some((url) => signs.asset?.test(url))
  );
}

function recognise(evidence: Evidence): Platform[] {
  const shown = PLATFORMS.filter((platform) => isShownBy(platform, evidence));
  return shown.filter(({ pluginOf }) => !pluginOf || shown.some(({ id }) => id === pluginOf));
}

/** A site with more distinct generator tags than this writes something else in them. */
const MOST_MIXES = 250;

/**
 * Which software made each page. The home page decides for the site. A part of the site that names another generator,
 * such as a blog beside a shop, has platforms of its own.
 */
export class Platforms {
  /** The first is the home page's. */
  readonly #mixes: Platform[][];
  readonly #mixByGenerator = new Map<string | undefined, number>();
  readonly #mixOf: Uint8Array;

  constructor(size: number, home: Evidence) {
    this.#mixOf = new Uint8Array(size);
    this.#mixes = [recognise(home)];
    this.#mixByGenerator.set(undefined, 0).set(home.facts.generator, 0);
  }

  /** Returns the page's platforms. */
  add(id: number, facts: Facts): Platform[] {
    let mix = this.#mixByGenerator.get(facts.generator);
    if (mix === undefined && this.#mixByGenerator.size < MOST_MIXES) {
      const own = recognise({ facts });
      mix = own.every((platform) => this.#mixes[0]!.includes(platform)) ? 0 : this.#mixes.push(own) - 1;
      this.#mixByGenerator.set(facts.generator, mix);
    }
    this.#mixOf[id] = mix ?? 0;
    return this.of(id);
  }

  /** For a URL that is no HTML page, those of the home page. */
  of(id: number): Platform[] {
    return this.#mixes[this.#mixOf[id]!]!;
  }

  /** All that any page has, with each platform before its plug-ins. */
  all(): Platform[] {
    return PLATFORMS.filter((platform) => this.#mixes.some((mix) => mix.includes(platform))).sort(
      (a, b) => Number(!!a.pluginOf) - Number(!!b.pluginOf),
    );
  }
}
