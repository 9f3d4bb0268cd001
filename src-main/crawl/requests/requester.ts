import { CookieJar } from 'tough-cookie';
import { LIMITS } from '../../../src-shared/limits';
import type { Settings } from '../../../src-shared/settings';
import type { Failure, FailureKind } from '../../fetch/failure';
import { headerValues } from '../../fetch/headers';
import { unanswered } from '../../fetch/send';
import type { NonPageKind } from '../../storage/crawl/non-page-queue';
import type { RenderRecord } from '../../storage/pages/renderings';
import { PRIORITY } from '../pace/scheduler';
import type { RobotsCache } from '../robots/cache';
import type { Scope } from '../url-policy/scope';
import type { CrawlRequest, FeedPlace } from './request';
import { wasGivenUp, type Sender } from './transport';
import type { UrlRules } from '../url-policy/url-rules';
import type { Purpose, Visit } from './visit';

/** One step of a redirect chain: a URL with its result, or with the reason why it was not requested. */
export interface Hop extends Visit {
  url: string;
  skipReason: string | null;
  blockedForGooglebot?: boolean;
  rendered?: RenderRecord;
}

export interface RequestOptions {
  purpose: Purpose;
  /** Try HEAD first. Many servers get HEAD wrong, so any doubtful answer is confirmed by GET. */
  headFirst?: boolean;
  /** Adds each redirect's target to the scope. This is for start URLs. */
  widensScope?: boolean;
  /** Gives the folder in which to put a hop's body, if the offline copy saves that URL. */
  stagingFor?: (url: string) => string | undefined;
  place?: FeedPlace;
}

export const NON_PAGE_OPTIONS: Record<NonPageKind, RequestOptions> = {
  link: { purpose: 'link', headFirst: true },
  image: { purpose: 'asset', headFirst: true },
  font: { purpose: 'asset', headFirst: true },
  script: { purpose: 'asset' },
  stylesheet: { purpose: 'stylesheet' },
};

/** Failures that happen before the server reads the request, so that GET would fail just as HEAD did. */
const BEFORE_THE_REQUEST = new Set<FailureKind>([
  'dns',
  'certificate',
  'tls',
  'private-address',
  'given-up',
  'proxy',
  'proxy-down',
]);

const unvisited = (url: string, skipReason: string | null, failure: Failure | null = null): Hop => ({
  url,
  skipReason,
  response: unanswered(failure),
});

function keepCookies(jar: CookieJar, { url, response }: Hop): void {
  for (const cookie of headerValues(response.headers, 'set-cookie'))
    jar.setCookieSync(cookie, url, { ignoreError: true });
}

/** Requests URLs, applying robots.txt and the crawl's URL rules again at every hop of a redirect. */
export class Requester {
  /** Empty until a page proves to need cookies. Keeping every cookie would let one page change how later ones look. */
  #siteCookies: CookieJar | undefined;

  constructor(
    private readonly settings: Settings,
    private readonly scope: Scope,
    private readonly rules: UrlRules,
    private readonly robots: RobotsCache,
    private readonly transport: Sender,
  ) {}

  /** One hop: a page's redirect is not followed here, because its target is a page in its own right. */
  page(url: string, staging?: string, place?: FeedPlace): Promise<Hop> {
    return this.#request(
      url,
      { purpose: 'page', stagingFor: () => staging, place },
      this.#siteCookies?.getCookieStringSync(url),
    );
  }

  /**
   * For a page whose redirects lead back to it. It may load the second time, when the cookies set on the way are sent.
   */
  async pageBehindCookies(url: string, staging?: string, place?: FeedPlace): Promise<Hop> {
    const hops = await this.follow(url, {
      purpose: 'page',
      stagingFor: (each) => (each === url ? staging : undefined),
      place,
    });
    const last = hops.at(-1)!;
    if (last.url !== url || last.location) return hops[0]!;
    for (const hop of hops.slice(0, -1)) {
      this.#siteCookies ??= new CookieJar();
      keepCookies(this.#siteCookies, hop);
    }
    return last;
  }

  /** Follows redirects to the end and returns every hop, keeping cookies along the way as a browser would. */
  async follow(start: string, options: RequestOptions): Promise<Hop[]> {
    const hops: Hop[] = [];
    const requested = new Set<string>();
    let jar: CookieJar | undefined;
    for (let url: string | undefined = start; url; url = hops.at(-1)!.location) {
      const cookie = jar?.getCookieStringSync(url) || this.#siteCookies?.getCookieStringSync(url) || undefined;
      const looped = requested.has(`${url} ${cookie}`);
      if (looped || hops.length > LIMITS.redirects) {
        const message = looped ? 'The redirects go round in a loop' : `More than ${LIMITS.redirects} redirects`;
        hops.at(-1)!.response.failure = { kind: 'redirect', message };
        break;
      }
      requested.add(`${url} ${cookie}`);
      if (options.widensScope) this.scope.add(url);
      const refusal = this.rules.hopRefusal(url, hops.length > 0);
      const hop = refusal ? unvisited(url, refusal) : await this.#request(url, options, cookie);
      if (hop.location && 'set-cookie' in hop.response.headers) {
        jar ??= new CookieJar();
        keepCookies(jar, hop);
      }
      hops.push(hop);
    }
    return hops;
  }

  async #request(
    url: string,
    { purpose, headFirst, stagingFor, place }: RequestOptions,
    cookie: string | undefined,
  ): Promise<Hop> {
    // Every request passes here, also one that a verification or an older version queued.
    if (this.rules.actionRefusal(url)) return unvisited(url, 'action');
    const obey = this.settings.robots;
    const onSite = this.scope.hasHostOf(url);
    const { file, unreachable } = obey || onSite ? await this.robots.for(url) : {};
    // An external host's broken robots.txt must not hide that the link is broken too.
    if (obey && unreachable && onSite)
      return unvisited(url, unreachable.answered ? 'robots' : null, unreachable.failure);

    const blockedForGooglebot = purpose === 'page' && file?.verdict(url, 'googlebot').allowed === false;
    if (obey && file?.verdict(url, this.settings.crawlAs).allowed === false)
      return { ...unvisited(url, 'robots'), blockedForGooglebot };

    const priority = purpose === 'page' ? PRIORITY.page : purpose === 'sitemap' ? PRIORITY.urgent : PRIORITY.nonPage;
    const crawlDelay = obey ? file?.crawlDelayMs(this.settings.crawlAs) : 0;
    const request: CrawlRequest = { url, purpose, cookie, priority, crawlDelay, staging: stagingFor?.(url), place };
    const visit = await (headFirst ? this.#headThenGet(request) : this.transport.send(request));
    return { ...visit, url, skipReason: null, blockedForGooglebot };
  }

  async #headThenGet(request: CrawlRequest): Promise<Visit> {
    const head = await this.transport.send({ ...request, method: 'HEAD', retries: 0 });
    const { status, failure, sizeBytes } = head.response;
    const lacksSize = request.purpose === 'asset' && !head.location && !sizeBytes;
    if (failure ? BEFORE_THE_REQUEST.has(failure.kind) : status! < 400 && !lacksSize) return head;
    const get = await this.transport.send(request);
    return wasGivenUp(get) ? head : get;
  }
}
