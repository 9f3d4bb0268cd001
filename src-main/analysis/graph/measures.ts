import type { Db } from '../../storage/database';
import { saveMetrics, type MeasuredPage } from '../../storage/pages/graph';
import { release } from '../../storage/memory';
import { clickDepths, UNREACHED } from './depth';
import { loadLinkGraph } from './link-graph';
import { partProgress, type ReportProgress } from '../running/progress';
import { pageRanks } from './pagerank';
import { pathParents } from './parents';
import { logTrimmer } from '../running/log-trimmer';

/** 0 to 100. PageRank and inbound count span orders of magnitude, so both go in by their logarithm. */
export function linkScore(pagerank: number, inbound: number, mostInbound: number, depth: number | null): number {
  const rankPart = Math.max(0, 1 + Math.log10(pagerank / 100) / 4);
  const inboundPart = mostInbound ? Math.log1p(inbound) / Math.log1p(mostInbound) : 0;
  const depthPart = depth === null ? 0 : Math.max(0, 1 - depth / 10);
  return Math.round(60 * rankPart + 25 * inboundPart + 15 * depthPart);
}

/** Works out and stores depth, inlink counts, orphans, PageRank and link score. */
export function measureLinks(db: Db, sessionId: number, reportProgress: ReportProgress): void {
  const graph = loadLinkGraph(db, sessionId, partProgress(reportProgress, 'graph', 0, 0.7));
  const { ids, isNode, inboundCount: inbound } = graph;
  const depths = clickDepths(graph, partProgress(reportProgress, 'graph', 0.7, 0.73));
  const ranks = pageRanks(graph, partProgress(reportProgress, 'graph', 0.73, 0.85));
  const parents = pathParents(graph, depths, ranks);
  graph.edges.release();
  const mostInbound = inbound.reduce((most, count, page) => (isNode[page] ? Math.max(most, count) : most), 0);

  function measured(page: number): MeasuredPage {
    const id = ids[page]!;
    const depth = depths[page] === UNREACHED ? null : depths[page]!;
    if (!isNode[page]) return { id, depth };
    const pagerank = ranks[page]!;
    const inboundCount = inbound[page]!;
    const metrics = {
      pagerank,
      inboundCount,
      inlinkCount: graph.inlinkCount[page]!,
      linkScore: linkScore(pagerank, inboundCount, mostInbound, depth),
      parentId: parents[page] || null,
      isOrphan: inboundCount === 0 && !graph.isStart[page],
    };
    return { id, depth, metrics };
  }
  const saving = partProgress(reportProgress, 'graph', 0.85, 1);
  const trimLog = logTrimmer(db, sessionId, reportProgress);
  for (const saved of saveMetrics(db, sessionId, ids.length, measured)) {
    saving(saved / ids.length);
    trimLog();
  }
  release(ids, graph.first, graph.outDegree, graph.inlinkCount, inbound, depths, ranks, parents);
  reportProgress('graph', 1);
}
