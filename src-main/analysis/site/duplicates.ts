import { folded } from '../../../src-shared/text/format';
import type { CrawledRow } from '../../storage/audit/input-rows';
import type { ClusterRecord } from '../../storage/audit/writer';
import { release } from '../../storage/memory';
import type { ReportPartProgress } from '../running/progress';
import type { Alternates } from './alternates';
import { addTo, fingerprint, repeatedAmong } from './collections';
import { NearDuplicateFinder, type ReadSignatures } from './near-duplicates';
import { IS, type UrlIndex } from './url-index';
import { variantKey } from './url-text';

/** Texts shorter than these match by chance. */
const LEAST_WORDS = { exact: 20, near: 50 };

/** The pages that share one value, such as a title. Each set is in order of rank. */
class DuplicateSets {
  readonly sets: number[][] = [];
  /** The fingerprint of each page's value. `finish` frees it. */
  readonly #keys: Float64Array;
  /** By page id, the index of its set plus one, or 0 for none. */
  readonly #setOf: Uint32Array;

  constructor(
    size: number,
    private readonly alternates: Alternates,
  ) {
    this.#keys = new Float64Array(size);
    this.#setOf = new Uint32Array(size);
  }

  add(id: number, value: string | null | undefined): void {
    if (value) this.#keys[id] = fingerprint(value);
  }

  finish(ranked: Uint32Array): void {
    const keys = new Float64Array(ranked.length);
    ranked.forEach((id, at) => (keys[at] = this.#keys[id]!));
    const shared = repeatedAmong(keys);
    shared.delete(0);
    const setNumbers = new Map<number, number>();
    for (const id of shared.size ? ranked : []) {
      const key = this.#keys[id]!;
      if (!shared.has(key)) continue;
      if (!setNumbers.has(key)) setNumbers.set(key, this.sets.push([]));
      this.#setOf[id] = setNumbers.get(key)!;
      this.sets[this.#setOf[id] - 1]!.push(id);
    }
    release(this.#keys);
  }

  /** How many others share the page's value, and one of them. Its versions for other regions are no duplicates. */
  of(id: number): { others: number; example: number; first: number; set: number[] } | undefined {
    if (!this.#setOf[id]) return undefined;
    const set = this.sets[this.#setOf[id] - 1]!;
    const versions = this.alternates.mutual(id).filter((other) => this.#setOf[other] === this.#setOf[id]);
    const example = set.find((other) => other !== id && !versions.includes(other));
    return example ? { others: set.length - 1 - versions.length, example, first: set[0]!, set } : undefined;
  }
}

export interface Likeness {
  first: number;
  example: number;
  similarity: number;
}

/** Which indexable pages repeat one another. */
export class Duplicates {
  readonly title: DuplicateSets;
  readonly description: DuplicateSets;
  readonly h1: DuplicateSets;
  readonly content: DuplicateSets;
  readonly variant: DuplicateSets;
  readonly near = new Map<number, Likeness>();
  /** The pages that were added. `finish` puts them in order of rank. */
  #ids: Uint32Array;
  #count = 0;
  readonly #words: Uint32Array;
  /** Breaks ties of rank in a way that does not depend on the order of the crawl. */
  readonly #tieBreak: Float64Array;

  constructor(
    private readonly readSignatures: ReadSignatures,
    private readonly urls: UrlIndex,
    private readonly alternates: Alternates,
    private readonly reportProgress: ReportPartProgress,
  ) {
    const sets = () => new DuplicateSets(urls.size, alternates);
    this.title = sets();
    this.description = sets();
    this.h1 = sets();
    this.content = sets();
    this.variant = sets();
    this.#ids = new Uint32Array(urls.size);
    this.#words = new Uint32Array(urls.size);
    this.#tieBreak = new Float64Array(urls.size);
  }

  add({ id, url, title, description, h1, contentHash, facts }: CrawledRow): void {
    const words = facts.main_word_count ?? 0;
    this.#ids[this.#count++] = id;
    this.#tieBreak[id] = url.length + fingerprint(url) / 2 ** 53;
    this.variant.add(id, contentHash && `${contentHash} ${variantKey(url)}`);
    if (words >= LEAST_WORDS.exact) this.content.add(id, contentHash);
    if (this.urls.is(id, IS.laterPage)) return;
    this.#words[id] = words;
    this.title.add(id, folded(title));
    this.description.add(id, folded(description));
    this.h1.add(id, folded(h1));
  }

  /** `leftOut` holds pages that were added, and have turned out not to compete in search results. */
  finish(leftOut: Set<number>): void {
    const { rank } = this.urls;
    this.#ids = this.#ids.subarray(0, this.#count);
    if (leftOut.size) this.#ids = this.#ids.filter((id) => !leftOut.has(id));
    this.#ids.sort((a, b) => rank[b]! - rank[a]! || this.#tieBreak[a]! - this.#tieBreak[b]!);
    release(this.#tieBreak);
    [this.title, this.description, this.h1, this.content, this.variant].forEach((sets, index) => {
      this.reportProgress(index / 20);
      sets.finish(this.#ids);
    });
  }

  /** Fills `near`. Of a set of exact duplicates, only the first takes part. */
  findNear(least: number): void {
    const words = this.#words;
    const candidates = this.#ids.filter(
      (id) => words[id]! >= LEAST_WORDS.near && (this.content.of(id)?.first ?? id) === id,
    );
    const finder = new NearDuplicateFinder(candidates, least, this.readSignatures, (share) =>
      this.reportProgress(0.25 + 0.5 * share),
    );
    let placed = 0;
    for (const id of candidates) {
      this.reportProgress(0.75 + (0.25 * placed++) / candidates.length);
      const leader = finder.place(id, (other) => {
        // The estimate is rough, but texts of such different lengths cannot be that alike.
        const lengthRatio = Math.min(words[id]!, words[other]!) / Math.max(words[id]!, words[other]!);
        return lengthRatio >= least && !this.alternates.mutual(id).includes(other);
      });
      if (!leader) continue;
      // The texts are known to differ, whatever the estimate says.
      const first = leader.id;
      const similarity = Math.min(leader.similarity, 0.99);
      if (similarity > (this.near.get(first)?.similarity ?? 0))
        this.near.set(first, { first, example: id, similarity });
      this.near.set(id, { first, example: first, similarity });
    }
    finder.release();
  }

  /** `counts` says which pages to leave in. */
  *clusters(counts: (kind: ClusterRecord['kind'], id: number) => boolean): Generator<ClusterRecord> {
    for (const set of this.content.sets) {
      const members = set.filter((id) => counts('exact', id)).map((id) => ({ id, similarity: 1 }));
      if (members.length > 1) yield { kind: 'exact', members };
    }
    const near = new Map<number, ClusterRecord['members']>();
    for (const [id, { first, similarity }] of this.near) if (counts('near', id)) addTo(near, first, { id, similarity });
    for (const members of near.values()) if (members.length > 1) yield { kind: 'near', members };
  }
}
