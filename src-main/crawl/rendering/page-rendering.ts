import { rulesIn, type PageRule } from '../../../src-shared/page-rules/lines';
import { SECURITY_HEADERS, type Rendering } from '../../../src-shared/crawl/rendering';
import type { Settings } from '../../../src-shared/settings';
import { SPEEDS } from '../../../src-shared/settings/speeds';
import { headerValues } from '../../fetch/headers';
import { userAgentOf } from '../../render/devices';
import { Semaphore } from '../../render/semaphore';
import type { Hop } from '../requests/requester';
import type { Visitor } from '../requests/transport';
import { compare, matters, merged } from './changes';
import { createLoader, jobFor, type RenderingContext } from './loader';
import type { PageRenderer, RenderedPage, RenderTask } from './render-task';
import { Sampler } from './sampler';
import { renderWithRetries } from './retries';

/** Search engines render neither error pages nor pages with an instant meta refresh. */
const isRenderable = ({ response, document, body }: Hop): boolean =>
  response.status === 200 &&
  !response.failure &&
  Boolean(body?.length && document?.markup && !document.challenge && !document.refresh?.instant);

/**
 * Wraps a visitor so that requests use the emulated device's user agent, and pages keep their bodies for the browser.
 */
export function forRendering(visitor: Visitor, settings: Settings): Visitor {
  const userAgent = userAgentOf(settings);
  return (job, options) => visitor({ ...job, userAgent, keepsBody: !job.answer }, options);
}

/** Renders each fetched page in the browser, and gives the crawl the page as its scripts left it. */
export class PageRendering {
  readonly #sampler: Sampler | undefined;
  readonly #rules: PageRule[];
  /**
   * Limits the pages that are fetched but not yet rendered. Fetching is far quicker, so bodies would pile up in memory.
   */
  readonly #pageSlots = new Semaphore(() => this.pagesAtOnce);

  constructor(
    private readonly renderer: PageRenderer,
    private readonly context: RenderingContext,
  ) {
    const { settings } = context;
    this.#sampler = settings.renderMode === 'auto' ? new Sampler() : undefined;
    this.#rules = rulesIn(settings);
  }

  /** The most pages that are being fetched or rendered at a time. It changes as workers join and leave. */
  get pagesAtOnce(): number {
    const { speed, workers } = this.context.settings;
    // The fast speed's workers are only a bound, and far more than it takes to keep the tabs busy.
    const fetchedAhead = speed === 'fast' ? SPEEDS.normal.workers : workers;
    return fetchedAhead + this.renderer.tabs;
  }

  page(fetch: () => Promise<Hop>): Promise<Hop> {
    return this.#pageSlots.take(async () => {
      const raw = await fetch();
      const render = () => this.#render(raw);
      const result = isRenderable(raw) && (await (this.#sampler?.take(raw.url, raw.document!, render) ?? render()));
      return { ...(result ? result.hop : raw), body: undefined };
    });
  }

  async #render(raw: Hop): Promise<{ hop: Hop; matters: boolean }> {
    const { url, response } = raw;
    const before = raw.document!;
    const result = await this.#renderWithRetries(raw);
    const { error, console, diagnostics, measurements, screenshot, visit, withoutOverlays } = result;
    const security = SECURITY_HEADERS.map((name) => [name, headerValues(response.headers, name).join(', ') || null]);
    const rendering: Rendering = {
      error,
      changes: null,
      console,
      diagnostics,
      ...measurements,
      security_headers: Object.fromEntries(security) as Rendering['security_headers'],
    };

    if (!visit?.document?.markup) {
      rendering.error ??= visit?.response.failure?.message ?? 'Its scripts left no HTML';
      // A failure does not show that the template needs no rendering, so its other pages are still rendered.
      return { hop: { ...raw, rendered: { rendering } }, matters: true };
    }
    const after = withoutOverlays?.markup ? withoutOverlays : visit.document;
    const { scope, rules } = this.context;
    const internal = (target: string) => {
      const cleaned = rules.cleaner.clean(target).url;
      return target !== url && scope.has(cleaned) ? cleaned : undefined;
    };
    rendering.changes = compare(before, after, internal);
    const hop: Hop = {
      ...raw,
      document: merged(before, visit.document, diagnostics.redirect_url),
      packedHtml: visit.packedHtml,
      packedText: visit.packedText && { ...visit.packedText, rawZstd: raw.packedText?.zstd },
      ruleResults: visit.ruleResults,
      rendered: { rendering, screenshot, rawFacts: before.facts, rawHtml: raw.packedHtml },
    };
    return { hop, matters: diagnostics.redirect_url !== undefined || matters(rendering.changes, before, after) };
  }

  #renderWithRetries({ url, response, body, document }: Hop): Promise<RenderedPage> {
    const { context } = this;
    const task: RenderTask = {
      page: { url, response, body: body! },
      readJob: { ...jobFor(context, url), purpose: 'page', storeText: context.settings.text, rules: this.#rules },
    };
    // Some scripts fetch a page's links ahead of a click, before the crawl has stored which of them act.
    const actions = context.rules.actions?.byText(document!.markup!.links);
    return renderWithRetries(context, url, (watching) =>
      this.renderer.render(task, {
        loaderFor: (fetch) => createLoader(context, fetch),
        forThisPage: (load) => watching(async (request) => (actions?.has(request.url) ? 'action' : load(request))),
      }),
    );
  }
}
