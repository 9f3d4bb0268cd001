import { z } from 'zod';
import { SECRET_KEYS, SETTINGS_SHAPE, type Settings } from '../../../src-shared/settings';

// What users type is refused for an unknown key, which is usually a typing mistake. In stored settings such a key is one
// that has been retired, so it is passed over.

const isKnownSecret = (key: string): boolean => (SECRET_KEYS as string[]).includes(key);

const storedSettingsSchema = z.object({
  ...SETTINGS_SHAPE,
  withheld: z
    .array(z.string())
    .default([])
    .transform((keys) => keys.filter(isKnownSecret) as Settings['withheld']),
});

/** A crawl reads its settings for every report of progress, and checking thousands of list entries again would slow it. */
let lastRead: { json: string; settings: Settings } | undefined;

/** A session's settings. One that is newer than the session takes its default. */
export function readStoredSettings(json: string): Settings {
  if (lastRead?.json !== json) lastRead = { json, settings: storedSettingsSchema.parse(JSON.parse(json)) };
  return structuredClone(lastRead.settings);
}

/** Reads a stored JSON object, keeping only the keys that `defaults` has. */
export function withDefaults<Values extends object>(json: string, defaults: Values): Values {
  const known = Object.entries(JSON.parse(json) as object).filter(([key]) => Object.hasOwn(defaults, key));
  return { ...defaults, ...Object.fromEntries(known) };
}
