import { isDeepStrictEqual } from 'node:util';
import { SilkmapError } from '../../src-shared/errors';
import { PATH_KEYS, type SettingKey, type Settings } from '../../src-shared/settings';
import { isServerKey, SERVER_KEYS, withoutLogin, type Secrets } from '../../src-shared/settings/secrets';
import { parseStartUrl } from '../../src-shared/urls/start-url';
import { mayBePrivate, resolverWithOverrides } from '../fetch/address-guard';

/** Each of these chooses where a connection goes, or where from, in a way that the private-address guard cannot see. */
const ROUTING_KEYS: SettingKey[] = ['proxy', 'queue', 'resolve', 'localAddress'];
/** A remote caller chooses the site, which would be sent these, so the operator's are never used for them. */
const LOGIN_KEYS = ['auth', 'header', 'cookie', 'cookiesFile'];
const HOSTS_TO_TRY = 20;
const UNLESS_ALLOWED = 'unless the server is started with --allow-private, or its settings allow private addresses';

export const operatorDefaults = (crawler: Partial<Settings>): Partial<Settings> =>
  Object.fromEntries(Object.entries(crawler).filter(([key]) => !LOGIN_KEYS.includes(key)));

/** Refuses settings, given or stored, that reach into the server's machine or network. The operator's own may. */
export function refuseLocalSettings(settings: Partial<Settings>, own: Partial<Settings>, allowPrivate: boolean): void {
  const isForeign = (key: SettingKey) => {
    const value = settings[key];
    if (value === undefined || (Array.isArray(value) && !value.length)) return false;
    // A stored proxy or queue has lost its login.
    return !isDeepStrictEqual(value, own[key]) && !(isServerKey(key) && own[key] && value === withoutLogin(own[key]));
  };
  const path = PATH_KEYS.find(isForeign);
  if (path)
    throw new SilkmapError('forbidden', `The setting ${path} names a path on the server, so the API cannot use it.`);
  const routing = !allowPrivate && ROUTING_KEYS.find(isForeign);
  if (routing) throw new SilkmapError('forbidden', `The API cannot use the setting ${routing} ${UNLESS_ALLOWED}.`);
}

/** The server may still hold a crawl's secrets, and a proxy or a queue of the caller's would be sent them. */
export function refuseOtherServers(secrets: Secrets, stored: Settings): void {
  const key = SERVER_KEYS.find((each) => secrets[each] && withoutLogin(secrets[each]) !== stored[each]);
  if (key) throw new SilkmapError('forbidden', `A crawl keeps its ${key}; only the login for it can be given again.`);
}

/**
 * Gives a plain refusal where one can be foreseen. It is not the guard: that judges each connection's own address,
 * and so also covers later hosts, redirects, and a name whose answer changes.
 */
export async function refusePrivateUrls(urls: string[], overrides: string[] = []): Promise<void> {
  const hostnames = new Set<string>();
  for (const url of urls.slice(0, 1000))
    if (hostnames.size < HOSTS_TO_TRY) hostnames.add(new URL(parseStartUrl(url).url).hostname);
  const resolver = resolverWithOverrides(overrides);
  await Promise.all(
    hostnames.values().map(async (hostname) => {
      if (await mayBePrivate(hostname, resolver))
        throw new SilkmapError(
          'forbidden',
          `${hostname} is a private address, which the API does not request ${UNLESS_ALLOWED}.`,
        );
    }),
  );
}
