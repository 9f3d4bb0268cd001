import { hash } from 'node:crypto';
import { hostname } from 'node:os';
import type { Session } from '../../src-shared/crawl/session';
import { DEFAULT_SETTINGS, type SettingKey, type Settings } from '../../src-shared/settings';
import { RENDER_SETTINGS } from '../../src-shared/settings/groups/rendering';
import type { Connection } from '../fetch/route-client';
import type { Dispatcher } from '../remote/dispatcher';

/** The settings that a worker needs. All that one request needs comes with its job. */
const KEYS_FOR_WORKERS = [
  ...Object.keys(RENDER_SETTINGS),
  'userAgent',
  'crawlAs',
  'timeout',
  'outageTimeout',
] as SettingKey[];

/** Connects a crawl to the workers on its queue. */
export async function openQueue(
  url: string,
  database: string,
  session: Session,
  connection: Connection,
): Promise<Dispatcher> {
  // Loaded only here, so that a crawl without a queue never pays for BullMQ.
  const { Dispatcher } = await import('../remote/dispatcher');
  const crawlId = hash('sha256', JSON.stringify([hostname(), database, session.id, session.startedAt])).slice(0, 16);
  const needed = Object.fromEntries(KEYS_FOR_WORKERS.map((key) => [key, session.settings[key]]));
  const settings: Settings = { ...DEFAULT_SETTINGS, ...needed, browser: undefined };
  return new Dispatcher(url, crawlId, { site: session.site, settings, connection });
}
