import type { Pace } from '../../../src-shared/settings';
import { SPEEDS } from '../../../src-shared/settings/speeds';
import type { Response } from '../../fetch/send';
import { ConcurrencyLimit } from './concurrency-limit';
import { HostPace } from './host-pace';
import { TokenBucket } from './token-bucket';

/** Within a host, a lower number goes first. */
export const PRIORITY = { urgent: 0, page: 1, nonPage: 2 } as const;

export interface Admission {
  host: string;
  offSite: boolean;
  priority: (typeof PRIORITY)[keyof typeof PRIORITY];
  crawlDelay?: number;
  /** Called when the request's turn comes. If true, it leaves the queue without a ticket and without using the turn. */
  withdrawn?: () => boolean;
  /** Called as the request gets its ticket, before any other request is considered. */
  onTurn?: () => void;
}

/** Permission to send one request. */
export interface Ticket {
  /**
   * To be called when the request is written. It is present only if the host's next request is timed from that moment.
   */
  onSent?: () => void;
  /** Returns how many milliseconds of the response's wait may be due to the crawl's own load. */
  done(response: Response): number;
}

interface Waiter extends Admission {
  admit(ticket: Ticket | undefined): void;
}

interface Host {
  name: string;
  pace: HostPace;
  queues: [Waiter[], Waiter[], Waiter[]];
  sending: boolean;
  offSite: boolean;
  inFlight: number;
  /** For the fast speed. Files often come from a quicker server than pages do, so each kind has its own. */
  limits?: { pages: ConcurrencyLimit; files: ConcurrencyLimit };
}

const MAX_IDLE_HOSTS = 5000;

/** Every request waits here for a free worker, for the overall rate, and for its host's pace. */
export class Scheduler {
  requestsSent = 0;
  readonly #hosts = new Map<string, Host>();
  /** Hosts with a request waiting, the longest unserved first. */
  readonly #waiting = new Set<Host>();
  #bucket: TokenBucket;
  #inFlight = 0;
  #offSiteInFlight = 0;
  #onSiteWaiting = 0;
  #paused = false;
  #timer: NodeJS.Timeout | undefined;

  constructor(private settings: Pace) {
    this.#bucket = new TokenBucket(settings.rate ?? Infinity, settings.burst);
  }

  setPace(settings: Pace): void {
    this.settings = settings;
    this.#bucket = new TokenBucket(settings.rate ?? Infinity, settings.burst);
    for (const host of this.#hosts.values()) host.pace.delay = this.#delayFor(host);
    this.#admitWaiting();
  }

  /** True when no request to the site's own hosts is waiting for its turn. */
  get needsWork(): boolean {
    return this.#onSiteWaiting === 0;
  }

  get paused(): boolean {
    return this.#paused;
  }

  set paused(paused: boolean) {
    this.#paused = paused;
    this.#admitWaiting();
  }

  get slowedBy(): string | null {
    const now = performance.now();
    for (const { name, pace } of this.#waiting) {
      const reason = pace.reason(now);
      if (reason) return `${name} ${reason}`;
    }
    return null;
  }

  hold(host: string, ms: number): void {
    this.#host(host).pace.holdUntil(performance.now() + ms);
  }

  enter(admission: Admission): Promise<Ticket | undefined> {
    const host = this.#host(admission.host);
    host.offSite = admission.offSite;
    host.pace.delay = this.#delayFor(host);
    host.pace.crawlDelay = admission.crawlDelay ?? host.pace.crawlDelay;
    return new Promise((admit) => {
      host.queues[admission.priority].push({ ...admission, admit });
      if (!admission.offSite) this.#onSiteWaiting++;
      this.#waiting.add(host);
      this.#admitWaiting();
    });
  }

  /** The fast speed is for the user's own site, so other hosts keep the normal one. */
  #delayFor({ offSite }: Host): number {
    const { speed, delay } = this.settings;
    return speed === 'fast' && offSite ? Math.max(delay, SPEEDS.normal.delay) : delay;
  }

