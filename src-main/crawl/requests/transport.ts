import { setTimeout as sleep } from 'node:timers/promises';
import { userAgentFor } from '../../../src-shared/crawl/crawlers';
import { rulesIn, type PageRule } from '../../../src-shared/page-rules/lines';
import type { Settings } from '../../../src-shared/settings';
import { retryAfterOf } from '../../fetch/headers';
import type { Inspector } from '../../fetch/inspection';
import { unanswered, type Response } from '../../fetch/send';
import { backOff } from './backoff';
import { Credentials } from './credentials';
import { PRIORITY, type Scheduler } from '../pace/scheduler';
import { holdOf, isThrottled } from '../pace/host-pace';
import type { Blocks } from '../blocks/blocks';
import type { Outages } from '../outages/outages';
import type { Scope } from '../url-policy/scope';
import { deservesRetry, type CrawlRequest } from './request';
import type { Job, Visit } from './visit';

/** Runs a visit somewhere. With `alone` it gets a thread of its own, because the thread of its last try died. */
export type Visitor = (job: Job, options: { onSent?: () => void; alone: boolean }) => Promise<Visit>;

export type Sender = Pick<Transport, 'send'>;

const OUTAGE_JITTER_MS = 500;
/** After this many timeouts or refusals in a row, an external host gets no more requests. */
const MAX_REFUSALS = 10;
/** A URL is retried after this many outages at most, because it may be what causes them. */
export const MAX_OUTAGE_RETRIES = 3;
/** A URL is requested again after this many blocks at most, because it may be the trap that sets them off. */
const MAX_BLOCK_RETRIES = 5;

const givenUp = (message: string): Visit => ({ response: unanswered({ kind: 'given-up', message }) });

export const wasGivenUp = ({ response }: Visit): boolean => response.failure?.kind === 'given-up';

/** Sends a request through the scheduler, and again with backoff while that may help. */
export class Transport {
  allowPrivate = false;
  /** How many requests have had a response. */
  answers = 0;
  onInspection: Inspector | undefined;
  /** Called for each Retry-After. `until` is when it ends, on the clock of `Date.now()`. */
  onHold: ((host: string, until: number) => void) | undefined;
  outages: Outages | undefined;
  blocks: Blocks | undefined;
  readonly #rules: PageRule[];
  readonly #userAgent: string;
  readonly #refusals = new Map<string, number>();

  constructor(
    private readonly settings: Settings,
    private readonly scope: Scope,
    private readonly scheduler: Scheduler,
    private readonly visitor: Visitor,
    readonly credentials = new Credentials({}, scope),
  ) {
    this.#rules = rulesIn(settings);
    this.#userAgent = userAgentFor(settings);
  }

  async send(request: CrawlRequest): Promise<Visit> {
    let visit = await this.#attempt(request, false);
    // When a thread dies, all its requests fail, not only the one that killed it. Each gets one more try, whatever the
    // settings.
    if (visit.response.failure?.kind === 'crash') visit = await this.#attempt(request, true);
    for (let retry = 0; retry < (request.retries ?? this.settings.retries) && deservesRetry(visit); retry++) {
      await backOff(retry);
      const again = await this.#attempt({ ...request, priority: PRIORITY.urgent }, false);
      if (wasGivenUp(again)) break;
      visit = again;
    }
    return visit;
  }

  /** Sends a request even during an outage or a block, to find out whether the site is back. */
  async sendProbe(probe: Omit<CrawlRequest, 'priority'>): Promise<Visit> {
    const sent = await this.#exchange({ ...probe, priority: PRIORITY.urgent }, new URL(probe.url).host, false);
    return sent!.visit;
  }

  /**
   * Sends nothing to `host` for `ms`, as for the rest of a Retry-After. An external host that asks for too long is
   * given up.
   */
  hold(host: string, ms: number): void {
    const isExternal = !['http', 'https'].some((scheme) => this.scope.hasHostOf(`${scheme}://${host}/`));
    if (isExternal && ms > this.settings.timeout) this.#refusals.set(host, MAX_REFUSALS);
    else this.scheduler.hold(host, ms);
  }

