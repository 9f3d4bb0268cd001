import type { Db } from '../storage/database';
import { saveMetrics } from '../storage/graph';
import { getSession } from '../storage/sessions';
import { audit } from './audit/audit';
import { clickDepths, UNREACHED } from './depth';
import { EDGE_BITS, loadLinkGraph } from './link-graph';
import { pageRanks } from './pagerank';

/** 0 to 100. PageRank and inbound count span orders of magnitude, so both go in by their logarithm. */
export function linkScore(pagerank: number, inbound: number, mostInbound: number, depth: number | null): number {
  const rankPart = Math.max(0, 1 + Math.log10(pagerank / 100) / 4);
  const inboundPart = mostInbound ? Math.log1p(inbound) / Math.log1p(mostInbound) : 0;
  const depthPart = depth === null ? 0 : Math.max(0, 1 - depth / 10);
  return Math.round(60 * rankPart + 25 * inboundPart + 15 * depthPart);
}

/** Works out and stores depth, inlink counts, orphans, PageRank and link score. */
function measureLinks(db: Db, sessionId: number): void {
  const graph = loadLinkGraph(db, sessionId);
  const depths = clickDepths(graph);
  const ranks = pageRanks(graph);
  const inbound = new Uint32Array(graph.ids.length);
  for (const edge of graph.edges) inbound[edge >>> EDGE_BITS]!++;
  const mostInbound = inbound.reduce((most, count, page) => (graph.isNode[page] ? Math.max(most, count) : most), 0);

  const results = graph.ids.values().map((id, page) => {
    const depth = depths[page] === UNREACHED ? null : depths[page]!;
    if (!graph.isNode[page]) return { id, depth };
    const [pagerank, inboundCount] = [ranks[page]!, inbound[page]!];
    const metrics = {
      pagerank,
      inboundCount,
      inlinkCount: graph.inlinkCount[page]!,
      linkScore: linkScore(pagerank, inboundCount, mostInbound, depth),
      isOrphan: inboundCount === 0 && !graph.isStart[page],
    };
    return { id, depth, metrics };
  });
  saveMetrics(db, sessionId, results);
}

/** Measures the link graph and audits the crawl. A completed crawl keeps its measures, so a change of rules repeats only the audit. */
export function analyse(db: Db, sessionId: number): void {
  if (getSession(db, sessionId).status !== 'completed') measureLinks(db, sessionId);
  audit(db, sessionId);
}
