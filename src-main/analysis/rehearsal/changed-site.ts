import type { Session } from '../../../src-shared/crawl/session';
import type { Plan } from '../../../src-shared/planning/plan';
import { RobotsFile } from '../../crawl/robots/file';
import { regionOfPlace } from '../../storage/content/inputs';
import type { Db } from '../../storage/database';
import { lastUrlId, type GraphPage } from '../../storage/pages/graph';
import {
  acceptedLinks,
  externalUrls,
  idOfUrl,
  isNofollowPage,
  storedPages,
  type StoredPage,
} from '../../storage/planning/rehearsal-inputs';
import { ADDED_LINK, type GraphChanges } from '../graph/link-graph';
import { addTo, memoised } from '../site/collections';
import { SEARCH_BOT } from '../site/site';
import { isWild, type Patterns } from './patterns';

/** A page as it is today, and what the plan makes of it. */
export interface ChangedPage {
  today: Omit<StoredPage, 'url'>;
  status: number | null;
  isIndexable: number | null;
  hopId: number | null;
  /** False if it would not be fetched, or would no longer have its own content. */
  keepsContent: boolean;
  /** The crawl did not fetch it, and one of the changed site would. */
  isUnknown: boolean;
}

const END = { source: 1, target: 2 };

interface Removal {
  /** By URL id, whether the pattern for each end of a link matches. */
  ends: Uint8Array;
  region: string | undefined;
}

/** What a plan does to each page by itself: its response and its links. What follows from that is left to the graph. */
export class ChangedSite implements GraphChanges {
  /** In rising order of id. */
  readonly pages: ChangedPage[] = [];
  readonly numbers = new Map<number, number>();
  /** The plan's targets that the crawl never met, each with an id of its own. */
  readonly newUrls = new Map<string, number>();
  addedLinks = 0;
  lastId: number;
  readonly #added = new Map<number, number[]>();
  readonly #removals: Removal[];
  readonly #regionOf = memoised((placeId: number) => regionOfPlace(this.db, placeId));

