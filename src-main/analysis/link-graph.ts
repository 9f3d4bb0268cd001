import type { Db } from '../storage/database';
import { graphPages, outlinks, pageIds } from '../storage/graph';

export const EDGE = { followed: 1, costsNoClick: 2 } as const;
export const EDGE_BITS = 2;

/** A session's pages, numbered from 0 in the order of their ids, and the distinct ways from each to the others. */
export interface LinkGraph {
  ids: number[];
  isStart: Uint8Array;
  /** 1 for a page with a status. Only those hold PageRank. */
  isNode: Uint8Array;
  /** Page n's edges are `edges[first[n]]` up to `edges[first[n + 1]]`: the target's number, shifted, with `EDGE` flags. */
  first: Uint32Array;
  edges: Uint32Array;
  /** Distinct targets of links and redirects, whether they are pages or not. */
  outDegree: Uint32Array;
  /** Links from other pages, repeats included. */
  inlinkCount: Uint32Array;
}

export function loadLinkGraph(db: Db, sessionId: number): LinkGraph {
  const ids = pageIds(db, sessionId);
  const lowest = ids[0] ?? 0;
  const numbers = new Int32Array((ids.at(-1) ?? 0) - lowest + 1).fill(-1);
  ids.forEach((id, number) => (numbers[id - lowest] = number));
  const numberOf = (id: number) => numbers[id - lowest] ?? -1;

  const [isStart, isNode] = [new Uint8Array(ids.length), new Uint8Array(ids.length)];
  const [outDegree, inlinkCount] = [new Uint32Array(ids.length), new Uint32Array(ids.length)];
  const first = new Uint32Array(ids.length + 1);
  let edges = new Uint32Array(1024);
  let edgeCount = 0;

  for (const page of graphPages(db, sessionId)) {
    const source = numberOf(page.id);
    isStart[source] = page.isStart;
    isNode[source] = page.hasStatus;

    const targets = new Map<number, number>();
    for (const link of page.hasStatus ? outlinks(db, page.id) : []) {
      const id = Math.floor(link / 2);
      targets.set(id, (targets.get(id) ?? 0) | (link % 2 ? EDGE.followed : 0));
      if (id !== page.id && numberOf(id) >= 0) inlinkCount[numberOf(id)]!++;
    }
    if (page.redirectId !== null) targets.set(page.redirectId, EDGE.followed | EDGE.costsNoClick);
    targets.delete(page.id);
    outDegree[source] = targets.size;
    // A refresh takes the visitor there, so it counts for depth and orphans. It is no link, so it passes no rank.
    if (page.refreshId !== null) targets.set(page.refreshId, (targets.get(page.refreshId) ?? 0) | EDGE.costsNoClick);

    if (edgeCount + targets.size > edges.length)
      edges = new Uint32Array(
        edges.buffer.transfer(Math.ceil((edgeCount + targets.size) * 1.5) * edges.BYTES_PER_ELEMENT),
      );
    for (const [id, flags] of targets) if (numberOf(id) >= 0) edges[edgeCount++] = (numberOf(id) << EDGE_BITS) | flags;
    first[source + 1] = edgeCount;
  }
  return { ids, isStart, isNode, first, edges: edges.subarray(0, edgeCount), outDegree, inlinkCount };
}
