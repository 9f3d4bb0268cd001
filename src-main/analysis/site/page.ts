import { LINK_FLAGS, UNFOLLOWED } from '../../extract/links';
import type { PageRow, Place } from '../../storage/audit/inputs';
import { remembering } from './packed';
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
export interface Page extends PageRow {
  links: Link[];
  images: Image[];
  /** What it loads, and its preview image. */
  resourceIds: number[];
}

/** The site's HTML pages. Reading them also marks what each links to and loads. */
export function* htmlPages(site: Site): Generator<Page> {
  const { inputs, urls } = site;
  const asStored = remembering(inputs.place);
  // Links were stored as unfollowed on a page whose nofollow is only the staging site's.
  const asIfFollowed = remembering((id: number) => {
    const place = inputs.place(id);
    return UNFOLLOWED.test(place.rel) ? place : { ...place, flags: place.flags | LINK_FLAGS.followed };
  });
  for (const row of inputs.pagesWithContents()) {
    const { id } = row;
    if (!row.status || row.wordCount === null || urls.is(id, IS.throttled)) continue;
    site.staging?.unveil(row);
    const placeOf = site.staging && !row.facts.nofollow ? asIfFollowed : asStored;
    const isIndexable = urls.is(id, IS.indexable);
    const [targets, anchors, fragments, places, resourceIds, imageRows] = row.contents;
    const links: Link[] = [];
    for (let at = 0; at < targets.length; at++) {
      const [target, place] = [targets[at]!, placeOf(places[at]!)];
      links.push({
        target,
        flags: urls.flags[target]!,
        anchorId: anchors[at]!,
        fragmentId: fragments[at]!,
        place,
      });
      if (target === id) continue;
      urls.linker[target] ||= id;
      urls.linkPlace[target] ||= places[at]!;
      urls.mark(target, isIndexable && place.flags & LINK_FLAGS.followed ? IS.linked | IS.endorsed : IS.linked);
    }
    if (!urls.is(id, IS.html)) continue;

    const images = imageRows.map(([urlId, writtenId, altId, width, height, flags, pathId]) => ({
      urlId,
      writtenId,
      altId,
      width,
      height,
      flags,
      pathId,
    }));
    const page = Object.assign(row, { links, images, resourceIds });
    for (const resource of loadedBy(page, site))
      urls.mark(resource, isIndexable ? IS.loaded | IS.loadedByIndexable : IS.loaded);
    yield page;
  }
}

/** A page's resources without the preview image, which only a social network fetches. */
export function loadedBy({ facts, images, resourceIds }: Page, { idOfWritten }: Site): number[] {
  const previews = facts.open_graph?.['og:image']?.map(idOfWritten);
  if (!previews) return resourceIds;
  return resourceIds.filter((id) => !previews.includes(id) || images.some(({ urlId }) => urlId === id));
}
