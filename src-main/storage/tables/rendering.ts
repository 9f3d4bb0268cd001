import { REFUSALS } from '../../../src-shared/crawl/rendering';
import type { ColumnKey } from '../../../src-shared/tables';
import { byPage, flagSql, mapped, shownCodeSql, urlOf, type TableSql } from './table-sql';

const DETAILS = 'LEFT JOIN render_details d ON d.id = p.id';

const seconds = (json: string, key: string) => `(${json} ->> '${key}') / 1000.0`;
const header = (name: string) => `d.security_headers ->> '${name}'`;

function changed(...keys: string[]): string {
  const differences = keys.map((key) => `d.changes ->> '$.raw.${key}' IS NOT d.changes ->> '$.rendered.${key}'`);
  return flagSql(`iif(d.changes IS NULL, NULL, ${differences.join(' OR ')})`);
}

export const rendering: TableSql<ColumnKey<'rendering'>> = {
  drivingTable: 'render_rows',
  inSegment: byPage(),
  sliceRows: 2000,
  joins: DETAILS,
  columns: {
    page_id: 'p.id',
    url: urlOf('p.id'),
    render_error: 'p.error',
    ended_by: shownCodeSql("d.diagnostics ->> 'ended_by'"),
    render_time_s: seconds('d.diagnostics', 'render_ms'),
    redirect_url: "d.diagnostics ->> 'redirect_url'",
    raw_word_count: "d.changes ->> '$.raw.main_word_count'",
    rendered_word_count: "d.changes ->> '$.rendered.main_word_count'",
    added_link_count: "d.changes ->> 'added_link_count'",
    removed_link_count: "d.changes ->> 'removed_link_count'",
    raw_title: "d.changes ->> '$.raw.title'",
    rendered_title: "d.changes ->> '$.rendered.title'",
    changes_metadata: changed('title', 'meta_description', 'h1'),
    changes_directives: changed('canonical', 'noindex', 'nofollow'),
    exception_count: 'p.exception_count',
    request_count: "d.diagnostics ->> 'request_count'",
    transferred_bytes: 'p.transferred_bytes',
    lcp_s: seconds('p.web_vitals', 'lcp_ms'),
    cls: "p.web_vitals ->> 'cls'",
    fcp_s: seconds('p.web_vitals', 'fcp_ms'),
    ttfb_s: seconds('p.web_vitals', 'ttfb_ms'),
    // Version 0.1.0 stored 0 where no paint was measured.
    tbt_s: `iif(p.web_vitals ->> 'fcp_ms' IS NULL, NULL, ${seconds('p.web_vitals', 'tbt_ms')})`,
    under_load: flagSql("p.web_vitals ->> 'under_load'"),
    lcp_element: "p.web_vitals ->> 'lcp_element'",
    cls_element: "p.web_vitals ->> 'cls_element'",
    violation_count: 'p.violation_count',
    overflow_px: "(p.mobile ->> 'content_width') - (p.mobile ->> 'viewport_width')",
    small_tap_targets: "p.mobile ->> 'small_tap_targets'",
    small_text_percent: "p.mobile ->> 'small_text_percent'",
    strict_transport_security: header('strict-transport-security'),
    content_security_policy: header('content-security-policy'),
    x_content_type_options: header('x-content-type-options'),
    x_frame_options: header('x-frame-options'),
    referrer_policy: header('referrer-policy'),
    permissions_policy: header('permissions-policy'),
  },
};

const field = (path: string) => `e.value ->> '$.${path}'`;

/** A row for each entry of a topic that is a list. */
const listed = <Key extends string>(topic: string, columns: Record<Key, string>) => ({
  drivingTable: 'render_rows',
  inSegment: byPage(),
  sliceRows: 200,
  joins: `CROSS JOIN render_details d ON d.id = p.id CROSS JOIN json_each(d.${topic}) e`,
  position: 'e.key',
  isFromList: true as const,
  columns: { page_id: 'p.id', source_url: urlOf('p.id'), ...columns },
});

export const consoleMessages: TableSql<ColumnKey<'console'>> = listed('console', {
  level: shownCodeSql(field('level')),
  text: field('text'),
  script_url: field('url'),
  line: field('line'),
  after_refusal: flagSql(`coalesce(${field('after_refusal')}, 0)`),
});

export const requests: TableSql<ColumnKey<'requests'>> = listed('resources', {
  url: field('url'),
  type: shownCodeSql(field('type')),
  method: field('method'),
  status_code: field('status_code'),
  size_bytes: field('size_bytes'),
  transferred_bytes: field('transferred_bytes'),
  start_s: seconds('e.value', 'start_ms'),
  duration_s: seconds('e.value', 'duration_ms'),
  error: field('error'),
  refusal: mapped(field('refusal'), REFUSALS),
});

export const accessibility: TableSql<ColumnKey<'accessibility'>> = listed('accessibility', {
  impact: shownCodeSql(field('impact')),
  rule: field('rule'),
  help: field('help'),
  element_count: field('count'),
  selector: field('elements[0].selector'),
  html: field('elements[0].html'),
  summary: field('elements[0].summary'),
  help_url: field('help_url'),
});
