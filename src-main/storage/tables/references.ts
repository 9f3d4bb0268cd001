import type { ColumnKey } from '../../../src-shared/tables';
import { REFERENCE_KINDS } from '../../../src-shared/tables/references';
import { lookUp } from './lookups';
import { byPage, literals, urlOf, type TableSql } from './table-sql';

const KIND = literals(REFERENCE_KINDS);

const one = (kind: string, url: string) => `SELECT ${kind} AS kind, ${url} AS url`;
const each = (kind: string, list: string, url = "value ->> 'url'") =>
  `${one(kind, url)} FROM jsonb_each(jsonb_extract(d.facts, '$.${list}'))`;

/** What a page refers to. A page that is a start URL or in a sitemap also has a row for that, with no URL. */
const REFERENCES_OF_PAGE = `(SELECT json_group_array(json_array(kind, url)) FROM (
  ${one(KIND.start, 'NULL')} WHERE p.is_start
  UNION ALL ${one(KIND.sitemap, 'NULL')} WHERE ${lookUp('lookup_listed', '1', 'p.id')}
  UNION ALL SELECT DISTINCT kind, url FROM (${[
    one(KIND.redirect, urlOf('p.redirect_id')),
    one(KIND.refresh, urlOf('p.refresh_id')),
    each(KIND.refresh, 'refreshes'),
    each(KIND.canonical, 'canonicals'),
    each(KIND.hreflang, 'hreflang'),
    each(KIND.next, 'next'),
    each(KIND.previous, 'prev'),
    each(KIND.frame, 'iframe_urls', 'value'),
    one(KIND.amp, "d.facts ->> 'amp_url'"),
    one(KIND.mobile, "d.facts ->> 'mobile_url'"),
  ].join(' UNION ALL ')}) WHERE url <> u.url
))`;

const FIRST_SITEMAP = `(SELECT s.url FROM sitemap_rows s CROSS JOIN sitemap_entries e ON e.sitemap_id = s.id
  WHERE s.session_id = @sessionId AND e.url_id = p.id ORDER BY s.url LIMIT 1)`;

export const references: TableSql<ColumnKey<'references'>> = {
  drivingTable: 'page_rows',
  inSegment: byPage(),
  sliceRows: 1000,
  joins: `LEFT JOIN urls u ON u.id = p.id LEFT JOIN page_details d ON d.id = p.id CROSS JOIN json_each(${REFERENCES_OF_PAGE}) r`,
  position: 'r.key',
  isFromList: true,
  columns: {
    page_id: 'iif(r.value ->> 1 IS NULL, NULL, p.id)',
    kind: 'r.value ->> 0',
    source_url: `CASE r.value ->> 0 WHEN ${KIND.start} THEN NULL WHEN ${KIND.sitemap} THEN ${FIRST_SITEMAP} ELSE u.url END`,
    target_url: 'coalesce(r.value ->> 1, u.url)',
  },
};
