import type { LookupAddress } from 'node:dns';
import { lookup } from 'node:dns/promises';
import { BlockList, isIP, type LookupFunction } from 'node:net';
import { readOverride } from '../../src-shared/settings/groups/access';
import { FetchError } from './failure';

const PRIVATE_V4 = [
  '0.0.0.0/8',
  '10.0.0.0/8',
  '100.64.0.0/10',
  '127.0.0.0/8',
  '169.254.0.0/16',
  '172.16.0.0/12',
  '192.168.0.0/16',
];
const PRIVATE_V6 = ['::/96', 'fc00::/7', 'fe80::/9'];

function listPrivateRanges(): BlockList {
  const ranges = new BlockList();
  for (const range of [...PRIVATE_V4, ...PRIVATE_V6]) {
    const [address = '', bits] = range.split('/');
    if (isIP(address) === 6) {
      ranges.addSubnet(address, Number(bits), 'ipv6');
    } else {
      // BlockList covers the IPv4-mapped spelling by itself, but not NAT64's.
      ranges.addSubnet(address, Number(bits), 'ipv4');
      ranges.addSubnet(`64:ff9b::${address}`, 96 + Number(bits), 'ipv6');
    }
  }
  return ranges;
}

/** Most threads never ask, so it is made on first use. */
let privateRanges: BlockList | undefined;

export function isPrivateAddress(address: string): boolean {
  privateRanges ??= listPrivateRanges();
  return privateRanges.check(address, isIP(address) === 6 ? 'ipv6' : 'ipv4');
}

export const privateAddressError = (): FetchError =>
  new FetchError({
    kind: 'private-address',
    message: 'Not requested: a private address, in a crawl that began at a public one',
  });

export type Resolver = (hostname: string) => Promise<LookupAddress[]>;

export const systemResolver: Resolver = (hostname) => lookup(hostname, { all: true });

/** Resolves the hosts in `overrides` as a hosts file would. Their addresses are still checked for being private. */
export function resolverWithOverrides(overrides: string[], resolver = systemResolver): Resolver {
  const byHost = Map.groupBy(
    overrides.flatMap((line) => readOverride(line) ?? []),
    ({ hostname }) => hostname,
  );
  return async (hostname) =>
    byHost.get(hostname)?.map(({ address }) => ({ address, family: isIP(address) })) ?? resolver(hostname);
}

/** A socket's `lookup`. It checks the DNS answer that the socket will use, so a second answer cannot slip past. */
export function guardedLookup(resolver: Resolver, allowPrivate: boolean): LookupFunction {
  return (hostname, options, callback) => {
    resolver(hostname).then(
      (found) => {
        const usable = found.filter(({ address }) => allowPrivate || !isPrivateAddress(address));
        const [first] = usable;
        if (!first) callback(privateAddressError(), '');
        else if (options.all) callback(null, usable);
        else callback(null, first.address, first.family);
      },
      (error: NodeJS.ErrnoException) => callback(error, ''),
    );
  };
}

/** A name that means something only inside a private network: one label, or an ending set aside for such use. */
export const isLocalName = (hostname: string): boolean =>
  /^[^.]+\.?$|\.(?:localhost|local|localdomain|internal|lan|corp|home|home\.arpa|test)\.?$/.test(hostname);

async function addressesOf(hostname: string, resolver: Resolver): Promise<LookupAddress[]> {
  const name = hostname.replace(/^\[|\]$/g, '');
  return isIP(name) ? [{ address: name, family: isIP(name) }] : resolver(name).catch(() => []);
}

/**
 * Whether a host that a proxy will connect to has any private address, since the proxy may pick any of them. If the
 * name does not resolve here, the name alone decides.
 */
export async function mayBePrivate(hostname: string, resolver = systemResolver): Promise<boolean> {
  const found = await addressesOf(hostname, resolver);
  return found.length ? found.some(({ address }) => isPrivateAddress(address)) : isLocalName(hostname);
}

/** Whether a URL's host is on a private network; undefined when it has no address. */
export async function isPrivateHost(hostname: string, resolver = systemResolver): Promise<boolean | undefined> {
  const found = await addressesOf(hostname, resolver);
  return found.length ? found.every(({ address }) => isPrivateAddress(address)) : undefined;
}
