import { SilkmapError } from '../../../src-shared/errors';
import { withoutSecrets } from '../../../src-shared/settings/secrets';
import type { ImportedFact } from '../../../src-shared/crawl/imported';
import { NO_PROGRESS, type Progress, type Session, type SessionStatus } from '../../../src-shared/crawl/session';
import type { Pace, Settings } from '../../../src-shared/settings';
import type { StartUrl } from '../../../src-shared/urls/start-url';
import { siteKeyOf } from '../../../src-shared/urls/url-parts';
import { carryFixStates } from '../compare/carry-states';
import type { Db } from '../database';
import { isImportedSql } from './imported';
import { projectForSite, projectNamed } from './projects';
import { readStoredSettings } from './stored-settings';

/**
 * The URL at which the redirects of a session's first start URL end, as far as they have been followed. It is NULL for a
 * loop. A start URL that is a sitemap is no page, and the plan says where it led.
 */
const START_URL_END = `(WITH RECURSIVE hop (id) AS (
    SELECT id FROM urls WHERE session_id = sessions.id AND url = coalesce(plan ->> '$.homes[0]', start_url)
    UNION SELECT hop_id FROM hop JOIN page_rows USING (id)
  ) SELECT url FROM hop JOIN urls USING (id) LEFT JOIN page_rows USING (id) WHERE hop_id IS NULL)`;

const ofData = (field: string) =>
  `coalesce((SELECT matches -> '${field}' FROM data_joins WHERE session_id = sessions.id), '[]')`;

const SELECT = `SELECT id, name, project_id AS projectId, (SELECT name FROM projects WHERE id = project_id) AS project,
  site, EXISTS (SELECT 1 FROM migration_rows WHERE session_id = sessions.id) AS isMigration,
  ${isImportedSql('sessions')} AS isImported, is_pinned AS isPinned,
  (SELECT schedule_id FROM schedule_runs WHERE session_id = sessions.id) AS scheduleId,
  status, start_url AS startUrl, start_url_count AS startUrlCount, config AS settings,
  coalesce(${START_URL_END}, plan ->> '$.homes[0]', start_url) AS origin,
  started_at AS startedAt, finished_at AS finishedAt, analysed_at AS analysedAt, message, progress, size_bytes AS sizeBytes,
  ${ofData('kinds')} AS dataKinds, ${ofData('columns')} AS dataColumns
  FROM sessions WHERE NOT is_deleted`;

type SessionRow = Omit<
  Session,
  'settings' | 'progress' | 'isMigration' | 'isImported' | 'isPinned' | 'dataKinds' | 'dataColumns'
> & {
  dataKinds: string;
  dataColumns: string;
  settings: string;
  progress: string;
  isMigration: number;
  isImported: number;
  isPinned: number;
};

const toSession = (row: SessionRow): Session => ({
  ...row,
  origin: new URL(row.origin).origin,
  isMigration: row.isMigration === 1,
  isImported: row.isImported === 1,
  isPinned: row.isPinned === 1,
  dataKinds: JSON.parse(row.dataKinds) as Session['dataKinds'],
  dataColumns: JSON.parse(row.dataColumns) as Session['dataColumns'],
  settings: readStoredSettings(row.settings),
  progress: JSON.parse(row.progress) as Progress,
});

const now = (): string => new Date().toISOString();

export const listSessions = (db: Db): Session[] => db.all<SessionRow>(`${SELECT} ORDER BY id DESC`).map(toSession);

export function getSession(db: Db, id: number): Session {
  const row = db.get<SessionRow>(`${SELECT} AND id = ?`, id);
  if (!row) throw new SilkmapError('not-found', `There is no session ${id}.`);
  return toSession(row);
}

export function insertSession(db: Db, starts: StartUrl[], settings: Settings, project?: string): number {
  const site = siteKeyOf(starts[0]!.url);
  const id = db.value<number>(
    `INSERT INTO sessions (status, project_id, site, config, start_url, start_url_count, progress, started_at)
     VALUES ('running', ?, ?, ?, ?, ?, ?, ?) RETURNING id`,
    project ? projectNamed(db, project) : projectForSite(db, site),
    site,
    JSON.stringify(withoutSecrets(settings)),
    starts[0]?.url,
    starts.length,
    JSON.stringify(NO_PROGRESS),
    now(),
  );
  for (const { url, schemeGuessed } of starts) {
    db.run('INSERT INTO start_urls (session_id, url, scheme_guessed) VALUES (?, ?, ?)', id, url, Number(schemeGuessed));
  }
  return id;
}

