import type { Db } from '../database';
import { revisionsOf } from '../tables/revisions';
import { codeVersionOf, PACK_BASES, PACK_KINDS, PACK_SOURCES, type PackKind } from './contents';

export interface StoredPack {
  id: number;
  kind: PackKind;
  /** A JSON array of the names of what it holds. */
  contents: string;
}

function usablePack(db: Db, sessionId: number, kind: PackKind): StoredPack | undefined {
  const pack = db.get<StoredPack & { revisions: string; codeVersion: string }>(
    `SELECT id, kind, contents, revisions, code_version AS codeVersion FROM packs
     WHERE session_id = ? AND kind = ? AND contents IS NOT NULL ORDER BY id DESC`,
    sessionId,
    kind,
  );
  if (!pack || pack.codeVersion !== codeVersionOf(kind)) return undefined;
  return pack.revisions === revisionsOf(db, sessionId, PACK_SOURCES[kind]) ? pack : undefined;
}

const hasBase = (packs: StoredPack[], kind: PackKind): boolean =>
  !PACK_BASES[kind] || packs.some((pack) => pack.kind === PACK_BASES[kind]);

/** A session's packs that are finished, and were built from its current data by the current code. */
export function usablePacks(db: Db, sessionId: number): StoredPack[] {
  const packs: StoredPack[] = [];
  for (const kind of PACK_KINDS) {
    const pack = hasBase(packs, kind) && usablePack(db, sessionId, kind);
    if (pack) packs.push(pack);
  }
  return packs;
}

/** Whether a session has no usable pack of this kind, and has the one that it builds on. */
export function isPackDue(db: Db, sessionId: number, kind: PackKind): boolean {
  const packs = usablePacks(db, sessionId);
  return hasBase(packs, kind) && !packs.some((pack) => pack.kind === kind);
}

/** The pack that holds a session's lookups, if it has one. */
export const packWithLookups = (db: Db, sessionId: number): number | undefined =>
  usablePack(db, sessionId, 'crawl')?.id;

/** The revisions are recorded before any data is read, so a source that changes meanwhile leaves the pack stale. */
export function beginPack(db: Db, sessionId: number, kind: PackKind): number {
  const sql = 'INSERT INTO packs (session_id, kind, revisions, code_version) VALUES (?, ?, ?, ?) RETURNING id';
  return db.write(() =>
    db.value(sql, sessionId, kind, revisionsOf(db, sessionId, PACK_SOURCES[kind]), codeVersionOf(kind)),
  );
}

export function finishPack(db: Db, id: number, names: Iterable<string>): void {
  db.write(() => db.run('UPDATE packs SET contents = ? WHERE id = ?', JSON.stringify([...names]), id));
}

/** Puts all of a session's packs out of use, so that `purgeRetiredPacks` removes them. */
export function retirePacks(db: Db, sessionId: number): void {
  db.run('UPDATE packs SET contents = NULL WHERE session_id = ?', sessionId);
}

/** Removes, in small steps, the packs that are stale, retired or unfinished. */
export function* purgeRetiredPacks(db: Db, sessionId: number): Generator<number> {
  const remove = (sql: string, id: number) => db.write(() => db.run(sql, id).changes);
  const usable = usablePacks(db, sessionId).map(({ id }) => id);
  for (const id of db.column<number>('SELECT id FROM packs WHERE session_id = ?', sessionId)) {
    if (usable.includes(id)) continue;
    // Another version of Silkmap may find this pack current, and must not read it once a part is gone.
    remove('UPDATE packs SET contents = NULL WHERE id = ?', id);
    while (remove('DELETE FROM packed_parts WHERE pack_id = ? LIMIT 20', id)) yield 0;
    while (remove('DELETE FROM packed_lookups WHERE pack_id = ? LIMIT 10000', id)) yield 0;
    remove('DELETE FROM packs WHERE id = ?', id);
  }
}
