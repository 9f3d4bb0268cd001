import { z } from 'zod';
import { SilkmapError } from '../errors';
import { readTypedNumber } from '../text/typed-number';
import { ACCESS_SETTINGS } from './groups/access';
import { CRAWL_SETTINGS } from './groups/crawl';
import { COPY_SETTINGS, PAGE_RULE_SETTINGS } from './groups/rules-and-copy';
import { durationText, UNITS, type Field, type Setting } from './groups/kinds';
import { RENDER_SETTINGS } from './groups/rendering';
import { STREAM_SETTINGS } from './groups/streams';
import { URL_SETTINGS } from './groups/urls';
import { SPEEDS, withSpeed, type Speed } from './speeds';

export { GROUPS, pattern, type Setting } from './groups/kinds';

export const SETTINGS = {
  ...CRAWL_SETTINGS,
  ...URL_SETTINGS,
  ...ACCESS_SETTINGS,
  ...RENDER_SETTINGS,
  ...PAGE_RULE_SETTINGS,
  ...COPY_SETTINGS,
  ...STREAM_SETTINGS,
} as const satisfies Record<string, Setting>;

export type SettingKey = keyof typeof SETTINGS;
export const SETTING_KEYS = Object.keys(SETTINGS) as SettingKey[];
/** The settings that name a file or folder, which a caller on another machine must not be allowed to choose. */
export const PATH_KEYS = SETTING_KEYS.filter((key) => SETTINGS[key].kind === 'path');

export type SecretKey = {
  [Key in SettingKey]: (typeof SETTINGS)[Key] extends { isSecret: true } ? Key : never;
}[SettingKey];
export const isSecret = (key: SettingKey): key is SecretKey => 'isSecret' in SETTINGS[key];
export const SECRET_KEYS = SETTING_KEYS.filter(isSecret);

export const flagOf = (key: string): string => key.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);

type Shape = { [Key in SettingKey]: (typeof SETTINGS)[Key]['schema'] };
/** Each setting with the default that it has by itself. */
export const SETTINGS_SHAPE = {
  ...(Object.fromEntries(SETTING_KEYS.map((key) => [key, SETTINGS[key].schema])) as Shape),
  /** The secrets that were taken out of these settings before they were stored. No crawl runs without them. */
  withheld: z.array(z.enum(SECRET_KEYS)).default([]),
};

/** These two get their defaults from the speed, once the whole object is read. */
const SET_BY_SPEED = {
  workers: SETTINGS.workers.schema.unwrap().optional(),
  delay: SETTINGS.delay.schema.unwrap().optional(),
} as unknown as Pick<Shape, 'workers' | 'delay'>;

const givenSettings = z.strictObject({ ...SETTINGS_SHAPE, ...SET_BY_SPEED });
export const settingsSchema = givenSettings.overwrite(withSpeed);

/** Times are in milliseconds. */
export type Settings = z.output<typeof settingsSchema>;
/** The settings that can change while a crawl runs. */
export const paceSchema = givenSettings
  .pick({ speed: true, workers: true, delay: true, rate: true, burst: true })
  .overwrite(withSpeed);
export type Pace = z.output<typeof paceSchema>;
export const PACE_KEYS = paceSchema.keyof().options;

export const DEFAULT_SETTINGS: Settings = settingsSchema.parse({});

export const defaultsAt = (speed: Speed): Settings => ({ ...DEFAULT_SETTINGS, speed, ...SPEEDS[speed] });

/** A setting as typed in a flag or a form field. */
export type RawValue = string | string[] | boolean;

function parseDuration(text: string, name: string): number {
  const unit = /[a-z]*$/.exec(text)![0];
  const size = Object.hasOwn(UNITS, unit) ? UNITS[unit]! : NaN;
  const amount = readTypedNumber(text.slice(0, text.length - unit.length), size === 1 ? 'whole' : 'fractional', name);
  // A bare number could mean seconds or milliseconds, so only zero may go without a unit.
  return amount === 0 ? 0 : amount * size;
}

function parseTyped(field: Field, typed: RawValue, name: string): unknown {
  if (typeof typed !== 'string') return typed;
  const text = typed.trim();
  if (field.kind === 'choice') return text.toLowerCase();
  if (field.kind === 'number') return readTypedNumber(text, field.hasFraction ? 'fractional' : 'whole', name);
  return field.kind === 'duration' ? parseDuration(text.toLowerCase(), name) : text;
}

/** Turns what was typed into the setting's value, or throws a usage error that calls the setting `name`. */
export function readField(field: Field, typed: RawValue, name: string): unknown {
  const result = field.schema.safeParse(parseTyped(field, typed, name));
  if (result.success) return result.data;
  const [issue] = result.error.issues;
  if (field.isSecret) throw new SilkmapError('usage', `${name} ${issue?.message}.`);
  const invalidValue = Array.isArray(typed) ? typed[Number(issue?.path[0])] : typed;
  throw new SilkmapError('usage', `${name} ${issue?.message}, not "${String(invalidValue)}".`);
}

export const readSetting = (key: SettingKey, typed: RawValue, name: string): unknown =>
  readField(SETTINGS[key], typed, name);

/** The default as a user would type it; empty where there is none. */
export function initialText({ kind, schema }: Field): string {
  const value = schema.parse(undefined) as number | RawValue | undefined;
  if (value === undefined) return '';
  return kind === 'duration' ? durationText(value as number) : String(value);
}
