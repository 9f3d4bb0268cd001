export interface Column {
  /** The heading in CSV. Where Screaming Frog exports the same fact, this is its heading, so users' sheets keep working. */
  header: string;
  type: 'text' | 'url' | 'number';
}

const text = (header: string) => ({ header, type: 'text' }) as const;
const url = (header: string) => ({ header, type: 'url' }) as const;
const number = (header: string) => ({ header, type: 'number' }) as const;

const PAGE_COLUMNS = {
  url: url('Address'),
  content_type: text('Content Type'),
  status_code: number('Status Code'),
  status: text('Status'),
  indexability: text('Indexability'),
  indexability_reason: text('Indexability Status'),
  title: text('Title 1'),
  title_length: number('Title 1 Length'),
  meta_description: text('Meta Description 1'),
  meta_description_length: number('Meta Description 1 Length'),
  h1: text('H1-1'),
  h1_length: number('H1-1 Length'),
  h2: text('H2-1'),
  meta_robots: text('Meta Robots 1'),
  x_robots_tag: text('X-Robots-Tag 1'),
  canonical: url('Canonical Link Element 1'),
  size_bytes: number('Size (bytes)'),
  transferred_bytes: number('Transferred (bytes)'),
  word_count: number('Word Count'),
  depth: number('Crawl Depth'),
  link_score: number('Link Score'),
  inlink_count: number('Inlinks'),
  inbound_count: number('Unique Inlinks'),
  link_count: number('Outlinks'),
  content_hash: text('Hash'),
  response_time_s: number('Response Time'),
  last_modified: text('Last Modified'),
  redirect_url: url('Redirect URL'),
  language: text('Language'),
  http_version: text('HTTP Version'),
  fetched_at: text('Crawl Timestamp'),
  pagerank: number('PageRank'),
  is_orphan: number('Orphan'),
  skip_reason: text('Skip Reason'),
  error: text('Error'),
} satisfies Record<string, Column>;

const LINK_COLUMNS = {
  source_url: url('Source'),
  target_url: url('Destination'),
  anchor_text: text('Anchor'),
  status_code: number('Status Code'),
  status: text('Status'),
  follow: text('Follow'),
  target: text('Target'),
  rel: text('Rel'),
  path: text('Link Path'),
  region: text('Link Position'),
} satisfies Record<string, Column>;

const report = <Columns extends Record<string, Column>>(
  title: string,
  columns: Columns,
  brief: (keyof Columns & string)[],
) => ({
  title,
  columns,
  /** The columns that fit in a terminal. */
  brief,
});

export const REPORTS = {
  pages: report('Pages', PAGE_COLUMNS, ['status_code', 'status', 'depth', 'url', 'title']),
  'internal-links': report('Internal links', LINK_COLUMNS, ['status_code', 'source_url', 'target_url', 'anchor_text']),
  'external-links': report('External links', LINK_COLUMNS, ['status_code', 'source_url', 'target_url', 'anchor_text']),
};

export type ReportName = keyof typeof REPORTS;
export const REPORT_NAMES = Object.keys(REPORTS) as [ReportName, ...ReportName[]];

export type PageColumn = keyof typeof PAGE_COLUMNS;
export type LinkColumn = keyof typeof LINK_COLUMNS;
export const PAGE_COLUMN_KEYS = Object.keys(PAGE_COLUMNS) as [PageColumn, ...PageColumn[]];

export type Cell = string | number | null;
export type Row = Record<string, Cell>;

/** A name for an exported file, made only of characters that are safe on every system. */
export function reportFileName(startUrl: string, name: ReportName): string {
  return `${new URL(startUrl).hostname.replace(/[^a-z\d.-]/gi, '_')}-${name}.csv`;
}
