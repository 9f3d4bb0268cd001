import type { Severity } from '../../../src-shared/audit/model';
import { INDEXABILITY } from '../../../src-shared/crawl/indexability';
import { FIX_STATES, VERDICTS } from '../../../src-shared/compare/fix-state';
import { PROBLEMS, RESULT_LABELS } from '../../../src-shared/compare/migration';
import { FIELDS, FIX_CHANGES, PAGE_CHANGES, type Field } from '../../../src-shared/compare/model';
import type { ColumnKey } from '../../../src-shared/tables';
import { CURRENT_AUDIT } from '../audit/results';
import { CURRENT_COMPARISON } from '../compare/comparisons';
import { projectFixes } from '../compare/fix-states';
import { crawlsInHistory } from '../compare/history';
import { isForWholeSite, SEVERITY_RANK } from './audit';
import { byPage, figureOf, hasFigures, literal, mapped, urlOf, type TableSql } from './table-sql';
import { trafficColumns } from './traffic';
import { suggestedFor } from './planning';
import { LATER_CHECK } from '../compare/later-check';

const compared = (table: string) => ({
  drivingTable: `(SELECT *, @sessionId AS session_id FROM ${table})`,
  drivingFilter: `p.comparison_id = ${CURRENT_COMPARISON}`,
  sliceRows: 2000,
});

/** Joins one text for each bit that is set in a column. */
const forBits = (column: string, texts: string[], separator = ', ') =>
  `nullif(concat_ws('${separator}', ${texts.map((text, at) => `iif(${column} & ${1 << at}, ${text}, NULL)`).join()}), '')`;

const PROJECT = '(SELECT project_id FROM sessions WHERE id = @sessionId)';
const minuteOf = (column: string) => `strftime('%Y-%m-%d %H:%M', ${column}, 'localtime')`;

/** A page's values, where it is aliased `page`. */
const valuesOf = (page: string) => {
  const metric = (value: string) => `(SELECT ${value} FROM page_metrics WHERE id = ${page}.id)`;
  return {
    status: `${page}.status_code`,
    redirect_url: urlOf(`${page}.redirect_id`),
    indexability: `iif(${page}.is_indexable, ${literal(INDEXABILITY.indexable)}, ${page}.indexability_reason)`,
    title: `${page}.title`,
    description: `${page}.meta_description`,
    h1: `${page}.h1`,
    canonical: `${page}.canonical`,
    words: `${page}.word_count`,
    depth: `${page}.depth`,
    pagerank: metric('round(pagerank, 4)'),
    inlinks: metric('inbound_count'),
  };
};
const OLD = valuesOf('o');
const NEW = valuesOf('n');
type Values = typeof OLD;

const prefixed = <Prefix extends string>(prefix: Prefix, values: Values) =>
  Object.fromEntries(Object.entries(values).map(([key, sql]) => [`${prefix}_${key}`, sql])) as Record<
    `${Prefix}_${keyof Values}`,
    string
  >;

function shown(field: Field, values: Values): string {
  if (field === 'status') return `concat_ws(' to ', ${values.status}, ${values.redirect_url})`;
  if (field === 'content') return `coalesce(${values.words}, 0) || iif(${values.words} IS 1, ' word', ' words')`;
  const isText = field === 'title' || field === 'description' || field === 'h1';
  return `coalesce(${isText ? `'“' || ${values[field]} || '”'` : values[field]}, 'none')`;
}

const responseOf = (page: string) => `iif(${page}.id IS NULL, 'Not reached',
  concat_ws(' ', ${page}.status_code, status_text(${page}.status_code, ${page}.error, ${page}.skip_reason)))`;

const textOfPage = (page: string) => `(SELECT zstd FROM page_texts WHERE id = ${page}.id)`;
const TEXT_CHANGES = `text_changes(${textOfPage('o')}, ${textOfPage('n')})`;

const DIFFERENCES = Object.entries(FIELDS).map(([field, label]) => {
  const values = `${shown(field as Field, OLD)} || ' → ' || ${shown(field as Field, NEW)}`;
  return `'${label}: ' || ${field === 'content' ? `coalesce(${TEXT_CHANGES}, ${values})` : values}`;
});

