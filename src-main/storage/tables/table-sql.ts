/**
 * How a table that src-shared/tables declares is read. Its SQL may use @sessionId and @baselineSessionId.
 */
export interface TableSql<Key extends string = string> {
  /** The first table of the join, aliased `p`. It has `session_id` and `id`, and a scan reads it in slices of ids. */
  drivingTable: string;
  /** A condition on the driving table. An index must still give the session's ids in order. */
  drivingFilter?: string;
  /** How many rows of the driving table make a slice: enough for some tens of milliseconds of work. */
  sliceRows: number;
  /** SQLite leaves out a LEFT JOIN on a unique key when nothing uses it, so a query pays only for what it reads. */
  joins?: string;
  /** Tells apart the rows that share one row of the driving table. */
  position?: string;
  /** Those rows come out of a JSON list, so finding one of them costs as much as reading them all. */
  isFromList?: true;
  /** A condition on the joined rows. */
  where?: string;
  /** For a table too large to pack whole: the only columns that are packed. The others are read by scans. */
  packOnly?: NoInfer<Key>[];
  /**
   * How a segment narrows it. The pages table takes the segment's `filter` as its own, and a table of resources keeps
   * those that the segment's pages use. Any other has a condition, and says what that reads of the segment:
   * `in_segment(id)` tests a URL, and `segment_value(key, field, otherwise)` gives a figure of the segment's audit.
   */
  inSegment: 'filter' | 'uses' | { where: string; reads: 'pages' | 'pagesAndFiles' | 'audit'; inWholeProject?: true };
  /** An SQL expression for each column. */
  columns: Record<Key, string>;
}

/** For a table whose rows each belong to the page with this id. */
export const byPage = (pageId = 'p.id') => ({ where: `in_segment(${pageId})`, reads: 'pages' }) as const;

/** A figure of a fix, a check or a crawl. In a query with a segment it is the segment's, or NULL if that has none. */
export const figureOf = (kind: 'fix' | 'check' | 'crawl', id: string, field: string, whole: string): string =>
  `segment_value('${kind} ' || ${id}, '${field}', ${whole})`;

export const hasFigures = (kind: 'fix' | 'crawl', id: string): string =>
  `${figureOf(kind, id, kind === 'fix' ? 'pageCount' : 'pages', 'NULL')} IS NOT NULL`;

/** Text of Silkmap's own as an SQL literal. What a user typed is always bound instead. */
export const literal = (text: string): string => `'${text.replaceAll("'", "''")}'`;

/** The same values under the same codes, each as an SQL literal. */
export function literals<Code extends string>(values: Record<Code, string>): Record<Code, string> {
  const entries = Object.entries<string>(values).map(([code, value]) => [code, literal(value)]);
  return Object.fromEntries(entries) as Record<Code, string>;
}

/** Turns each code that an expression gives into its value. */
export function mapped(expression: string, values: Record<string, string | number>): string {
  const cases = Object.entries(values).map(
    ([code, value]) => `WHEN ${literal(code)} THEN ${typeof value === 'number' ? value : literal(value)}`,
  );
  return `CASE ${expression} ${cases.join(' ')} END`;
}

/** The value of a `flag` column: "true", "false", or NULL where the condition is. */
export const flagSql = (condition: string): string => `CASE (${condition}) WHEN 1 THEN 'true' WHEN 0 THEN 'false' END`;
export const urlOf = (id: string): string => `(SELECT url FROM urls WHERE id = ${id})`;
export const textOf = (id: string): string => `(SELECT text FROM texts WHERE id = ${id})`;

/** Does in SQL what `shownCode` in src-shared/tables/values.ts does. */
export const shownCodeSql = (code: string): string =>
  `iif(${code} = 'xhr', 'XHR', upper(substr(${code}, 1, 1)) || substr(${code}, 2))`;
