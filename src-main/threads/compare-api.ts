import type { Handlers } from '../../src-shared/calls/call';
import type { COMPARE_READS } from '../../src-shared/calls/compare';
import { getComparison } from '../storage/compare/comparisons';
import { listFixStates } from '../storage/compare/fix-states';
import { listHistory } from '../storage/compare/history';
import { getMigration } from '../storage/compare/migration';
import type { Db } from '../storage/database';

export const compareApi = (db: Db): Handlers<typeof COMPARE_READS> => ({
  getComparison: (pair) => getComparison(db, pair),
  listHistory: ({ projectId }) => listHistory(db, projectId),
  listFixStates: ({ projectId }) => listFixStates(db, projectId),
  getMigration: ({ sessionId }) => getMigration(db, sessionId),
  // Loaded only here, since the readers of spreadsheets would slow every start.
  readRedirectMap: async ({ redirectMap }) =>
    (await (await import('../analysis/migration/redirect-map')).readRedirectMap(redirectMap)).reading,
});
