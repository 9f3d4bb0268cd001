import type { PartialHeadlines } from '../../../src-shared/audit/partial-headline';
import type { ScoredFault } from '../../../src-shared/audit/health';
import type {
  AuditRule,
  AuditSummary,
  CheckResult,
  TrafficAtStake,
  DuplicateCluster,
  Fix,
  FixDetail,
} from '../../../src-shared/audit/model';
import type { PageTypeRule } from '../../../src-shared/audit/page-types';
import type { Db } from '../database';
import { setAnalysed } from '../workspace/sessions';
import { FindingBacklog } from './backlog';
import { BATCH, type FindingBatch, type NewCause } from './findings';

export interface CauseRecord extends NewCause {
  /** Not above 0 until it is written. */
  id: number;
  count: number;
}

export type ResultRecord = CheckResult & Pick<ScoredFault, 'isOfSite' | 'losesPages' | 'scoredAtMost'>;

export interface FixRecord
  extends Omit<Fix, 'id' | keyof TrafficAtStake>, Pick<FixDetail, 'how' | 'platform' | 'platformHow'> {
  /** Says what `place` does, without its wording. */
  placeId: string;
  partialHeadlines: PartialHeadlines;
  /** Each a URL's id, or the URL itself where it has none. */
  topPages: (number | string)[];
  causes: CauseRecord[];
}

export interface ClusterRecord {
  kind: DuplicateCluster['kind'];
  members: { id: number; similarity: number }[];
}

/** Up to here the indexes are small, and findings are written as they come. */
const FINDINGS_IN_ORDER = 50_000;

const RETIRED = 'SELECT id FROM audits WHERE session_id = ? AND NOT is_current';
const CHILDREN = [
  ['finding_rows', `cause_id IN (SELECT id FROM cause_rows WHERE audit_id IN (${RETIRED}))`],
  ['cluster_members', `cluster_id IN (SELECT id FROM cluster_rows WHERE audit_id IN (${RETIRED}))`],
  ...['cause_rows', 'cluster_rows', 'fix_rows', 'result_rows'].map((table) => [table, `audit_id IN (${RETIRED})`]),
  ['audits', `id IN (${RETIRED})`],
];

export function retireAudit(db: Db, sessionId: number): void {
  db.run('UPDATE audits SET is_current = 0 WHERE session_id = ?', sessionId);
}

/** Removes, in small steps, a session's audits that were replaced or never finished. */
export function* purgeRetiredAudits(db: Db, sessionId: number): Generator<void> {
  for (const [table, condition] of CHILDREN) {
    const sql = `DELETE FROM ${table} WHERE id IN (SELECT id FROM ${table} WHERE ${condition} LIMIT ${BATCH})`;
    while (db.write(() => db.run(sql, sessionId).changes)) yield;
  }
}

/** Writes one audit. Readers see the one before it until `publish`. */
export class AuditWriter {
  readonly #id: number;
  #causes: CauseRecord[] = [];
  #locations: FindingBatch['locations'] = [];
  #details: FindingBatch['details'] = [];
  readonly #backlog = new FindingBacklog<CauseRecord>();
  #found = 0;
  #foundAtLastSend = 0;
  #written: Promise<void> | undefined;

  constructor(
    private readonly db: Db,
    private readonly sessionId: number,
    { rules, pageTypeRules }: { rules: AuditRule[]; pageTypeRules: PageTypeRule[] },
    /** Does what `writeFindings` does, perhaps on another thread. */
    private readonly write: (batch: FindingBatch) => Promise<number[]>,
    private readonly betweenWrites: () => void,
  ) {
    const sql = 'INSERT INTO audits (session_id, rules, page_type_rules) VALUES (?, ?, ?) RETURNING id';
    this.#id = db.value(sql, sessionId, JSON.stringify(rules), JSON.stringify(pageTypeRules));
  }

  /** `at` is the URL's id, or the URL itself where it has none. */
  finding(cause: CauseRecord, at: number | string, detail: string): void {
    const ownDetail = detail === cause.detail ? null : detail;
    // A cause's first finding is its example, and is known by having the lowest id.
    const mayWait = ++this.#found > FINDINGS_IN_ORDER && cause.count > 1;
    if (mayWait && typeof at === 'number') this.#backlog.add(cause, at, ownDetail);
    else this.#addToBatch(cause, at, ownDetail);
  }

