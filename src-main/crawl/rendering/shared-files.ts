import type { Refusal } from '../../../src-shared/crawl/rendering';
import { LIMITS } from '../../../src-shared/limits';
import { headerValues } from '../../fetch/headers';
import type { LoadedResponse, Loader } from '../../render/requests';

const SHARED_TYPES = new Set(['script', 'stylesheet', 'image', 'font']);
/** Added to the size of each cached response, so that the number of empty ones is bounded too. */
const OVERHEAD_BYTES = 4096;

const sizeOf = ({ body }: LoadedResponse) => body.length + OVERHEAD_BYTES;

const isCacheable = ({ response: { status, failure, headers } }: LoadedResponse): boolean =>
  status === 200 && !failure && !/no-store/i.test(headerValues(headers, 'cache-control').join());

/** A file that many pages share is requested once, while there is room to keep it. */
export class SharedFiles {
  /** The least recently used first. */
  readonly #cache = new Map<string, LoadedResponse>();
  readonly #pending = new Map<string, Promise<LoadedResponse | Refusal>>();
  #cachedBytes = 0;

  /** Returns a loader that asks `load` only for what is not here. */
  inFrontOf(load: Loader): Loader {
    return async (request) => {
      if (request.method !== 'GET' || !SHARED_TYPES.has(request.type)) return load(request);
      // A server's CORS headers may name the origin that asked.
      const key = `${request.url} ${request.headers.origin}`;
      const cached = this.#cache.get(key);
      if (cached) {
        // Inserting it again makes it the most recently used.
        this.#cache.delete(key);
        this.#cache.set(key, cached);
        return cached;
      }
      const pending = this.#pending.get(key);
      if (!pending) {
        const own = this.#keep(key, load(request));
        this.#pending.set(key, own);
        return own;
      }
      // Each page meets a failure in a request of its own, by which the crawl knows to render it again.
      const answer = await pending;
      return typeof answer !== 'string' && answer.response.status === 200 ? answer : load(request);
    };
  }

  async #keep(key: string, loading: ReturnType<Loader>): ReturnType<Loader> {
    const answer = await loading.finally(() => this.#pending.delete(key));
    if (typeof answer === 'string' || !isCacheable(answer)) return answer;
    const headers = { ...answer.response.headers };
    delete headers['set-cookie'];
    this.#cache.set(key, { ...answer, response: { ...answer.response, headers }, isCached: true });
    this.#cachedBytes += sizeOf(answer);
    for (const [oldKey, old] of this.#cache) {
      if (this.#cachedBytes <= LIMITS.sharedFileBytes) break;
      this.#cache.delete(oldKey);
      this.#cachedBytes -= sizeOf(old);
    }
    return answer;
  }
}
