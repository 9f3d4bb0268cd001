import { messageOf } from '../../src-shared/errors';
import type { Settings } from '../../src-shared/settings';
import type { Browser } from './browser';
import type { Loader } from './requests';
import { Showing, type Served, type Shown } from './showing';
import { Tab } from './tab';
import { Turns } from './turns';

/** A tab's process grows with each page, so it is replaced after this many. */
const PAGES_PER_TAB = 100;

export interface Surroundings {
  isPaused(): boolean;
  /** Resolves at once unless the crawl is paused. */
  unpaused(): Promise<void>;
}

/** Renders a crawl's pages in a few tabs. */
export class Renderer {
  readonly #turns: Turns;
  readonly #idle: Tab[] = [];
  readonly #showing = new Set<Showing>();
  #rendered = 0;

  constructor(
    private readonly browser: Browser,
    private readonly settings: Settings,
    private readonly crawl: Surroundings,
  ) {
    this.#turns = new Turns(settings.tabs);
  }

  /** Rejects only if the browser can open no tab, which is no fault of the page. */
  render(page: Served, load: Loader): Promise<Shown> {
    return this.#turns.take(async () => {
      const { measure, measureEvery } = this.settings;
      const isMeasured = measure && this.#rendered++ % measureEvery === 0;
      for (let mayRetry = true; ;) {
        await this.crawl.unpaused();
        const shown = await this.#show(page, load, isMeasured, mayRetry);
        // A pause holds back robots.txt files, and with them the requests that the page was waiting for.
        if (shown.diagnostics.ended_by === 'deadline' && this.crawl.isPaused()) continue;
        if (!shown.isBlameless || !mayRetry) return shown;
        mayRetry = false;
      }
    });
  }

  async #show(page: Served, load: Loader, isMeasured: boolean, mayReuse: boolean): Promise<Shown> {
    let tab = this.#idle.pop();
    if (!tab || tab.isSpent || !mayReuse) {
      tab?.close();
      tab = await this.#open();
    }
    const showing = new Showing(tab, page, this.settings, isMeasured, load);
    this.#showing.add(showing);
    if (this.#showing.size > 1) for (const each of this.#showing) each.isUnderLoad = true;
    const shown = await showing.run();
    this.#showing.delete(showing);
    if (tab.isSpent || tab.pagesShown >= PAGES_PER_TAB) tab.close();
    else this.#idle.push(tab);
    return shown;
  }

  /** The first try may meet a browser in the act of dying. */
  #open(): Promise<Tab> {
    const open = () => Tab.open(this.browser, this.settings);
    return open()
      .catch(open)
      .catch((error: unknown) => {
        throw new Error(`The browser could not open a tab (${messageOf(error)}).`);
      });
  }
}
