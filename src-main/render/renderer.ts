import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf } from '../../src-shared/errors';
import type { Settings } from '../../src-shared/settings';
import type { Browser } from './browser';
import type { Loader } from './requests';
import type { ServedPage } from './navigation';
import { PageRender } from './page-render';
import type { RenderResult } from './result';
import { Tab } from './tab';
import { Semaphore } from './semaphore';

/** A tab's process grows with each page, so it is replaced after this many. */
const PAGES_PER_TAB = 100;

const PAUSE_POLL_MS = 100;

/**
 * Renders once the crawl is not paused. A pause holds back robots.txt files, and with them the requests that a page is
 * waiting for, so a page whose time ran out during one is rendered again.
 */
export async function outsidePauses<Result extends Pick<RenderResult, 'diagnostics'>>(
  isPaused: () => boolean,
  render: () => Promise<Result>,
): Promise<Result> {
  for (;;) {
    while (isPaused()) await sleep(PAUSE_POLL_MS, undefined, { ref: false });
    const result = await render();
    if (result.diagnostics.ended_by !== 'deadline' || !isPaused()) return result;
  }
}

/** Renders a crawl's pages in a few tabs. */
export class Renderer {
  readonly #tabSlots: Semaphore;
  readonly #idle: Tab[] = [];
  readonly #active = new Set<PageRender>();
  #rendered = 0;

  constructor(
    private readonly browser: Browser,
    private readonly settings: Settings,
    private readonly isPaused: () => boolean,
  ) {
    this.#tabSlots = new Semaphore(settings.tabs);
  }

  /** Rejects only if the browser can open no tab, which is no fault of the page. */
  render(page: ServedPage, load: Loader): Promise<RenderResult> {
    return this.#tabSlots.take(async () => {
      const { measure, measureEvery } = this.settings;
      const isMeasured = measure && this.#rendered++ % measureEvery === 0;
      const render = (mayReuse: boolean) =>
        outsidePauses(this.isPaused, () => this.#renderOnce(page, load, isMeasured, mayReuse));
      const result = await render(true);
      return result.isRetryable ? render(false) : result;
    });
  }

  async #renderOnce(page: ServedPage, load: Loader, isMeasured: boolean, mayReuse: boolean): Promise<RenderResult> {
    let tab = this.#idle.pop();
    if (!tab || tab.isRetired || !mayReuse) {
      tab?.close();
      tab = await this.#open();
    }
    const pageRender = new PageRender(tab, page, this.settings, isMeasured, load);
    this.#active.add(pageRender);
    if (this.#active.size > 1) for (const each of this.#active) each.isUnderLoad = true;
    const result = await pageRender.run();
    this.#active.delete(pageRender);
    if (tab.isRetired || tab.pagesRendered >= PAGES_PER_TAB) tab.close();
    else this.#idle.push(tab);
    return result;
  }

  /** Tries twice, because the first try may reach a browser that is just exiting. */
  #open(): Promise<Tab> {
    const open = () => Tab.open(this.browser, this.settings);
    return open()
      .catch(open)
      .catch((error: unknown) => {
        throw new Error(`The browser could not open a tab (${messageOf(error)}).`);
      });
  }
}
