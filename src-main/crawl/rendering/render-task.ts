import type { Settings } from '../../../src-shared/settings';
import type { Document } from '../../extract/document';
import type { Browser } from '../../render/browser';
import type { ServedPage } from '../../render/navigation';
import { Renderer } from '../../render/renderer';
import type { Loader } from '../../render/requests';
import type { RenderResult } from '../../render/result';
import type { Visitor } from '../requests/transport';
import type { Job, Visit } from '../requests/visit';
import { fetchingWith, type Fetch } from './loader';
import { SharedFiles } from './shared-files';

/** One page to render. Like its result it is a plain record, so a worker on another machine can take it. */
export interface RenderTask {
  page: ServedPage;
  /** How to extract from the rendered HTML. */
  readJob: Job;
}

export interface RenderedPage extends Omit<RenderResult, 'dom'> {
  /** What was extracted from the page as its scripts left it. It is absent if rendering failed. */
  visit?: Visit;
  withoutOverlays?: Document;
}

/** What the crawl asks of the page's requests, wherever they are made. */
export interface RequestRules {
  /** Applies the crawl's rules, and gives `fetch` each request that passes. */
  loaderFor(fetch: Fetch): Loader;
  /** Adds what concerns this page alone, which holds for a shared file too. */
  forThisPage(load: Loader): Loader;
}

/** A place where a crawl's pages are rendered: a browser here, or those of its workers. */
export interface PageRenderer {
  /** How many pages it can render at once. */
  readonly tabs: number;
  render(task: RenderTask, rules: RequestRules): Promise<RenderedPage>;
}

/** Renders pages in a browser on this machine, and extracts from them on its visit threads. */
export class LocalRenderer implements PageRenderer {
  readonly tabs: number;
  readonly #renderer: Renderer;
  readonly #sharedFiles = new SharedFiles();

  constructor(
    browser: Browser,
    settings: Settings,
    private readonly visitor: Visitor,
    isPaused: () => boolean,
  ) {
    this.tabs = settings.tabs;
    this.#renderer = new Renderer(browser, settings, isPaused);
  }

  async render({ page, readJob }: RenderTask, rules: RequestRules): Promise<RenderedPage> {
    const load = rules.forThisPage(this.#sharedFiles.inFrontOf(rules.loaderFor(fetchingWith(this.visitor))));
    const { dom, ...result } = await this.#renderer.render(page, load);
    if (!dom) return result;
    // The byte order mark overrides whatever encoding the page declares.
    const read = (job: Job, html: string) =>
      this.visitor(
        { ...job, answer: { response: page.response, body: Buffer.from(`\ufeff${html}`) } },
        { alone: false },
      );
    const visit = await read(readJob, dom.html);
    if (!dom.htmlWithoutOverlays) return { ...result, visit };
    const { document } = await read({ ...readJob, rules: undefined }, dom.htmlWithoutOverlays);
    return { ...result, visit, withoutOverlays: document };
  }
}
