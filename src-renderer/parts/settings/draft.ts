import { messageOf } from '../../../src-shared/errors';
import {
  DEFAULT_SETTINGS,
  defaultsAt,
  readSetting,
  SETTING_KEYS,
  SETTINGS,
  type SettingKey,
  type Settings,
} from '../../../src-shared/settings';
import { durationText } from '../../../src-shared/settings/groups/kinds';
import { isSpeed } from '../../../src-shared/settings/speeds';

/** The settings that the user has touched, as they stand in the form. */
export type Draft = Partial<Record<SettingKey, string | boolean>>;

export interface ReadDraft {
  /** The settings that differ from their defaults. */
  settings: Partial<Settings>;
  problems: Partial<Record<SettingKey, string>>;
}

const FULL_PATH = /^(?:\/|\\\\|[a-z]:[\\/])/i;

/** The values that empty fields stand for. Those of Workers and Delay depend on the speed. */
export const defaultsBeside = ({ speed }: Pick<Draft, 'speed'>): Settings => ({
  ...(isSpeed(speed) ? defaultsAt(speed) : DEFAULT_SETTINGS),
  speed: DEFAULT_SETTINGS.speed,
});

/** Choosing a speed empties the two fields that it sets. */
export const withChange = (draft: Draft, key: SettingKey, value: string | boolean): Draft => ({
  ...draft,
  ...(key === 'speed' && { workers: '', delay: '' }),
  [key]: value,
});

export function readDraft(draft: Draft): ReadDraft {
  const defaults = defaultsBeside(draft);
  const settings: Record<string, unknown> = {};
  const problems: ReadDraft['problems'] = {};
  for (const key of SETTING_KEYS) {
    const typed = draft[key];
    if (typed === undefined || (typeof typed === 'string' && !typed.trim())) continue;
    const lines = String(typed)
      .split('\n')
      .map((line) => line.trim())
      .filter(Boolean);
    try {
      const value = readSetting(key, SETTINGS[key].kind === 'patterns' ? lines : typed, SETTINGS[key].label);
      // A relative path is refused, because the user cannot tell which folder it would start from.
      if (SETTINGS[key].kind === 'path' && !FULL_PATH.test(String(value)))
        throw new Error(`${SETTINGS[key].label} must be a full path, from / or a drive letter.`);
      if (value !== defaults[key]) settings[key] = value;
    } catch (error) {
      problems[key] = messageOf(error);
    }
  }
  return { settings, problems };
}

export function typedForm(key: SettingKey, value: Settings[SettingKey]): string | boolean {
  if (typeof value === 'boolean') return value;
  if (Array.isArray(value)) return value.join('\n');
  return SETTINGS[key].kind === 'duration' && value !== undefined ? durationText(Number(value)) : String(value ?? '');
}

/** The reverse of `readDraft`. By default it gives the settings that differ from their defaults. */
export const draftOf = (
  settings: Settings,
  keys = SETTING_KEYS.filter((key) => typedForm(key, settings[key]) !== typedForm(key, defaultsBeside(settings)[key])),
): Draft => Object.fromEntries(keys.map((key) => [key, typedForm(key, settings[key])]));
