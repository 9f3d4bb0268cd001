import { setTimeout as sleep } from 'node:timers/promises';
import { LIMITS } from '../../src-shared/limits';
import { rulesIn, type PageRule } from '../../src-shared/page-rules/lines';
import type { Settings } from '../../src-shared/settings';
import { isTransient } from '../fetch/failure';
import { retryAfterOf } from '../fetch/headers';
import type { Inspector } from '../fetch/inspection';
import { unanswered, type Response } from '../fetch/send';
import { Credentials } from './credentials';
import { PRIORITY, type Admission, type Gate } from './gate';
import { isThrottled } from './host-pace';
import type { Scope } from './scope';
import type { Job, Purpose, Visit } from './visit';

/** Runs a visit somewhere. `alone` asks that it share no thread, because its last try died with one. */
export type Visitor = (job: Job, options: { onSent?: () => void; alone: boolean }) => Promise<Visit>;

export interface Ask {
  url: string;
  purpose: Purpose;
  method?: 'GET' | 'HEAD';
  cookie?: string;
  priority: Admission['priority'];
  crawlDelay?: number;
  retries?: number;
  staging?: string;
}

export type Sender = Pick<Transport, 'send'>;

const FIRST_BACKOFF_MS = 500;
/** After this many timeouts or refusals in a row, a stranger's host is left in peace. */
const MOST_REFUSALS = 10;

export const wasGivenUp = ({ response }: Visit): boolean => response.failure?.kind === 'given-up';

function deservesRetry({ response: { status, failure, headers }, challenge }: Visit): boolean {
  if (challenge || (retryAfterOf(headers) ?? 0) > LIMITS.retryAfterMs) return false;
  if (failure && isTransient(failure)) return true;
  return status === 408 || isThrottled(status) || (status !== null && status >= 500 && status < 600 && status !== 501);
}

/** Sends a request through the gate, and again with backoff while that may help. */
export class Transport {
  allowPrivate = false;
  /** How many requests have had one. */
  answers = 0;
  onInspection: Inspector | undefined;
  readonly #rules: PageRule[];
  readonly #refusals = new Map<string, number>();

  constructor(
    private readonly settings: Settings,
    private readonly scope: Scope,
    private readonly gate: Gate,
    private readonly visitor: Visitor,
    readonly credentials = new Credentials({}, scope),
  ) {
    this.#rules = rulesIn(settings);
  }

  async send(ask: Ask): Promise<Visit> {
    let visit = await this.#once(ask, false);
    // A dead thread takes its innocent neighbours with it, so they get another try whatever the settings.
    if (visit.response.failure?.kind === 'crash') visit = await this.#once(ask, true);
    for (let retry = 0; retry < (ask.retries ?? this.settings.retries) && deservesRetry(visit); retry++) {
      await sleep(Math.min(FIRST_BACKOFF_MS * 2 ** retry, 30_000) * (1 + Math.random() / 2));
      const again = await this.#once({ ...ask, priority: PRIORITY.urgent }, false);
      if (wasGivenUp(again)) break;
      visit = again;
    }
    return visit;
  }

  async #once(
    { url, purpose, method = 'GET', cookie, priority, crawlDelay, staging }: Ask,
    alone: boolean,
  ): Promise<Visit> {
    const { host } = new URL(url);
    const offSite = !this.scope.hasHostOf(url);
    const withdrawn = () => (this.#refusals.get(host) ?? 0) >= MOST_REFUSALS;
    const ticket = await this.gate.enter({
      host,
      offSite,
      priority,
      crawlDelay,
      withdrawn: offSite ? withdrawn : undefined,
    });
    if (!ticket)
      return {
        response: unanswered({ kind: 'given-up', message: 'Not requested: the host keeps refusing or timing out' }),
      };

    const { userAgent, timeout, storeHtml, acceptUntrusted } = this.settings;
    const { allowPrivate } = this;
    const headers = this.credentials.headersFor(url, cookie);
    const job = { url, purpose, method, headers, userAgent, timeout, storeHtml, acceptUntrusted, allowPrivate };
    const rules = purpose === 'page' ? this.#rules : undefined;
    const visit = await this.visitor({ ...job, rules, staging }, { onSent: ticket.onSent, alone });
    if (visit.response.status !== null) this.answers++;
    if (offSite) this.#countRefusal(host, visit.response);
    if (visit.inspection) this.onInspection?.(visit.inspection);
    ticket.done(visit.response);
    return visit;
  }

  #countRefusal(host: string, { status, failure, headers }: Response): void {
    if (failure?.kind !== 'timeout' && !isThrottled(status)) return void this.#refusals.delete(host);
    // The crawl should not end minutes late for one stranger's Retry-After.
    const weight = (retryAfterOf(headers) ?? 0) > this.settings.timeout ? MOST_REFUSALS : 1;
    this.#refusals.set(host, (this.#refusals.get(host) ?? 0) + weight);
  }
}
