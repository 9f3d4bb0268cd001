import type { CrawledPage } from '../../src-shared/crawl/crawled-page';
import { contentTypeOf } from '../fetch/headers';
import { indexability } from './indexability';
import type { PendingWrite } from './queue/lane';
import type { FeedPlace } from './requests/request';
import type { Hop } from './requests/requester';

export interface FedPage {
  page: CrawledPage;
  /** Present when the crawl stores HTML. */
  packedHtml?: Uint8Array;
}

/** With this many pages not yet taken, the crawl sends no more requests. */
const MAX_WAITING = 64;
/** The most pages that are requested and not yet taken, on top of those that the crawl works on at once. */
const MAX_AHEAD = 128;

/** Hands each committed page to a reader, and holds the crawl back when the reader falls behind. */
export class PageFeed {
  /** Called whenever `isFull` may have changed. */
  onChange: (() => void) | undefined;
  /** How many pages the crawl fetches or renders at once. */
  pagesAtOnce: (() => number) | undefined;
  /** Present while there is no room for another page. */
  #gate: PromiseWithResolvers<void> | undefined;
  /** A page that has been requested is first unwritten, then in the batch, and then waiting for the reader. */
  #unwritten = 0;
  #batch: FedPage[] = [];
  #waiting = 0;

  constructor(private readonly send: (pages: FedPage[]) => void) {}

  get isFull(): boolean {
    return this.#waiting >= MAX_WAITING;
  }

  /**
   * Gives `fetch` a place for its page. A page counts from its first request, because its answer may be held for long,
   * by a slow commit or by the test for a block. That test's probes need no place, so they still go out.
   */
  async withPlace(fetch: (place: FeedPlace) => Promise<PendingWrite>): Promise<PendingWrite> {
    const place = this.#newPlace();
    const write = await fetch(place);
    return () => {
      // The page moves to the batch, so its place is not given back: that would open the gate for a moment.
      if (place.isTaken) this.#unwritten--;
      write();
    };
  }

  add(hop: Hop, { count, depth, saved }: Pick<CrawledPage, 'count' | 'depth' | 'saved'>): void {
    const { url, response, location, document, packedHtml } = hop;
    const page: CrawledPage = {
      count,
      depth,
      url,
      status_code: response.status,
      error: response.failure?.message ?? null,
      redirect_url: location ?? null,
      content_type: contentTypeOf(response.headers).type ?? null,
      title: document?.title ?? null,
      meta_description: document?.description ?? null,
      h1: document?.h1 ?? null,
      canonical: document?.canonical ?? null,
      is_indexable: indexability(hop).isIndexable === true,
      word_count: document?.markup?.content.wordCount ?? null,
      response_time_ms: response.status === null ? null : Math.round(response.totalMs),
      size_bytes: response.sizeBytes,
      saved,
    };
    this.#batch.push({ page, packedHtml });
  }

  /** Call this after a commit, so that the reader is never given a page that is not yet in the database. */
  flush(): void {
    this.#waiting += this.#batch.length;
    if (this.#batch.length) this.send(this.#batch.splice(0));
    this.#updateGate();
    this.onChange?.();
  }

  taken(count: number): void {
    this.#waiting -= count;
    this.#updateGate();
    this.onChange?.();
  }

  /** Lets go of a crawl that has ended, so that its memory can be freed. */
  detach(): void {
    this.onChange = undefined;
    this.pagesAtOnce = undefined;
  }

  #newPlace() {
    const place = {
      isTaken: false,
      gate: (): Promise<void> | undefined => (place.isTaken ? undefined : this.#gate?.promise),
      take: (): void => {
        if (place.isTaken) return;
        place.isTaken = true;
        this.#unwritten++;
        this.#updateGate();
      },
      giveBack: (): void => {
        if (!place.isTaken) return;
        place.isTaken = false;
        this.#unwritten--;
        this.#updateGate();
      },
    };
    return place;
  }

  #updateGate(): void {
    const ahead = this.#unwritten + this.#batch.length + this.#waiting;
    if (ahead >= MAX_AHEAD + (this.pagesAtOnce?.() ?? 0)) {
      this.#gate ??= Promise.withResolvers();
    } else {
      this.#gate?.resolve();
      this.#gate = undefined;
    }
  }
}
