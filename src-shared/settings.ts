import { z } from 'zod';
import { version } from '../package.json';
import { messageOf, SilkmapError } from './errors';
import { formatCount } from './format';

interface Wording {
  label: string;
  help: string;
  group: 'What to crawl' | 'Pace' | 'Requests' | 'What to keep';
}

/** How a setting is entered. Flags and form fields are both made from this. */
type Entry =
  | { kind: 'switch' }
  | { kind: 'choice'; options: Record<string, string> }
  | { kind: 'number' | 'duration' | 'text' | 'patterns'; placeholder: string };

export type Setting<Schema extends z.ZodType = z.ZodType> = Wording & Entry & { schema: Schema };

const toggle = (initial: boolean) =>
  ({ kind: 'switch', schema: z.boolean('must be true or false').default(initial) }) as const;

function choice<const Key extends string>(options: Record<Key, string>, initial: NoInfer<Key>) {
  const keys = Object.keys(options) as [Key, ...Key[]];
  return {
    kind: 'choice',
    options,
    schema: z.enum(keys, `must be one of ${keys.join(', ')}`).default(initial as never),
  } as const;
}

function wholeNumber(min: number, max: number) {
  const rule = `must be a whole number from ${formatCount(min)} to ${formatCount(max)}`;
  return z.int(rule).min(min, rule).max(max, rule);
}

const number = <Schema extends z.ZodType>(schema: Schema) => ({ kind: 'number', placeholder: 'N', schema }) as const;

