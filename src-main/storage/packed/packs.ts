import { CURRENT_AUDIT } from '../audit/results';
import type { Db } from '../database';

export interface StoredPack {
  id: number;
  auditId: number | null;
  /** A JSON array of names. */
  contents: string;
}

const USABLE = `contents IS NOT NULL AND (audit_id IS NULL OR audit_id IS ${CURRENT_AUDIT})`;

/** The packs that are true of a session now: none, that of its crawl, or that and then its audit's. */
export const usablePacks = (db: Db, sessionId: number): StoredPack[] =>
  db.all(
    `SELECT id, audit_id AS auditId, contents FROM packs WHERE session_id = @sessionId AND ${USABLE} ORDER BY id`,
    {
      sessionId,
    },
  );

export const beginPack = (db: Db, sessionId: number, isOfAudit: boolean): number =>
  db.write(() =>
    db.value(
      `INSERT INTO packs (session_id, audit_id) VALUES (@sessionId, ${isOfAudit ? CURRENT_AUDIT : 'NULL'}) RETURNING id`,
      { sessionId },
    ),
  );

export function finishPack(db: Db, id: number, names: Iterable<string>): void {
  db.write(() => db.run('UPDATE packs SET contents = ? WHERE id = ?', JSON.stringify([...names]), id));
}

/** To be called by whatever is about to change a session's pages or links. */
export function retirePacks(db: Db, sessionId: number): void {
  db.run('UPDATE packs SET contents = NULL WHERE session_id = ?', sessionId);
}

/** Removes, in small steps, the packs that are out of date or were never finished. */
export function* purgeRetiredPacks(db: Db, sessionId: number): Generator<number> {
  const remove = (sql: string, id: number) => db.write(() => db.run(`DELETE FROM ${sql}`, id).changes);
  const retired = `SELECT id FROM packs WHERE session_id = @sessionId AND NOT (${USABLE})`;
  for (const id of db.column<number>(retired, { sessionId })) {
    while (remove('packed_parts WHERE pack_id = ? LIMIT 20', id)) yield 0;
    while (remove('packed_lookups WHERE pack_id = ? LIMIT 10000', id)) yield 0;
    remove('packs WHERE id = ?', id);
  }
}
