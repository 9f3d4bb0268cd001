import { z } from 'zod';
import { givenName, label, preferencesSchema, type Preferences } from '../preferences';
import type { Session } from '../session';
import { paceSchema, settingsSchema } from '../settings';
import { oneSession, returning, rowId, sessionId } from './call';

export const SESSION_CALLS = {
  listSessions: returning<Session[]>().from(z.strictObject({})),
  getSession: returning<Session>().from(oneSession),
  startCrawl: returning<Session>().from(
    z.strictObject({ urls: z.array(z.string()), settings: settingsSchema.prefault({}), project: givenName.optional() }),
  ),
  /** A new session with the same start URLs, settings and project. */
  crawlAgain: returning<Session>().from(oneSession),
  pauseCrawl: returning<Session>().from(oneSession),
  stopCrawl: returning<Session>().from(oneSession),
  resumeCrawl: returning<Session>().from(oneSession),
  retryFailed: returning<Session>().from(oneSession),
  setPace: returning<Session>().from(z.strictObject({ sessionId, pace: paceSchema })),
  analyseSession: returning<Session>().from(oneSession),
  labelSession: returning<Session>().from(
    z.strictObject({ sessionId, name: label.optional(), project: givenName.optional() }),
  ),
  deleteSession: returning<null>().from(oneSession),
  renameProject: returning<null>().from(z.strictObject({ projectId: rowId, name: givenName })),
  getPreferences: returning<Preferences>().from(z.strictObject({})),
  setPreferences: returning<Preferences>().from(preferencesSchema.partial()),
};
