import { resolve } from 'node:path';
import type { Caller } from '../../src-shared/calls/call';
import { secretsIn, type Secrets } from '../../src-shared/settings/secrets';
import type { Session } from '../../src-shared/crawl/session';
import { SilkmapError } from '../../src-shared/errors';
import { flagOf, PATH_KEYS, SETTINGS, type Settings } from '../../src-shared/settings';
import type { Browser } from '../render/browser';
import type { Network } from '../threads/network';
import type { ReopenPurpose } from '../threads/store-thread';
import { loadAccess } from './access';
import { openBrowser } from './browser';
import { RunFiles } from './run-files';
import type { PageReader } from './jobs/crawl-run';
import type { Crawls } from './jobs/crawls';
import type { StoreThread } from './threads';
import type { Vault } from './vault';

/** Paths are stored absolute, because a crawl may be resumed from another working folder. */
export function withAbsolutePaths(settings: Settings): Settings {
  const paths = PATH_KEYS.flatMap((key) => (settings[key] ? [[key, resolve(settings[key] as string)] as const] : []));
  return { ...settings, ...Object.fromEntries(paths) };
}

/** The settings that name something on this machine, or a way around a worker's private-address guard. */
const LOCAL_ONLY = ['save', 'localAddress', 'proxy', 'browser', 'builtInBrowser'] as const;

function refuseLocalOnlySettings(settings: Settings): void {
  const key = settings.queue && LOCAL_ONLY.find((each) => settings[each]);
  if (key)
    throw new SilkmapError(
      'usage',
      `"${SETTINGS[key].label}" (--${flagOf(key)}) cannot be used with a queue, because the workers make the requests on their own machines.`,
    );
}

/** Gathers what a crawl needs, from its secrets to its files and its browser, and starts it. */
export class CrawlStarter {
  constructor(
    private readonly database: string,
    private readonly network: Network,
    private readonly store: StoreThread,
    private readonly vault: Vault,
    private readonly crawls: Crawls,
    private readonly pageReader: () => PageReader | undefined,
  ) {}

  async withSecrets(sessionId: number, given: Secrets): Promise<Session> {
    const session = await this.store.call('getSession', sessionId);
    const settings = { ...session.settings, ...(await this.vault.get(session)), ...secretsIn(given) };
    return {
      ...session,
      settings: { ...settings, proxy: given.proxy ?? settings.proxy, queue: given.queue ?? settings.queue },
    };
  }

  /** Crawls the new session that `create` makes. */
  start(settings: Settings, caller: Caller, create: (settings: Settings) => Promise<number>): Promise<Session> {
    return this.#run(settings, true, caller, () => create(settings));
  }

  async resume(
    sessionId: number,
    { secrets, purpose }: { secrets: Secrets; purpose: ReopenPurpose },
    caller: Caller,
  ): Promise<Session> {
    const { settings, status } = await this.withSecrets(sessionId, secrets);
    settings.withData ||= purpose === 'data';
    return this.#run(settings, status === 'failed', caller, async () => {
      await this.store.call('reopen', sessionId, purpose, settings);
      return sessionId;
    });
  }

  /** Whatever can be refused is refused before `takeSession` makes or changes anything. */
  async #run(
    settings: Settings,
    isFromStart: boolean,
    caller: Caller,
    takeSession: () => Promise<number>,
  ): Promise<Session> {
    refuseLocalOnlySettings(settings);
    const access = { ...(await loadAccess(settings)), isPublicOnly: !caller.mayReachPrivate };
    const files = await RunFiles.open(settings, this.database);
    let session: Session;
    let browser: Browser | undefined;
    try {
      // With a queue, each worker has a browser of its own.
      if (!(settings.queue && settings.headless)) browser = await openBrowser(settings, this.network);
      session = await this.store.call('getSession', await takeSession());
      const forgetLogin = () => this.vault.forgetLogin(session);
      await this.crawls.start(session, { access, files, isFromStart, browser, reader: this.pageReader(), forgetLogin });
    } catch (error) {
      await Promise.all([files.close(), browser?.close()]);
      throw error;
    }
    const [started] = await Promise.all([this.crawls.announce(session.id), this.vault.set(session, settings)]);
    return started;
  }
}
