import { z } from 'zod';
import { lines, path, serverUrl, text, toggle, type Setting } from './kinds';

const string = z.string('must be text');
// Making a schema takes far longer than using it, and there may be thousands of overrides.
const ipAddress = z.union([z.ipv4(), z.ipv6()]);
const isAddress = (address: string): boolean => ipAddress.safeParse(address).success;

/** Users cannot set these headers, because they describe the connection or the request's body. */
const RESERVED_HEADER = /^(?:host|connection|keep-alive|upgrade|expect|te|content-length|transfer-encoding|proxy-.*):/i;

const header = string
  .regex(/^[\w!#$%&'*+.^`|~-]+:[\t ]*[!-~][\t -~]*$/, 'must be written as "Name: value", in plain ASCII')
  .refine((line) => !RESERVED_HEADER.test(line), 'must not set Host, or a header about the connection or the proxy');

const COOKIE_PAIR = /^ *[!-:<>-~]+=[ -:<-~]*$/;
const cookie = string.refine(
  (line) =>
    line
      .replace(/; *$/, '')
      .split(';')
      .every((pair) => COOKIE_PAIR.test(pair)),
  'must be written as name=value, in plain ASCII, with a semicolon between two',
);

function isProxy(address: string): boolean {
  const url = serverUrl(address);
  return url !== undefined && /^(?:https?|socks5):$/.test(url.protocol) && /^\/?$/.test(url.pathname);
}

export function readOverride(line: string): { hostname: string; address: string } | undefined {
  const [, name, address = ''] = /^([^\s:=/@?#]+)[:=]\[?([^[\]]+)\]?$/.exec(line) ?? [];
  const hostname = name && URL.parse(`http://${name}`)?.hostname;
  // A socket does no DNS lookup for an IP address, so an override for one would have no effect.
  return hostname && !isAddress(hostname) && isAddress(address) ? { hostname, address } : undefined;
}

export const ACCESS_SETTINGS = {
  auth: {
    group: 'Access',
    label: 'Basic login',
    help: 'A user name and password for HTTP Basic authentication.',
    isSecret: true,
    example: 'user:password',
    ...text('USER:PASSWORD', string.regex(/^[^:\p{Cc}]*:\P{Cc}*$/u, 'must be written as USER:PASSWORD')),
  },
  header: {
    group: 'Access',
    label: 'Headers',
    help: 'Extra request headers, for the site’s own hosts only.',
    isSecret: true,
    example: 'Name: value',
    ...lines('HEADER', header),
  },
  cookie: {
    group: 'Access',
    label: 'Cookies',
    help: 'Cookies to send, to the site’s own hosts only.',
    isSecret: true,
    example: 'name=value; other=value',
    ...lines('NAME=VALUE', cookie),
  },
  cookiesFile: {
    group: 'Access',
    label: 'Cookies file',
    help: 'A cookies.txt from a browser or curl. It is read each time the crawl starts or resumes.',
    ...path('FILE'),
  },
  followActions: {
    group: 'Access',
    label: 'Follow action links',
    help: 'Request links that sign out, delete, buy or otherwise act. A crawl with a login, headers or cookies skips them.',
    ...toggle(false),
  },
  proxy: {
    group: 'Access',
    label: 'Proxy',
    help: 'An http://, https:// or socks5:// proxy, with user:password@ if it needs a login.',
    // Only its login is kept out of the database.
    isSecret: true,
    example: 'http://proxy.example.com:8080',
    ...text(
      'URL',
      string.refine(
        isProxy,
        'must be an http://, https:// or socks5:// URL with no path, and any login percent-encoded',
      ),
    ),
  },
  resolve: {
    group: 'Access',
    label: 'Host overrides',
    help: 'Connect to this address for a host, as a hosts file would.',
    example: 'example.com:192.0.2.10',
    ...lines(
      'HOST:ADDRESS',
      string.refine(readOverride, 'must be a host name and an IP address, such as example.com:192.0.2.10'),
    ),
  },
  localAddress: {
    group: 'Access',
    label: 'Local address',
    help: 'Which of this computer’s IP addresses to send from.',
    ...text('ADDRESS', string.refine(isAddress, 'must be an IP address')),
  },
  caFile: {
    group: 'Access',
    label: 'Extra certificate authority',
    help: 'A PEM file of certificates to trust, as well as the usual ones.',
    ...path('FILE'),
  },
  http1: {
    group: 'Access',
    label: 'HTTP/1.1 only',
    help: 'Never use HTTP/2.',
    ...toggle(false),
  },
} as const satisfies Record<string, Setting>;
