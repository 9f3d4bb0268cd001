import { Cookie, CookieJar } from 'tough-cookie';
import type { Secrets } from '../../../src-shared/settings/secrets';
import { Scope } from '../url-policy/scope';
import type { FileCookie } from '../../../src-shared/settings/file-cookie';
import { mergeCookies } from './cookies';

/** The secrets and permissions of one run of a crawl. They are passed between threads, and never stored. */
export interface Access extends Secrets {
  fileCookies?: FileCookie[];
  /** PEM certificates. */
  authorities?: string[];
  /** Whoever started the run may not reach a private address, wherever the crawl began. */
  isPublicOnly?: boolean;
}

function jarOf(cookies: FileCookie[]): CookieJar {
  const jar = new CookieJar(undefined, { allowSpecialUseDomain: true, prefixSecurity: 'unsafe-disabled' });
  for (const { domain, hostOnly, expires, ...rest } of cookies) {
    const cookie = new Cookie({
      ...rest,
      domain: hostOnly ? null : domain,
      expires: expires ? new Date(expires * 1000) : 'Infinity',
    });
    const url = `https://${domain}/`;
    // A Domain is refused for an address or a bare name, such as localhost, where it can only mean that host.
    if (jar.setCookieSync(cookie, url, { ignoreError: true })) continue;
    cookie.domain = null;
    jar.setCookieSync(cookie, url, { ignoreError: true });
  }
  return jar;
}

/** Decides, for each request, whether the user's login, headers and cookies go with it. */
export class Credentials {
  readonly isEmpty: boolean;
  readonly #headers = new Map<string, string>();
  /** The cookies that the user typed, as the value of one Cookie header. */
  readonly #typedCookies: string | undefined;
  readonly #jar: CookieJar | undefined;
  /**
   * A start URL's redirect widens the scope, perhaps to a sign-in service. Secrets follow it only within its own
   * domain.
   */
  readonly #startDomains = new Scope('domain');
  readonly #startDomainsOverHttp = new Scope('domain');
  readonly #startOrigins = new Set<string>();

  constructor(
    { auth, header = [], cookie = [], fileCookies = [] }: Access,
    private readonly scope: Scope,
  ) {
    const cookieLines = [...cookie];
    for (const line of header) {
      const colon = line.indexOf(':');
      const name = line.slice(0, colon).toLowerCase();
      const value = line.slice(colon + 1).trim();
      if (name === 'cookie') cookieLines.push(value);
      else this.#headers.set(name, this.#headers.has(name) ? `${this.#headers.get(name)}, ${value}` : value);
    }
    this.#typedCookies = mergeCookies(cookieLines.join(';'));
    if (auth) this.#headers.set('authorization', `Basic ${Buffer.from(auth).toString('base64')}`);
    this.#jar = fileCookies.length ? jarOf(fileCookies) : undefined;
    this.isEmpty = !this.#headers.size && !this.#typedCookies && !this.#jar;
  }

  /** Takes the origins of the start URLs. Until this is called, no secret is sent to any host. */
  trust(origins: string[]): void {
    for (const origin of origins) {
      this.#startOrigins.add(origin);
      this.#startDomains.add(origin);
      if (origin.startsWith('http:')) this.#startDomainsOverHttp.add(origin);
    }
  }

  /** The headers to add to a request. `siteCookies` holds the cookies that the site set, which replace the user's. */
  headersFor(url: string, siteCookies = ''): Record<string, string> {
    if (this.isEmpty || !this.#mayGoTo(url)) return siteCookies ? { cookie: siteCookies } : {};
    const cookie = mergeCookies(this.#jar?.getCookieStringSync(url), this.#typedCookies, siteCookies);
    const headers = Object.fromEntries(this.#headers);
    if (cookie) headers.cookie = cookie;
    return headers;
  }

  #mayGoTo(url: string): boolean {
    if (!this.scope.hasHostOf(url)) return false;
    const { protocol, origin, host } = new URL(url);
    if (protocol === 'https:') return this.#startDomains.hasHostOf(url);
    return (
      this.#startOrigins.has(origin) ||
      (this.#startDomainsOverHttp.hasHostOf(url) && !this.#startOrigins.has(`https://${host}`))
    );
  }
}