  readonly #addToBatch = (cause: CauseRecord, at: number | string, detail: string | null): void => {
    this.#causes.push(cause);
    this.#locations.push(at);
    this.#details.push(detail);
  };

  get isFull(): boolean {
    return this.#found - this.#foundAtLastSend >= BATCH / 2;
  }

  /** Sends off a batch of findings, once the one before it is written. */
  async send(): Promise<void> {
    await this.#written;
    this.#backlog.take(Math.max(BATCH, this.#found - this.#foundAtLastSend), this.#addToBatch);
    this.#foundAtLastSend = this.#found;
    const unwritten: CauseRecord[] = [];
    for (const cause of this.#causes) {
      if (cause.id) continue;
      unwritten.push(cause);
      cause.id = -unwritten.length;
    }
    const causeIds = this.#causes.map(({ id }) => id);
    const causes = unwritten.map(({ checkId, severity, subject, selector, detail }) => ({
      checkId,
      severity,
      subject,
      selector,
      detail,
    }));
    const batch = { auditId: this.#id, causes, causeIds, locations: this.#locations, details: this.#details };
    this.#causes = [];
    this.#locations = [];
    this.#details = [];
    this.#written = this.write(batch).then((ids) => unwritten.forEach((cause, index) => (cause.id = ids[index]!)));
    // A failure is thrown by the next `send` or `flush`, so it is not an unhandled rejection.
    this.#written.catch(() => undefined);
  }

  async flush(): Promise<void> {
    this.#backlog.endRun();
    do await this.send();
    while (this.#backlog.hasReady);
    await this.#written;
  }

  /** Takes back what a check found before it failed. */
  discard(causes: CauseRecord[]): void {
    const sql = `DELETE FROM finding_rows WHERE id IN (SELECT id FROM finding_rows WHERE cause_id = ? LIMIT ${BATCH})`;
    for (const { id } of causes) {
      while (this.db.write(() => this.db.run(sql, id).changes)) this.betweenWrites();
      this.db.run('DELETE FROM cause_rows WHERE id = ?', id);
    }
  }

  /** Where a cause's findings are, as `finding` was told. In a large crawl, their order depends on the URLs' ids. */
  locations = ({ id }: CauseRecord): (number | string)[] =>
    this.db.column('SELECT coalesce(url_id, url) FROM finding_rows WHERE cause_id = ? ORDER BY id', id);

  clusters(clusters: Iterable<ClusterRecord>): void {
    const { db } = this;
    function* rows(auditId: number) {
      for (const { kind, members } of clusters) {
        const id = db.run(
          'INSERT INTO cluster_rows (audit_id, kind, page_count) VALUES (?, ?, ?)',
          auditId,
          kind,
          members.length,
        );
        for (const member of members)
          yield db.run(
            'INSERT INTO cluster_members (cluster_id, page_id, similarity) VALUES (?, ?, ?)',
            id.lastInsertRowid,
            member.id,
            member.similarity,
          );
      }
    }
    this.#inBatches(rows(this.#id));
  }

  /** `settleKeys` may change the fixes' keys, once they are written and before anyone can read them. */
  publish(
    results: ResultRecord[],
    fixes: FixRecord[],
    causes: CauseRecord[],
    summary: AuditSummary,
    settleKeys: (auditId: number) => void,
  ): void {
    const { db, sessionId } = this;
    const auditId = this.#id;
    const fixIds = new Map<CauseRecord, number>();
    db.write(() => {
      for (const result of results) {
        db.run(
          `INSERT INTO result_rows
             (audit_id, check_id, topic, title, severity, outcome, reason, finding_count, url_count, muted_count,
              why, how, thresholds, source, is_of_site, loses_pages, scored_at_most)
           VALUES (@auditId, @id, @topic, @title, @severity, @outcome, @reason, @findingCount,
             @urlCount, @mutedCount, @why, @how, @thresholds, @source, @isOfSite, @losesPages, @scoredAtMost)`,
          {
            ...result,
            auditId,
            thresholds: JSON.stringify(result.thresholds),
            isOfSite: Number(result.isOfSite),
            losesPages: Number(result.losesPages),
          },
        );
      }
      for (const fix of fixes) {
        const id = db.value<number>(
          `INSERT INTO fix_rows
             (audit_id, rank, reach_rank, key, check_id, severity, summary, change, place, place_id, page_count, finding_count,
              pagerank_share, top_pages, how, platform, platform_how, partial_headlines)
           VALUES (@auditId, @rank, @rank, @key, @checkId, @severity, @summary, @change, @place, @placeId,
             @pageCount, @findingCount, @pagerankShare, @topPages, @how, @platform, @platformHow, @partialHeadlines) RETURNING id`,
          {
            ...fix,
            auditId,
            topPages: JSON.stringify(fix.topPages),
            partialHeadlines: JSON.stringify(fix.partialHeadlines),
          },
        );
        for (const cause of fix.causes) fixIds.set(cause, id);
      }
    });
    const update = 'UPDATE cause_rows SET fix_id = ?, finding_count = ? WHERE id = ?';
    this.#inBatches(causes.values().map((cause) => db.run(update, fixIds.get(cause), cause.count, cause.id)));
    settleKeys(auditId);
    db.write(() => {
      retireAudit(db, sessionId);
      const sql = 'UPDATE audits SET is_current = 1, summary = ?, audited_at = ? WHERE id = ?';
      db.run(sql, JSON.stringify(summary), new Date().toISOString(), auditId);
      setAnalysed(db, sessionId, true);
    });
  }

  /** Each step of `steps` writes a row. */
  #inBatches(steps: Iterator<unknown>): void {
    const batch = () => {
      for (let count = 0; count < BATCH; count++) if (steps.next().done) return false;
      return true;
    };
    while (this.db.write(batch)) this.betweenWrites();
  }
}