export const startUrlsOf = (db: Db, id: number): StartUrl[] =>
  db
    .all<{ url: string; guessed: number }>(
      'SELECT url, scheme_guessed AS guessed FROM start_urls WHERE session_id = ? ORDER BY id',
      id,
    )
    .map(({ url, guessed }) => ({ url, schemeGuessed: guessed === 1 }));

export interface SessionLabels {
  /** An empty one takes the session's name away. */
  name?: string;
  project?: string;
  isPinned?: boolean;
}

export function labelSession(db: Db, id: number, { name, project, isPinned }: SessionLabels): void {
  if (isPinned !== undefined) db.run('UPDATE sessions SET is_pinned = ? WHERE id = ?', Number(isPinned), id);
  if (name !== undefined) db.run('UPDATE sessions SET name = ? WHERE id = ?', name || null, id);
  if (project === undefined) return;
  const { projectId } = getSession(db, id);
  db.run('UPDATE sessions SET project_id = ? WHERE id = ?', projectNamed(db, project), id);
  carryFixStates(db, id, { schema: 'main', projectId });
}

export function saveSettings(db: Db, id: number, settings: Settings): void {
  db.run('UPDATE sessions SET config = ? WHERE id = ?', JSON.stringify(withoutSecrets(settings)), id);
}

export function savePace(db: Db, id: number, pace: Pace): void {
  const settings = { ...getSession(db, id).settings, rate: undefined, ...pace };
  db.run('UPDATE sessions SET config = ? WHERE id = ?', JSON.stringify(settings), id);
}

export function setStartUrl(db: Db, id: number, url: string): void {
  db.run('UPDATE sessions SET start_url = ? WHERE id = ?', url, id);
}

/** What a crawl decided as it began, which a resumed one must not decide afresh. */
export interface Plan {
  allowPrivate: boolean;
  /** The start URLs' origins, once any guessed scheme is confirmed. They decide where secrets may be sent. */
  origins: string[];
  /** The home pages that stand for start URLs which are no pages, as in sitemap mode. Depth counts from them. */
  homes: string[];
  /** Only a crawl that was imported from another crawler's export has these. */
  importedFacts?: ImportedFact[];
}

export function planOf(db: Db, id: number): Plan | null {
  const json = db.value<string | null>('SELECT plan FROM sessions WHERE id = ?', id);
  return json === null ? null : (JSON.parse(json) as Plan);
}

export const isImported = (db: Db, id: number): boolean => planOf(db, id)?.importedFacts !== undefined;

/** `action` goes on from "cannot be". */
export function refuseImported(db: Db, id: number, action: string): void {
  if (!isImported(db, id)) return;
  throw new SilkmapError(
    'conflict',
    `Session ${id} was imported from Screaming Frog, so it cannot be ${action}. Crawl the site first.`,
  );
}

export function savePlan(db: Db, id: number, plan: Plan): void {
  db.run('UPDATE sessions SET plan = ? WHERE id = ?', JSON.stringify(plan), id);
}

export const scopeRootsOf = (db: Db, id: number): string[] =>
  db.column('SELECT url FROM scope_roots WHERE session_id = ? ORDER BY id', id);

export function addScopeRoots(db: Db, id: number, urls: string[]): void {
  for (const url of urls) db.run('INSERT INTO scope_roots (session_id, url) VALUES (?, ?)', id, url);
}

export function saveProgress(db: Db, id: number, progress: Progress): void {
  db.run('UPDATE sessions SET progress = ? WHERE id = ?', JSON.stringify(progress), id);
}

export function setStatus(db: Db, id: number, status: SessionStatus, message: string | null = null): void {
  const finishedAt = status === 'completed' || status === 'failed' ? now() : null;
  db.run(
    `UPDATE sessions SET status = ?, message = ?, finished_at = ?,
       progress = json_remove(json_set(progress, '$.rate', 0, '$.slowedBy', NULL, '$.waitingFor', NULL), '$.workers')
     WHERE id = ?`,
    status,
    message,
    finishedAt,
    id,
  );
}

export function setWaiting(db: Db, id: number, waitingFor: string | null): void {
  const sql = "UPDATE sessions SET progress = json_set(progress, '$.rate', 0, '$.waitingFor', ?) WHERE id = ?";
  db.run(sql, waitingFor, id);
}

export function setAnalysed(db: Db, id: number, analysed: boolean): void {
  db.run('UPDATE sessions SET analysed_at = ? WHERE id = ?', analysed ? now() : null, id);
}
