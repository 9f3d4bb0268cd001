import type { PageGroup } from '../../../src-shared/structure/groups';
import type { FlowGroup } from '../../../src-shared/structure/model';
import type { PageValues } from '../../storage/structure/page-values';
import { EDGE, EDGE_BITS } from './edges';
import type { LinkGraph } from './link-graph';

/** Divides each page's PageRank among its outlinks, as PageRank itself does, and adds that up between groups of pages. */
export function linkFlow(graph: LinkGraph, values: PageValues, groups: PageGroup[], hasClicks: boolean): FlowGroup[] {
  const { ids, first, edges, outDegree } = graph;
  const total = ids.reduce((sum, id) => sum + values.pagerank[id]!, 0) || 1;
  const flows = groups.map((group): FlowGroup => ({
    ...group,
    pageCount: 0,
    pagerankShare: 0,
    clicks: hasClicks ? 0 : null,
    passes: groups.map(() => 0),
    loses: 0,
  }));
  const groupOfPage = Uint8Array.from(ids, (id) => values.groups[id]!);
  ids.forEach((id, page) => {
    const flow = flows[groupOfPage[page]! - 1];
    if (!flow) return;
    const share = values.pagerank[id]! / total;
    flow.pageCount++;
    flow.pagerankShare += share;
    if (flow.clicks !== null) flow.clicks += values.clicks[id]!;
    let lost = outDegree[page]!;
    const perLink = lost && share / lost;
    for (let at = first[page]!; at < first[page + 1]!; at++) {
      const target = groupOfPage[edges.at(at) >>> EDGE_BITS]!;
      if (!target || !(edges.at(at) & EDGE.followed)) continue;
      flow.passes[target - 1]! += perLink;
      lost--;
    }
    flow.loses += lost * perLink;
  });
  return flows;
}
