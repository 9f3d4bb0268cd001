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

/** A query for the `code` and `url` of each alternate of a page, from its own markup and from the sitemaps. */
const alternatesOf = (pageId: string) => `SELECT lower(trim(value ->> 'code')) AS code, value ->> 'url' AS url
  FROM json_each((SELECT facts -> 'hreflang' FROM page_details own WHERE own.id = ${pageId}))
  UNION SELECT lower(trim(value ->> 'code')), value ->> 'url'
  FROM json_each(${lookUp('lookup_sitemap_alternates', 'alternates', pageId)})`;

/** Whether page `p` has any rows in the `hreflang` table. */
export const HAS_ALTERNATES = `json_array_length(d.facts, '$.hreflang') IS NOT NULL
  OR ${lookUp('lookup_sitemap_alternates', '1', 'p.id')} IS NOT NULL`;

const OWN_CODE = `(SELECT code FROM (${alternatesOf('p.id')}) itself WHERE itself.url = coalesce(p.canonical, u.url)
      ORDER BY code = 'x-default', code LIMIT 1)`;
const RETURN = literals(RETURN_LINKS);

export const hreflang: TableSql<ColumnKey<'hreflang'>> = {
  ...ofHtmlPages,
  sliceRows: 300,
  joins: `LEFT JOIN urls u ON u.id = p.id
    CROSS JOIN json_each((SELECT json_group_array(json_array(code, url)) FROM (${alternatesOf('p.id')}))) a
    LEFT JOIN page_rows t ON t.id = ${idOfUrl('a.value ->> 1')}
    LEFT JOIN non_page_urls c ON c.url_id = iif(t.id IS NULL, ${idOfUrl('a.value ->> 1')}, NULL) AND c.is_resource = 0`,
  position: 'a.key',
  columns: {
    page_id: 'p.id',
    target_page_id: 't.id',
    source_url: 'u.url',
    source_code: OWN_CODE,
    code_pair: `concat(${OWN_CODE}, ' ', a.value ->> 0)`,
    code: 'a.value ->> 0',
    target_url: 'a.value ->> 1',
    return_link: `CASE WHEN t.id = p.id THEN ${RETURN.self}
      WHEN NOT (p.is_indexable AND coalesce(t.is_indexable AND t.word_count IS NOT NULL, 0)) THEN ${RETURN.unknown}
      WHEN u.url IN (SELECT url FROM (${alternatesOf('t.id')})) THEN ${RETURN.present} ELSE ${RETURN.missing} END`,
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
