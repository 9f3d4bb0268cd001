import { z } from 'zod';
import { ruleLines } from '../page-rules/schema';
import { givenName, label, preferencesSchema, type Preferences } from '../preferences';
import { secretsSchema } from '../secrets';
import type { Session } from '../session';
import { paceSchema, settingsSchema, type SecretKey } from '../settings';
import type { UrlTrial } from '../url-parts';
import { oneSession, returning, rowId, sessionId } from './call';

/** `secrets` are needed for those that `missingSecrets` names, and replace any that were kept. */
const withSecrets = z.strictObject({ sessionId, secrets: secretsSchema.prefault({}) });

export const SESSION_CALLS = {
  listSessions: returning<Session[]>().from(z.strictObject({})),
  getSession: returning<Session>().from(oneSession),
  startCrawl: returning<Session>().from(
    z.strictObject({ urls: z.array(z.string()), settings: settingsSchema.prefault({}), project: givenName.optional() }),
  ),
  /** A new session with the same start URLs, settings and project. */
  crawlAgain: returning<Session>().from(
    withSecrets.extend({
      acceptUntrusted: z.literal(true).optional(),
      /** In place of its own. The new crawl then stores its HTML. */
      rules: z.strictObject({ extract: ruleLines('extract'), test: ruleLines('test') }).optional(),
    }),
  ),
  pauseCrawl: returning<Session>().from(oneSession),
  stopCrawl: returning<Session>().from(oneSession),
  resumeCrawl: returning<Session>().from(withSecrets),
  retryFailed: returning<Session>().from(withSecrets),
  /** The secrets that a session was crawled with and that are no longer at hand. */
  missingSecrets: returning<SecretKey[]>().from(oneSession),
  /** What the URL rules make of a link to `url`, in a crawl from `start`. */
  tryUrl: returning<UrlTrial>().from(
    z.strictObject({ url: z.string(), start: z.string().optional(), settings: settingsSchema.prefault({}) }),
  ),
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
