import { z } from 'zod';
import { number, path, text, toggle, wholeNumber, type Field } from './groups/kinds';
import { SETTINGS, type Settings } from './index';

const addressRule = 'must be an IP address, such as 0.0.0.0';
const isAddress = (address: string): boolean => z.union([z.ipv4(), z.ipv6()]).safeParse(address).success;

export const SERVER_SETTINGS = {
  host: {
    label: 'Address',
    help: 'The address to listen on. Any but the default opens the API to other machines; 0.0.0.0 is all of them.',
    kind: 'text',
    placeholder: 'ADDRESS',
    schema: z.string(addressRule).refine(isAddress, addressRule).default('127.0.0.1'),
  },
  port: { label: 'Port', help: 'The port; 0 takes any free one.', ...number(wholeNumber(0, 65_535).default(8899)) },
  password: {
    label: 'Password',
    help: 'The password of the user admin. Without it, one is made and shown at the first start.',
    isSecret: true,
    ...text('TEXT', z.string()),
  },
  allowPrivate: {
    label: 'Allow private addresses',
    help: 'Let API callers crawl loopback and private addresses, and choose a proxy, a queue, host overrides or a local address.',
    ...toggle(false),
  },
  maxCrawls: {
    label: 'Crawls at once',
    help: 'The API starts no more crawls while this many are running.',
    ...number(wholeNumber(1, 1000).default(8)),
  },
} as const satisfies Record<string, Field>;

export const LIMIT_SETTINGS = {
  threads: {
    label: 'Threads',
    help: 'The most threads that fetch and parse for one crawl. By default, one fewer than the cores, from 2 to 8.',
    ...number(wholeNumber(1, 64).optional()),
  },
  threadMemory: {
    label: 'Memory',
    help: 'The most MB of JavaScript heap for each thread. By default, 1,024 for those that parse, and 2,000 for the others.',
    ...number(wholeNumber(64, 65_536).optional()),
    placeholder: 'MB',
  },
} as const satisfies Record<string, Field>;

const DATABASE_SETTINGS = {
  path: { label: 'Database', help: 'The database. By default, crawls.db in your data folder.', ...path('FILE') },
} as const satisfies Record<string, Field>;

/** All that a configuration file or a variable can set. */
export const SECTIONS = {
  database: DATABASE_SETTINGS,
  server: SERVER_SETTINGS,
  limits: LIMIT_SETTINGS,
  crawler: SETTINGS,
};
export type Section = keyof typeof SECTIONS;
export const SECTION_NAMES = Object.keys(SECTIONS) as Section[];
export const fieldsOf = (section: Section): [key: string, field: Field][] => Object.entries(SECTIONS[section]);

type Values<Fields extends Record<string, Field>> = {
  -readonly [Key in keyof Fields]: z.output<Fields[Key]['schema']>;
};
export type ServerSettings = Values<typeof SERVER_SETTINGS>;
export type ThreadLimits = Partial<Values<typeof LIMIT_SETTINGS>>;

/** The values that a configuration sets, without any defaults. */
export interface Config {
  database: { path?: string };
  server: Partial<ServerSettings>;
  limits: ThreadLimits;
  crawler: Partial<Settings>;
}

export const DEFAULT_SERVER = Object.fromEntries(
  fieldsOf('server').map(([key, { schema }]) => [key, schema.parse(undefined)]),
) as ServerSettings;

export const fileKeyOf = (key: string): string => key.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);
export const variableOf = (section: Section, key: string): string =>
  `SILKMAP_${section}_${fileKeyOf(key)}`.toUpperCase();
