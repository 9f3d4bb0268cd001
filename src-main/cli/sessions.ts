import { formatCount } from '../../src-shared/format';
import type { Column } from '../../src-shared/reports';
import { chosenSession, withEngine, type Context } from './context';
import { tableChunks } from './table';
import { print, say } from './terminal';

const COLUMNS: Column[] = [
  { header: 'ID', type: 'number' },
  { header: 'Status', type: 'text' },
  { header: 'Pages', type: 'number' },
  { header: 'Queued', type: 'number' },
  { header: 'Started', type: 'text' },
  { header: 'Start URL', type: 'url' },
];

/** Swedish dates are ISO dates in local time. */
const localTime = new Intl.DateTimeFormat('sv', { dateStyle: 'short', timeStyle: 'short' });

export const sessions = (context: Context): Promise<void> =>
  withEngine(context, 'optional', async (engine) => {
    const rows = (await engine.call('listSessions', {})).map(
      ({ id, status, progress, startedAt, startUrl, startUrlCount }) => [
        id,
        status,
        progress.fetched,
        progress.queued,
        localTime.format(new Date(startedAt)),
        startUrlCount > 1 ? `${startUrl} and ${formatCount(startUrlCount - 1)} more` : startUrl,
      ],
    );
    if (rows.length) await print(tableChunks(COLUMNS, [rows]));
    else say(`There are no crawls in ${engine.database}.`);
  });

export const analyse = (context: Context, sessionId: number | undefined): Promise<void> =>
  withEngine(context, 'existing', async (engine) => {
    const { id } = await chosenSession(engine, sessionId);
    await engine.call('analyseSession', { sessionId: id });
    say(`Session ${id} now has its depths, inlink counts, orphans, PageRank and link scores.`);
  });

export const remove = (context: Context, sessionId: number): Promise<void> =>
  withEngine(context, 'existing', async (engine) => {
    await engine.call('deleteSession', { sessionId });
    say(`Session ${sessionId} is deleted.`);
  });
