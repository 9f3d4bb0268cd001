import { conditionsOf, type Filter } from '../../../src-shared/tables/query';
import { withColumnsRenamed } from '../tables/filter';
import { bisect, decodeInts, placeOf, startsOf, type Steps } from './arrays';
import { passingRows } from './conditions';
import { columnsOf, flatFrame, passing } from './flat';
import type { FinishedCrawl } from './finished-crawl';
import { Frame } from './frame';
import { invert } from './invert';
import { PAGE_COLUMNS, POSTINGS_PER_PART, INVERTED } from './layouts';
import { countOf, negated, isFull, combined, maskAt, maskOf, uniform, sumWhere, type Mask } from './masks';

export type InvertedName = keyof typeof INVERTED;

export const isInverted = (table: string): table is InvertedName => table in INVERTED;

/** Some rows of an inverted table: those of these kinds on these pages. A filter gives several, with no page in common. */
export interface Selection {
  pages: Mask;
  kinds: Mask;
}

/** Each test of the page's own columns doubles the selections, so a filter with more is left to a scan. */
const MOST_PAGE_TESTS = 3;

const isOfPage = (filter: Filter) =>
  conditionsOf(filter).length > 0 && columnsOf(filter).every((key) => key in PAGE_COLUMNS);

/** The same filter, with the tests of the page's own columns in each group merged into one test. */
function regrouped(filter: Filter): Filter {
  if (!('join' in filter) || isOfPage(filter)) return filter;
  const ofPage = filter.filters.filter(isOfPage);
  const others = filter.filters.filter((each) => !isOfPage(each));
  return { ...filter, filters: [...others.map(regrouped), ...(ofPage.length ? [{ ...filter, filters: ofPage }] : [])] };
}

function pageTestsOf(filter: Filter): Filter[] {
  if (isOfPage(filter)) return [filter];
  return 'join' in filter ? filter.filters.flatMap(pageTestsOf) : [];
}

/** The same filter, with its columns named as the pages table names them. */
const forPages = (filter: Filter): Filter => withColumnsRenamed(filter, (key) => PAGE_COLUMNS[key]!);

/** The index of the facet that a column depends on, or -1. */
export const facetOf = (table: InvertedName, key: string): number =>
  INVERTED[table].facets.findIndex(({ columns }) => columns.includes(key));

export const canAnswerInverted = (table: InvertedName, filters: Filter[], others: string[]): boolean =>
  [...columnsOf(...filters), ...others].every((key) => key in PAGE_COLUMNS || facetOf(table, key) >= 0) &&
  filters.every((filter) => pageTestsOf(regrouped(filter)).length <= MOST_PAGE_TESTS);

/** A table read through the index that `invert` builds. A filter is tested once on each value of a facet, never on a row. */
export class InvertedTable {
  readonly facets: Frame[];
  #part = { number: -1, postings: new Uint32Array() as Uint32Array };

  private constructor(
    readonly table: InvertedName,
    readonly pages: Frame,
    /** The pages whose rows it has. */
    private readonly among: Mask,
  ) {
    this.facets = INVERTED[table].facets.map(({ from }, at) => new Frame(pages.crawl, `${table} ${at}`, table, from));
  }

  /** Undefined if the table has too many kinds. With `ofPages`, it has only the rows of the pages that pass that filter. */
  static *of(crawl: FinishedCrawl, table: InvertedName, ofPages?: Filter): Steps<InvertedTable | undefined> {
    const pages = yield* flatFrame(crawl, 'pages');
    yield* crawl.cache.ensure(table, () => invert(pages, table, INVERTED[table]));
    if (!crawl.cache.has(`${table} 0`)) return undefined;
    return new InvertedTable(table, pages, ofPages ? yield* passing(pages, ofPages) : uniform(pages.size, true));
  }

  #ints = (name: string) => this.pages.crawl.cache.load(`${this.table}/${name}`, decodeInts);

  /** For each kind, its place among a facet's values. */
  placesIn = (facet: number): Uint32Array => this.#ints(`facet ${facet}`);

  /** For each kind, its count of rows. */
  get sizes(): Uint32Array {
    return this.#ints('sizes');
  }

  /**
   * The rows that pass a filter. The pages are split into groups by which tests of the page they pass. Within a group
   * the result depends on a row's kind alone.
   */
  *select(given: Filter): Steps<Selection[]> {
    const filter = regrouped(given);
    let groups = [{ pages: this.among, passedTests: [] as Filter[] }];
    for (const test of pageTestsOf(filter)) {
      const mask = yield* passing(this.pages, forPages(test));
      groups = groups.flatMap(({ pages, passedTests }) => [
        { pages: combined('and', [pages, mask], pages.length), passedTests: [...passedTests, test] },
        { pages: combined('and', [pages, negated(mask)], pages.length), passedTests },
      ]);
    }
    const selections: Selection[] = [];
    for (const { pages, passedTests } of groups) {
      if (!countOf(pages)) continue;
      const kinds = yield* this.#passingKinds(filter, passedTests);
      if (countOf(kinds)) selections.push({ pages, kinds });
    }
    return selections;
  }

