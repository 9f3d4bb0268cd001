import { PAGE_TYPE_LABELS } from '../audit/page-types';
import { SKIP_REASONS } from '../crawl/session';
import { LIMITS } from '../limits';
import { choice, flag, id, number, STATUS, table, text, url, type Column } from './column';
import { CONTENT } from './content';
import { NUMBERED_EXTRACTIONS } from './extractions';
import { INSPECTION, TRAFFIC, type TrafficKey } from './traffic';

const INDEXABILITY = {
  indexability: choice('Indexability'),
  indexability_reason: choice('Indexability Status', 'Not indexable because', { width: 186 }),
};

export const pages = table({
  noun: 'page',
  sources: ['crawl'],
  address: 'url',
  searched: ['url', 'title', 'h1', 'meta_description'],
  columns: {
    page_id: id,
    url: url('Address'),
    content_type: choice('Content Type', 'Type'),
    ...STATUS,
    ...INDEXABILITY,
    title: text('Title 1', 'Title'),
    title_length: number('Title 1 Length', 'Title length'),
    title_pixels: number('Title 1 Pixel Width', 'Title pixels'),
    meta_description: text('Meta Description 1', 'Description', { width: 340 }),
    meta_description_length: number('Meta Description 1 Length', 'Desc. length'),
    meta_description_pixels: number('Meta Description 1 Pixel Width', 'Desc. pixels'),
    meta_keywords: text('Meta Keywords 1', 'Keywords'),
    meta_keywords_length: number('Meta Keywords 1 Length', 'Keywords length'),
    h1: text('H1-1', 'H1'),
    h1_length: number('H1-1 Length', 'H1 length'),
    second_h1: text('H1-2', 'Second H1'),
    second_h1_length: number('H1-2 Length', 'Second H1 length'),
    h2: text('H2-1', 'H2'),
    h2_length: number('H2-1 Length', 'H2 length'),
    second_h2: text('H2-2', 'Second H2'),
    second_h2_length: number('H2-2 Length', 'Second H2 length'),
    meta_robots: choice('Meta Robots 1', 'Meta robots'),
    x_robots_tag: choice('X-Robots-Tag 1', 'X-Robots-Tag'),
    meta_refresh: text('Meta Refresh 1', 'Meta refresh'),
    canonical: url('Canonical Link Element 1', 'Canonical'),
    next_url: url('rel="next" 1', 'Next page'),
    prev_url: url('rel="prev" 1', 'Previous page'),
    header_next_url: url('HTTP rel="next" 1', 'Next page, by header'),
    header_prev_url: url('HTTP rel="prev" 1', 'Previous page, by header'),
    amp_url: url('amphtml Link Element', 'AMP version'),
    size_bytes: number('Size (bytes)', 'Size', { unit: 'bytes', width: 88 }),
    transferred_bytes: number('Transferred (bytes)', 'Transferred', { unit: 'bytes' }),
    word_count: number('Word Count', 'All words'),
    depth: number('Crawl Depth', 'Depth', { sources: ['link-metrics'] }),
    folder_depth: number('Folder Depth', 'Folder depth'),
    link_score: number('Link Score', 'Link score', { sources: ['link-metrics'] }),
    inlink_count: number('Inlinks', 'Inlinks', { sources: ['link-metrics'] }),
    inbound_count: number('Unique Inlinks', 'Linked from', { sources: ['link-metrics'] }),
    link_count: number('Outlinks'),
    unique_link_count: number('Unique Outlinks', 'Unique outlinks'),
    external_link_count: number('External Outlinks', 'External outlinks'),
    unique_external_link_count: number('Unique External Outlinks', 'Unique external'),
    closest_match: number('Closest Near Duplicate Match', 'Closest match', { unit: 'percent', sources: ['audit'] }),
    near_duplicate_count: number('No. Near Duplicates', 'Near duplicates', { sources: ['audit'] }),
    content_hash: text('Hash', 'Content hash', { width: 160 }),
    response_time_s: number('Response Time', 'Time', { unit: 'seconds', width: 84 }),
    last_modified: text('Last Modified', 'Last modified', { width: 220 }),
    redirect_url: url('Redirect URL', 'Redirects to'),
    redirect_type: choice('Redirect Type', 'Redirect type', { sources: ['rendering'] }),
    language: choice('Language'),
    http_version: choice('HTTP Version', 'HTTP version'),
    mobile_url: url('Mobile Alternate Link', 'Mobile version'),
    fetched_at: text('Crawl Timestamp', 'Crawled (UTC)', { width: 160 }),
    pagerank: number('PageRank', 'PageRank', { unit: 'rank', sources: ['link-metrics'] }),
    is_orphan: flag('Orphan', 'Orphan', { sources: ['link-metrics'] }),
    in_sitemap: flag('In Sitemap', 'In sitemap'),
    title_copies: number('Same Title', 'Same title'),
    meta_description_copies: number('Same Meta Description', 'Same description'),
    h1_copies: number('Same H1', 'Same H1'),
    skip_reason: choice('Skip Reason', 'Skipped because', { words: SKIP_REASONS }),
    error: text('Error'),
    is_isolated: flag('Isolated', 'Isolated', { sources: ['link-metrics'] }),
    page_type: choice('Page Type', 'Page type', { words: PAGE_TYPE_LABELS, sources: ['audit'] }),
    is_later_page: flag('Later Page', 'Later page', { sources: ['audit'] }),
    template: choice('Template', 'Template', { width: 200, sources: ['audit'] }),
    category: choice('Category', 'Category', { sources: ['audit'] }),
    ...TRAFFIC,
    ...INSPECTION,
    ...CONTENT,
    // For the treemap of a plan.
    rehearsed_pagerank: number('Rehearsed PageRank', 'Rehearsed PageRank', {
      isHidden: true,
      isOnRequest: true,
      isNeverPacked: true,
    }),
    ...NUMBERED_EXTRACTIONS,
  },
});

