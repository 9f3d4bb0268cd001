import type { Db } from '../database';
import { LINKS_AT_ONCE, PAGES_AT_ONCE } from '../pages/batches';
import { LINK_LISTS_OF_PAGE, parseLinkLists, type LinkLists, type StoredLinks } from '../pages/link-lists';
import { ReadingOrder } from './reading-order';

type Nullable = number | null;

export type ImageRow = [
  url: Nullable,
  written: Nullable,
  alt: Nullable,
  width: Nullable,
  height: Nullable,
  flags: number,
  path: number,
];

/** What a run of pages holds, all by id, in a form that is quick to pass between threads. */
export interface Contents {
  ids: number[];
  linkCounts: number[];
  /** For each page in turn, four lists with an entry for each link: targets, anchors, fragments (0 for none), places. */
  links: Uint32Array;
  /** JSON: a `Loads` for each page. */
  loads: string;
}

export type Loads = [resources: number[], images: ImageRow[]];

export const LINK_LISTS = 4;

const COLUMNS = `${LINK_LISTS_OF_PAGE} AS links,
  '[' || (SELECT json_group_array(url_id) FROM resource_uses WHERE page_id = p.id)
  || ',' || (SELECT json_group_array(json_array(url_id, written_id, alt_id, width, height, flags, path_id))
    FROM image_rows WHERE page_id = p.id) || ']' AS loads`;

const PAGES_WITH_IDS = `SELECT p.id, ${COLUMNS} FROM (SELECT value AS id FROM json_each(?)) p`;

interface StoredPage {
  id: number;
  links: StoredLinks;
  loads: string;
}

/** `lists` has each page's link lists. */
function packed(pages: StoredPage[], lists: LinkLists[]): Contents {
  const linkCounts = lists.map(([targets]) => targets.length);
  const links = new Uint32Array(linkCounts.reduce((sum, count) => sum + count) * LINK_LISTS);
  let at = 0;
  for (const own of lists) {
    for (const list of own) {
      links.set(list, at);
      at += list.length;
    }
  }
  return { ids: pages.map(({ id }) => id), linkCounts, links, loads: `[${pages.map(({ loads }) => loads).join()}]` };
}

/** What these pages hold, in the order given. */
export function contentsOf(db: Db, ids: number[]): Contents {
  const pages = db.all<StoredPage>(PAGES_WITH_IDS, JSON.stringify(ids));
  return packed(
    pages,
    pages.map(({ links }) => parseLinkLists(links)),
  );
}

/** Goes once through a session's pages, in their `ReadingOrder`. */
export class ContentsReader {
  #order: ReadingOrder | undefined;

  constructor(
    private readonly db: Db,
    private readonly sessionId: number,
  ) {}

  next(): Contents | undefined {
    const { pages, lists } = this.#nextPages();
    return pages.length ? packed(pages, lists) : undefined;
  }

  /** There are fewer where they have many links. */
  #nextPages(): { pages: StoredPage[]; lists: LinkLists[] } {
    this.#order ??= new ReadingOrder(this.db, this.sessionId);
    const order = this.#order;
    const pages: StoredPage[] = [];
    const lists: LinkLists[] = [];
    let links = 0;
    for (let ids = order.upcoming(PAGES_AT_ONCE); ids.length; ids = order.upcoming(PAGES_AT_ONCE - pages.length)) {
      for (const page of this.db.statement(PAGES_WITH_IDS).iterate(JSON.stringify(ids)) as Iterable<StoredPage>) {
        const own = parseLinkLists(page.links);
        const [targets] = own;
        pages.push(page);
        lists.push(own);
        order.advance(targets);
        links += targets.length;
        if (links >= LINKS_AT_ONCE) return { pages, lists };
      }
    }
    return { pages, lists };
  }
}
