import { z } from 'zod';
import type {
  Audit,
  AuditRule,
  CheckResult,
  DuplicateCluster,
  Finding,
  Fix,
  FixDetail,
  TlsInspection,
} from '../audit/model';
import { pattern } from '../settings';
import { oneSession, returning, rowId, sessionId } from './call';

const oneFix = z.strictObject({ sessionId, fixId: rowId });

/** Before a session is audited, and again while its crawl goes on, `getAudit` answers null and the lists are empty. */
export const AUDIT_READS = {
  getAudit: returning<Audit | null>().from(oneSession),
  /** Most important first. */
  listFixes: returning<Fix[]>().from(oneSession),
  getFix: returning<FixDetail>().from(oneFix),
  /** In Markdown. */
  getFixTicket: returning<string>().from(oneFix),
  /** In the order of their topics. */
  listChecks: returning<CheckResult[]>().from(oneSession),
  /** Most severe first. */
  listPageFindings: returning<Finding[]>().from(z.strictObject({ sessionId, pageId: rowId })),
  /** The largest first, each with its first pages. With `pageId`, only those that hold the page. */
  listClusters: returning<{ total: number; clusters: DuplicateCluster[] }>().from(
    z.strictObject({
      sessionId,
      kind: z.enum(['exact', 'near']).optional(),
      pageId: rowId.optional(),
      offset: z.int().nonnegative().default(0),
      limit: z.int().min(1).max(200).default(50),
    }),
  ),
  /** The site's own hosts first. */
  listInspections: returning<(TlsInspection & { isInternal: boolean })[]>().from(
    z.strictObject({ sessionId, limit: z.int().min(1).max(1000).default(200) }),
  ),
  listAuditRules: returning<AuditRule[]>().from(z.strictObject({ projectId: rowId })),
};

export const AUDIT_CALLS = {
  /**
   * Replaces the project's rule for that check and pattern, and returns all its rules. A rule that neither mutes nor
   * sets a threshold is removed. `analyseSession` then applies them to a crawl.
   */
  setAuditRule: returning<AuditRule[]>().from(
    z.strictObject({
      projectId: rowId,
      rule: z.strictObject({
        checkId: z.string().max(100),
        pattern: pattern.nullable().default(null),
        muted: z.boolean().default(false),
        thresholds: z.record(z.string().max(100), z.number('must be a number')).default({}),
      }),
    }),
  ),
};