export const HOPS = Array.from({ length: LIMITS.redirects }, (_, hop) => hop + 1);

type HopKey = `${'status_code' | 'redirect_url'}_${number}`;

const hopColumns = Object.fromEntries(
  HOPS.flatMap((hop) => [
    [`status_code_${hop}`, number(`Status Code ${hop}`, `Status ${hop}`, { unit: 'code' })],
    [`redirect_url_${hop}`, url(`Redirect URL ${hop}`, `Redirect ${hop}`)],
  ]),
) as Record<HopKey, Column>;

const CHAIN = {
  page_id: id,
  redirect_count: number('Number of Redirects', 'Hops'),
  is_loop: flag('Loop'),
  source_url: url('Source', 'Linked from'),
  has_temporary: flag('Temp Redirect in Chain', 'Temporary'),
  url: url('Address'),
  final_url: url('Final Address', 'Ends at'),
  final_indexability: choice('Final Indexability', 'Final indexability'),
  final_status_code: number('Final Status Code', 'Final status', { unit: 'code' }),
  verdict: choice('Result'),
};

export const redirects = table<HopKey | keyof typeof CHAIN | TrafficKey>({
  noun: 'redirect',
  sources: ['crawl'],
  address: 'url',
  searched: ['url', 'final_url'],
  columns: {
    ...CHAIN,
    ...hopColumns,
    ...TRAFFIC,
  },
});

const LISTED = {
  page_id: id,
  url: url('Address', 'Address', { width: 230 }),
  coverage: choice('Coverage', 'Coverage', { width: 176, sources: ['link-metrics'] }),
  ...STATUS,
  ...INDEXABILITY,
  is_linked: flag('Linked', 'Linked', { sources: ['link-metrics'] }),
  lastmod: text('Last Modified in Sitemap', 'Lastmod', { width: 150 }),
  sitemap_url: url('Sitemap'),
};

/** A URL that two sitemaps list has two rows here. */
export const sitemapUrls = table({
  noun: 'URL',
  sources: ['crawl'],
  address: 'url',
  searched: ['url'],
  columns: { ...LISTED, sitemap_id: id, ...TRAFFIC },
});

/** One row for each URL that is listed, or ought to be. */
export const sitemapCoverage = table({
  noun: 'URL',
  sources: ['crawl'],
  address: 'url',
  searched: ['url'],
  columns: { ...LISTED, in_sitemap: flag('In Sitemap', 'In sitemap'), ...TRAFFIC },
});

/** The pages that a draft robots.txt would treat differently. The query carries the draft. */
export const robotsChanges = table({
  noun: 'page',
  sources: ['crawl'],
  address: 'url',
  searched: ['url'],
  columns: {
    page_id: id,
    url: url('Address'),
    change: choice('Change'),
    rule: text('Deciding Rule', 'Deciding rule', { width: 230 }),
    pagerank: pages.columns.pagerank,
    rank_share: number('Share of PageRank (%)', 'Share', { unit: 'percent', width: 84, sources: ['link-metrics'] }),
    ...STATUS,
    ...INDEXABILITY,
    ...TRAFFIC,
  },
});