  #limitFor(host: Host, { priority }: Admission): ConcurrencyLimit | undefined {
    if (this.settings.speed !== 'fast' || host.offSite) return undefined;
    host.limits ??= { pages: new ConcurrencyLimit(), files: new ConcurrencyLimit() };
    return priority === PRIORITY.nonPage ? host.limits.files : host.limits.pages;
  }

  #hasRoom(host: Host, waiter: Waiter): boolean {
    const { speed, workers } = this.settings;
    if (!waiter.offSite) return host.inFlight < (this.#limitFor(host, waiter)?.limit ?? Infinity);
    const most = speed === 'fast' ? Math.min(workers, SPEEDS.normal.workers) : workers;
    // Slow external hosts may hold half of the workers at most while the site itself has work waiting.
    return this.#offSiteInFlight < (this.needsWork ? most : most / 2);
  }

  #host(name: string): Host {
    const known = this.#hosts.get(name);
    if (known) return known;
    if (this.#hosts.size >= MAX_IDLE_HOSTS + this.#waiting.size) {
      const longAgo = performance.now() - 1000;
      for (const host of this.#hosts.values()) {
        if (!this.#waiting.has(host) && !host.inFlight && host.pace.readyAt < longAgo) this.#hosts.delete(host.name);
      }
    }
    const pace = new HostPace(this.settings.delay);
    const host: Host = { name, pace, queues: [[], [], []], sending: false, offSite: false, inFlight: 0 };
    this.#hosts.set(name, host);
    return host;
  }

  #admitWaiting(): void {
    clearTimeout(this.#timer);
    const now = performance.now();
    const { workers } = this.settings;
    let wakeAt = Infinity;
    // A served host goes to the back of the set, where this same loop meets it again.
    for (const host of this.#waiting) {
      if (this.#paused || this.#inFlight >= workers) return;
      const queue = host.queues.find((each) => each.length)!;
      const waiter = queue[0]!;
      const withdrawn = waiter.withdrawn?.();
      if (!withdrawn) {
        if (host.sending || !this.#hasRoom(host, waiter)) continue;
        const readyAt = Math.max(host.pace.readyAt, this.#bucket.readyAt);
        if (readyAt > now) {
          wakeAt = Math.min(wakeAt, readyAt);
          continue;
        }
      }
      queue.shift();
      if (!waiter.offSite) this.#onSiteWaiting--;
      this.#waiting.delete(host);
      if (host.queues.some((each) => each.length)) this.#waiting.add(host);
      waiter.admit(withdrawn ? undefined : this.#issueTicket(host, waiter, now));
    }
    if (wakeAt < Infinity) this.#timer = setTimeout(() => this.#admitWaiting(), Math.ceil(wakeAt - now));
  }

  #issueTicket(host: Host, admission: Admission, now: number): Ticket {
    const { offSite, priority } = admission;
    admission.onTurn?.();
    const limit = this.#limitFor(host, admission);
    const request = { sentAt: now, inFlight: ++host.inFlight };
    // A robots.txt, a sitemap or a probe is no sample of how long the site's pages take.
    if (priority !== PRIORITY.urgent) limit?.sent(request);
    this.#bucket.take(now);
    this.requestsSent++;
    this.#inFlight++;
    this.#offSiteInFlight += Number(offSite);
    host.pace.sent(now);
    // The gap counts from when a request is really written, which a handshake or a busy thread can put off.
    let unsent = host.pace.gap > 0;
    host.sending = unsent;
    const onSent = () => {
      if (unsent) {
        unsent = false;
        host.sending = false;
        host.pace.sent(performance.now());
      }
      this.#admitWaiting();
    };
    return {
      onSent: unsent ? onSent : undefined,
      done: (response) => {
        this.#inFlight--;
        this.#offSiteInFlight -= Number(offSite);
        host.inFlight--;
        host.pace.observe(response, now, performance.now());
        const delayByLoad = limit?.delayByLoad(request, response.firstByteMs ?? 0) ?? 0;
        limit?.observe(request, response, performance.now());
        onSent();
        return delayByLoad;
      },
    };
  }
}
