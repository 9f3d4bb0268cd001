import { setTimeout as sleep } from 'node:timers/promises';
import { isFirstParty } from '../../extract/parties';
import type { Loader } from '../../render/requests';
import { holdOf } from '../pace/host-pace';
import { PRIORITY } from '../pace/scheduler';
import type { OriginState } from '../outages/outages';
import { backOff } from '../requests/backoff';
import { deservesRetry } from '../requests/request';
import { MAX_OUTAGE_RETRIES } from '../requests/transport';
import type { RenderingContext } from './loader';
import type { RenderedPage } from './render-task';

/** The types of request that a page needs in order to show its content. */
const NEEDED_TYPES = new Set(['script', 'xhr', 'fetch']);

/** Collects the failures among one rendering's requests that may not happen if the page is rendered again. */
class TransientFailures {
  /** The longest Retry-After among the needed requests that are worth retrying. It is undefined if there are none. */
  holdMs: number | undefined;
  readonly #startedAt = performance.now();
  /** The origins that may have had an outage. An external host is entered as undefined. */
  readonly #suspected = new Set<OriginState | undefined>();

  /** For each needed request to the site, whether its answer was its own and not a block's. */
  readonly #verdicts: Promise<boolean>[] = [];

  constructor(
    private readonly context: RenderingContext,
    private readonly pageUrl: string,
  ) {}

  watching(load: Loader): Loader {
    const { transport } = this.context;
    return async (request) => {
      const { url, type } = request;
      const sentAt = performance.now();
      const answer = await load(request);
      if (typeof answer === 'string' || answer.isCached) return answer;
      const site = this.#siteOf(url);
      if (transport.outages?.suspectsOutage(site, url, 'embedded', answer, sentAt)) this.#suspected.add(site);
      if (site && NEEDED_TYPES.has(type)) {
        const asked = { url, purpose: 'embedded', priority: PRIORITY.urgent } as const;
        this.#verdicts.push(Promise.resolve(transport.blocks?.watch(site.origin).judge(asked, answer, sentAt) ?? true));
      }
      // A 500 is mostly a bug, and one that every page meets would have each rendered several times.
      const isTransient = deservesRetry(answer) && answer.response.status !== 500;
      if (isTransient && NEEDED_TYPES.has(type) && isFirstParty(url, this.pageUrl))
        this.holdMs = Math.max(this.holdMs ?? 0, holdOf(answer.response));
      return answer;
    };
  }

  /** Resolves only once any outage is over. */
  async metOutage({ diagnostics }: RenderedPage): Promise<boolean> {
    // A site that falls silent fails no request before the page's time is up.
    if (diagnostics.ended_by === 'deadline') this.#suspected.add(this.#siteOf(this.pageUrl));
    for (const site of this.#suspected)
      if (await this.context.transport.outages?.wasOutageToBlame(site, this.#startedAt)) return true;
    return false;
  }

  /** Resolves only once any block has lifted. */
  async metBlock(): Promise<boolean> {
    if ((await Promise.all(this.#verdicts)).every(Boolean)) return false;
    await this.context.transport.blocks?.watch(new URL(this.pageUrl).origin).gate;
    return true;
  }

  #siteOf(url: string): OriginState | undefined {
    const { scope, transport } = this.context;
    return scope.hasHostOf(url) ? transport.outages?.site(new URL(url).origin) : undefined;
  }
}

/**
 * A page whose script or data did not come would be recorded as empty. Its requests cannot wait as the crawl's do,
 * since its time would run out, so the whole page waits instead, and is rendered again.
 */
export async function renderWithRetries(
  context: RenderingContext,
  pageUrl: string,
  render: (watching: (load: Loader) => Loader) => Promise<RenderedPage>,
): Promise<RenderedPage> {
  let outageRetries = 0;
  let retries = 0;
  while (true) {
    const failures = new TransientFailures(context, pageUrl);
    const result = await render((load) => failures.watching(load));
    if (((await failures.metOutage(result)) || (await failures.metBlock())) && outageRetries < MAX_OUTAGE_RETRIES) {
      outageRetries++;
      continue;
    }
    const { holdMs } = failures;
    if (holdMs === undefined || retries >= context.settings.retries) return result;
    context.transport.hold(new URL(pageUrl).host, holdMs);
    await Promise.all([sleep(holdMs), backOff(retries)]);
    retries++;
  }
}
