import { X509Certificate } from 'node:crypto';
import { createSecureContext, getCACertificates, type SecureContext } from 'node:tls';

/** System stores keep expired roots, and one of those may be picked in place of its renewed twin. */
function isCurrent(pem: string): boolean {
  try {
    return new X509Certificate(pem).validToDate > new Date();
  } catch {
    return false;
  }
}

let made: { key: string; context: SecureContext } | undefined;

/**
 * Trusts what the user's browser would: Node's own authorities and the system's, where a company's or a staging
 * site's is installed, and any `extra` ones. Made on first use and kept, because it takes longer than many requests.
 */
export function trustedContext(extra: string[] = []): SecureContext {
  const key = extra.join('');
  if (made?.key === key) return made.context;
  const own = new Set(getCACertificates('default'));
  const added = [...getCACertificates('system').filter((pem) => !own.has(pem) && isCurrent(pem)), ...extra];
  made = { key, context: createSecureContext(added.length ? { ca: [...own, ...added] } : {}) };
  return made.context;
}
