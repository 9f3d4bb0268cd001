import { bitsOf, FIELDS, type PageChange } from '../../../src-shared/compare/model';
import { UrlMap } from '../../../src-shared/compare/url-map';
import { INDEXABILITY_REASON } from '../../../src-shared/crawl/indexability';
import { Scope } from '../../crawl/url-policy/scope';
import type { UrlResponse, SeenPage } from '../../storage/compare/crawl-reader';
import { scopeRootsOf } from '../../storage/workspace/sessions';
import { isClearAnswer, isPageInPlaceOfFile } from './answers';
import type { AuditedCrawl } from './crawl';
import { mappedInTime } from './map-in-time';
import { Moves } from './moves';
import { placeholdersAmong } from './placeholders';
import { seeLinksDifferently } from './settings';
import type { LaterCheck } from '../../storage/compare/later-check';

export const FIELD = bitsOf(FIELDS);

/** What the other crawl knows of a URL, from the least to the most. */
export const Knowledge = {
  /** It did not meet the URL, and might have missed it. */
  Unseen: 0,
  /** It met the URL, and got no answer to judge. */
  Unread: 1,
  /** An answer that hides the page, perhaps only for now. */
  Failing: 2,
  /** It would have met the URL, if anything led there. */
  Absent: 3,
  /** Not found, or moved. */
  Gone: 4,
  Live: 5,
  Indexable: 6,
};

export interface Change {
  kind: PageChange | 'unchanged';
  old?: SeenPage;
  now?: SeenPage;
  /** For a page that moved: what the later crawl found at its old URL, if it requested that. */
  atOldUrl?: SeenPage;
  fields: number;
}

/** One new page moves every PageRank and every menu's inlinks a little. A shift counts from this share of the larger value. */
const LEAST_SHIFT = 0.2;
const shifted = (a: number | null, b: number | null) => a !== b && Math.abs(a! - b!) >= LEAST_SHIFT * Math.max(a!, b!);

function knowledgeOf(crawl: AuditedCrawl, page: SeenPage, from: AuditedCrawl): number {
  const { status } = page;
  if (!crawl.hasRead(page) || (status === 200 && page.error)) return Knowledge.Unread;
  if (status! < 300) return page.isIndexable ? Knowledge.Indexable : Knowledge.Live;
  return from.hasLost(page) ? Knowledge.Gone : Knowledge.Failing;
}

/** Matches the URLs of two crawls. It holds nine bytes for each, and reads the rest in batches. */
export class Pairing {
  readonly map: UrlMap;
  /** By a URL's id in either crawl, its id in the other. */
  readonly counterpart: Uint32Array;
  /** By the id of a page that moved, its successor's; and by a successor's id, that of the page that it was. */
  readonly moved: Uint32Array;
  /** For a page that moved, this is what is known of its successor, and the reverse. */
  readonly knowledge: Uint8Array;
  /** Depth, PageRank and inlinks mean little unless both crawls saw every link. */
  readonly comparesLinks: boolean;
  readonly #linksDiffer: boolean;

  constructor(
    readonly before: AuditedCrawl,
    readonly after: AuditedCrawl,
    rules: string[] = [],
    private readonly onPage: (change: Change) => void = () => undefined,
    check?: LaterCheck,
  ) {
    after.markIncompleteIfOnePage(before);
    this.map = new UrlMap(rules, [before.origin, after.origin]);
    this.counterpart = new Uint32Array(after.lastUrlId() + 1);
    this.moved = new Uint32Array(this.counterpart.length);
    this.knowledge = new Uint8Array(this.counterpart.length);
    this.#linksDiffer = seeLinksDifferently(before.session.settings, after.session.settings);
    this.comparesLinks =
      !this.#linksDiffer &&
      [before, after].every(({ incompleteReason, wasThrottled }) => !incompleteReason && !wasThrottled);

    for (const kind of ['resources', 'links'] as const) this.#pairNonPageUrls(kind);
    const moves = new Moves(before, after, check);
    /** Whether such a page has changed or moved is known only once every page has been seen. */
    const mayHaveMoved: number[] = [];
    for (const pages of before.pages()) {
      const urls = mappedInTime(
        this.map,
        pages.map(({ url }) => url),
      );
      const found = after.pagesAt(urls);
      pages.forEach((old, at) => {
        const now = found.get(urls[at]!);
        if (now) this.#pair(old, now);
        const isInDoubt = moves.add(old, now);
        if (now && isInDoubt) mayHaveMoved.push(old.id);
        else if (now) this.#report(old, now);
      });
    }
    this.#doubtPlaceholders();
    const successors = [...moves.successors((id) => before.page(this.counterpart[id]!))];
    const isInMove = new Set(successors.flat());
    this.#classifyUnpaired(after, before, isInMove);
    this.#classifyUnpaired(before, after, isInMove);
    for (const [oldId, newId] of successors) {
      this.moved[oldId] = newId;
      this.moved[newId] = oldId;
    }
    for (const [oldId, newId] of successors) this.#follow(before.page(oldId)!, after.page(newId)!);
    for (const id of mayHaveMoved.filter((each) => !isInMove.has(each))) this.#report(...this.#livePair(id));
  }

