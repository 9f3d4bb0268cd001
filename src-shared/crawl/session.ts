import type { AnalysisProgress } from './analysis';
import type { Settings } from '../settings';
import type { DataColumn } from '../tables/data-columns';
import type { DatasetKind } from '../traffic/model';

export type SessionStatus = 'running' | 'paused' | 'stopped' | 'interrupted' | 'completed' | 'failed';

/** A worker on another machine, as a crawl sees it. */
export interface WorkerStatus {
  name: string;
  /** The recent number of pages and other URLs that it has requested each second. */
  rate: number;
  /** The same for the pages that it has rendered. */
  renderRate: number;
  /** Why it gets no work from this crawl, in words that follow its name. */
  refusal: string | null;
}

export interface Progress {
  phase: 'starting' | 'crawling' | 'analysing';
  /** Pages that were requested, whatever the answer. */
  fetched: number;
  /** Pages still to request, within the limits. */
  queued: number;
  /** Resources and external links that have been requested. */
  checked: number;
  unchecked: number;
  /** The recent number of requests per second. */
  rate: number;
  /** Time spent crawling, over all runs. */
  elapsedMs: number;
  /** Why the crawl is slower than its settings allow. */
  slowedBy: string | null;
  /** What the crawl is waiting for before it continues by itself, in words that follow "Waiting for". */
  waitingFor: string | null;
  /** Present only while a crawl with a queue runs. */
  workers?: WorkerStatus[];
  /** Present only while an analysis runs, and only in the process that runs it. */
  analysis?: AnalysisProgress;
}

export const NO_PROGRESS: Progress = {
  phase: 'starting',
  fetched: 0,
  queued: 0,
  checked: 0,
  unchecked: 0,
  rate: 0,
  elapsedMs: 0,
  slowedBy: null,
  waitingFor: null,
};

export interface Session {
  id: number;
  /** Null until the user gives it one. */
  name: string | null;
  projectId: number;
  project: string;
  /** Its start URL's host, without `www.`. A project may hold several sites, such as a live one and its staging copy. */
  site: string;
  /** It follows a list of old URLs, and so is no crawl of the site. */
  isMigration: boolean;
  /** It was made from another crawler's export, which may be of any age. */
  isImported: boolean;
  /** The schedule that made it, if one did. */
  scheduleId: number | null;
  /** No schedule removes it. */
  isPinned: boolean;
  status: SessionStatus;
  /** The first start URL. */
  startUrl: string;
  startUrlCount: number;
  /** The site's origin: that of the URL at which the first start URL's redirects end. */
  origin: string;
  settings: Settings;
  /** The kinds of the project's data that say something of its pages, and the columns of its custom tables. */
  dataKinds: DatasetKind[];
  dataColumns: DataColumn[];
  startedAt: string;
  finishedAt: string | null;
  /** Null until the link graph is analysed, and again once the crawl goes on. */
  analysedAt: string | null;
  /** Why the crawl failed or ended after one page, and which sitemaps it could not read. */
  message: string | null;
  progress: Progress;
  /** What its rows take up in the database file. */
  sizeBytes: number;
}

export const isLive = (status: SessionStatus): boolean => status === 'running' || status === 'paused';
export const canResume = (status: SessionStatus): boolean => status !== 'running' && status !== 'completed';

export const NOTHING_TO_RETRY =
  'There is nothing to retry: no URL had a network error, a server error, a refusal or a rate limit. To check a 404 again, crawl again.';

/** The share of the known work that is done, from 0 to 1. It falls when the crawl finds more, and an analysis has its own. */
export function shareDone({ fetched, queued, checked, unchecked, analysis }: Progress): number {
  return analysis?.share ?? (fetched + checked) / (fetched + checked + queued + unchecked || 1);
}

/** How long what is queued so far will take at the present rate, in whole seconds. Undefined if that cannot be told. */
export function timeLeftMs({ queued, unchecked, rate }: Progress): number | undefined {
  return rate && queued + unchecked ? Math.ceil((queued + unchecked) / rate) * 1000 : undefined;
}

/** What became of a page. Each row of `pages` has exactly one. */
export const PAGE_OUTCOMES = {
  success: 'Success',
  redirect: 'Redirects',
  'client-error': 'Client errors',
  'server-error': 'Server errors',
  failed: 'Failed',
  skipped: 'Skipped',
  queued: 'Queued',
} as const;

export type PageOutcome = keyof typeof PAGE_OUTCOMES;
export const PAGE_OUTCOME_KEYS = Object.keys(PAGE_OUTCOMES) as [PageOutcome, ...PageOutcome[]];
export type PageCounts = Record<PageOutcome, number>;

export const SKIP_REASONS: Record<string, string> = {
  robots: 'Blocked by robots.txt',
  excluded: 'Excluded',
  'max-depth': 'Beyond the depth limit',
  'max-pages': 'Beyond the page limit',
  trap: 'Crawl trap',
  action: 'Action link',
};
