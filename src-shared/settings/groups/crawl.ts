import { z } from 'zod';
import { version } from '../../../package.json';
import { CRAWLERS } from '../../crawl/crawlers';
import { ROBOTS_TOKEN } from '../../crawl/robots';
import { choice, duration, number, serverUrl, text, timeLimit, toggle, wholeNumber, type Setting } from './kinds';
import { SPEED_LABELS, SPEEDS } from '../speeds';

const IMITATED = CRAWLERS.flatMap(({ token, userAgent }) => (userAgent ? [[token.toLowerCase(), token] as const] : []));
const rateRule = 'must be a number of requests a second, from 0.01 to 100,000';

/** The path may give the number of a database. */
function isQueue(address: string): boolean {
  const url = serverUrl(address);
  return url !== undefined && /^rediss?:$/.test(url.protocol) && /^\/?\d*$/.test(url.pathname);
}

export const CRAWL_SETTINGS = {
  mode: {
    group: 'What to crawl',
    label: 'Mode',
    help: 'Follow links, fetch only the given URLs, or fetch only what the sitemaps list.',
    ...choice({ spider: 'Spider', list: 'URL list', sitemap: 'Sitemap only' }, 'spider'),
  },
  scope: {
    group: 'What to crawl',
    label: 'Scope',
    help: 'What counts as the site: the host, the domain with its subdomains, or the start folder.',
    ...choice({ host: 'Host', domain: 'Domain', subdirectory: 'Subdirectory' }, 'host'),
  },
  maxPages: {
    group: 'What to crawl',
    label: 'Page limit',
    help: 'Stop after fetching this many pages.',
    ...number(wholeNumber(1, 1_000_000_000).optional()),
  },
  maxDepth: {
    group: 'What to crawl',
    label: 'Depth limit',
    help: 'Go no more than this many clicks from the start URL.',
    ...number(wholeNumber(0, 1_000_000).optional()),
  },
  timeLimit: {
    group: 'What to crawl',
    label: 'Time limit',
    help: 'Stop after crawling for this long. The crawl can be resumed.',
    ...timeLimit(1_800_000),
  },
  idleTimeout: {
    group: 'What to crawl',
    label: 'Idle timeout',
    help: 'Stop when no response has arrived for this long. The crawl can be resumed.',
    ...timeLimit(120_000),
  },
  followEndless: {
    group: 'What to crawl',
    label: 'Follow endless links',
    help: 'Go on into calendars, combinations of filters and chains of pages that seem to have no end.',
    ...toggle(false),
  },
  withData: {
    group: 'What to crawl',
    label: 'Crawl URLs from data',
    help: 'Also fetch the URLs that have traffic, backlinks or Googlebot hits in the project’s data.',
    ...toggle(false),
  },
  staging: {
    group: 'What to crawl',
    label: 'Staging site',
    help: 'Audit it as if it were live, passing over whatever closes the whole site to search engines.',
    ...toggle(false),
  },
  speed: {
    group: 'Pace',
    label: 'Speed',
    help: 'It sets the workers and the delay, unless you do. Fast finds what the server can take, so use it only on your own site.',
    ...choice(SPEED_LABELS, 'normal'),
  },
  workers: {
    group: 'Pace',
    label: 'Workers',
    help: 'The most requests in flight at once.',
    ...number(wholeNumber(1, 500).default(SPEEDS.normal.workers)),
  },
  delay: {
    group: 'Pace',
    label: 'Delay',
    help: 'The least gap between two requests to one host; 0 lifts it.',
    ...duration(0, 600_000, SPEEDS.normal.delay),
  },
  rate: {
    group: 'Pace',
    label: 'Rate',
    help: 'The most requests a second, over all hosts.',
    ...number(z.number(rateRule).min(0.01, rateRule).max(100_000, rateRule).optional()),
    hasFraction: true,
  },
  burst: {
    group: 'Pace',
    label: 'Burst',
    help: 'How many requests may leave at once before the rate applies.',
    ...number(wholeNumber(1, 100_000).default(1)),
  },
  queue: {
    group: 'Pace',
    label: 'Queue',
    help: 'A Redis or Valkey server, through which workers on other machines fetch and render the pages.',
    // Only its login is kept out of the database.
    isSecret: true,
    example: 'redis://:password@queue.example.com:6379',
    ...text(
      'URL',
      z.string('must be text').refine(isQueue, 'must be a redis:// or rediss:// URL, with any login percent-encoded'),
    ),
  },
  timeout: {
    group: 'Requests',
    label: 'Timeout',
    help: 'The time allowed for a whole request, from connecting to the last byte.',
    ...duration(100, 3_600_000, 30_000),
  },
  retries: {
    group: 'Requests',
    label: 'Retries',
    help: 'Further tries after a network error, a 429 or a server error.',
    ...number(wholeNumber(0, 10).default(2)),
  },
  outageTimeout: {
    group: 'Requests',
    label: 'Outage timeout',
    help: 'How long to wait for a site or network that has gone away, or for room on a full disk. The crawl can then be resumed.',
    ...duration(100, 3_600_000_000, 900_000),
  },
  crawlAs: {
    group: 'Requests',
    label: 'Crawl as',
    help: 'Follow this crawler’s rules in robots.txt, and send its user agent unless you set another.',
    ...choice<string>({ [ROBOTS_TOKEN]: 'Silkmap', ...Object.fromEntries(IMITATED) }, ROBOTS_TOKEN),
  },
  userAgent: {
    group: 'Requests',
    label: 'User agent',
    help: 'The User-Agent header. It does not change which rules of robots.txt apply.',
    kind: 'text',
    placeholder: 'TEXT',
    schema: z
      .string('must be text')
      .regex(/^[ -~]{1,1000}$/, 'must be one line of up to 1,000 plain ASCII characters')
      .default(`Mozilla/5.0 (compatible; Silkmap/${version})`),
  },
  robots: {
    group: 'Requests',
    label: 'Obey robots.txt',
    help: 'Follow its rules and its Crawl-delay. The file is read either way.',
    ...toggle(true),
  },
  acceptUntrusted: {
    group: 'Requests',
    label: 'Accept untrusted certificates',
    help: 'Crawl on when a TLS certificate is expired, self-signed or for another host. It is still reported.',
    ...toggle(false),
  },
  external: {
    group: 'What to keep',
    label: 'Check external links',
    help: 'Without this, nothing is sent to any host outside the scope.',
    ...toggle(true),
  },
  resources: {
    group: 'What to keep',
    label: 'Check resources',
    help: 'Get the status and size of images, scripts, stylesheets and fonts.',
    ...toggle(true),
  },
  text: {
    group: 'What to keep',
    label: 'Store the main text',
    help: 'Text search, text comparisons and link suggestions need it.',
    ...toggle(true),
  },
  storeHtml: {
    group: 'What to keep',
    label: 'Store HTML',
    help: 'Keep a packed copy of each page in the database.',
    ...toggle(false),
  },
} as const satisfies Record<string, Setting>;
