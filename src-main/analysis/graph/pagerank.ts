import { release } from '../../storage/memory';
import { EDGE, EDGE_BITS } from './edges';
import type { LinkGraph } from './link-graph';
import type { ReportPartProgress } from '../running/progress';

const DAMPING = 0.85;
const TOLERANCE = 1e-6;

/** PageRank with the top page at 100. A page's rank is divided among all its targets, but only a followed link to a fetched page passes its share on. */
export function pageRanks(
  { isNode, first, edges, outDegree }: LinkGraph,
  reportProgress: ReportPartProgress,
): Float64Array {
  const pages = isNode.length;
  const nodes = isNode.reduce((sum, each) => sum + each, 0);
  let rank = new Float64Array(pages);
  for (let page = 0; page < pages; page++) if (isNode[page]) rank[page] = 1 / nodes;
  let next = new Float64Array(pages);

  let change = Infinity;
  while (change >= TOLERANCE) {
    // The change falls by about the same factor in each round.
    reportProgress(Math.max(0, Math.log(change) / Math.log(TOLERANCE)));
    let dangling = 0;
    next.fill(0);
    for (let page = 0; page < pages; page++) {
      if (outDegree[page] === 0) dangling += rank[page]!;
      const share = rank[page]! / outDegree[page]!;
      for (let at = first[page]!, end = first[page + 1]!; at < end; at++) {
        const edge = edges.at(at);
        if (edge & EDGE.followed) next[edge >>> EDGE_BITS]! += share;
      }
    }
    const base = (1 - DAMPING + DAMPING * dangling) / nodes;
    change = 0;
    for (let page = 0; page < pages; page++) {
      next[page] = isNode[page] ? base + DAMPING * next[page]! : 0;
      change += Math.abs(next[page]! - rank[page]!);
    }
    const previous = rank;
    rank = next;
    next = previous;
  }
  const top = rank.reduce((most, each) => Math.max(most, each), Number.MIN_VALUE);
  // Rounded because the last bits of a sum depend on the order in which pages were found.
  for (let page = 0; page < pages; page++) rank[page] = Math.round((rank[page]! / top) * 1e10) / 1e8;
  release(next);
  return rank;
}
