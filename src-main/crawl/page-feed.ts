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
/** It also stops once this many are fetched and not yet taken, or a slow commit would let it run far ahead. */
const MAX_AHEAD = 128;

/** Hands each committed page to a reader, and holds the crawl back when the reader falls behind. */
export class PageFeed {
  /** Called whenever `isFull` may have changed. */
  onChange: (() => void) | undefined;
  /** A fetched page is first unwritten, then in the batch, and then waiting for the reader. */
  #unwritten = 0;
  #batch: FedPage[] = [];
  #waiting = 0;

  constructor(private readonly send: (pages: FedPage[]) => void) {}

  get isFull(): boolean {
    return this.#waiting >= MAX_WAITING || this.#unwritten + this.#batch.length + this.#waiting >= MAX_AHEAD;
  }

  /** Counts a page from the moment that it is fetched. Run the returned write in place of `write`. */
  expect(write: PendingWrite): PendingWrite {
    this.#unwritten++;
    this.onChange?.();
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
    this.onChange?.();
  }

  taken(count: number): void {
    this.#waiting -= count;
    this.onChange?.();
  }
}