  constructor(
    private readonly db: Db,
    private readonly session: Session,
    plan: Plan,
    private readonly patterns: Patterns,
  ) {
    this.lastId = lastUrlId(db);
    const redirectOf = this.#rulesFor(plan.redirects ?? []);
    const additionsTo = this.#rulesFor([
      ...(plan.add_links ?? []),
      ...(plan.add_accepted_links ? acceptedLinks(db, session.projectId) : []),
    ]);
    const anyOf = (list: string[] = []) => {
      const matchers = list.map((pattern) => patterns.matcherOf(pattern));
      return ({ id, url }: StoredPage) => matchers.filter((matches) => matches(id, url) !== undefined).length > 0;
    };
    const isRemoved = anyOf(plan.remove);
    const isNoindex = anyOf(plan.noindex);
    const removals = (plan.remove_links ?? []).map(({ from, to, region }) => ({
      from: patterns.matcherOf(from),
      to: patterns.matcherOf(to),
      ends: new Uint8Array(this.lastId + 1),
      region,
    }));
    this.#removals = removals;
    const robots = plan.robots === undefined ? undefined : new RobotsFile(plan.robots);

    for (const stored of storedPages(db, session.id)) {
      const { url, ...today } = stored;
      const { id, status, isIndexable, hopId } = today;
      const page: ChangedPage = { today, status, isIndexable, hopId, keepsContent: true, isUnknown: false };
      const draft = url.startsWith(`${session.origin}/`) ? robots : undefined;
      const isSkipped = draft
        ? session.settings.robots && !draft.verdict(url, session.settings.crawlAs).allowed
        : !!today.isSkippedByRobots;
      const [redirect] = redirectOf(stored);
      const isGone = isRemoved(stored);
      const isHidden = isNoindex(stored);
      const added = additionsTo(stored);
      // The crawl's own rules and limits would pass over the same pages again.
      const wouldBeFetched = status !== null || today.isSkippedByRobots || isIndexable !== null;
      if (draft) page.isIndexable = today.isIndexableIfAllowed;
      if (isSkipped)
        Object.assign(page, { status: null, hopId: null, keepsContent: false, ...(draft && { isIndexable: null }) });
      else if (redirect && wouldBeFetched)
        Object.assign(page, { status: 301, hopId: redirect, isIndexable: 0, keepsContent: false });
      else if (isGone && wouldBeFetched)
        Object.assign(page, { status: 404, hopId: null, isIndexable: 0, keepsContent: false });
      else {
        page.isUnknown = !!today.isSkippedByRobots;
        if (isHidden && status === 200) page.isIndexable = 0;
        if (added.length && status === 200 && today.isHtml) this.#added.set(id, added);
        this.addedLinks += added.length;
      }
      if (draft && !draft.verdict(url, SEARCH_BOT).allowed) page.isIndexable = 0;
      this.numbers.set(id, this.pages.push(page) - 1);
      for (const { from, to, ends } of removals) {
        if (from(id, url) !== undefined) ends[id]! |= END.source;
        if (to(id, url) !== undefined) ends[id]! |= END.target;
      }
    }
    if (removals.length)
      for (const { id, url } of externalUrls(db, session.id))
        for (const { to, ends } of removals) if (to(id, url) !== undefined) ends[id]! |= END.target;
  }

  /** Returns a function that gives the id of each rule's target for a page. A rule for one URL comes before any pattern. */
  #rulesFor(rules: { from: string; to: string }[]): (page: StoredPage) => number[] {
    const { patterns } = this;
    const exact = new Map<string, typeof rules>();
    for (const rule of rules.filter(({ from }) => !isWild(from))) {
      addTo(exact, patterns.resolve(rule.from), rule);
      patterns.unmatched.add(rule.from);
    }
    const wild = rules
      .filter(({ from }) => isWild(from))
      .map(({ from, to }) => ({ matches: patterns.matcherOf(from), to }));
    return ({ id, url }) => {
      const own = exact.get(url) ?? [];
      for (const { from } of own) patterns.unmatched.delete(from);
      const filled = wild.flatMap(({ matches, to }) => {
        const found = matches(id, url);
        return found === undefined ? [] : to.replace('*', () => found);
      });
      return [...own.map(({ to }) => to), ...filled].map(this.#idOf);
    };
  }

  #idOf = memoised((typed: string): number => {
    const url = this.patterns.resolve(typed);
    const known = idOfUrl(this.db, this.session.id, url) ?? this.newUrls.get(url);
    if (known) return known;
    this.newUrls.set(url, ++this.lastId);
    return this.lastId;
  });

  #removeLinks({ links: [targets, places] }: GraphPage, { ends, region }: Removal): void {
    let kept = 0;
    for (let at = 0; at < targets.length; at++) {
      if ((!region || region === this.#regionOf(places[at]!)) && ends[targets[at]!]! & END.target) continue;
      targets[kept] = targets[at]!;
      places[kept++] = places[at]!;
    }
    targets.length = kept;
    places.length = kept;
  }

  change(page: GraphPage): boolean {
    const { status, hopId, keepsContent } = this.pages[this.numbers.get(page.id)!]!;
    if (!keepsContent) {
      Object.assign(page, { links: [[], []], hasStatus: Number(status !== null), redirectId: hopId, refreshId: null });
      return false;
    }
    for (const removal of this.#removals) if (removal.ends[page.id]! & END.source) this.#removeLinks(page, removal);
    const added = this.#added.get(page.id);
    if (added) {
      const place = isNofollowPage(this.db, page.id) ? ADDED_LINK.unfollowed : ADDED_LINK.followed;
      page.links = [
        [...page.links[0], ...added],
        [...page.links[1], ...added.map(() => place)],
      ];
    }
    return true;
  }
}
