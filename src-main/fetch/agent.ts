import { isIP } from 'node:net';
import { Agent, buildConnector } from 'undici';
import { LIMITS } from '../../src-shared/limits';
import { guardedLookup, isPrivateAddress, privateAddressError, systemResolver, type Resolver } from './address-guard';

export interface AgentOptions {
  timeout: number;
  allowPrivate: boolean;
  resolver?: Resolver;
}

export function createAgent({ timeout, allowPrivate, resolver = systemResolver }: AgentOptions): Agent {
  const connect = buildConnector({
    timeout,
    allowH2: true,
    preferH2: true,
    lookup: guardedLookup(resolver, allowPrivate),
  });
  return new Agent({
    maxHeaderSize: LIMITS.headerBytes,
    // These two count idle time only; send() keeps one deadline for the whole request instead.
    headersTimeout: 0,
    bodyTimeout: 0,
    connect(target, callback) {
      // A socket looks nothing up for a literal address.
      const refused = !allowPrivate && isIP(target.hostname) && isPrivateAddress(target.hostname);
      if (refused) queueMicrotask(() => callback(privateAddressError(), null));
      else connect(target, callback);
    },
  });
}
