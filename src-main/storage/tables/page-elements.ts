import type { ColumnKey } from '../../../src-shared/tables';
import { CANONICAL_KINDS, RETURN_LINKS } from '../../../src-shared/tables/page-elements';
import { CURRENT_AUDIT } from '../audit/results';
import { lookUp } from './lookups';
import { indexabilityOf, pages } from './pages';
import { statusColumns } from './status';
import { byPage, flagSql, literals, type TableSql } from './table-sql';
import { trafficColumns } from './traffic';

const ofHtmlPages = {
  drivingTable: 'page_rows',
  inSegment: byPage(),
  sliceRows: 2000,
  joins: pages.joins,
  where: 'p.status_code = 200 AND p.word_count IS NOT NULL',
};
const PAGE = { page_id: 'p.id', url: 'u.url', indexability: indexabilityOf('p') };

const idOfUrl = (url: string) =>
  `(SELECT id FROM urls named WHERE named.session_id = @sessionId AND named.url = ${url})`;
const ofPageAt = (url: string, value: string) => `(SELECT ${value} FROM page_rows t WHERE t.id = ${idOfUrl(url)})`;

const CANONICAL = literals(CANONICAL_KINDS);
const CANONICAL_KIND = `CASE WHEN p.canonical IS NULL THEN ${CANONICAL.missing} WHEN p.canonical = u.url THEN ${CANONICAL.self}
  ELSE ${CANONICAL.other} END`;

/** Most canonicals name their own page, which need not be looked up. */
const ofCanonical = (valueOf: (page: string) => string) =>
  `iif(p.canonical = u.url, ${valueOf('p')}, ${ofPageAt('p.canonical', valueOf('t'))})`;

export const canonicals: TableSql<ColumnKey<'canonicals'>> = {
  ...ofHtmlPages,
  columns: {
    ...PAGE,
    canonical_kind: CANONICAL_KIND,
    canonical: 'p.canonical',
    canonical_status_code: ofCanonical((page) => `${page}.status_code`),
    canonical_indexability: ofCanonical(indexabilityOf),
    canonical_count: "coalesce(json_array_length(d.facts, '$.canonicals'), 0)",
    ...trafficColumns('p.id'),
  },
};

/** The JSON arrays of a page's alternates: from its own markup, and from the sitemaps. */
const alternateLists = (pageId: string) => [
  `(SELECT facts -> 'hreflang' FROM page_details own WHERE own.id = ${pageId})`,
  lookUp('lookup_sitemap_alternates', 'alternates', pageId),
];

/** A query for the `code` and `url` of each alternate of page `p`. */
const ALTERNATES = alternateLists('p.id')
  .map((list) => `SELECT lower(trim(value ->> 'code')) AS code, value ->> 'url' AS url FROM json_each(${list})`)
  .join(' UNION ');

/**
 * Whether page `t` names page `p` as an alternate. This is asked for every row, and a search is far quicker than parsing.
 * Both lists were written by `JSON.stringify`, which escapes a URL as `json_quote` does.
 */
const LINKS_BACK = `instr(concat(${alternateLists('t.id').join()}), '"url":' || json_quote(u.url))`;

/** How many alternates page `p` declares. One that is declared twice counts twice here, and has one row in the table. */
export const DECLARED_ALTERNATES = `coalesce(json_array_length(d.facts, '$.hreflang'), 0)
  + coalesce(${lookUp('lookup_sitemap_alternates', 'json_array_length(alternates)', 'p.id')}, 0)`;

const OWN_CODE = `(SELECT code FROM (${ALTERNATES}) WHERE url = coalesce(p.canonical, u.url)
      ORDER BY code = 'x-default', code LIMIT 1)`;
const RETURN = literals(RETURN_LINKS);

export const hreflang: TableSql<ColumnKey<'hreflang'>> = {
  ...ofHtmlPages,
  sliceRows: 300,
  // The page's own code is joined, so that it is worked out once for all its alternates.
  joins: `LEFT JOIN urls u ON u.id = p.id CROSS JOIN json_each(json_array(${OWN_CODE})) own_code
    CROSS JOIN json_each((SELECT json_group_array(json_array(code, url)) FROM (${ALTERNATES}))) a
    LEFT JOIN page_rows t ON t.id = ${idOfUrl('a.value ->> 1')}
    LEFT JOIN non_page_urls c ON c.url_id = iif(t.id IS NULL, ${idOfUrl('a.value ->> 1')}, NULL) AND c.is_resource = 0`,
  position: 'a.key',
  isFromList: true,
  columns: {
    page_id: 'p.id',
    target_page_id: 't.id',
    source_url: 'u.url',
    source_code: 'own_code.value',
    code_pair: "concat(own_code.value, ' ', a.value ->> 0)",
    code: 'a.value ->> 0',
    target_url: 'a.value ->> 1',
    return_link: `CASE WHEN t.id = p.id THEN ${RETURN.self}
      WHEN NOT (p.is_indexable AND coalesce(t.is_indexable AND t.word_count IS NOT NULL, 0)) THEN ${RETURN.unknown}
      WHEN ${LINKS_BACK} THEN ${RETURN.present} ELSE ${RETURN.missing} END`,
    ...statusColumns({ page: 't', nonPage: 'c' }),
    indexability: indexabilityOf('t'),
  },
};

const typesIn = (syntax: string) => `SELECT value FROM jsonb_each(jsonb_extract(d.facts, '$.${syntax}_types'))`;
const has = (list: string) => flagSql(`json_array_length(d.facts, '$.${list}') IS NOT NULL`);
const ofSchemaIssues = (
  value: string,
) => `(SELECT ${value} FROM finding_rows f CROSS JOIN cause_rows c ON c.id = f.cause_id
  WHERE f.url_id = p.id AND c.audit_id = ${CURRENT_AUDIT} AND c.severity <> 'information'
    AND (c.check_id LIKE 'schema-%' OR c.check_id LIKE 'jsonld-%'))`;

export const structuredData: TableSql<ColumnKey<'structured-data'>> = {
  ...ofHtmlPages,
  columns: {
    ...PAGE,
    types: `(SELECT group_concat(value, ', ') FROM (${['json_ld', 'microdata', 'rdfa'].map(typesIn).join(' UNION ')}))`,
    has_json_ld: has('json_ld'),
    has_microdata: has('microdata_types'),
    has_rdfa: has('rdfa_types'),
    issue_count: `iif(${CURRENT_AUDIT} IS NULL, NULL, ${ofSchemaIssues('count(*)')})`,
    first_issue: ofSchemaIssues('min(coalesce(f.detail, c.detail))'),
    page_type: 'label.page_type',
  },
};

const PREVIOUS = "d.facts ->> '$.prev[0].url'";
const NEXT = "d.facts ->> '$.next[0].url'";

export const pagination: TableSql<ColumnKey<'pagination'>> = {
  ...ofHtmlPages,
  where: `${ofHtmlPages.where} AND (label.is_later_page OR ${PREVIOUS} <> '' OR ${NEXT} <> '')`,
  columns: {
    ...PAGE,
    is_later_page: pages.columns.is_later_page,
    prev_url: PREVIOUS,
    next_url: NEXT,
    next_status_code: ofPageAt(NEXT, 't.status_code'),
    canonical_kind: CANONICAL_KIND,
    depth: 'p.depth',
  },
};
