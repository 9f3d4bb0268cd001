import { app } from 'electron';
import type { AppUpdater, UpdateCheckResult } from 'electron-updater';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { messageOf } from '../../src-shared/errors';
import type { Crawls } from './crawls';
import { openLink } from './links';
import { log } from './log';
import type { MainWindow } from './window';

const CHECK_EVERY_MS = 24 * 3_600_000;

/** electron-builder writes this file only into a build that has somewhere to publish. */
export const canUpdate = (): boolean => app.isPackaged && existsSync(join(process.resourcesPath, 'app-update.yml'));

/** Offers a newer release. Nothing is asked for, downloaded or installed during a crawl, or installed without consent. */
export class Updates {
  #updater: Promise<AppUpdater> | undefined;
  #isBusy = false;
  /** Whether the user is waiting to hear how this round ends. */
  #isWatched = false;

  constructor(
    private readonly crawls: Crawls,
    private readonly window: MainWindow,
    private readonly page: string | undefined,
  ) {}

  checkDaily(): void {
    void this.#round();
    setInterval(() => void this.#round(), CHECK_EVERY_MS).unref();
  }

  async checkNow(): Promise<void> {
    if (this.crawls.live.length) void this.window.tell('Silkmap will look for an update when the crawl has ended.');
    this.#isWatched = true;
    await this.#round();
  }

  async #round(): Promise<void> {
    if (this.#isBusy) return;
    this.#isBusy = true;
    try {
      await this.#offer(await (this.#updater ??= this.#load()));
    } catch (error) {
      log.warn('No update:', messageOf(error));
      // Being offline is no news to someone who did not ask.
      if (this.#isWatched) await this.#apologise();
    } finally {
      this.#isBusy = this.#isWatched = false;
    }
  }

  async #load(): Promise<AppUpdater> {
    const { autoUpdater } = (await import('electron-updater')).default;
    autoUpdater.logger = log;
    autoUpdater.autoDownload = autoUpdater.autoInstallOnAppQuit = false;
    autoUpdater.disableWebInstaller = true;
    // By default each request carries an id of this installation, with which a server could follow it.
    autoUpdater.requestHeaders = { 'x-user-staging-id': 'none' };
    return autoUpdater;
  }

  async #offer(updater: AppUpdater): Promise<void> {
    const found = await this.#check(updater);
    if (!found.isUpdateAvailable) {
      if (this.#isWatched) await this.window.tell(`Silkmap ${app.getVersion()} is up to date.`);
      return;
    }
    const name = `Silkmap ${found.updateInfo.version}`;
    if (!(await this.#ask(`${name} is available.`, `You have ${app.getVersion()}.`, 'Download'))) return;
    this.#isWatched = true;
    while (!(await this.#download(updater)));
    do {
      if (!(await this.#ask(`${name} is ready to install.`, 'Your crawls are kept.', 'Restart'))) return;
    } while (this.crawls.live.length);
    await this.#install(updater);
  }

  /** The app quits before this settles, unless the installation fails. An unsigned Mac app's always does. */
  async #install(updater: AppUpdater): Promise<void> {
    // A new AppImage is started before this one has quit, and would give way to it.
    app.releaseSingleInstanceLock();
    await new Promise((_, fail) => {
      updater.once('error', fail);
      updater.quitAndInstall();
    }).finally(() => app.requestSingleInstanceLock());
  }

  async #check(updater: AppUpdater): Promise<UpdateCheckResult> {
    await this.crawls.idle();
    const found = await updater.checkForUpdates();
    if (!found) throw new Error('The updater is not active.');
    return found;
  }

  /** False if a crawl began meanwhile, and took the network back. */
  async #download(updater: AppUpdater): Promise<boolean> {
    const { cancellationToken } = await this.#check(updater);
    const giveWay = () => {
      if (!this.crawls.live.length) return;
      cancellationToken?.cancel();
      // Cancelling alone leaves the bytes flowing.
      void updater.netSession.closeAllConnections();
    };
    this.crawls.on('change', giveWay);
    try {
      giveWay();
      await updater.downloadUpdate(cancellationToken);
      return true;
    } catch (error) {
      if (cancellationToken?.cancelled) return false;
      throw error;
    } finally {
      this.crawls.off('change', giveWay);
    }
  }

  async #ask(message: string, detail: string, yes: string): Promise<boolean> {
    await this.crawls.idle();
    return this.window.confirm({ message, detail, yes, no: 'Later' });
  }

  async #apologise(): Promise<void> {
    const wanted = await this.window.confirm({
      message: 'Silkmap could not update itself.',
      detail: 'You can install the newest release by hand, and your crawls are kept. The log has the cause.',
      yes: 'Open Download Page',
      no: 'Close',
    });
    if (wanted && this.page) openLink(`${this.page}/latest`);
  }
}
