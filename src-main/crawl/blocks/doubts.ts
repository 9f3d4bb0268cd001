import type { CrawlRequest } from '../requests/request';
import type { Response } from '../../fetch/send';
import { redirectsTo, type Answer } from './answers';
import type { GoodPage } from './good-pages';

/** An answer that has not yet been shown to be the URL's own. Times are from `performance.now()`. */
export interface Doubt extends Answer {
  request: CrawlRequest;
  response: Response;
  sentAt: number;
  receivedAt: number;
}

export const asGoodPage = ({ request: { url, cookie }, look }: Doubt): GoodPage => ({ url, cookie, ...look! });

/** Beyond this many, the oldest answers are taken as true. */
const MAX_DOUBTS = 2000;

/** The answers of one origin since it last showed that it lets the crawler in, oldest first. */
export class Doubts {
  readonly #doubts: Doubt[] = [];
  readonly #counts = new Map<string, number>();

  get all(): readonly Doubt[] {
    return this.#doubts;
  }

  countOf(likeness: string): number {
    return this.#counts.get(likeness) ?? 0;
  }

  add(doubt: Doubt): void {
    this.#doubts.push(doubt);
    this.#counts.set(doubt.likeness, this.countOf(doubt.likeness) + 1);
    if (this.#doubts.length > MAX_DOUBTS) this.#dropOldest();
  }

  /** Forgets the answers that had arrived by `moment`, and returns the distinct pages among them. */
  clearUntil(moment: number): Doubt[] {
    const cleared = this.#doubts.filter(({ receivedAt }) => receivedAt <= moment);
    const pages = cleared.filter((doubt) => this.isDistinctPage(doubt));
    cleared.forEach(() => this.#dropOldest());
    return pages;
  }

  /** True for a page like no other. A login form that the doubted redirects lead to does not count. */
  isDistinctPage({ type, likeness, request }: Doubt): boolean {
    return type === 'page' && this.countOf(likeness) === 1 && !this.#counts.has(redirectsTo(request.url));
  }

  #dropOldest(): void {
    const { likeness } = this.#doubts.shift()!;
    const left = this.countOf(likeness) - 1;
    if (left) this.#counts.set(likeness, left);
    else this.#counts.delete(likeness);
  }
}