function duration(min: number, max: number, initial: number) {
  const rule = `must be a time with its unit, from ${durationText(min)} to ${durationText(max)}, such as ${durationText(initial)}`;
  return {
    kind: 'duration',
    placeholder: 'TIME',
    schema: z.number(rule).min(min, rule).max(max, rule).default(initial),
  } as const;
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

const UNITS: Record<string, number> = { ms: 1, s: 1000, m: 60_000, min: 60_000 };

function durationText(ms: number): string {
  if (ms === 0) return '0';
  return ms % 60_000 === 0 ? `${ms / 60_000}m` : ms % 1000 === 0 ? `${ms / 1000}s` : `${ms}ms`;
}

const rateRule = 'must be a number of requests a second, from 0.01 to 100,000';

export const SETTINGS = {
  mode: {
    group: 'What to crawl',
    label: 'Mode',
    help: 'Follow links, fetch only the given URLs, or fetch only what the sitemaps list.',
    ...choice({ spider: 'Spider', list: 'URL list', sitemap: 'Sitemap only' }, 'spider'),
  },
  scope: {
    group: 'What to crawl',
    label: 'Scope',
    help: 'What counts as the site: the host, the domain with its subdomains, or the start folder.',
    ...choice({ host: 'Host', domain: 'Domain', subdirectory: 'Subdirectory' }, 'host'),
  },
  maxPages: {
    group: 'What to crawl',
    label: 'Page limit',
    help: 'Stop after fetching this many pages.',
    ...number(wholeNumber(1, 1_000_000_000).optional()),
  },
  maxDepth: {
    group: 'What to crawl',
    label: 'Depth limit',
    help: 'Go no more than this many clicks from the start URL.',
    ...number(wholeNumber(0, 1_000_000).optional()),
  },
  exclude: {
    group: 'What to crawl',
    label: 'Exclude',
    help: 'Skip every URL that one of these regular expressions matches.',
    kind: 'patterns',
    placeholder: 'REGEX',
    schema: z.array(pattern, 'must be a list of regular expressions').default([]),
  },
  staging: {
    group: 'What to crawl',
    label: 'Staging site',
    help: 'Audit it as if it were live, passing over whatever closes the whole site to search engines.',
    ...toggle(false),
  },
  workers: {
    group: 'Pace',
    label: 'Workers',
    help: 'The most requests in flight at once.',
    ...number(wholeNumber(1, 500).default(10)),
  },
  delay: {
    group: 'Pace',
    label: 'Delay',
    help: 'The least gap between two requests to one host; 0 lifts it.',
    ...duration(0, 600_000, 100),
  },
  rate: {
    group: 'Pace',
    label: 'Rate',
    help: 'The most requests a second, over all hosts.',
    ...number(z.number(rateRule).min(0.01, rateRule).max(100_000, rateRule).optional()),
  },
  burst: {
    group: 'Pace',
    label: 'Burst',
    help: 'How many requests may leave at once before the rate applies.',
    ...number(wholeNumber(1, 100_000).default(1)),
  },
  timeout: {
    group: 'Requests',
    label: 'Timeout',
    help: 'The time allowed for a whole request, from connecting to the last byte.',
    ...duration(100, 3_600_000, 30_000),
  },
  retries: {
    group: 'Requests',
    label: 'Retries',
    help: 'Further tries after a network error, a 429 or a server error.',
    ...number(wholeNumber(0, 10).default(2)),
  },
  userAgent: {
    group: 'Requests',
    label: 'User agent',
    help: 'The User-Agent header. The robots.txt token stays "silkmap".',
    kind: 'text',
    placeholder: 'TEXT',
    schema: z
      .string('must be text')
      .regex(/^[ -~]{1,1000}$/, 'must be one line of up to 1,000 plain ASCII characters')
      .default(`Mozilla/5.0 (compatible; Silkmap/${version})`),
  },
  robots: {
    group: 'Requests',
    label: 'Obey robots.txt',
    help: 'Follow its rules and its Crawl-delay. The file is read either way.',
    ...toggle(true),
  },
  acceptUntrusted: {
    group: 'Requests',
    label: 'Accept untrusted certificates',
    help: 'Crawl on when a TLS certificate is expired, self-signed or for another host. It is still reported.',
    ...toggle(false),
  },
  external: {
    group: 'What to keep',
    label: 'Check external links',
    help: 'Without this, nothing is sent to any host outside the scope.',
    ...toggle(true),
  },
  resources: {
    group: 'What to keep',
    label: 'Check resources',
    help: 'Get the status and size of images, scripts, stylesheets and fonts.',
    ...toggle(true),
  },
  storeHtml: {
    group: 'What to keep',
    label: 'Store HTML',
    help: 'Keep a packed copy of each page in the database.',
    ...toggle(false),
  },
} as const satisfies Record<string, Setting>;

export type SettingKey = keyof typeof SETTINGS;
export const SETTING_KEYS = Object.keys(SETTINGS) as SettingKey[];

type Shape = { [Key in SettingKey]: (typeof SETTINGS)[Key]['schema'] };
export const settingsSchema = z.strictObject(
  Object.fromEntries(SETTING_KEYS.map((key) => [key, SETTINGS[key].schema])) as Shape,
);

/** Times are in milliseconds. */
export type Settings = z.output<typeof settingsSchema>;
/** The settings that can change while a crawl runs. */
export const paceSchema = settingsSchema.pick({ workers: true, delay: true, rate: true, burst: true });
export type Pace = z.output<typeof paceSchema>;

export const DEFAULT_SETTINGS: Settings = settingsSchema.parse({});

/** A setting as typed in a flag or a form field. */
export type Typed = string | string[] | boolean;

function untype(setting: Setting, typed: Typed): unknown {
  if (typeof typed !== 'string') return typed;
  const text = typed.trim();
  if (setting.kind === 'number') return /^\d*\.?\d+$/.test(text) ? Number(text) : NaN;
  if (setting.kind !== 'duration') return text;
  // A bare number could mean seconds or milliseconds, so only zero may go without a unit.
  const [, amount, unit = ''] = /^(\d*\.?\d+) ?([a-z]*)$/.exec(text.toLowerCase()) ?? [];
  return Number(amount) === 0 ? 0 : Number(amount) * (UNITS[unit] ?? NaN);
}

/** Turns what was typed into the setting's value, or throws a usage error that calls the setting `name`. */
export function readSetting(key: SettingKey, typed: Typed, name: string): unknown {
  const result = SETTINGS[key].schema.safeParse(untype(SETTINGS[key], typed));
  if (result.success) return result.data;
  const [issue] = result.error.issues;
  const culprit = Array.isArray(typed) ? typed[Number(issue?.path[0])] : typed;
  throw new SilkmapError('usage', `${name} ${issue?.message}, not "${String(culprit)}".`);
}

/** The default as a user would type it; empty where there is none. */
export function defaultText(key: SettingKey): string {
  const value = DEFAULT_SETTINGS[key];
  return SETTINGS[key].kind === 'duration' ? durationText(value as number) : String(value ?? '');
}
