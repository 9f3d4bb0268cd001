import type { AuditSummary } from '../../../src-shared/audit/model';
import type { HistoryEntry } from '../../../src-shared/compare/model';
import { CUT_SHORT, cutShort } from '../../../src-shared/compare/health-change';
import { rulesOf } from '../audit/rules';
import type { Db } from '../database';
import { isImportedSql } from '../workspace/imported';

export const isWhole = (summary: string): string => `NOT EXISTS (SELECT 1 FROM json_each(${summary}, '$.trust.notes')
  WHERE value ->> 'kind' IN ('${[...CUT_SHORT].join("', '")}'))`;

/** A project's audited crawls. A migration check is no crawl of the site. */
export const auditedCrawls = (projectId: string): string => `SELECT s.id, started_at, start_url, site, config, summary,
    ${isImportedSql('s')} AS is_imported
  FROM sessions s CROSS JOIN audits a ON a.session_id = s.id AND a.is_current = 1
  WHERE project_id = ${projectId} AND NOT is_deleted AND NOT EXISTS (SELECT 1 FROM migration_rows WHERE session_id = s.id)`;

/** Those, and the crawls that a schedule has removed. */
export const crawlsInHistory = (projectId: string): string => `
  SELECT id, started_at, start_url, site, summary, 0 AS is_removed FROM (${auditedCrawls(projectId)})
  UNION ALL SELECT crawl_number, started_at, start_url, site, summary, 1 FROM removed_crawls
    WHERE project_id = ${projectId} AND crawl_number NOT IN (SELECT id FROM sessions WHERE NOT is_deleted)`;

/** Keeps a crawl's figures for History, before the crawl is removed. */
export function keepInHistory(db: Db, sessionId: number): void {
  const sql = `INSERT OR REPLACE INTO removed_crawls (crawl_number, project_id, started_at, start_url, site, summary)
    SELECT s.id, project_id, started_at, start_url, site, summary
    FROM sessions s JOIN audits a ON a.session_id = s.id AND a.is_current = 1 WHERE s.id = ?`;
  db.run(sql, sessionId);
}

export function listHistory(db: Db, projectId: number): HistoryEntry[] {
  // This throws if the project does not exist.
  rulesOf(db, projectId);
  const sql = `SELECT id AS sessionId, started_at AS startedAt, site, is_removed AS isRemoved, summary
    FROM (${crawlsInHistory('@projectId')}) ORDER BY id`;
  return db
    .all<{ sessionId: number; startedAt: string; site: string; isRemoved: number; summary: string }>(sql, { projectId })
    .map(({ summary, ...crawl }) => {
      const audit = JSON.parse(summary) as AuditSummary;
      const { health, pages, indexablePages, fixCounts } = audit;
      return {
        ...crawl,
        isRemoved: crawl.isRemoved === 1,
        isWhole: !cutShort(audit),
        health: health.score,
        method: health.method,
        pages,
        indexablePages,
        fixCounts,
      };
    });
}

/** The last audited crawl of the same site, in the same project and mode, before this one. Another crawler's export counts as the oldest. */
export function crawlBefore(db: Db, sessionId: number): number | undefined {
  const sql = `SELECT c.id FROM sessions own, (${auditedCrawls('(SELECT project_id FROM sessions WHERE id = @sessionId)')}) c
    WHERE own.id = @sessionId AND c.id < own.id AND c.site = own.site AND c.config ->> 'mode' = own.config ->> 'mode'
      AND c.summary ->> 'htmlPages' > 0 AND (c.is_imported OR NOT ${isImportedSql('own')})
    ORDER BY c.is_imported, c.id DESC`;
  return db.value(sql, { sessionId });
}

/** Differs whenever a project's history, the states of its fixes or a session's comparisons do. */
export function projectStamp(db: Db, sessionId: number): string {
  const sql = `SELECT json_array(project_id, (SELECT max(compared_at) FROM comparisons WHERE session_id = s.id),
      (SELECT total(a.id * o.project_id) FROM audits a JOIN sessions o ON o.id = a.session_id WHERE is_current = 1),
      (SELECT json_array(max(changed_at), max(verification ->> 'verifiedAt'), count(verification))
        FROM fix_state_rows t WHERE t.project_id = s.project_id),
      (SELECT max(decided_at) FROM fix_decisions d WHERE d.project_id = s.project_id))
    FROM sessions s WHERE id = ?`;
  return db.value(sql, sessionId);
}
