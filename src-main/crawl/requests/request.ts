import { LIMITS } from '../../../src-shared/limits';
import { isTransient } from '../../fetch/failure';
import { retryAfterOf } from '../../fetch/headers';
import { isThrottled } from '../pace/host-pace';
import type { Admission } from '../pace/scheduler';
import type { Purpose, Visit } from './visit';

/** A path that should return 404. It includes Silkmap's name for whoever reads the server's log. */
export const MADE_UP_NAME = 'silkmap-no-such-page';

/** A request as the crawl describes it. The transport adds the settings and credentials to make a `Job`. */
export interface CrawlRequest {
  url: string;
  purpose: Purpose;
  method?: 'GET' | 'HEAD';
  cookie?: string;
  priority: Admission['priority'];
  crawlDelay?: number;
  retries?: number;
  staging?: string;
  place?: FeedPlace;
}

/** A page's place among those by which a streamed crawl may run ahead of its reader. */
export interface FeedPlace {
  /** While there is no room for the page, gives a promise that resolves when there may be. */
  gate: () => Promise<void> | undefined;
  /** Called whenever a request for the page gets its turn. */
  take: () => void;
  /** Called before a wait for the page's host, which may be long, so that the pages of other hosts can go on. */
  giveBack: () => void;
}

export function deservesRetry({ response: { status, failure, headers }, challenge }: Visit): boolean {
  if (challenge || (retryAfterOf(headers) ?? 0) > LIMITS.retryAfterMs) return false;
  if (failure && isTransient(failure)) return true;
  return status === 408 || isThrottled(status) || (status !== null && status >= 500 && status < 600 && status !== 501);
}
