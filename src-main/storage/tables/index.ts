import { SilkmapError } from '../../../src-shared/errors';
import { tableNamed, type TableName } from '../../../src-shared/tables';
import type { Query } from '../../../src-shared/tables/query';
import { checks, duplicates, findings, fixes } from './audit';
import { changes, fixChanges, fixStates, history, migration, regressions } from './compare';
import { images, links, resources, resourceUses } from './links';
import { pages, redirects, robotsChanges, sitemapCoverage, sitemapUrls } from './pages';
import { accessibility, consoleMessages, rendering, requests } from './rendering';
import type { Source } from './source';

export const SOURCES: Record<TableName, Source> = {
  pages,
  links,
  images,
  resources,
  'resource-uses': resourceUses,
  redirects,
  'sitemap-urls': sitemapUrls,
  'sitemap-coverage': sitemapCoverage,
  'robots-changes': robotsChanges,
  fixes,
  checks,
  findings,
  duplicates,
  changes,
  'fix-changes': fixChanges,
  regressions,
  history,
  'fix-states': fixStates,
  migration,
  rendering,
  console: consoleMessages,
  requests,
  accessibility,
};

/** Some tables need more than a session. */
export function refuseIncomplete({ table, draft, baselineSessionId }: Query): void {
  if (table === 'robots-changes' && !draft) throw new SilkmapError('usage', 'The robots-changes table needs a draft.');
  if (SOURCES[table].only?.includes('@baselineSessionId') && !baselineSessionId)
    throw new SilkmapError('usage', `The ${table} table needs a baselineSessionId.`);
}

/** The only way from a caller's column name to SQL. */
export function columnSql(table: TableName, key: string): string {
  if (!Object.hasOwn(tableNamed(table).columns, key))
    throw new SilkmapError('usage', `The ${table} table has no column "${key.slice(0, 100)}".`);
  return `(${SOURCES[table].columns[key]})`;
}
