import { report } from '../exports/reports';
import type { Session } from '../crawl/session';

/** The tables of a comparison. A query for one names both sessions. */
export const COMPARISON_LISTS = {
  pages: report('Changed pages', { table: 'changes' }, ['change', 'url', 'detail']),
  fixes: report('Changed fixes', { table: 'fix-changes' }, ['change', 'severity', 'old_pages', 'new_pages', 'summary']),
  regressions: report('Regressions', { table: 'regressions', sort: { column: 'importance', descending: false } }, [
    'severity',
    'check_id',
    'url',
    'detail',
  ]),
};

const importsLast = (sessions: Session[]): Session[] =>
  sessions.toSorted((a, b) => Number(a.isImported) - Number(b.isImported));

/** The crawl that shows the site as it is now. That is the newest, unless that is an export in a project with a crawl of its own. */
export function currentCrawlOf(newestFirst: Session[]): Session | undefined {
  const [newest] = newestFirst;
  return importsLast(newestFirst).find(({ projectId }) => projectId === newest!.projectId);
}

/**
 * The crawl that one is compared with by default: the last before it in its project that was made in the same way. A
 * migration check is the baseline only of another such check, and a live crawl passes over
 * staging crawls if it can. Another crawler's export counts as older than all of Silkmap's own crawls.
 */
export function baselineFor(session: Session, newestFirst: Session[]): Session | undefined {
  const { id, projectId, settings, isMigration, isImported } = session;
  const isEarlier = (each: Session) => (each.isImported === isImported ? each.id < id : each.isImported);
  const earlier = importsLast(newestFirst).filter(
    (each) =>
      isEarlier(each) && each.projectId === projectId && each.status !== 'failed' && (isMigration || !each.isMigration),
  );
  const alike = earlier.filter(
    (each) => each.settings.mode === settings.mode && (settings.staging || !each.settings.staging),
  );
  return alike.find(({ status }) => status === 'completed') ?? alike[0] ?? earlier[0];
}
