import type { Severity } from '../../../src-shared/audit/model';
import type { Db } from '../database';

export interface NewCause {
  checkId: string;
  severity: Severity;
  subject: string | undefined;
  selector: string | undefined;
  /** That of its first finding. */
  detail: string;
}

/** The last three lists have an entry for each finding. */
export interface FindingBatch {
  auditId: number;
  causes: NewCause[];
  /** A cause's id. A cause that has none yet is given by its position in `causes`: -1 for the first, -2 for the second. */
  causeIds: number[];
  /** A URL's id, or the URL itself where it has none. */
  locations: (number | string)[];
  /** Null where it is the cause's. */
  details: (string | null)[];
}

/** Rows to a transaction: another crawl in the same file waits for no more than this. */
export const BATCH = 10_000;
const FINDINGS_AT_ONCE = 50;

const INSERT_CAUSE = `INSERT INTO cause_rows (audit_id, check_id, severity, subject, selector, detail) VALUES (?, ?, ?, ?, ?, ?)`;
/** With the default of ABORT, SQLite would save each database page that the statement changes, to be able to undo it alone. */
const INSERT_FINDINGS = Array.from(
  { length: FINDINGS_AT_ONCE + 1 },
  (_, count) =>
    `INSERT OR FAIL INTO finding_rows (id, cause_id, url_id, url, detail) VALUES ${Array<string>(count).fill('(NULL, ?, ?, ?, ?)').join()}`,
);

/** Returns the ids of the new causes. */
export function writeFindings(db: Db, batch: FindingBatch, beforeWrite: () => void): number[] {
  const { auditId, causes, causeIds, locations, details } = batch;
  const newIds: number[] = [];
  function idOf(causeId: number): number {
    if (causeId > 0) return causeId;
    const index = -causeId - 1;
    const { checkId, severity, subject, selector, detail } = causes[index]!;
    newIds[index] ??= Number(
      db.run(INSERT_CAUSE, auditId, checkId, severity, subject, selector, detail).lastInsertRowid,
    );
    return newIds[index];
  }

  function insert(first: number, count: number): void {
    const values: unknown[] = [];
    for (let at = first; at < first + count; at++) {
      const location = locations[at];
      const hasId = typeof location === 'number';
      values.push(idOf(causeIds[at]!), hasId ? location : null, hasId ? null : location, details[at]);
    }
    db.statement(INSERT_FINDINGS[count]!).run(...values);
  }

  for (let first = 0; first < causeIds.length;) {
    const end = Math.min(causeIds.length, first + BATCH);
    beforeWrite();
    db.write(() => {
      for (; first < end; first += FINDINGS_AT_ONCE) insert(first, Math.min(FINDINGS_AT_ONCE, end - first));
    });
  }
  return newIds;
}
