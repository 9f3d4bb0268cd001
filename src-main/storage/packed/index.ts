/**
 * The column store, which docs/developers/tables.md describes. Code outside this folder imports this file only; lint enforces it.
 */
export { buildCrawlPack, buildAuditPack, buildTextPack, buildTrafficPack, FEWEST_PAGES } from './build';
export { packWithLookups, purgeRetiredPacks, retirePacks } from './packs';
export { PackedReader } from './reader';
export { wholeListingReader } from './page-rows';