  /** Makes one attempt. If an outage or a block spoils it, it is repeated afterwards and does not count as a retry. */
  async #attempt(request: CrawlRequest, alone: boolean): Promise<Visit> {
    const { url, purpose, place } = request;
    const { host, origin } = new URL(url);
    const { outages } = this;
    const offSite = !this.scope.hasHostOf(url);
    const site = offSite ? undefined : outages?.site(origin);
    const isGivenUp = () => (offSite ? (this.#refusals.get(host) ?? 0) >= MAX_REFUSALS : site?.isLost === true);
    const watch = offSite ? undefined : this.blocks?.watch(origin);
    const gate = () => site?.outage ?? watch?.gate ?? place?.gate();
    const withdrawn = () => Boolean(gate() ?? watch?.isLost) || isGivenUp();
    let blockRetries = 0;
    for (let outageRetries = 0; !isGivenUp();) {
      if (watch?.isLost) return givenUp('Not checked: the host shut Silkmap out, and did not let it in again');
      if (watch && purpose === 'page') watch.pagesUnderWay++;
      const sent = await this.#exchange(request, host, offSite, alone, withdrawn);
      if (watch && purpose === 'page') watch.pagesUnderWay--;
      if (!sent) {
        await gate();
        continue;
      }
      const { visit, sentAt } = sent;
      if (watch && !(await watch.judge(request, visit, sentAt))) {
        if (++blockRetries > MAX_BLOCK_RETRIES) return givenUp('Not checked: the host shut Silkmap out at every try');
        place?.giveBack();
        await watch.gate;
        continue;
      }
      const suspectsOutage = outages?.suspectsOutage(site, url, purpose, visit, sentAt);
      if (suspectsOutage) place?.giveBack();
      // An outage that begins while a block is being tested is waited out as that block.
      const wasDown =
        suspectsOutage && ((await outages!.wasOutageToBlame(site, sentAt)) || (await watch?.wasBlockedSince(sentAt)));
      if (!wasDown || outageRetries === MAX_OUTAGE_RETRIES) {
        if (offSite && visit.response.status === null) this.#countRefusal(host, visit.response);
        return visit;
      }
      // One URL may be what brings the server down. A random wait separates it from the others that failed with it.
      await sleep(Math.random() * OUTAGE_JITTER_MS * outageRetries);
      outageRetries++;
    }
    const cause = offSite ? 'keeps refusing or timing out' : 'stopped responding, and did not come back';
    return givenUp(`Not requested: the host ${cause}`);
  }

  /** Undefined if the request was withdrawn while it waited for its turn. */
  async #exchange(
    request: CrawlRequest,
    host: string,
    offSite: boolean,
    alone = false,
    withdrawn?: () => boolean,
  ): Promise<{ visit: Visit; sentAt: number } | undefined> {
    const { url, purpose, method = 'GET', cookie, priority, crawlDelay, staging, place } = request;
    const ticket = await this.scheduler.enter({ host, offSite, priority, crawlDelay, withdrawn, onTurn: place?.take });
    if (!ticket) return undefined;

    const sentAt = performance.now();
    const userAgent = this.#userAgent;
    const { timeout, storeHtml, text: storeText, acceptUntrusted } = this.settings;
    const { allowPrivate } = this;
    const headers = this.credentials.headersFor(url, cookie);
    const job = { url, purpose, method, headers, userAgent, timeout, storeHtml, acceptUntrusted, allowPrivate };
    const rules = purpose === 'page' ? this.#rules : undefined;
    const visit = await this.visitor({ ...job, storeText, rules, staging }, { onSent: ticket.onSent, alone });
    if (visit.response.status !== null) this.answers++;
    const hold = holdOf(visit.response);
    if (hold) this.onHold?.(host, Date.now() + hold);
    if (offSite && visit.response.status !== null) this.#countRefusal(host, visit.response);
    if (visit.inspection) this.onInspection?.(visit.inspection);
    visit.response.loadDelayMs = ticket.done(visit.response);
    // It takes a new turn, so that the requests of a worker that was killed are not all sent again at once.
    return visit.wasLost ? this.#exchange(request, host, offSite, alone, withdrawn) : { visit, sentAt };
  }

  #countRefusal(host: string, { status, failure, headers }: Response): void {
    if (failure?.kind !== 'timeout' && !isThrottled(status)) {
      this.#refusals.delete(host);
      return;
    }
    // The crawl should not end minutes late for one external host's Retry-After.
    const weight = (retryAfterOf(headers) ?? 0) > this.settings.timeout ? MAX_REFUSALS : 1;
    this.#refusals.set(host, (this.#refusals.get(host) ?? 0) + weight);
  }
}
