import type { Folder, FolderEntry, ValueTally } from '../../../src-shared/calls/explore';
import type { CheckedInput } from '../../../src-shared/contract';
import type { Filter } from '../../../src-shared/tables/query';
import { bisect, decodeInts, encodeInts, gathered, type Steps } from './arrays';
import { amountsOf, passing, valueTallies } from './flat';
import type { Frame } from './frame';
import { through } from './masks';
import { textStarts } from './text-ranks';

/** Where the folders of a URL end. The first is its origin's. */
function slashesOf(url: string): number[] {
  const slashes = [];
  const end = url.includes('?') ? url.indexOf('?') : url.length;
  for (let at = url.indexOf('//') + 1; (at = url.indexOf('/', at + 1)) >= 0 && at < end;) slashes.push(at);
  return slashes;
}

export const isFolder = (path: string): boolean =>
  !path || (path.includes('//') && slashesOf(path).at(-1) === path.length - 1);

/**
 * In the order of their URLs, the pages of a folder lie together. For each place in that order this keeps the page,
 * how many folders it is in, and how many of those it shares with the page before.
 */
export function* packFolders(pages: Frame): Steps {
  yield* pages.pack(['url']);
  const { shelf } = pages.settled;
  yield* shelf.ensure('folders', function* () {
    const { codes } = pages.coded('url');
    const bytes = yield* pages.wholeText('url');
    const [starts, order] = [textStarts(bytes, codes.length), new Uint32Array(codes.length)];
    codes.forEach((code, row) => (order[code - 2] = row));
    const [levels, shared] = [new Uint32Array(codes.length), new Uint32Array(codes.length)];
    for (let at = 0, before = ''; at < order.length; at++) {
      const url = bytes.toString('latin1', starts[order[at]!], starts[order[at]! + 1]);
      let same = 0;
      while (same < url.length && url.charCodeAt(same) === before.charCodeAt(same)) same++;
      const slashes = slashesOf(url);
      levels[at] = slashes.length;
      shared[at] = slashes.findLastIndex((slash) => slash < same) + 1;
      before = url;
      if (at % 50_000 === 0) yield at / order.length;
    }
    for (const [name, values] of Object.entries({ order, levels, shared }))
      shelf.put(`folders/${name}`, encodeInts(values));
  });
}

interface Entry {
  from: number;
  to: number;
  size: number;
}

/** What is known of each page, in the order of the URLs. */
interface Sorted {
  levels: Uint32Array;
  shared: Uint32Array;
  mask: Uint8Array;
  amounts: Float64Array;
  codes: Uint32Array;
}

type Wanted = CheckedInput<'listFolder'>;

/** The largest entries between two places, and the tallies by code of all the entries together. */
function survey(
  sorted: Sorted,
  first: number,
  end: number,
  codeCount: number,
  { folder, order, foldersOnly, limit }: Wanted,
) {
  const { levels, shared, mask, amounts, codes } = sorted;
  const level = slashesOf(folder).length;
  const [counts, sums] = [new Uint32Array(codeCount), new Float64Array(codeCount)];
  const largest: Entry[] = [];
  const trim = () => largest.sort((a, b) => b.size - a.size || a.from - b.from).splice(limit);
  let [among, least] = [0, -1];
  for (let from = first, to = first; from < end; from = to) {
    to = from + 1;
    if (levels[from] === level && foldersOnly) continue;
    let count = 0;
    let sum = 0;
    while (to < end && shared[to]! > level) to++;
    for (let at = from; at < to; at++) {
      if (!mask[at]) continue;
      count++;
      sum += amounts[at]!;
      counts[codes[at]!]!++;
      sums[codes[at]!]! += amounts[at]!;
    }
    if (!count) continue;
    among++;
    const size = order === 'sum' ? sum : count;
    if (size > least && largest.push({ from, to, size }) > 2 * limit) least = trim()[0]!.size;
  }
  trim();
  return { largest, among, counts, sums };
}

/** Moves an entry's pages from the tallies of all to tallies of its own. */
function takeOut(
  { mask, amounts, codes }: Sorted,
  { from, to }: Entry,
  all: { counts: Uint32Array; sums: Float64Array },
) {
  const [counts, sums] = [new Uint32Array(all.counts.length), new Float64Array(all.counts.length)];
  for (let at = from; at < to; at++) {
    counts[codes[at]!]! += mask[at]!;
    sums[codes[at]!]! += mask[at]! * amounts[at]!;
  }
  counts.forEach((count, code) => {
    all.counts[code]! -= count;
    all.sums[code] = Math.max(0, all.sums[code]! - sums[code]!);
  });
  return { counts, sums };
}

const totalled = (mix: ValueTally[]) => ({
  count: mix.reduce((total, { count }) => total + count, 0),
  sum: mix.reduce((total, { sum }) => total + sum, 0),
  mix,
});

/** Each entry has a tally for every value, so a column with more is left to a scan. */
const MOST_MIXED = 2000;

export function* listPackedFolder(pages: Frame, filter: Filter, wanted: Wanted): Steps<Folder | undefined> {
  const { folder, mix } = wanted;
  yield* pages.pack(['url', 'pagerank', mix]);
  const coded = pages.coded(mix);
  if (coded.codeCount > MOST_MIXED) return undefined;
  yield* packFolders(pages);
  const { shelf } = pages.settled;
  const ints = (name: string) => shelf.load(`folders/${name}`, decodeInts);
  const [order, { keys }] = [ints('order'), pages];
  const sorted: Sorted = {
    mask: yield* shelf.shared(`folders ${JSON.stringify(filter)}`, function* () {
      return through(yield* passing(pages, filter), order);
    }),
    levels: ints('levels'),
    shared: ints('shared'),
    amounts: shelf.cached('folders amounts', () => amountsInOrder(amountsOf(pages, 'pagerank'), order)),
    codes: shelf.cached(`folders by ${mix}`, () => gathered(coded.codes, order)),
  };
  const urlAt = (at: number) => shelf.db.value<string>('SELECT url FROM urls WHERE id = ?', keys[order[at]!]);
  const first = bisect(order.length, (at) => urlAt(at) < folder);
  const end = bisect(order.length, (at) => urlAt(at).slice(0, folder.length) <= folder);
  const { largest, among, ...all } = survey(sorted, first, end, coded.codeCount, wanted);
  const level = slashesOf(folder).length;
  const entries = largest.map((entry): FolderEntry => {
    const url = urlAt(entry.from);
    const slash = slashesOf(url)[level];
    const { counts, sums } = takeOut(sorted, entry, all);
    const named = slash
      ? { path: url.slice(0, slash + 1), pageId: null }
      : { path: url, pageId: keys[order[entry.from]!]! };
    return { ...named, ...totalled(valueTallies(coded, counts, sums)) };
  });
  return { entries, rest: { entries: among - entries.length, ...totalled(valueTallies(coded, all.counts, all.sums)) } };
}

function amountsInOrder(amounts: Float64Array, order: Uint32Array): Float64Array {
  const sorted = new Float64Array(order.length);
  for (let at = 0; at < order.length; at++) sorted[at] = amounts[order[at]!]!;
  return sorted;
}