  #livePair(oldId: number): [old: SeenPage, now: SeenPage] {
    const old = this.before.page(oldId)!;
    const now = this.after.page(this.counterpart[oldId]!)!;
    this.before.treatAsLive(old);
    this.after.treatAsLive(now);
    return [old, now];
  }

  #doubtPlaceholders(): void {
    const { before, after, counterpart, knowledge } = this;
    const earlierTextOf = ({ id, url }: SeenPage) => before.page(counterpart[id]!)?.contentHash ?? url;
    for (const ids of after.copies()) {
      const copies = ids.filter((id) => counterpart[id]).map((id) => after.page(id)!);
      for (const { id } of placeholdersAmong(copies, earlierTextOf)) knowledge[counterpart[id]!] = Knowledge.Failing;
    }
  }

  #follow(old: SeenPage, successor: SeenPage): void {
    const { before, after, moved, knowledge } = this;
    before.treatAsLive(old);
    after.treatAsLive(successor);
    knowledge[old.id] = knowledgeOf(after, successor, before);
    knowledge[successor.id] = knowledgeOf(before, old, after);
    // A canonical that follows the page that it names to its new URL has not changed.
    const movedCanonical = old.canonical !== successor.canonical && moved[before.idOf(old.canonical ?? '') ?? 0];
    const carried = { ...old, canonical: movedCanonical ? after.url(movedCanonical) : old.canonical };
    const fields = this.#differences(carried, successor) | this.#indexabilityChange(old, successor);
    const atOldUrl = this.counterpart[old.id] ? this.#livePair(old.id)[1] : undefined;
    this.onPage({ kind: 'moved', old, now: successor, atOldUrl, fields });
  }

  #pairNonPageUrls(kind: 'resources' | 'links'): void {
    const { before, after, counterpart, knowledge } = this;
    const knowledgeOf = ({ status }: UrlResponse) => (isClearAnswer(status) ? Knowledge.Live : Knowledge.Unread);
    const ifMissing = ({ incompleteReason, wasThrottled }: AuditedCrawl) =>
      incompleteReason || wasThrottled ? Knowledge.Unseen : Knowledge.Absent;
    for (const rows of after.nonPageUrls(kind)) for (const { id } of rows) knowledge[id] ||= ifMissing(before);
    for (const rows of before.nonPageUrls(kind)) {
      const urls = rows.map(({ url }) => this.map.apply(url));
      const found = after.nonPageUrlsAt(kind, urls);
      rows.forEach((old, at) => {
        const now = found.get(urls[at]!);
        if (!now) {
          knowledge[old.id] ||= ifMissing(after);
          return;
        }
        counterpart[old.id] = now.id;
        counterpart[now.id] = old.id;
        knowledge[old.id] = kind === 'resources' && isPageInPlaceOfFile(now) ? Knowledge.Unread : knowledgeOf(now);
        knowledge[now.id] = knowledgeOf(old);
      });
    }
  }

  #pair(old: SeenPage, now: SeenPage): void {
    const { before, after, counterpart, knowledge } = this;
    before.treatAsLive(old);
    after.treatAsLive(now);
    counterpart[old.id] = now.id;
    counterpart[now.id] = old.id;
    knowledge[old.id] = knowledgeOf(after, now, before);
    knowledge[now.id] = knowledgeOf(before, old, after);
  }

  #report(old: SeenPage, now: SeenPage): void {
    const { before, after } = this;
    const wasRead = before.hasRead(old);
    const isRead = after.hasRead(now);
    if (!wasRead && !isRead) return;
    // A page that robots.txt disallows is not read, but its indexability is still known.
    const isKnown =
      (wasRead || old.indexabilityReason === INDEXABILITY_REASON.blocked) &&
      (isRead || now.indexabilityReason === INDEXABILITY_REASON.blocked);
    if (!isKnown) return this.onPage({ kind: 'unchecked', old, now, fields: 0 });
    // A robots.txt that closes a staging site does not show which pages the live one will disallow.
    const hidesRules =
      (after.staging?.isClosed && old.indexabilityReason === INDEXABILITY_REASON.blocked) ||
      (before.staging?.isClosed && now.indexabilityReason === INDEXABILITY_REASON.blocked);
    let fields = hidesRules ? 0 : this.#indexabilityChange(old, now);
    if (wasRead && isRead) fields |= this.#differences(old, now);
    this.onPage({ kind: fields ? 'changed' : wasRead && isRead ? 'unchanged' : 'unchecked', old, now, fields });
  }

  #bothKnow(fact: Parameters<AuditedCrawl['knows']>[0]): boolean {
    return this.before.knows(fact) && this.after.knows(fact);
  }

  #indexabilityChange(old: SeenPage, now: SeenPage): number {
    return old.indexabilityReason !== now.indexabilityReason && this.#bothKnow('indexability') ? FIELD.indexability : 0;
  }

  #differences(old: SeenPage, now: SeenPage): number {
    // A staging site may name the live site's URLs as they are.
    const isSameUrl = (a: string | null, b: string | null) => a === b || (a !== null && this.map.apply(a) === b);
    // If the status changed, the title and the rest changed with it, so they are not listed as well.
    if (old.status !== now.status) return FIELD.status;
    if (this.#bothKnow('redirect') && !isSameUrl(old.redirectUrl, now.redirectUrl)) return FIELD.status;
    if (now.status! >= 300 || old.error || now.error) return 0;
    let fields = 0;
    for (const field of ['title', 'description', 'h1'] as const)
      if (old[field] !== now[field] && this.#bothKnow(field)) fields |= FIELD[field];
    if (!isSameUrl(old.canonical, now.canonical) && this.#bothKnow('canonical')) fields |= FIELD.canonical;
    if (old.contentHash !== now.contentHash && this.#bothKnow('content')) fields |= FIELD.content;
    if (!this.comparesLinks) return fields;
    if (old.depth !== now.depth) fields |= FIELD.depth;
    if (shifted(old.pagerank, now.pagerank)) fields |= FIELD.pagerank;
    if (shifted(old.inboundCount, now.inboundCount)) fields |= FIELD.inlinks;
    return fields;
  }

  /** A page that only one crawl has is added or removed only if the other would have found it. */
  #classifyUnpaired(own: AuditedCrawl, other: AuditedCrawl, isInMove: Set<number>): void {
    const { counterpart, knowledge, map } = this;
    const isOld = own === this.before;
    const scope = new Scope(other.session.settings.scope);
    for (const root of scopeRootsOf(other.db, other.sessionId)) scope.add(isOld ? root : map.apply(root));
    const lacksSitemaps = other.staging !== undefined || other.hasUnreadSitemap();
    // A URL from a list may never have had a link, so a crawl that finds none shows nothing of it.
    const mayMissAny = other.incompleteReason || this.#linksDiffer || (isOld && own.session.settings.mode === 'list');

    const hidden: number[] = [];
    let unpaired = 0;
    for (const id of own.pageIds()) {
      if (counterpart[id]) {
        if (knowledge[id] === Knowledge.Unread || knowledge[id] === Knowledge.Failing) hidden.push(id);
      } else {
        knowledge[id] = mayMissAny ? Knowledge.Unseen : Knowledge.Absent;
        unpaired++;
      }
    }
    // Pages that are linked from one that the other crawl could not read may still exist.
    while (unpaired && !other.incompleteReason && hidden.length) {
      for (const id of own.targetsOf(hidden.pop()!)) {
        if (counterpart[id] || knowledge[id] !== Knowledge.Absent) continue;
        knowledge[id] = Knowledge.Unseen;
        hidden.push(id);
      }
    }
    if (!unpaired) return;
    for (const id of own.pageIds()) {
      if (counterpart[id]) continue;
      const page = own.page(id)!;
      if (!scope.has(isOld ? map.apply(page.url) : page.url) || (lacksSitemaps && page.depth === null))
        knowledge[id] = Knowledge.Unseen;
      if (!own.hasRead(page) || isInMove.has(id)) continue;
      const kind = knowledge[id] === Knowledge.Unseen ? 'unchecked' : isOld ? 'removed' : 'added';
      this.onPage({ kind, [isOld ? 'old' : 'now']: page, fields: 0 });
    }
  }
}
