import type { PageLook } from './answers';

/** A page that opened earlier. Requesting it again shows whether the site's answers have changed for the crawler. */
export interface GoodPage extends PageLook {
  url: string;
  /** The site's cookies that it opened with. Some may be for its own path alone. */
  cookie?: string;
}

const KEPT_PER_FOLDER = 2;
const MAX_FOLDERS = 200;

/** The first segment of the path, if more follow. */
export const topFolderOf = (url: string): string => /^https?:\/\/[^/]*\/([^/?]*)\//.exec(url)?.[1] ?? '';

export const withoutRepeats = (pages: (GoodPage | undefined)[]): GoodPage[] => [
  ...new Map(pages.filter((page) => page !== undefined).map((page) => [page.url, page])).values(),
];

/** Remembers a few good pages of one origin: the first, the latest, and the latest of each top folder. */
export class GoodPages {
  #first: GoodPage | undefined;
  #latest: GoodPage | undefined;
  readonly #byFolder = new Map<string, GoodPage[]>();

  constructor(recalled: GoodPage[]) {
    for (const page of recalled) this.add(page);
  }

  get isEmpty(): boolean {
    return !this.#first;
  }

  add(page: GoodPage): void {
    this.#first ??= page;
    this.#latest = page;
    const folder = topFolderOf(page.url);
    if (this.#byFolder.size >= MAX_FOLDERS && !this.#byFolder.has(folder)) this.#byFolder.clear();
    const others = this.#byFolder.get(folder)?.filter(({ url }) => url !== page.url) ?? [];
    this.#byFolder.set(folder, [page, ...others].slice(0, KEPT_PER_FOLDER));
  }

  /**
   * The pages to ask about `url`, its neighbours first. A login often covers only one folder, and a CDN may go on
   * serving the home page to a crawler that the site has blocked.
   */
  near(url: string): GoodPage[] {
    return withoutRepeats([...(this.#byFolder.get(topFolderOf(url)) ?? []), this.#latest, this.#first]);
  }

  /** The pages that stand for the whole site. */
  get overall(): GoodPage[] {
    return withoutRepeats([this.#first, this.#latest]);
  }
}
