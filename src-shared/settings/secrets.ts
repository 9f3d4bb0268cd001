import { z } from 'zod';
import { SilkmapError } from '../errors';
import {
  DEFAULT_SETTINGS,
  flagOf,
  isSecret,
  SECRET_KEYS,
  SETTINGS,
  type SecretKey,
  type SettingKey,
  type Settings,
} from './index';

type Shape = { [Key in SecretKey]: (typeof SETTINGS)[Key]['schema'] };
export const secretsSchema = z.strictObject(
  Object.fromEntries(SECRET_KEYS.map((key) => [key, SETTINGS[key].schema])) as Shape,
);
export type Secrets = Partial<Pick<Settings, SecretKey>>;

/** The secrets that are a server's URL. Only the login in one is withheld. */
export const SERVER_KEYS = ['proxy', 'queue'] as const;
export const isServerKey = (key: string): key is (typeof SERVER_KEYS)[number] =>
  SERVER_KEYS.some((each) => each === key);

/** Removes a server's login. It cuts at the last "@", in case the password holds one that is not percent-encoded. */
export const withoutLogin = (url: string): string => url.replace(/^(\s*\w+:\/\/)?.*@/s, '$1');

/** The secret settings that have a value. A server's URL counts only if it has a login. */
export function secretsIn(settings: Secrets): Secrets {
  const held = SECRET_KEYS.filter((key) => (isServerKey(key) ? settings[key]?.includes('@') : settings[key]?.length));
  return Object.fromEntries(held.map((key) => [key, settings[key]]));
}

/** The settings as they may be stored and shown. */
export function withoutSecrets(settings: Settings): Settings {
  const secrets = secretsIn(settings);
  return {
    ...settings,
    ...Object.fromEntries(SECRET_KEYS.map((key) => [key, DEFAULT_SETTINGS[key]])),
    ...Object.fromEntries(SERVER_KEYS.map((key) => [key, settings[key] && withoutLogin(settings[key])])),
    withheld: SECRET_KEYS.filter((key) => key in secrets),
  };
}

/** Like `withoutSecrets`, for settings as they were typed in the form. */
export function draftWithoutSecrets<Draft extends Partial<Record<SettingKey, string | boolean>>>(draft: Draft): Draft {
  const kept = Object.entries(draft).filter(([key]) => !isSecret(key as SettingKey));
  for (const key of SERVER_KEYS) if (typeof draft[key] === 'string') kept.push([key, withoutLogin(draft[key])]);
  return Object.fromEntries(kept) as Draft;
}

/** The secrets that a site takes for a login. A proxy's is not among them. */
export const LOGIN_KEYS = ['auth', 'header', 'cookie'] as const;

/** Whether a crawl with these settings sends the site credentials. */
export const hasLogin = (settings: Settings): boolean =>
  Boolean(settings.cookiesFile) || LOGIN_KEYS.some((key) => settings[key]?.length || settings.withheld.includes(key));

export const missingSecrets = (settings: Settings): SecretKey[] =>
  settings.withheld.filter((key) => !(key in secretsIn(settings)));

/**
 * Throws unless every withheld secret has been given again. Without them the crawl would continue signed out, and fill
 * the session with error and login pages.
 */
export function refuseMissingSecrets(settings: Settings): void {
  const flags = missingSecrets(settings).map((key) => `--${flagOf(key)}${isServerKey(key) ? ' with its login' : ''}`);
  if (flags.length)
    throw new SilkmapError(
      'usage',
      `This crawl was made with secrets, which the database does not keep. Give them again: ${flags.join(', ')}.`,
    );
}