/** The status that the old URL has now, after some words. It is empty if nothing has requested that URL. */
const fateOfOldUrl = (words: string) => `coalesce(${literal(words)} || coalesce(
  (SELECT status_code FROM urls u JOIN page_rows USING (id) WHERE u.session_id = @sessionId AND url = ${urlOf('p.old_id')}),
  (SELECT status_code FROM migration_rows WHERE session_id = ${LATER_CHECK} AND url = ${urlOf('p.old_id')})), '')`;

export const changes: TableSql<ColumnKey<'changes'>> = {
  ...compared('change_rows'),
  inSegment: { where: '(in_segment(p.old_id) OR in_segment(p.new_id))', reads: 'pages' },
  joins: 'LEFT JOIN page_rows o ON o.id = p.old_id LEFT JOIN page_rows n ON n.id = p.new_id',
  columns: {
    page_id: 'p.new_id',
    url: urlOf('coalesce(p.new_id, p.old_id)'),
    change: mapped('p.kind', PAGE_CHANGES),
    fields: forBits('p.fields', Object.values(FIELDS).map(literal)),
    detail: `CASE p.kind WHEN 'changed' THEN ${forBits('p.fields', DIFFERENCES, '; ')}
      WHEN 'moved' THEN concat_ws('; ', 'From ' || ${urlOf('p.old_id')} || ${fateOfOldUrl(', which returns ')}, nullif(${forBits('p.fields', DIFFERENCES, '; ')}, ''))
      WHEN 'added' THEN concat_ws(': ', ${responseOf('n')}, n.title) WHEN 'removed' THEN 'No longer linked or listed' || ${fateOfOldUrl(', and it returns ')}
      ELSE ${responseOf('o')} || ' → ' || ${responseOf('n')} END`,
    old_url: urlOf('p.old_id'),
    ...prefixed('old', OLD),
    ...prefixed('new', NEW),
    ...trafficColumns('coalesce(p.new_id, p.old_id)'),
  },
};

const pagesOfFix = (fix: string) => figureOf('fix', `${fix}.id`, 'pageCount', `${fix}.page_count`);
const either = (column: string) => `coalesce(n.${column}, o.${column})`;
/** A column of the view `fix_states`, for the fix with this id. */
const standing = (fixId: string, column: string) => `(SELECT ${column} FROM fix_states WHERE fix_id = ${fixId})`;

export const fixChanges: TableSql<ColumnKey<'fix-changes'>> = {
  ...compared('fix_change_rows'),
  inSegment: { where: `(${hasFigures('fix', 'p.old_id')} OR ${hasFigures('fix', 'p.new_id')})`, reads: 'audit' },
  joins: `LEFT JOIN fix_rows o ON o.id = p.old_id LEFT JOIN fix_rows n ON n.id = p.new_id`,
  columns: {
    fix_session: 'iif(n.id IS NULL, @baselineSessionId, @sessionId)',
    fix_key: either('key'),
    change: mapped('p.kind', FIX_CHANGES),
    severity: either('severity'),
    summary: either('summary'),
    old_pages: pagesOfFix('o'),
    new_pages: pagesOfFix('n'),
    state: standing(either('id'), mapped('state', FIX_STATES)),
    check_id: either('check_id'),
    key: either('key'),
  },
};

/** A page that now fails has no type or category, so it is also looked for as the baseline had it. */
const IN_BASELINE = `(SELECT id FROM urls WHERE session_id = @baselineSessionId AND url = coalesce(p.url, ${urlOf('p.url_id')}))`;

