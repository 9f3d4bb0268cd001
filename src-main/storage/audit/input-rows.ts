/* The rows that an audit reads of a crawl. Their queries are in inputs.ts. */
import type { Region } from '../../extract/element';
import type { PageFacts } from '../../extract/facts';
import type { FailureKind } from '../../fetch/failure';
import type { Headers } from '../../fetch/headers';
import type { NonPageKind } from '../crawl/non-page-queue';
import type { SitemapSource } from '../crawl/sitemap-queue';

/** Empty lists and false values are not stored, so any fact may be absent. */
export type Facts = Partial<PageFacts>;

interface Answer {
  /** The URL's id. */
  id: number;
  url: string;
  status: number | null;
  errorKind: FailureKind | null;
  error: string | null;
  skipReason: string | null;
  contentType: string | null;
  size: number | null;
}

interface PageAnswer extends Answer {
  transferred: number | null;
  /** For `sharedHeaders`; null without an answer. */
  headersId: number | null;
  /** The keys of the response's `HttpFault`s, with spaces between. */
  httpFaults: string | null;
}

/** What the link graph says of a page. */
export interface Measures {
  id: number;
  depth: number | null;
  inboundCount: number | null;
  pagerank: number | null;
  isOrphan: number | null;
  isIsolated: number | null;
}

export type UrlRow = PageAnswer & Measures;

/** A page as the crawl left it, before the link graph is measured. */
export interface CrawledRow extends PageAnswer {
  isStart: number;
  isIndexable: number | null;
  indexabilityReason: string | null;
  redirectId: number | null;
  refreshId: number | null;
  /** The target of its redirect, or of its refresh if that has no delay. */
  hopId: number | null;
  title: string | null;
  description: string | null;
  h1: string | null;
  canonical: string | null;
  wordCount: number | null;
  contentHash: string | null;
  firstByteMs: number | null;
  loadDelayMs: number | null;
  facts: Facts;
}

/** A resource or an external link. */
export interface NonPageRow extends Answer {
  kind: NonPageKind;
  isOffSite: number;
  redirects: number;
  headers: Headers;
}

export interface Place {
  flags: number;
  region: Region;
  rel: string;
  path: string;
}

export interface SitemapRow extends Pick<Answer, 'id' | 'url' | 'status' | 'error' | 'skipReason' | 'size'> {
  source: SitemapSource;
  parentId: number | null;
  format: string | null;
  entryCount: number | null;
  fetchedAt: number | null;
}

export interface Span {
  count: number;
  first: number;
  last: number;
}
