import { Option } from 'commander';
import { SilkmapError } from '../../src-shared/errors';
import type { Secrets } from '../../src-shared/secrets';
import {
  defaultText,
  flagOf,
  GROUPS,
  readSetting,
  SECRET_KEYS,
  SETTING_KEYS,
  SETTINGS,
  settingsSchema,
  type Setting,
  type SettingKey,
  type Settings,
  type Typed,
} from '../../src-shared/settings';

export const repeatable = (value: string, earlier: string[] = []): string[] => [...earlier, value];

function optionFor(key: SettingKey): Option {
  const setting: Setting = SETTINGS[key];
  const [flag, initial] = [flagOf(key), defaultText(key)];
  if (setting.kind === 'switch') {
    const negated = `Do not ${setting.label[0]!.toLowerCase()}${setting.label.slice(1)}.`;
    return initial === 'true' ? new Option(`--no-${flag}`, negated) : new Option(`--${flag}`, setting.help);
  }
  const value = setting.kind === 'choice' ? Object.keys(setting.options).join('|') : setting.placeholder;
  const option = new Option(`--${flag} <${value}>`, initial ? `${setting.help} Default: ${initial}` : setting.help);
  return setting.kind === 'patterns' ? option.argParser(repeatable) : option;
}

export const settingOptions = (keys: SettingKey[] = SETTING_KEYS): Option[] =>
  GROUPS.flatMap((group) =>
    keys.filter((key) => SETTINGS[key].group === group).map((key) => optionFor(key).helpGroup(`${group}:`)),
  );

export function settingsFrom(flags: Partial<Record<SettingKey, Typed>>): Settings {
  const given = SETTING_KEYS.flatMap((key) =>
    flags[key] === undefined ? [] : [[key, readSetting(key, flags[key], `--${flagOf(key)}`)]],
  );
  return settingsSchema.parse(Object.fromEntries(given));
}

export function secretsFrom(flags: Partial<Record<SettingKey, Typed>>): Secrets {
  const settings = settingsFrom(flags);
  return Object.fromEntries(SECRET_KEYS.map((key) => [key, settings[key]]));
}

export const wholeNumber =
  (name: string, min: number, max = Number.MAX_SAFE_INTEGER) =>
  (text: string): number => {
    if (/^\d+$/.test(text) && Number(text) >= min && Number(text) <= max) return Number(text);
    const range = max < Number.MAX_SAFE_INTEGER ? `from ${min} to ${max}` : `of ${min} or more`;
    throw new SilkmapError('usage', `${name} must be a whole number ${range}, not "${text}".`);
  };
