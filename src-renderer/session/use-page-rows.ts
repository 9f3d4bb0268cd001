import { useQueries, type UseQueryResult } from '@tanstack/react-query';
import { useCallback } from 'react';
import type { Row as PageRow } from '../../src-shared/tables/column';
import { is } from '../../src-shared/tables/query';
import { call } from '../app/client';
import { rowsKey } from '../app/queries';
import type { PagesView } from '../app/route';
import { FIELDS } from './page-columns';

const BLOCK = 100;

/** Loads the blocks of rows that cover two positions in the table. `positions` gives each row's place in the whole. */
export function usePageRows({ sessionId, outcome, sort }: PagesView, first: number, last: number) {
  const firstBlock = Math.floor(first / BLOCK);
  const combine = useCallback(
    (blocks: UseQueryResult<PageRow[]>[]) => ({
      rows: blocks.flatMap(({ data = [] }) => data),
      positions: blocks.flatMap(({ data = [] }, block) => data.map((_, row) => (firstBlock + block) * BLOCK + row)),
      error: blocks.find(({ error }) => error)?.error,
    }),
    [firstBlock],
  );
  const offsets = Array.from(
    { length: Math.floor(last / BLOCK) - firstBlock + 1 },
    (_, block) => (firstBlock + block) * BLOCK,
  );
  return useQueries({
    combine,
    queries: offsets.map((offset) => ({
      queryKey: [...rowsKey(sessionId), 'pages', outcome, sort, offset],
      queryFn: async () =>
        (await call('listRows', {
          query: { sessionId, table: 'pages', filter: outcome && is('outcome', outcome), sort },
          offset,
          limit: BLOCK,
          columns: FIELDS,
        }))!.rows,
      gcTime: 10_000,
    })),
  });
}
