import type { Severity } from '../../../src-shared/audit/model';
import type { Comparison, ComparisonSummary, FixChange, PageChange } from '../../../src-shared/compare/model';
import type { Db } from '../database';
import type { CrawlReader, StoredCause } from './crawl-reader';
import { LATER_CHECK } from './later-check';

const ROWS_AT_ONCE = 5000;

const isCurrentAudit = (column: string) => `(SELECT is_current FROM audits WHERE id = comparisons.${column}) IS 1`;
const AUDITS_ARE_CURRENT = `${isCurrentAudit('audit_id')} AND ${isCurrentAudit('baseline_audit_id')}`;

const KNOWS_LATER_CHECK = `compared_at >= coalesce((SELECT finished_at FROM sessions WHERE id = ${LATER_CHECK}), '')`;

export const CURRENT_COMPARISON = `(SELECT max(id) FROM comparisons
  WHERE session_id = @sessionId AND baseline_id = @baselineSessionId AND summary IS NOT NULL
    AND ${AUDITS_ARE_CURRENT} AND ${KNOWS_LATER_CHECK})`;

export function getComparison(db: Db, pair: { sessionId: number; baselineSessionId: number }): Comparison | null {
  const { sessionId, baselineSessionId } = pair;
  const sql = `SELECT summary, compared_at AS comparedAt FROM comparisons WHERE id = ${CURRENT_COMPARISON}`;
  const row = db.get<{ summary: string; comparedAt: string }>(sql, { sessionId, baselineSessionId });
  if (!row) return null;
  const summary = JSON.parse(row.summary) as ComparisonSummary;
  return {
    sessionId,
    baselineSessionId,
    ...summary,
    // A comparison that format 1 stored has none of these.
    pages: { ...summary.pages, moved: summary.pages.moved ?? 0 },
    fileChanges: summary.fileChanges ?? [],
    unrequested: summary.unrequested ?? 0,
    comparedAt: row.comparedAt,
  };
}

/** The URL rules of two crawls' last comparison, even if either has been audited again since. */
export function lastMapOf(db: Db, sessionId: number, baselineSessionId: number): string[] {
  const sql = `SELECT summary -> 'map' FROM comparisons WHERE session_id = ? AND baseline_id = ? AND summary IS NOT NULL
    ORDER BY id DESC LIMIT 1`;
  return JSON.parse(db.value<string | undefined>(sql, sessionId, baselineSessionId) ?? '[]') as string[];
}

function* purge(db: Db, ids: number[]): Generator<void> {
  for (const id of ids) {
    for (const table of ['change_rows', 'fix_change_rows', 'regression_rows']) {
      const sql = `DELETE FROM ${table} WHERE id IN (SELECT id FROM ${table} WHERE comparison_id = ? LIMIT ${ROWS_AT_ONCE})`;
      while (db.write(() => db.run(sql, id).changes)) yield;
    }
    db.run('DELETE FROM comparisons WHERE id = ?', id);
  }
}

/** Writes one comparison, for the owner of the later session. Readers see the one before it until `publish`. */
export class ComparisonWriter {
  readonly #db: Db;
  readonly #fixesByCheck = new Map<string, Map<number | string, number | null>>();
  readonly #id: number;
  #waiting: [sql: string, ...values: unknown[]][] = [];

  constructor(
    private readonly before: CrawlReader,
    private readonly after: CrawlReader,
  ) {
    this.#db = after.db;
    const sql = `INSERT INTO comparisons
       (session_id, baseline_id, audit_id, baseline_audit_id, summary, compared_at)
     VALUES (?, ?, ?, ?, NULL, NULL) RETURNING id`;
    this.#id = this.#db.value(sql, after.sessionId, before.sessionId, after.auditId, before.auditId);
  }

  page(kind: PageChange, oldId: number | undefined, newId: number | undefined, fields: number): void {
    this.#add(
      `INSERT INTO change_rows (comparison_id, kind, old_id, new_id, fields)
     VALUES (?, ?, ?, ?, ?)`,
      kind,
      oldId,
      newId,
      fields,
    );
  }

  fix(kind: FixChange, oldId: number | undefined, newId: number | undefined): void {
    this.#add(
      `INSERT INTO fix_change_rows (comparison_id, kind, old_id, new_id)
     VALUES (?, ?, ?, ?)`,
      kind,
      oldId,
      newId,
    );
  }

  /** `at` is the id of one of the later crawl's URLs, or a URL that it lacks. The audit's fix for it, if any, is its cause. */
  regression(checkId: string, severity: Severity, at: number | string, detail: string): void {
    const [urlId, url] = typeof at === 'number' ? [at, null] : [null, at];
    const fixId = this.#fixesOf(checkId).get(at);
    const sql = `INSERT INTO regression_rows (comparison_id, check_id, severity, url_id, url, detail, fix_id)
      VALUES (?, ?, ?, ?, ?, ?, ?)`;
    this.#add(sql, checkId, severity, urlId, url, detail, fixId ?? null);
  }

  /** Copies a cause's finding at a URL, given by its id or else itself. */
  finding({ id }: StoredCause, at: number | string): void {
    const place = typeof at === 'number' ? 'url_id' : 'coalesce(f.url, (SELECT url FROM urls WHERE id = url_id))';
    const sql = `INSERT INTO regression_rows (comparison_id, check_id, severity, url_id, url, detail, fix_id)
     SELECT ?, check_id, severity, url_id, f.url, coalesce(f.detail, c.detail), fix_id
      FROM cause_rows c CROSS JOIN finding_rows f ON cause_id = c.id WHERE c.id = ? AND ${place} = ? LIMIT 1`;
    this.#add(sql, id, at);
  }

  publish(summary: ComparisonSummary): void {
    const db = this.#db;
    this.#flush();
    const sql = 'UPDATE comparisons SET summary = ?, compared_at = ? WHERE id = ?';
    db.run(sql, JSON.stringify(summary), new Date().toISOString(), this.#id);
    // An outdated comparison with another baseline stays until it is made again, since it holds the user's URL rules.
    const outdated =
      'SELECT id FROM comparisons WHERE session_id = ? AND id <> ? AND (baseline_id = ? OR summary IS NULL)';
    Array.from(purge(db, db.column(outdated, this.after.sessionId, this.#id, this.before.sessionId)));
  }

  /** The fix of each of a check's findings in the later crawl, by the id of its URL, or else the URL itself. */
  #fixesOf(checkId: string): Map<number | string, number | null> {
    if (!this.#fixesByCheck.has(checkId)) {
      const sql = `SELECT coalesce(url_id, f.url) AS at, fix_id AS fixId FROM cause_rows c
        CROSS JOIN finding_rows f ON cause_id = c.id WHERE audit_id = ? AND check_id = ?`;
      const rows = this.#db.all<{ at: number | string; fixId: number | null }>(sql, this.after.auditId, checkId);
      this.#fixesByCheck.set(checkId, new Map(rows.map(({ at, fixId }) => [at, fixId])));
    }
    return this.#fixesByCheck.get(checkId)!;
  }

  #add(sql: string, ...values: unknown[]): void {
    this.#waiting.push([sql, ...values]);
    if (this.#waiting.length >= ROWS_AT_ONCE) this.#flush();
  }

  #flush(): void {
    const waiting = this.#waiting;
    this.#waiting = [];
    this.#db.write(() => waiting.forEach(([sql, ...values]) => this.#db.run(sql, this.#id, ...values)));
  }
}