export const regressions: TableSql<ColumnKey<'regressions'>> = {
  ...compared('regression_rows'),
  inSegment: {
    where: `(${isForWholeSite(CURRENT_AUDIT)} OR in_segment(p.url_id) OR in_segment(${IN_BASELINE}))`,
    reads: 'pagesAndFiles',
  },
  columns: {
    page_id: '(SELECT id FROM page_rows WHERE id = p.url_id)',
    // A regression that no fix covers comes after its equals.
    importance: `${SEVERITY_RANK} * 1e13 - 1000 * coalesce(${trafficColumns('p.url_id', 'p.url').clicks}, 0)
      - coalesce((SELECT pagerank FROM page_metrics WHERE id = p.url_id), 0) + (p.fix_id IS NULL)`,
    url: `coalesce(p.url, ${urlOf('p.url_id')})`,
    severity: 'p.severity',
    check_id: 'p.check_id',
    detail: 'p.detail',
    ...trafficColumns('p.url_id', 'p.url'),
    cause: `coalesce((SELECT summary FROM fix_rows WHERE id = p.fix_id),
      (SELECT title FROM result_rows WHERE audit_id = ${CURRENT_AUDIT} AND check_id = p.check_id), p.check_id)`,
  },
};

const ofCrawl = (field: string, path = field) => figureOf('crawl', 'p.id', field, `p.summary ->> '$.${path}'`);
const fixCount = (severity: Severity) => ofCrawl(severity, `fixCounts.${severity}`);

export const history: TableSql<ColumnKey<'history'>> = {
  drivingTable: `(SELECT *, @sessionId AS session_id FROM (${crawlsInHistory(PROJECT)}))`,
  inSegment: { where: hasFigures('crawl', 'p.id'), reads: 'audit', inWholeProject: true },
  sliceRows: 5000,
  columns: {
    crawl_id: 'iif(p.is_removed, NULL, p.id)',
    session: 'p.id',
    started_at: minuteOf('p.started_at'),
    health: ofCrawl('health', 'health.score'),
    pages: ofCrawl('pages'),
    indexable_pages: ofCrawl('indexablePages'),
    critical: fixCount('critical'),
    high: fixCount('high'),
    medium: fixCount('medium'),
    low: fixCount('low'),
    trust: "p.summary ->> '$.trust.level'",
    start_url: 'p.start_url',
    method: "p.summary ->> '$.health.method'",
  },
};

export const fixStates: TableSql<ColumnKey<'fix-states'>> = {
  drivingTable: `(SELECT *, @sessionId AS session_id FROM (${projectFixes(PROJECT)}))`,
  inSegment: { where: hasFigures('fix', 'p.id'), reads: 'audit', inWholeProject: true },
  sliceRows: 5000,
  columns: {
    fix_session: 'p.seen_in',
    fix_key: 'p.key',
    importance: `${SEVERITY_RANK} + 1.0 / (2 + p.page_count)`,
    state: standing('p.id', mapped('state', FIX_STATES)),
    severity: 'p.severity',
    summary: 'p.summary',
    page_count: pagesOfFix('p'),
    note: standing('p.id', 'note'),
    changed_at: standing('p.id', minuteOf('changed_at')),
    verdict: standing('p.id', mapped("verification ->> 'verdict'", VERDICTS)),
    verification: standing('p.id', "verification ->> 'message'"),
    verified_at: standing('p.id', minuteOf("verification ->> 'verifiedAt'")),
    session: 'p.last_seen_in',
    check_id: 'p.check_id',
    key: 'p.key',
    site: 'p.site',
  },
};

const OLD_URL_PAGE =
  '(SELECT id FROM urls u JOIN page_rows USING (id) WHERE u.session_id = p.session_id AND u.url = p.url)';

export const migration: TableSql<ColumnKey<'migration'>> = {
  drivingTable: 'migration_rows',
  inSegment: byPage(OLD_URL_PAGE),
  sliceRows: 5000,
  columns: {
    page_id: OLD_URL_PAGE,
    url: 'p.url',
    result: mapped('p.result', RESULT_LABELS),
    problems: forBits(
      'p.problems',
      Object.values(PROBLEMS).map(({ label }) => literal(label)),
    ),
    detail: 'p.detail',
    value: 'p.value',
    status_code: 'p.status_code',
    redirect_count: 'p.redirect_count',
    final_url: 'p.final_url',
    final_status_code: 'p.final_status_code',
    expected_url: 'p.expected',
    suggested_url: `iif(p.final_status_code IS 200 AND p.problems = 0, NULL, ${suggestedFor('p.url')})`,
    ...trafficColumns(OLD_URL_PAGE),
  },
};