  count(selections: Selection[]): number {
    let total = 0;
    for (const { pages, kinds } of selections) {
      const needsNoPostings = isFull(pages) && !isFull(kinds);
      total += needsNoPostings ? sumWhere(kinds, this.sizes) : sumWhere(pages, this.#perPage(kinds));
    }
    return total;
  }

  /** For each page, its count of these rows. */
  countsByPage(selections: Selection[]): Uint32Array {
    if (selections[0] && isFull(selections[0].pages)) return this.#perPage(selections[0].kinds);
    const counts = new Uint32Array(this.pages.size);
    for (const { pages, kinds } of selections) addWhere(counts, pages, this.#perPage(kinds));
    return counts;
  }

  /** For each kind, its count of these rows. */
  countsByKind(selections: Selection[]): Uint32Array {
    const { sizes } = this;
    if (selections[0] && isFull(selections[0].pages) && isFull(selections[0].kinds)) return sizes;
    const counts = new Uint32Array(sizes.length);
    const coversAllPages = selections.reduce((total, { pages }) => total + countOf(pages), 0) === this.pages.size;
    // A kind that is selected on every page counts in full, and its postings need not be read.
    const kindMasks = selections.map(({ kinds }) => kinds);
    const whole = coversAllPages ? combined('and', kindMasks, sizes.length) : uniform(sizes.length, false);
    addWhere(counts, whole, sizes);
    for (const { pages, kinds } of selections) {
      this.eachPosting(combined('and', [kinds, negated(whole)], sizes.length), (postings, from, to, kind) => {
        for (let at = from; at < to; at++) counts[kind]! += pages[postings[at]!]!;
      });
    }
    return counts;
  }

  /** The range of kinds whose first facet has this value. */
  kindsWith(value: number): [from: number, to: number] {
    const place = placeOf(this.facets[0]!.keys, value);
    const places = this.placesIn(0);
    const after = (last: number) => bisect(places.length, (kind) => places[kind]! <= last);
    return [after(place - 1), after(place)];
  }

  /** Calls `visit` with ranges of an array that together are the postings of a kind. */
  postingsOf(kind: number, visit: Visit, starts = this.#starts): void {
    for (let at = starts[kind]!, end = starts[kind + 1]!; at < end;) {
      const number = Math.floor(at / POSTINGS_PER_PART);
      if (this.#part.number !== number)
        this.#part = { number, postings: decodeInts(this.pages.crawl.cache.get(`${this.table}/postings`, number)) };
      const first = number * POSTINGS_PER_PART;
      const to = Math.min(end - first, POSTINGS_PER_PART);
      visit(this.#part.postings, at - first, to, kind);
      at = first + to;
    }
  }

  eachPosting(kinds: Mask, visit: Visit): void {
    if (!countOf(kinds)) return;
    const starts = this.#starts;
    for (let kind = kinds.indexOf(1); kind >= 0; kind = kinds[kind + 1] ? kind + 1 : kinds.indexOf(1, kind + 1))
      this.postingsOf(kind, visit, starts);
  }

  get #starts(): Uint32Array {
    return this.pages.crawl.cache.cached(`${this.table} starts`, () => startsOf(this.sizes));
  }

  /** For each page, its count of rows of these kinds. If they are most rows, it subtracts the other kinds instead. */
  #perPage(kinds: Mask): Uint32Array {
    const whole = this.#ints('per page');
    if (isFull(kinds)) return whole;
    const areMost = 2 * sumWhere(kinds, this.sizes) > this.#starts.at(-1)!;
    const counts = areMost ? whole.slice() : new Uint32Array(whole.length);
    const change = areMost ? -1 : 1;
    this.eachPosting(areMost ? negated(kinds) : kinds, (postings, from, to) => {
      for (let at = from; at < to; at++) counts[postings[at]!]! += change;
    });
    return counts;
  }

  *#passingKinds(filter: Filter, passedTests: Filter[]): Steps<Mask> {
    const { length } = this.sizes;
    if (isOfPage(filter)) return uniform(length, passedTests.includes(filter));
    if ('join' in filter) {
      const masks: Mask[] = [];
      for (const each of filter.filters) masks.push(yield* this.#passingKinds(each, passedTests));
      return combined(masks.length ? filter.join : 'and', masks, length);
    }
    if (this.table === 'links' && filter.column === 'target_id' && filter.test === 'in') {
      // The kinds are sorted by target, so one page's inlinks are found without testing every kind.
      const mask = maskOf(length);
      for (const value of filter.values) if (typeof value === 'number') mask.fill(1, ...this.kindsWith(value));
      return mask;
    }
    const facet = facetOf(this.table, filter.column);
    yield* this.facets[facet]!.pack([filter.column]);
    const values = yield* passingRows(this.facets[facet]!, filter);
    const isSame = !countOf(values) || isFull(values);
    return isSame
      ? uniform(length, values[0] === 1)
      : this.pages.crawl.cache.cached(`${this.table} ${JSON.stringify(filter)}`, () =>
          maskAt(values, this.placesIn(facet)),
        );
  }
}

type Visit = (postings: Uint32Array, from: number, to: number, kind: number) => void;

function addWhere(counts: Uint32Array, mask: Mask, more: Uint32Array): void {
  for (let at = 0; at < counts.length; at++) counts[at]! += mask[at]! * more[at]!;
}
