import type { DataSource } from '../../../src-shared/tables/data-sources';
import { CURRENT_AUDIT } from '../audit/results';
import { projectStamp } from '../compare/history';
import type { Db } from '../database';

/** Two revisions are only ever compared for equality. */
type Revision = string | number | null;
type RevisionReader = (db: Db, sessionId: number) => Revision;

/** The sources whose revision is a counter on the session, which the code that writes their data raises. */
type CountedSource = 'crawl' | 'rendering' | 'link-metrics' | 'extractions' | 'traffic' | 'text' | 'content';

function counter(source: CountedSource): RevisionReader {
  return (db, sessionId) =>
    db.value('SELECT coalesce(revisions ->> ?, 0) FROM sessions WHERE id = ?', source, sessionId);
}

const READERS: Record<DataSource, RevisionReader> = {
  crawl: counter('crawl'),
  rendering: counter('rendering'),
  'link-metrics': counter('link-metrics'),
  extractions: counter('extractions'),
  traffic: counter('traffic'),
  // This counts only what happens after the crawl: text is read from stored HTML, or other blocks are found to repeat.
  text: counter('text'),
  'main-text': counter('text'),
  content: counter('content'),
  'link-decisions': (db, sessionId) =>
    db.value(
      `SELECT concat(count(*), ' ', max(decided_at)) FROM link_decisions
       WHERE project_id = (SELECT project_id FROM sessions WHERE id = ?)`,
      sessionId,
    ),
  'redirect-maps': (db) =>
    db.value(
      `SELECT concat_ws(' ', (SELECT max(mapped_at) FROM redirect_maps), count(*), max(decided_at)) FROM redirect_decisions`,
    ),
  audit: (db, sessionId) => db.value(`SELECT ${CURRENT_AUDIT}`, { sessionId }),
  'project-history': projectStamp,
};

/** The current revisions of some sources, as JSON. The text changes whenever one of them does. */
export function revisionsOf(db: Db, sessionId: number, sources: readonly DataSource[]): string {
  const revisions = sources.toSorted().map((source) => [source, READERS[source](db, sessionId)]);
  return JSON.stringify(Object.fromEntries(revisions));
}

/**
 * Marks everything that was worked out from a source as stale. Call it in the transaction that changes the source.
 * A running crawl is the exception: it raises its sources once, when it starts, because nothing is packed while it runs.
 */
export function raiseRevision(db: Db, sessionId: number, source: CountedSource): void {
  db.run(
    `UPDATE sessions SET revisions = json_set(revisions, @path, coalesce(revisions ->> @path, 0) + 1) WHERE id = @sessionId`,
    { sessionId, path: `$."${source}"` },
  );
}
