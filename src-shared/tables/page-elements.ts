import { choice, flag, id, number, STATUS, table, text, url } from './column';
import { pages } from './pages';
import { TRAFFIC } from './traffic';

/* Tables of what pages declare about themselves and each other. */

export const CANONICAL_KINDS = { self: 'Self-referencing', other: 'Canonicalised', missing: 'Missing' } as const;
export const RETURN_LINKS = {
  present: 'Present',
  missing: 'Missing',
  self: 'Same page',
  unknown: 'Not checked',
} as const;

const { indexability, page_type } = pages.columns;
const PAGE = { page_id: id, url: url('Address') };

export const canonicals = table({
  noun: 'page',
  sources: ['crawl'],
  address: 'url',
  searched: ['url', 'canonical'],
  columns: {
    ...PAGE,
    canonical_kind: choice('Canonical Type', 'Type', { width: 140 }),
    canonical: pages.columns.canonical,
    canonical_status_code: number('Canonical Status Code', 'Its status', { unit: 'code' }),
    canonical_indexability: choice('Canonical Indexability', 'Its indexability'),
    canonical_count: number('Occurrences', 'Declared'),
    indexability,
    ...TRAFFIC,
  },
});

/** One row for each alternate that a page's tags or headers declare, or that a sitemap declares for it. */
export const hreflang = table({
  noun: 'alternate',
  sources: ['crawl'],
  address: 'source_url',
  searched: ['source_url', 'target_url', 'code'],
  columns: {
    page_id: id,
    target_page_id: id,
    source_url: url('Source', 'From', { width: 240 }),
    source_code: choice('Source Hreflang', 'Its own code', { width: 110 }),
    code: choice('Hreflang', 'Code', { width: 96 }),
    target_url: url('Destination', 'To', { width: 240 }),
    /** The two codes with a space between, by which the matrix counts. */
    code_pair: choice('Codes', 'Codes', { isHidden: true }),
    return_link: choice('Return Link', 'Return link'),
    ...STATUS,
    indexability,
  },
});

export const structuredData = table({
  noun: 'page',
  sources: ['crawl'],
  address: 'url',
  searched: ['url', 'types'],
  columns: {
    ...PAGE,
    types: text('Types'),
    has_json_ld: flag('JSON-LD'),
    has_microdata: flag('Microdata'),
    has_rdfa: flag('RDFa'),
    issue_count: number('Issues', 'Issues', { sources: ['audit'] }),
    first_issue: text('First Issue', 'First issue', { width: 340, sources: ['audit'] }),
    page_type,
    indexability,
  },
});

/** The pages that name a next or a previous page, and those that are page 2 or beyond of a series. */
export const pagination = table({
  noun: 'page',
  sources: ['crawl', 'audit'],
  address: 'url',
  searched: ['url'],
  columns: {
    ...PAGE,
    is_later_page: pages.columns.is_later_page,
    prev_url: pages.columns.prev_url,
    next_url: pages.columns.next_url,
    next_status_code: number('Next Status Code', 'Next status', { unit: 'code' }),
    canonical_kind: choice('Canonical Type', 'Canonical', { width: 140 }),
    indexability,
    depth: pages.columns.depth,
  },
});
