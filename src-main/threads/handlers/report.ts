import type { Handlers } from '../../../src-shared/calls/call';
import type { CheckedInput } from '../../../src-shared/calls/contract';
import type { REPORT_READS, REPORT_STORE_CALLS } from '../../../src-shared/calls/report';
import { siteTreeSchema } from '../../../src-shared/calls/structure';
import { SilkmapError } from '../../../src-shared/errors';
import { LIMITS } from '../../../src-shared/limits';
import type { StatedFix } from '../../../src-shared/report/material';
import { rulesOf } from '../../storage/audit/rules';
import { stateOfFix } from '../../storage/compare/fix-states';
import { readSinceLastCrawl } from '../../storage/compare/since-last';
import type { Db } from '../../storage/database';
import { readAudit, readChecks, readFix, readFixes } from '../../storage/segments/results';
import type { Scanner } from '../../storage/tables/scanner';
import { countPages } from '../../storage/tables/tallies';
import { getPreferences } from '../../storage/workspace/preferences';
import { editReport, reportEditsOf } from '../../storage/workspace/report-edits';
import { getSession } from '../../storage/workspace/sessions';
import type { StructureHandlers } from './structure';
import { judgesTiming } from '../../analysis/checks/declarations';

export function reportReadHandlers(scanner: Scanner, structure: StructureHandlers): Handlers<typeof REPORT_READS> {
  const { db } = scanner;

  /** A crawl of an earlier version has no click paths, and its report goes without the picture. */
  async function siteMapOf(wanted: CheckedInput<'getAudit'>) {
    try {
      return await structure.getSiteTree(siteTreeSchema.parse({ ...wanted, colour: 'indexability' }));
    } catch (error) {
      if (error instanceof SilkmapError && error.kind === 'conflict') return null;
      throw error;
    }
  }

  return {
    async getReportMaterial({ withSiteMap, sessionId, segment }) {
      const wanted = { sessionId, segment };
      const audit = await readAudit(scanner, wanted);
      if (!audit)
        throw new SilkmapError(
          'conflict',
          `Session ${sessionId} has no audit yet; let its crawl finish, or analyse it.`,
        );
      const session = getSession(db, sessionId);
      const all = await readFixes(scanner, wanted);
      const fixes: StatedFix[] = [];
      for (const { id } of all.slice(0, LIMITS.reportFixes)) {
        fixes.push({ ...(await readFix(scanner, { ...wanted, fixId: id })), ...stateOfFix(db, id) });
      }
      const { accent, logo } = getPreferences(db);
      return {
        session,
        audit,
        fixes,
        fixCount: all.length,
        checks: await readChecks(scanner, wanted),
        rules: rulesOf(db, session.projectId),
        outcomes: await countPages(scanner, wanted),
        sinceLastCrawl: await readSinceLastCrawl(scanner, wanted, judgesTiming),
        siteMap: withSiteMap ? await siteMapOf(wanted) : null,
        brand: { accent, logo },
      };
    },
  };
}

export const reportStoreHandlers = (db: Db): Handlers<typeof REPORT_STORE_CALLS> => ({
  getReportEdits: ({ projectId }) => reportEditsOf(db, projectId),
  editReport: (edit) => editReport(db, edit),
});
