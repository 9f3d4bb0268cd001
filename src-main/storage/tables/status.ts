import { STATUS_CODES } from 'node:http';
import { SKIP_REASONS } from '../../../src-shared/crawl/session';
import { LINK_VERDICT } from '../../../src-shared/tables/values';
import { verdictOf, verdictOfChain, type UrlVerdict } from '../../extract/verdict';
import type { Headers } from '../../fetch/headers';
import { literals, textOf, urlOf } from './table-sql';

export function statusText(status: number | null, error: string | null, skip: string | null): string {
  if (error) return error;
  if (status !== null) return STATUS_CODES[status] ?? 'Unknown status';
  return skip ? (SKIP_REASONS[skip] ?? 'Not checked') : 'Queued';
}

/** The outcome of a row of `non_page_urls`, with the codes that a page's outcome has. A URL with no row was skipped. */
const nonPageOutcome = (row: string) => `CASE WHEN ${row}.is_queued THEN 'queued'
  WHEN ${row}.error_kind IS NOT NULL THEN 'failed'
  WHEN ${row}.status_code >= 500 THEN 'server-error' WHEN ${row}.status_code >= 400 THEN 'client-error'
  WHEN ${row}.status_code >= 300 THEN 'redirect' WHEN ${row}.status_code THEN 'success' ELSE 'skipped' END`;

/** The status columns of a URL, given the alias of its row in `page_rows`, in `non_page_urls`, or in both. */
export function statusColumns({ page, nonPage }: { page?: string; nonPage?: string }) {
  const either = (column: string) =>
    page && nonPage ? `coalesce(${page}.${column}, ${nonPage}.${column})` : `${page ?? nonPage}.${column}`;
  const skip = `iif(${either('id')} IS NULL, 'unlisted', ${either('skip_reason')})`;
  return {
    status_code: either('status_code'),
    // Calling a function for each of a million working links would take a second.
    status: `iif(${either('status_code')} IS 200 AND ${either('error')} IS NULL, 'OK',
      status_text(${either('status_code')}, ${either('error')}, ${skip}))`,
    outcome: `coalesce(${page ? `${page}.outcome` : 'NULL'}, ${nonPage ? nonPageOutcome(nonPage) : "'skipped'"})`,
  };
}

export const VERDICT = literals(LINK_VERDICT);

/**
 * The verdict on a URL, given the alias of its row in `page_rows` or in `non_page_urls`. The SQL only gathers what
 * extract/verdict.ts needs, and spares a success that work.
 */
export function verdictSql({ page, nonPage }: { page?: string; nonPage?: string }): string {
  const row = page ?? nonPage;
  const headers = (alias: string) => `json_patch(${textOf(`${alias}.common_headers_id`)}, ${alias}.own_headers)`;
  const ofDetails = (value: string) => `(SELECT ${value} FROM page_details details WHERE details.id = ${page}.id)`;
  const rest = page
    ? [urlOf(`${page}.id`), 'true', ofDetails("details.facts ->> 'challenge'"), ofDetails(headers('details'))]
    : [urlOf(`${row}.url_id`), `${row}.is_resource AND NOT ${row}.is_off_site`, 'NULL', headers(row!)];
  return `CASE WHEN ${row}.status_code < 300 THEN ${VERDICT.working}
    WHEN ${row}.status_code IS NULL AND ${row}.error_kind IS NULL THEN ${VERDICT.unchecked}
    ELSE url_verdict(${row}.status_code, ${row}.error_kind, ${row}.error, ${rest.join()}) END`;
}

/** The function `url_verdict` of SQL. */
export function urlVerdict(
  status: number | null,
  errorKind: string | null,
  error: string | null,
  url: string,
  isOnSite: number,
  challenge: string | null,
  headersJson: string | null,
): string {
  const headers = () => JSON.parse(headersJson ?? '{}') as Headers;
  const result = { url, status, errorKind, error, isOnSite: !!isOnSite, isChallenge: !!challenge, headers };
  return LINK_VERDICT[verdictOf(result)];
}

const VERDICT_CODES = new Map(
  Object.entries(LINK_VERDICT).map(([code, words]) => [words as string, code as UrlVerdict]),
);

/** The function `chain_verdict` of SQL. It takes the last URL of a chain, which is NULL for a loop, and its verdict. */
export function chainVerdict(url: string | null, verdict: string): string {
  return LINK_VERDICT[verdictOfChain(url === null ? undefined : { url, verdict: VERDICT_CODES.get(verdict)! })];
}
