// Rewrites the list of schema.org's type names from the schema-dts package. Run it after updating that package.
import { readFileSync, writeFileSync } from 'node:fs';

const folder = 'node_modules/schema-dts';
const { version } = JSON.parse(readFileSync(`${folder}/package.json`, 'utf8'));
const declarations = readFileSync(`${folder}/dist/schema.d.ts`, 'utf8');

/** Each type is declared as the union of itself and its direct subtypes. */
const unions = new Map(
  [...declarations.matchAll(/^export type (\w+)(?:<.*?>)? = (.*);$/gm)].map(([, name, union]) => [
    name,
    union.split(' | '),
  ]),
);
const withSubtypes = (name) => [
  name,
  ...unions
    .get(name)
    .filter((each) => unions.has(each))
    .flatMap(withSubtypes),
];
const line = (names) => [...new Set(names)].sort().join(' ');

const named = [...declarations.matchAll(/"@type": "(\w+)"/g)].map(([, name]) => name);
const kinds = ['Event', 'LocalBusiness'].map((kind) => [kind, line(withSubtypes(kind))]);
const vocabulary = {
  source: `Type names of schema.org (CC BY-SA 3.0), by way of schema-dts ${version} (Google, Apache-2.0)`,
  types: line([...named, ...withSubtypes('DataType')]),
  kinds: { ...Object.fromEntries(kinds), SoftwareApplication: 'MobileApplication WebApplication' },
};
writeFileSync('src-main/analysis/checks/schema-types.json', `${JSON.stringify(vocabulary, null, 2)}\n`);
