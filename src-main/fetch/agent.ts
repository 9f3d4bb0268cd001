import { isIP } from 'node:net';
import { Agent, buildConnector } from 'undici';
import { LIMITS } from '../../src-shared/limits';
import { guardedLookup, isPrivateAddress, privateAddressError, systemResolver, type Resolver } from './address-guard';
import { trustedContext } from './certificates';
import { inspecting, type Inspector } from './inspection';

export interface AgentOptions {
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

export const connectOptions = ({ timeout, acceptUntrusted }: AgentOptions) => ({
  timeout,
  allowH2: true,
  preferH2: true,
  ...(acceptUntrusted && { rejectUnauthorized: false }),
});

/** Connects to each host directly. */
export function createAgent(given: AgentOptions): Agent {
  const { allowPrivate, onInspection, resolver = systemResolver } = given;
  const options = { ...connectOptions(given), lookup: guardedLookup(resolver, allowPrivate) };
  const overTls = (more?: object) => buildConnector({ ...options, secureContext: trustedContext(), ...more });
  const plain = buildConnector(options);
  let secure: buildConnector.connector | undefined;
  return new Agent({
    ...CLIENT_LIMITS,
    connect(target, callback) {
      // A socket looks nothing up for a literal address.
      const refused = !allowPrivate && isIP(target.hostname) && isPrivateAddress(target.hostname);
      if (refused) queueMicrotask(() => callback(privateAddressError(), null));
      else if (target.protocol === 'http:') plain(target, callback);
      else (secure ??= inspecting(overTls(), onInspection, overTls({ rejectUnauthorized: false })))(target, callback);
    },
  });
}
