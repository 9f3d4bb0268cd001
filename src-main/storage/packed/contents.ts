import { createHash } from 'node:crypto';
import type { TableName } from '../../../src-shared/tables';
import { sourcesOfColumn } from '../../../src-shared/tables/column';
import type { DataSource } from '../../../src-shared/tables/data-sources';
import { TABLE_SQL } from '../tables';
import { Catalogue } from '../tables/catalogue';
import { sampleFunctionResults } from '../tables/functions';
import { PACKED_LOOKUPS, LOOKUPS } from '../tables/lookups';
import { encodeInts, encodeNumbers } from './arrays';
import { ALTERNATES, FLAT, POSTINGS_PER_PART, ROWS_PER_PART, INVERTED } from './layouts';
import { extraColumnsOf } from './page-tables';

/**
 * The packs that an analysis stores, in the order in which it builds them, and the sources that each depends on.
 * A column goes into the first pack that has all of its sources. If none has, it is packed when it is first read.
 */
export const PACK_SOURCES = {
  crawl: ['crawl', 'rendering', 'link-metrics'],
  audit: ['crawl', 'rendering', 'link-metrics', 'audit'],
  traffic: ['crawl', 'rendering', 'link-metrics', 'audit', 'traffic'],
  text: ['crawl', 'rendering', 'link-metrics', 'text', 'main-text'],
} satisfies Record<string, DataSource[]>;

export type PackKind = keyof typeof PACK_SOURCES;
export const PACK_KINDS = Object.keys(PACK_SOURCES) as PackKind[];

/** The pack that each builds on, and is of no use without. */
export const PACK_BASES: Partial<Record<PackKind, PackKind>> = { audit: 'crawl', traffic: 'audit', text: 'crawl' };

export const PACKED_TABLES = [...Object.keys(FLAT), 'hreflang', ...Object.keys(INVERTED)] as TableName[];

const catalogueOf = (name: TableName) => new Catalogue(name, {}, extraColumnsOf(name));

/** The columns of a table that a kind of pack stores. */
export function columnsIn(kind: PackKind, name: TableName): string[] {
  const { table } = catalogueOf(name);
  const packFor = (key: string) => {
    const needed = sourcesOfColumn(table, key);
    return PACK_KINDS.find((each) => needed.every((source) => (PACK_SOURCES[each] as DataSource[]).includes(source)));
  };
  const candidates = TABLE_SQL[name].packOnly ?? Object.keys(table.columns);
  return candidates.filter((key) => !table.columns[key]!.isNeverPacked && packFor(key) === kind);
}

/** Raise this for a change to what is packed that nothing else in `describeCode` would show, such as a new array. */
const FORMAT = 2;

/** Everything in the code that decides what a kind of pack holds. */
function describeCode(kind: PackKind): unknown {
  const tables = PACKED_TABLES.map((name) => {
    const catalogue = catalogueOf(name);
    const { columns, searched } = catalogue.table;
    const packed = columnsIn(kind, name).map((key) => [key, columns[key]!.type, catalogue.sql(key)]);
    return { name, searched, packed };
  });
  return {
    format: [FORMAT, ROWS_PER_PART, POSTINGS_PER_PART],
    encodings: [encodeInts(Uint32Array.of(1, 70_000)), encodeNumbers(Float64Array.of(-1, 0.5))],
    layouts: [FLAT, ALTERNATES, INVERTED],
    tables,
    lookups: PACKED_LOOKUPS.map((name) => [name, LOOKUPS[name]]),
    functions: sampleFunctionResults(),
  };
}

const codeVersions = new Map<PackKind, string>();

/** A fingerprint of the code that builds a kind of pack. Correcting a column's SQL changes it, with nothing to remember. */
export function codeVersionOf(kind: PackKind): string {
  let version = codeVersions.get(kind);
  if (!version) {
    const description = JSON.stringify(describeCode(kind));
    version = createHash('sha256').update(description).digest('hex');
    codeVersions.set(kind, version);
  }
  return version;
}
