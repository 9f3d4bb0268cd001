import { EDGE, EDGE_BITS } from './edges';
import type { LinkGraph } from './link-graph';
import type { ReportPartProgress } from '../running/progress';

export const UNREACHED = -1;

/** The fewest clicks from a start URL to each page. */
export function clickDepths({ ids, isStart, first, edges }: LinkGraph, reportProgress: ReportPartProgress): Int32Array {
  const depths = new Int32Array(ids.length).fill(UNREACHED);
  let level = [...isStart.keys().filter((page) => isStart[page])];
  for (const page of level) depths[page] = 0;

  let visited = 0;
  for (let depth = 0; level.length; depth++) {
    const next: number[] = [];
    // The loop also visits the pages that redirects add to this level as it goes.
    for (const page of level) {
      if (depths[page] !== depth) continue;
      reportProgress(++visited / ids.length);
      for (let at = first[page]!; at < first[page + 1]!; at++) {
        const target = edges.at(at) >>> EDGE_BITS;
        const reachedAt = edges.at(at) & EDGE.costsNoClick ? depth : depth + 1;
        if (depths[target] !== UNREACHED && depths[target]! <= reachedAt) continue;
        depths[target] = reachedAt;
        (reachedAt === depth ? level : next).push(target);
      }
    }
    level = next;
  }
  return depths;
}
