import { z } from 'zod';
import { messageOf } from '../../errors';
import { formatCount } from '../../text/format';

/** In the order in which the form and the help show them. */
export const GROUPS = [
  'What to crawl',
  'URL rules',
  'Follow rules',
  'Save rules',
  'Pace',
  'Requests',
  'Access',
  'Rendering',
  'What to keep',
  'Offline copy',
  'Extraction and tests',
  'Streams',
] as const;

const HOUR = 3_600_000;

interface Wording {
  label: string;
  help: string;
  /** It is never stored, nor repeated in a message. */
  isSecret?: boolean;
  /** Shown in an empty field. */
  example?: string;
}

/**
 * How a setting is entered. Flags and form fields are both made from this. `patterns` is any list of lines, and
 * `path` names a file or folder on the engine's machine.
 */
type InputKind =
  | { kind: 'switch' }
  | { kind: 'choice'; options: Record<string, string> }
  | { kind: 'number'; placeholder: string; hasFraction?: true }
  | { kind: 'duration' | 'text' | 'patterns' | 'path'; placeholder: string };

/** Anything that can be set by typing it. */
export type Field<Schema extends z.ZodType = z.ZodType> = Wording & InputKind & { schema: Schema };

/** A setting of a crawl. */
export type Setting<Schema extends z.ZodType = z.ZodType> = Field<Schema> & { group: (typeof GROUPS)[number] };

export const toggle = (initial: boolean) =>
  ({ kind: 'switch', schema: z.boolean('must be true or false').default(initial) }) as const;

export function choice<const Key extends string>(options: Record<Key, string>, initial: NoInfer<Key>) {
  const keys = Object.keys(options) as [Key, ...Key[]];
  return {
    kind: 'choice',
    options,
    schema: z.enum(keys, `must be one of ${keys.join(', ')}`).default(initial as never),
  } as const;
}

export function wholeNumber(min: number, max: number) {
  const rule = `must be a whole number from ${formatCount(min)} to ${formatCount(max)}`;
  return z.int(rule).min(min, rule).max(max, rule);
}

export const number = <Schema extends z.ZodType>(schema: Schema) =>
  ({ kind: 'number', placeholder: 'N', schema }) as const;

function time(min: number, max: number, example: number) {
  const rule = `must be a time with its unit, from ${durationText(min)} to ${durationText(max)}, such as ${durationText(example)}`;
  // Typed text has already been parsed into a number, or NaN. A string can only come from a program's JSON.
  const error = ({ input }: { input?: unknown }) =>
    typeof input === 'string' ? `must be a number of milliseconds, such as ${example}` : rule;
  return z.number({ error }).min(min, rule).max(max, rule);
}

export const duration = (min: number, max: number, initial: number) =>
  ({ kind: 'duration', placeholder: 'TIME', schema: time(min, max, initial).default(initial) }) as const;

/** A time that may be left out. */
export const timeLimit = (example: number) =>
  ({ kind: 'duration', placeholder: 'TIME', schema: time(100, 1000 * HOUR, example).optional() }) as const;

export const text = (placeholder: string, schema: z.ZodString) =>
  ({ kind: 'text', placeholder, schema: schema.optional() }) as const;

export const lines = <Item extends z.ZodType<string, string>>(placeholder: string, item: Item) =>
  ({ kind: 'patterns', placeholder, schema: z.array(item, 'must be a list').default([]) }) as const;

export const path = (placeholder: 'FILE' | 'DIR') =>
  ({
    kind: 'path',
    placeholder,
    schema: z
      .string('must be a path')
      .regex(/^\P{Cc}+$/u, 'must be a path')
      .optional(),
  }) as const;

/** The address of a server, such as a proxy, if it has a host, no query, and a login that can be decoded. */
export function serverUrl(address: string): URL | undefined {
  const url = URL.parse(address);
  if (!url?.hostname || url.search || url.hash) return undefined;
  try {
    decodeURIComponent(`${url.username}:${url.password}`);
    return url;
  } catch {
    return undefined;
  }
}

export const pattern = z
  .string('must be a regular expression')
  .min(1, 'must not be empty')
  .superRefine((source, context) => {
    try {
      new RegExp(source);
    } catch (error) {
      context.addIssue(`must be a regular expression (${messageOf(error).split(': ').at(-1)?.toLowerCase()})`);
    }
  });

const spelt = (ms: number, ...names: string[]) => Object.fromEntries(names.map((name) => [name, ms]));

/** The milliseconds in each unit of time, under every name that it may be typed by. */
export const UNITS: Record<string, number> = {
  ...spelt(1, 'ms', 'millisecond', 'milliseconds'),
  ...spelt(1000, 's', 'sec', 'secs', 'second', 'seconds'),
  ...spelt(60_000, 'm', 'min', 'mins', 'minute', 'minutes'),
  ...spelt(HOUR, 'h', 'hr', 'hrs', 'hour', 'hours'),
};

export function durationText(ms: number): string {
  if (ms === 0) return '0';
  if (ms % HOUR === 0) return `${ms / HOUR}h`;
  if (ms % 60_000 === 0) return `${ms / 60_000}m`;
  return ms % 1000 === 0 ? `${ms / 1000}s` : `${ms}ms`;
}
