import { isIP } from 'node:net';
import { Agent, buildConnector } from 'undici';
import { LIMITS } from '../../src-shared/limits';
import { guardedLookup, isPrivateAddress, overriding, privateAddressError, type Resolver } from './address-guard';
import { trustedContext } from './certificates';
import { inspecting, type Inspector } from './inspection';

/** How all of a crawl's connections are made. */
export interface Connection {
  /** Lines of the setting. */
  resolve?: string[];
  localAddress?: string;
  http1?: boolean;
  /** PEM certificates to trust as well. */
  authorities?: string[];
}

export interface AgentOptions extends Connection {
  timeout: number;
  allowPrivate: boolean;
  acceptUntrusted?: boolean;
  onInspection?: Inspector;
  resolver?: Resolver;
}

export const CLIENT_LIMITS = {
  maxHeaderSize: LIMITS.headerBytes,
  // These two count idle time only; send() keeps one deadline for the whole request instead.
  headersTimeout: 0,
  bodyTimeout: 0,
};

export const connectOptions = ({ timeout, acceptUntrusted, http1 }: AgentOptions) => ({
  timeout,
  allowH2: !http1,
  preferH2: true,
  ...(acceptUntrusted && { rejectUnauthorized: false }),
});

/** A socket that is bound to an IPv4 address cannot reach an IPv6 one, nor the other way round. */
function reachableFrom(localAddress: string | undefined, resolver: Resolver): Resolver {
  if (!localAddress) return resolver;
  return async (hostname) => {
    const found = await resolver(hostname);
    const reachable = found.filter(({ family }) => family === isIP(localAddress));
    return reachable.length ? reachable : found;
  };
}

/** Connects to each host directly. */
export function createAgent(given: AgentOptions): Agent {
  const { allowPrivate, onInspection, resolve = [], localAddress, authorities } = given;
  const resolver = reachableFrom(localAddress, overriding(resolve, given.resolver));
  const options = { ...connectOptions(given), lookup: guardedLookup(resolver, allowPrivate) };
  const overTls = (more?: object) =>
    buildConnector({ ...options, secureContext: trustedContext(authorities), ...more });
  const plain = buildConnector(options);
  let secure: buildConnector.connector | undefined;
  return new Agent({
    ...CLIENT_LIMITS,
    localAddress,
    connect(target, callback) {
      // A socket looks nothing up for a literal address.
      const refused = !allowPrivate && isIP(target.hostname) && isPrivateAddress(target.hostname);
      if (refused) queueMicrotask(() => callback(privateAddressError(), null));
      else if (target.protocol === 'http:') plain(target, callback);
      else (secure ??= inspecting(overTls(), onInspection, overTls({ rejectUnauthorized: false })))(target, callback);
    },
  });
}
