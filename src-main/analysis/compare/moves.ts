import { isNotFound, isPermanentRedirect } from '../../fetch/status';
import { alikePages } from '../../storage/compare/alike-pages';
import type { CrawlReader, SeenPage } from '../../storage/compare/crawl-reader';
import { stepsFrom } from '../../storage/compare/migration';
import { sureSuccessors } from '../../storage/planning/redirect-maps';
import { endsAtLogin, isHome } from '../site/url-text';
import type { LaterCheck } from '../../storage/compare/later-check';

export const redirectsTemporarily = ({ redirectUrl, status }: SeenPage): boolean =>
  redirectUrl !== null && !isPermanentRedirect(status);

/** Whether one page can take another's place. The home page and a login cannot, since anything may be sent there. */
export const canReplace = (from: string, to: string): boolean =>
  !endsAtLogin(from, to) && (!isHome(to) || isHome(from));

const folderOfUrl = (url: string): string => new URL('.', url).href;

/** The page at which a URL's redirects end, if it answered 200 and can take the URL's place. */
export function destinationOf(crawl: CrawlReader, url: string): SeenPage | undefined {
  const last = stepsFrom(crawl.db, crawl.sessionId, url).at(-1);
  return last?.status === 200 && !last.nextId && canReplace(url, last.url) ? crawl.page(last.id) : undefined;
}

/**
 * Finds the successors of an earlier crawl's pages: the same pages under URLs that are new in a later crawl. A permanent
 * redirect names one. But once a site's links are updated no crawl requests the old URLs, so a page is also known by a
 * migration check, by the crawls' redirect map, and then by its content.
 */
export class Moves {
  readonly #redirected = new Map<number, number>();
  readonly #missing: number[] = [];
  /** The URLs that were broken, and that the later crawl did not meet. */
  readonly #broken: number[] = [];

  constructor(
    private readonly before: CrawlReader,
    private readonly after: CrawlReader,
    private readonly check?: LaterCheck,
  ) {}

  /** Takes a page of the earlier crawl, with what the later one has at the same URL. Returns true if it may have moved. */
  add(old: SeenPage, now: SeenPage | undefined): boolean {
    if (!now && isNotFound(old.status)) this.#broken.push(old.id);
    if (old.status !== 200) return false;
    if (now && now.redirectUrl === null && !isNotFound(now.status)) return false;
    const destination = now
      ? isPermanentRedirect(now.status) && destinationOf(this.after, now.url)
      : this.#checkedDestination(old.url);
    if (destination) this.#redirected.set(old.id, destination.id);
    else this.#missing.push(old.id);
    return true;
  }

  #checkedDestination(url: string): SeenPage | undefined {
    const answer = this.check?.answerAt(url);
    if (!answer || !isPermanentRedirect(answer.status) || !canReplace(url, answer.finalUrl)) return undefined;
    const page = this.after.pageAt(answer.finalUrl);
    return page?.status === 200 ? page : undefined;
  }

  /**
   * Yields the id of each page that moved, with its successor's. `earlierPageOf` gives what the earlier crawl had at a
   * later page's URL. A page that worked then has faults of its own, and is no successor.
   */
  *successors(earlierPageOf: (laterId: number) => SeenPage | undefined): Generator<[oldId: number, newId: number]> {
    const { before, after } = this;
    const sure = sureSuccessors(after.db, { sessionId: after.sessionId, baselineSessionId: before.sessionId });
    const mapped = new Map(this.#missing.flatMap((id) => (sure.has(id) ? [[id, sure.get(id)!] as const] : [])));
    const unmapped = this.#missing.filter((id) => !mapped.has(id));
    const newFolders = new Map<string, string>();
    for (const moves of [this.#redirected, mapped, alikePages(after.db, before.sessionId, after.sessionId, unmapped)]) {
      for (const [oldId, newId] of moves) {
        if (earlierPageOf(newId)?.status === 200) continue;
        if (this.#broken.length) newFolders.set(folderOfUrl(before.url(oldId)), folderOfUrl(after.url(newId)));
        yield [oldId, newId];
      }
    }
    for (const id of this.#broken) {
      const carried = this.#carriedAlong(before.url(id), newFolders);
      if (carried && !earlierPageOf(carried.id)) yield [id, carried.id];
    }
  }

  /** A relative link that is broken moves with its page, and is then broken at another URL. */
  #carriedAlong(url: string, newFolders: Map<string, string>): SeenPage | undefined {
    for (let end = url.lastIndexOf('/'); end > 0; end = url.lastIndexOf('/', end - 1)) {
      const folder = newFolders.get(url.slice(0, end + 1));
      const page = folder === undefined ? undefined : this.after.pageAt(folder + url.slice(end + 1));
      if (page && isNotFound(page.status)) return page;
    }
    return undefined;
  }
}
