import { isIP } from 'node:net';
import { Agent, buildConnector } from 'undici';
import { LIMITS } from '../../src-shared/limits';
import { guardedLookup, isPrivateAddress, privateAddressError, systemResolver, type Resolver } from './address-guard';
import { trustedContext } from './certificates';

export interface AgentOptions {
  timeout: number;
  allowPrivate: boolean;
  resolver?: Resolver;
}

export const CLIENT_LIMITS = {
  maxHeaderSize: LIMITS.headerBytes,
  // These two count idle time only; send() keeps one deadline for the whole request instead.
  headersTimeout: 0,
  bodyTimeout: 0,
};

export const connectOptions = (timeout: number) => ({ timeout, allowH2: true, preferH2: true });

/** Connects to each host directly. */
export function createAgent({ timeout, allowPrivate, resolver = systemResolver }: AgentOptions): Agent {
  const options = { ...connectOptions(timeout), lookup: guardedLookup(resolver, allowPrivate) };
  const plain = buildConnector(options);
  let secure: buildConnector.connector | undefined;
  return new Agent({
    ...CLIENT_LIMITS,
    connect(target, callback) {
      // A socket looks nothing up for a literal address.
      const refused = !allowPrivate && isIP(target.hostname) && isPrivateAddress(target.hostname);
      if (refused) queueMicrotask(() => callback(privateAddressError(), null));
      else if (target.protocol === 'http:') plain(target, callback);
      else (secure ??= buildConnector({ ...options, secureContext: trustedContext() }))(target, callback);
    },
  });
}
