import type { Refusal } from '../../../src-shared/crawl/rendering';
import type { Settings } from '../../../src-shared/settings';
import type { LoadedResponse, Loader } from '../../render/requests';
import type { RobotsCache } from '../robots/cache';
import type { Scope } from '../url-policy/scope';
import type { Transport, Visitor } from '../requests/transport';
import type { UrlRules } from '../url-policy/url-rules';
import type { Job, Visit } from '../requests/visit';

/** The objects of a running crawl that the browser's requests go through. */
export interface RenderingContext {
  settings: Settings;
  scope: Scope;
  rules: UrlRules;
  robots: RobotsCache;
  transport: Transport;
}

/** The fetcher sets these by itself. */
const OWN_HEADERS = /^(?:host|connection|content-length|accept-encoding|user-agent|cookie)$/;

export function jobFor({ settings, transport }: RenderingContext, url: string): Job {
  const { userAgent, timeout, storeHtml, acceptUntrusted } = settings;
  const { allowPrivate } = transport;
  return { url, purpose: 'embedded', method: 'GET', userAgent, timeout, storeHtml, acceptUntrusted, allowPrivate };
}

async function refusalOf(
  { settings, scope, rules, robots }: RenderingContext,
  url: string,
): Promise<Refusal | undefined> {
  if (!rules.mayRequestHostOf(url)) return 'no-external';
  if (rules.refusal(url)?.reason === 'excluded') return 'excluded';
  if (rules.actionRefusal(url)) return 'action';
  if (!settings.robots) return undefined;
  const { file, unreachable } = await robots.for(url);
  return (unreachable && scope.hasHostOf(url)) || !file.verdict(url, settings.crawlAs).allowed ? 'robots' : undefined;
}

/** Makes one of a page's requests, in this process or on a worker. */
export type Fetch = (job: Job) => Promise<Visit>;

/** It tries again as a browser does when a kept connection turns out to be closed. */
export const fetchingWith =
  (visitor: Visitor): Fetch =>
  async (job) => {
    const visit = await visitor(job, { alone: false });
    return job.method === 'GET' && visit.response.failure?.kind === 'reset' ? visitor(job, { alone: false }) : visit;
  };

export const loadedFrom = ({ response, body = new Uint8Array() }: Visit): LoadedResponse | Refusal =>
  response.failure?.kind === 'private-address' ? 'private-address' : { response, body };

/**
 * Applies the crawl's rules and logins to what a page asks for. These requests do not wait at the scheduler: spaced out
 * like pages, they would take minutes and spoil its timings.
 */
export function createLoader(context: RenderingContext, fetch: Fetch): Loader {
  const { transport } = context;
  return async ({ url, method, headers, body }) => {
    const refusal = await refusalOf(context, url);
    if (refusal) return refusal;
    const visit = await fetch({
      ...jobFor(context, url),
      method,
      body,
      headers: {
        ...transport.credentials.headersFor(url, headers.cookie),
        ...Object.fromEntries(Object.entries(headers).filter(([name]) => !OWN_HEADERS.test(name))),
      },
    });
    if (visit.inspection) transport.onInspection?.(visit.inspection);
    if (visit.response.status !== null) transport.answers++;
    return loadedFrom(visit);
  };
}
