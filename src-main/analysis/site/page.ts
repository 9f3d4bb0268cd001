import { LINK_FLAGS } from '../../extract/links';
import type { ImageRow, PageRow, Place } from '../../storage/audit/inputs';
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

/** An HTML page with all that it holds. Only one is in memory at a time. */
export interface Page extends PageRow {
  links: Link[];
  images: ImageRow[];
  /** What it loads, and its preview image. */
  resourceIds: number[];
}

/** The site's HTML pages. Reading them also marks what each links to and loads. */
export function* htmlPages(site: Site): Generator<Page> {
  const { inputs, urls } = site;
  const placeOf = remembering(inputs.place);
  for (const row of inputs.pages()) {
    const { id, facts } = row;
    if (!row.status || row.wordCount === null || urls.is(id, IS.throttled)) continue;
    const isIndexable = urls.is(id, IS.indexable);
    const numbers = inputs.links(id);
    const links: Link[] = [];
    for (let at = 0; at < numbers.length; at += 4) {
      const [target, place] = [numbers[at]!, placeOf(numbers[at + 3]!)];
      links.push({
        target,
        flags: urls.flags[target]!,
        anchorId: numbers[at + 1]!,
        fragmentId: numbers[at + 2]!,
        place,
      });
      if (target === id) continue;
      urls.linker[target] ||= id;
      urls.mark(target, isIndexable && place.flags & LINK_FLAGS.followed ? IS.linked | IS.endorsed : IS.linked);
    }
    if (!urls.is(id, IS.html)) continue;

    const images = facts.image_count ? inputs.images(id) : [];
    const resourceIds = inputs.resourceIds(id);
    const page = Object.assign(row, { links, images, resourceIds });
    for (const resource of loadedBy(page, site))
      urls.mark(resource, isIndexable ? IS.loaded | IS.loadedByIndexable : IS.loaded);
    yield page;
  }
}

/** A page's resources without the preview image, which only a social network fetches. */
export function loadedBy({ facts, images, resourceIds }: Page, { urls }: Site): number[] {
  const previews = facts.open_graph?.['og:image']?.map((url) => urls.idOf(URL.parse(url)?.href));
  if (!previews) return resourceIds;
  return resourceIds.filter((id) => !previews.includes(id) || images.some(({ urlId }) => urlId === id));
}
