import type { Db } from '../database';
import { isImportedSql } from '../workspace/imported';

/** What a migration check found at an old URL. */
export interface OldUrlAnswer {
  status: number;
  finalUrl: string;
  finalStatus: number | null;
}

/**
 * The newest migration check that saw the site as the crawl `@sessionId` did: one that was made after it, and before the
 * site's next crawl. It says nothing of a staging site, since the old URLs are the live one's.
 */
export const LATER_CHECK = `(SELECT max(m.id) FROM sessions own CROSS JOIN sessions old CROSS JOIN sessions m
  WHERE own.id = @sessionId AND old.id = @baselineSessionId AND own.config ->> 'staging' IS NOT 1
    AND m.id > own.id AND m.project_id IN (own.project_id, old.project_id) AND m.site = old.site
    AND m.status = 'completed' AND NOT m.is_deleted AND EXISTS (SELECT 1 FROM migration_rows WHERE session_id = m.id)
    AND NOT EXISTS (
      SELECT 1 FROM sessions next WHERE next.id > own.id AND next.id < m.id AND next.site = own.site
        AND next.project_id = own.project_id AND NOT next.is_deleted AND NOT ${isImportedSql('next')}
        AND NOT EXISTS (SELECT 1 FROM migration_rows WHERE session_id = next.id)
    ))`;

/** The migration check that tells what became of a baseline's URLs, which the later crawl had no link to. */
export class LaterCheck {
  private constructor(
    private readonly db: Db,
    readonly sessionId: number,
  ) {}

  static of(db: Db, pair: { sessionId: number; baselineSessionId: number }): LaterCheck | undefined {
    const id = db.value<number | null>(`SELECT ${LATER_CHECK}`, pair);
    return id === null ? undefined : new LaterCheck(db, id);
  }

  answerAt(url: string): OldUrlAnswer | undefined {
    const sql = `SELECT status_code AS status, final_url AS finalUrl, final_status_code AS finalStatus FROM migration_rows
      WHERE session_id = ? AND url = ? AND result <> 'unchecked' AND status_code IS NOT NULL`;
    return this.db.get(sql, this.sessionId, url);
  }
}
