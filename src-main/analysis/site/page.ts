import { LINK_FLAGS, UNFOLLOWED } from '../../extract/links';
import { IMAGE_FLAGS } from '../../extract/resources';
import { LINK_LISTS, type Contents, type Loads } from '../../storage/audit/contents';
import type { CrawledRow, Place } from '../../storage/audit/input-rows';
import { memoised } from './collections';
import type { Site } from './site';
import { IS } from './url-index';

export interface Link {
  target: number;
  /** The target's flags. */
  flags: number;
  anchorId: number;
  /** 0 for none. */
  fragmentId: number;
  place: Place;
}

export interface Image {
  urlId: number | null;
  /** Only for a `src` that gives no http(s) URL. */
  writtenId: number | null;
  altId: number | null;
  width: number | null;
  height: number | null;
  flags: number;
  pathId: number;
}

/** An HTML page with all that it holds. Only one is in memory at a time. */
export interface Page extends CrawledRow {
  links: Link[];
  images: Image[];
  /** What it loads, and its preview image. */
  resourceIds: number[];
}

/** The URLs that a page has only as the `src` of images with a srcset. */
function fallbacksOf({ images }: Page): Set<number | null> | undefined {
  const hasSrcset = ({ flags }: Image) => (flags & IMAGE_FLAGS.srcset) !== 0;
  if (!images.some(hasSrcset)) return undefined;
  const fallbacks = new Set(images.map(({ urlId }) => urlId));
  for (const image of images) if (!hasSrcset(image)) fallbacks.delete(image.urlId);
  return fallbacks;
}

/** Makes the site's HTML pages from their contents. That also marks what each links to and loads. */
export class PageReader {
  readonly #asStored: (placeId: number) => Place;
  readonly #asIfFollowed: (placeId: number) => Place;

  constructor(private readonly site: Site) {
    this.#asStored = memoised(site.inputs.place);
    // A staging site's blanket nofollow made every link be stored as unfollowed, which it will not be on the live site.
    this.#asIfFollowed = memoised((id: number) => {
      const place = site.inputs.place(id);
      return UNFOLLOWED.test(place.rel) ? place : { ...place, flags: place.flags | LINK_FLAGS.followed };
    });
  }

  each(contents: Contents, use: (page: Page) => void): void {
    const { site } = this;
    const { inputs, urls } = site;
    const loads = JSON.parse(contents.loads) as Loads[];
    let index = -1;
    let end = 0;
    for (const row of inputs.pagesAt(contents.ids)) {
      index++;
      const count = contents.linkCounts[index]!;
      const first = end;
      end += count * LINK_LISTS;
      if (!row.status || row.wordCount === null || urls.is(row.id, IS.throttled)) continue;
      site.staging?.treatAsLive(row);
      const page = row as Page;
      page.links = this.#links(row, contents.links, first, count);
      if (!urls.is(row.id, IS.html)) continue;

      page.resourceIds = loads[index]![0];
      page.images = loads[index]![1].map(([urlId, writtenId, altId, width, height, flags, pathId]) => ({
        urlId,
        writtenId,
        altId,
        width,
        height,
        flags,
        pathId,
      }));
      const loading =
        IS.loaded | (urls.is(row.id, IS.indexable) ? IS.loadedByIndexable : 0) | this.#publicUseBy(row.id);
      const fallbacks = fallbacksOf(page);
      for (const resource of loadedBy(page, site))
        urls.mark(resource, fallbacks?.has(resource) ? loading : loading | IS.loadedAsMainSource);
      use(page);
    }
  }

  #publicUseBy = (id: number): number => (this.site.isToolPage(id) ? 0 : IS.usedByPublicPage);

  #links({ id, facts }: CrawledRow, lists: Uint32Array, first: number, count: number): Link[] {
    const { urls, staging } = this.site;
    const placeOf = staging && !facts.nofollow ? this.#asIfFollowed : this.#asStored;
    const always = IS.linked | this.#publicUseBy(id);
    const ifFollowed = urls.is(id, IS.indexable) ? always | IS.followedFromIndexable : always;
    const links: Link[] = [];
    let placeId = 0;
    let marks = 0;
    let place!: Place;
    for (let at = first; at < first + count; at++) {
      if (lists[at + 3 * count] !== placeId) {
        placeId = lists[at + 3 * count]!;
        place = placeOf(placeId);
        marks = place.flags & LINK_FLAGS.followed ? ifFollowed : always;
      }
      const target = lists[at]!;
      const flags = urls.flags[target]!;
      links.push({ target, flags, anchorId: lists[at + count]!, fragmentId: lists[at + 2 * count]!, place });
      if (target === id) continue;
      urls.flags[target] = flags | marks;
      if (marks & IS.followedFromIndexable && (flags & IS.noindex || urls.redirect[target]) && !isInFooter(place))
        this.site.linkedOutsideFooter.add(target);
      if (flags & IS.linked) continue;
      urls.linker[target] = id;
      urls.linkPlace[target] = placeId;
    }
    return links;
  }
}

const isInFooter = ({ region, path }: Place): boolean => region === 'footer' || path.includes('footer');

/** A page's resources without the preview image, which only a social network fetches. */
export function loadedBy({ facts, images, resourceIds }: Page, { idOfWritten }: Site): number[] {
  const previews = facts.open_graph?.['og:image']?.map(idOfWritten);
  if (!previews) return resourceIds;
  return resourceIds.filter((id) => !previews.includes(id) || images.some(({ urlId }) => urlId === id));
}
