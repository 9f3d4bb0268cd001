import type { Db } from '../../storage/database';
import {
  graphPages,
  isFollowed,
  lastUrlId,
  linkCount,
  pageIds,
  relatedPairs,
  type GraphPage,
} from '../../storage/pages/graph';
import { release } from '../../storage/memory';
import type { ReportPartProgress } from '../running/progress';
import { memoised } from '../site/collections';
import { EDGE, EDGE_BITS, Edges } from './edges';

/** A session's pages, numbered from 0 in the order of their ids, and the distinct links and redirects between them. */
export interface LinkGraph {
  ids: Uint32Array;
  isStart: Uint8Array;
  /** 1 for a page with a status. Only those hold PageRank. */
  isNode: Uint8Array;
  /** Page n's edges are those from `first[n]` up to `first[n + 1]`. */
  first: Uint32Array;
  edges: Edges;
  /** Distinct targets of links and redirects, whether they are pages or not. */
  outDegree: Uint32Array;
  /** The edges that lead to it. */
  inboundCount: Uint32Array;
  /** Links from other pages, repeats included. */
  inlinkCount: Uint32Array;
}

/**
 * What is kept for each URL while the graph is built, side by side so that a link costs one trip to memory. `number` is
 * one more than its page's, `source` is the id of the last page that led to it, and `edge` is where that edge is.
 */
const NOTE = { number: 0, source: 1, edge: 2, repeats: 3, fields: 4 } as const;

/** Stands for the place of a link that no crawl stored. */
export const ADDED_LINK = { followed: -1, unfollowed: -2 } as const;

/** Makes the graph that of a changed site. */
export interface GraphChanges {
  /** Changes a page in place. It returns false if the page's own content is gone, with its frames and alternates. */
  change(page: GraphPage): boolean;
  /** The most links that it adds in all, and the highest id that it gives to a target. */
  addedLinks: number;
  lastId: number;
}

export function loadLinkGraph(
  db: Db,
  sessionId: number,
  reportProgress: ReportPartProgress,
  changes?: GraphChanges,
): LinkGraph {
  const ids = pageIds(db, sessionId);
  const counts = () => new Uint32Array(ids.length);
  const isStart = new Uint8Array(ids.length);
  const isNode = new Uint8Array(ids.length);
  const outDegree = counts();
  const inboundCount = counts();
  const inlinkCount = counts();
  const first = new Uint32Array(ids.length + 1);
  const related = relatedPairs(db, sessionId);
  let nextRelated = 0;
  const mostEdges = linkCount(db, sessionId) + (changes?.addedLinks ?? 0) + 2 * ids.length + related.length;
  const edges = new Edges(mostEdges, ids.length);
  // This spans other sessions' ids too, but the operating system allocates only the part that is written to.
  const notes = new Uint32Array(((changes?.lastId ?? lastUrlId(db)) + 1) * NOTE.fields);
  ids.forEach((id, number) => (notes[id * NOTE.fields + NOTE.number] = number + 1));
  const flagsAt = memoised((placeId: number) =>
    (placeId < 0 ? placeId === ADDED_LINK.followed : isFollowed(db, placeId)) ? EDGE.followed : 0,
  );

  /** Returns 1 if the source had no edge to this target before, and otherwise 0. */
  function connect(sourceId: number, targetId: number, flags: number): number {
    const note = targetId * NOTE.fields;
    const number = notes[note + NOTE.number]!;
    if (notes[note + NOTE.source] === sourceId) {
      if (number) edges.addFlags(notes[note + NOTE.edge]!, flags);
      return 0;
    }
    notes[note + NOTE.source] = sourceId;
    if (number) {
      notes[note + NOTE.edge] = edges.count;
      edges.push(number - 1, flags);
    }
    return 1;
  }

  function add(source: number, page: GraphPage): void {
    const hasContent = changes?.change(page) ?? true;
    const { id, redirectId, refreshId } = page;
    const [links, places] = page.links;
    isStart[source] = page.isStart;
    isNode[source] = page.hasStatus;
    let targets = 0;
    let placeId = 0;
    let flags = 0;
    for (let at = 0; at < links.length; at++) {
      const target = links[at]!;
      if (target === id) continue;
      if (places[at] !== placeId) {
        placeId = places[at]!;
        flags = flagsAt(placeId);
      }
      targets += connect(id, target, flags);
      notes[target * NOTE.fields + NOTE.repeats]!++;
    }
    if (redirectId && redirectId !== id) targets += connect(id, redirectId, EDGE.followed | EDGE.costsNoClick);
    outDegree[source] = targets;
    // A refresh takes the visitor there, so it counts for depth and orphans. It is no link, so it passes no rank.
    if (refreshId) connect(id, refreshId, EDGE.costsNoClick);
    // So do frames, and AMP and mobile versions, which are shown with the page or in its place.
    for (; related[nextRelated]?.sourceId === id; nextRelated++)
      if (hasContent) connect(id, related[nextRelated]!.targetId, EDGE.costsNoClick);
    first[source + 1] = edges.count;
  }

  let source = 0;
  for (const page of graphPages(db, sessionId)) {
    reportProgress(source / ids.length);
    add(source++, page);
  }
  for (let at = 0; at < edges.count; at++) inboundCount[edges.at(at) >>> EDGE_BITS]!++;
  ids.forEach((id, number) => (inlinkCount[number] = notes[id * NOTE.fields + NOTE.repeats]!));
  release(notes);
  return { ids, isStart, isNode, first, edges, outDegree, inboundCount, inlinkCount };
}
