import { release } from '../../storage/memory';
import { UNREACHED } from './depth';
import { EDGE, EDGE_BITS } from './edges';
import type { LinkGraph } from './link-graph';

/**
 * For each page, the id of the page before it on a shortest click path, or 0. Where there are several such pages, it is
 * the one that has the most PageRank for each of its links, which is seldom a page that lists everything.
 */
export function pathParents(graph: LinkGraph, depths: Int32Array, ranks: Float64Array): Uint32Array {
  const { ids, isStart, first, edges, outDegree } = graph;
  const parents = new Uint32Array(ids.length);
  const bestShare = new Float64Array(ids.length);
  const placed = [...isStart.keys().filter((page) => isStart[page])];
  for (let page = 0; page < ids.length; page++) {
    if (depths[page] === UNREACHED) continue;
    const share = ranks[page]! / (outDegree[page] || 1);
    for (let at = first[page]!; at < first[page + 1]!; at++) {
      const target = edges.at(at) >>> EDGE_BITS;
      if (depths[target] !== depths[page]! + 1 || (parents[target] && share <= bestShare[target]!)) continue;
      if (!parents[target]) placed.push(target);
      parents[target] = ids[page]!;
      bestShare[target] = share;
    }
  }
  release(bestShare);
  // Redirects and frames are followed outward from the pages that have a place already, so a loop of them makes no circle.
  for (const page of placed) {
    for (let at = first[page]!; at < first[page + 1]!; at++) {
      const target = edges.at(at) >>> EDGE_BITS;
      if (!(edges.at(at) & EDGE.costsNoClick) || parents[target] || isStart[target]) continue;
      if (depths[target] !== depths[page]) continue;
      parents[target] = ids[page]!;
      placed.push(target);
    }
  }
  return parents;
}
