import { INDEXABILITY } from '../crawl/indexability';
import { CANONICAL_KINDS, RETURN_LINKS } from '../tables/page-elements';
import { all, empty, filled, is, range } from '../tables/query';
import { tab } from './tab';

const NOT_200 = (column: string) => range(column, { min: 201 });
const canonicalIs = (kind: keyof typeof CANONICAL_KINDS) => is('canonical_kind', CANONICAL_KINDS[kind]);
const NO_HTML = 'No HTML page here returned status 200.';

export const ELEMENT_TABS = {
  canonicals: tab({
    label: 'Canonicals',
    table: 'canonicals',
    columns: [
      'url',
      'canonical_kind',
      'canonical',
      'canonical_status_code',
      'canonical_indexability',
      'canonical_count',
    ],
    presets: {
      self: [CANONICAL_KINDS.self, canonicalIs('self')],
      other: [CANONICAL_KINDS.other, canonicalIs('other')],
      missing: [CANONICAL_KINDS.missing, canonicalIs('missing')],
      several: ['Several', range('canonical_count', { min: 2 })],
      'to-non-indexable': [
        'To a non-indexable URL',
        all(canonicalIs('other'), is('canonical_indexability', INDEXABILITY.notIndexable)),
      ],
    },
    empty: NO_HTML,
  }),
  hreflang: tab({
    label: 'Hreflang',
    table: 'hreflang',
    columns: ['source_url', 'source_code', 'code', 'target_url', 'return_link', 'status_code', 'indexability'],
    presets: {
      'no-return': ['No return link', is('return_link', RETURN_LINKS.missing)],
      'no-self': ['No self-reference', empty('source_code')],
      'not-200': ['Not 200', NOT_200('status_code')],
      'non-indexable': ['Not indexable', is('indexability', INDEXABILITY.notIndexable)],
    },
    empty: 'No page here declares hreflang.',
  }),
  'structured-data': tab({
    label: 'Structured data',
    table: 'structured-data',
    columns: ['url', 'types', 'page_type', 'issue_count', 'first_issue', 'has_json_ld', 'has_microdata', 'has_rdfa'],
    presets: {
      with: ['With structured data', filled('types')],
      without: ['Without', empty('types')],
      issues: ['With issues', range('issue_count', { min: 1 })],
    },
    empty: NO_HTML,
  }),
  pagination: tab({
    label: 'Pagination',
    table: 'pagination',
    columns: ['url', 'is_later_page', 'prev_url', 'next_url', 'next_status_code', 'canonical_kind', 'indexability'],
    presets: {
      later: ['Page 2 and beyond', is('is_later_page', 'true')],
      canonicalised: ['Later and canonicalised', all(is('is_later_page', 'true'), canonicalIs('other'))],
      'non-indexable': ['Not indexable', is('indexability', INDEXABILITY.notIndexable)],
      'bad-next': ['Next is not 200', NOT_200('next_status_code')],
    },
    empty: 'No page here is part of a series.',
  }),
};
