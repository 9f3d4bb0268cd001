import type { CrawledPage } from '../../src-shared/crawl/crawled-page';
import { contentTypeOf } from '../fetch/headers';
import { indexability } from './indexability';
import type { PendingWrite } from './queue/lane';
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
  readonly #queued: (() => void)[] = [];
  /** A page that has left the queue is first unwritten, then in the batch, and then waiting for the reader. */
  #unwritten = 0;
  #batch: FedPage[] = [];
  #waiting = 0;

  constructor(private readonly send: (pages: FedPage[]) => void) {}

  get isFull(): boolean {
    return this.#waiting >= MAX_WAITING;
  }

  /**
   * Calls `fetch` once there is room for another page. A page counts from before its request, because its answer may be
   * held for long, by a slow commit or by the test for a block. Pausing the crawl instead would stop that test's probes.
   */
  async whenThereIsRoom(fetch: () => Promise<PendingWrite>): Promise<PendingWrite> {
    await new Promise<void>((begin) => {
      this.#queued.push(begin);
      this.#beginQueued();
    });
    const write = await fetch();
    return () => {
      this.#unwritten--;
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
    this.#beginQueued();
    this.onChange?.();
  }

  taken(count: number): void {
    this.#waiting -= count;
    this.#beginQueued();
    this.onChange?.();
  }

  /** Lets go of a crawl that has ended, so that its memory can be freed. */
  detach(): void {
    this.onChange = undefined;
    this.pagesAtOnce = undefined;
  }

  #beginQueued(): void {
    const room = MAX_AHEAD + (this.pagesAtOnce?.() ?? 0) - this.#unwritten - this.#batch.length - this.#waiting;
    for (const begin of this.#queued.splice(0, Math.max(0, room))) {
      this.#unwritten++;
      begin();
    }
  }
}
