import { bitsOf, keysOf } from '../../../src-shared/compare/model';
import { INDEXABILITY } from '../../../src-shared/crawl/indexability';
import type { Session } from '../../../src-shared/crawl/session';
import {
  EFFECTS,
  type Effect,
  type Plan,
  type RankChange,
  type RehearsalSummary,
} from '../../../src-shared/planning/plan';
import type { Cell } from '../../../src-shared/tables/column';
import { formatCount, localName, plural, shorten } from '../../../src-shared/text/format';
import { getAudit } from '../../storage/audit/results';
import type { Db } from '../../storage/database';
import { refuseImported } from '../../storage/workspace/sessions';
import { urlWithId } from '../../storage/pages/graph';
import { listedIds, referencePairs } from '../../storage/planning/rehearsal-inputs';
import type { RehearsedField, RehearsedPages } from '../../storage/tables/scanner';
import { clickDepths, UNREACHED } from '../graph/depth';
import { EDGE_BITS } from '../graph/edges';
import { loadLinkGraph, type LinkGraph } from '../graph/link-graph';
import { pageRanks } from '../graph/pagerank';
import { ChangedSite, type ChangedPage } from './changed-site';
import { Patterns } from './patterns';

const EFFECT = bitsOf(EFFECTS);
const MOST_HOPS = 50;
const MOST_NAMED = 5;
/** A smaller change of PageRank, on its scale up to 100, makes no winner or loser. */
const LEAST_CHANGE = 0.005;
/** If pages with more than this share of all PageRank redirect to unknown URLs, the rest rises and falls for no real reason. */
const MOST_RANK_UNKNOWN = 0.05;
const ignore = () => undefined;

type Answer = Pick<ChangedPage, 'status' | 'hopId' | 'isIndexable'>;

function unmatchedEntries({ unmatched }: Patterns, { redirects = [] }: Plan): string[] {
  const sources = new Set(redirects.map(({ from }) => from));
  return sources.isSubsetOf(unmatched) ? [...unmatched] : [...unmatched.difference(sources)];
}

/** What a crawl of the changed site would find. It reads the stored crawl, and writes nothing. */
export class Rehearsal implements RehearsedPages {
  readonly summary: RehearsalSummary;
  readonly #site: ChangedSite;
  readonly #isFound: Uint8Array;
  readonly #depths: Int32Array;
  readonly #ranks: Float64Array;
  readonly #effects: Uint8Array;

  constructor(
    private readonly db: Db,
    private readonly session: Session,
    plan: Plan,
    segments: Map<string, { has(id: number): boolean }>,
  ) {
    refuseImported(db, session.id, 'rehearsed');
    const patterns = new Patterns(session.origin, segments);
    const site = new ChangedSite(db, session, plan, patterns);
    const graph = loadLinkGraph(db, session.id, ignore, site);
    this.#site = site;
    this.#isFound = this.#discover(graph);
    for (const [page, isFound] of this.#isFound.entries()) graph.isNode[page]! &= isFound;
    this.#depths = clickDepths(graph, ignore);
    this.#ranks = pageRanks(graph, ignore);
    this.#effects = Uint8Array.from(site.pages, (_, page) => this.#effectsOn(page));
    const brokenLinks = this.#markBrokenTargets(graph);
    graph.edges.release();
    const isRankKnown = this.#shareOfRankSentAway() <= MOST_RANK_UNKNOWN;
    this.summary = {
      effects: this.#tally(),
      brokenLinks,
      ...(isRankKnown ? this.#winnersAndLosers() : { winners: [], losers: [] }),
      unmatched: unmatchedEntries(patterns, plan),
      caveats: this.#caveats(patterns, plan, isRankKnown),
    };
  }

  valueOf(pageId: number, field: RehearsedField): Cell {
    const page = this.#site.numbers.get(pageId);
    if (page === undefined) return null;
    const { status, isIndexable } = this.#site.pages[page]!;
    switch (field) {
      case 'status':
        return status;
      case 'indexability':
        return isIndexable === null ? null : isIndexable ? INDEXABILITY.indexable : INDEXABILITY.notIndexable;
      case 'depth':
        return this.#depths[page] === UNREACHED ? null : this.#depths[page]!;
      case 'pagerank':
        return this.#isFound[page] && status !== null ? this.#ranks[page]! : null;
      case 'effects':
        return (
          keysOf(EFFECTS)
            .flatMap((effect) => (this.#effects[page]! & EFFECT[effect] ? EFFECTS[effect] : []))
            .join(', ') || null
        );
    }
  }

  /** The pages that a crawl would learn of. Only those hold PageRank, so one that drops out changes all the others. */
  #discover({ isStart, first, edges }: LinkGraph): Uint8Array {
    const { db, session } = this;
    const { pages, numbers } = this.#site;
    const references = referencePairs(db, session.id);
    const named = Map.groupBy(references, ({ sourceId }) => sourceId);
    const isNamed = new Set(references.map(({ targetId }) => targetId));
    const isFound = new Uint8Array(pages.length);
    const queue: number[] = [];
    function find(page: number | undefined): void {
      if (page === undefined || isFound[page]) return;
      isFound[page] = 1;
      queue.push(page);
    }
    // An orphan that nothing names came from outside the site's pages, and would again.
    for (const [page, { today }] of pages.entries())
      if (isStart[page] || (today.isOrphan && !isNamed.has(today.id))) find(page);
    for (const id of listedIds(db, session.id)) find(numbers.get(id));
    for (const page of queue) {
      for (let at = first[page]!; at < first[page + 1]!; at++)
        if (!session.settings.obeyNofollow || edges.at(at) & ((1 << EDGE_BITS) - 1)) find(edges.at(at) >>> EDGE_BITS);
      const { today, keepsContent } = pages[page]!;
      if (keepsContent) for (const { targetId } of named.get(today.id) ?? []) find(numbers.get(targetId));
    }
    return isFound;
  }

  /** Follows a page's redirects, today or as they would be. `end` is undefined if they leave the crawl or never end. */
  #follow(page: number, answerOf: (page: ChangedPage) => Answer): { hops: number; end: Answer | undefined } {
    const { pages, numbers } = this.#site;
    let end: Answer | undefined = answerOf(pages[page]!);
    let hops = 0;
    for (; end?.hopId && hops < MOST_HOPS; hops++) {
      const next = numbers.get(end.hopId);
      end = next === undefined ? undefined : answerOf(pages[next]!);
    }
    return { hops, end: end?.hopId ? undefined : end };
  }

  #effectsOn(page: number): number {
    const { today, status, hopId, isIndexable, isUnknown } = this.#site.pages[page]!;
    const before = this.#follow(page, (each) => each.today);
    const after = this.#follow(page, (each) => each);
    const isLoop = after.hops === MOST_HOPS;
    const fails = ({ hops, end }: typeof after) => hops === MOST_HOPS || (end?.status ?? 0) >= 400;
    const hasMoved = hopId !== null && hopId !== today.hopId;
    const hasSuccessor = hasMoved && !isLoop && after.end?.isIndexable !== 0;
    const effects: Record<Effect, unknown> = {
      lost: today.isIndexable && isIndexable === 0 && !hasSuccessor,
      loop: isLoop && before.hops < MOST_HOPS,
      broken: fails(after) && !fails(before),
      orphan: status === 200 && isIndexable && today.depth !== null && this.#depths[page] === UNREACHED,
      chain: !isLoop && after.hops > Math.max(1, before.hops),
      moved: hasMoved,
      unknown: isUnknown && this.#isFound[page],
    };
    return keysOf(EFFECTS).reduce((bits, effect) => (effects[effect] ? bits | EFFECT[effect] : bits), 0);
  }

  /** A URL that would fail is a broken link's target only if a link to it is left. Returns how many such links there are. */
  #markBrokenTargets({ first, edges }: LinkGraph): number {
    const effects = this.#effects;
    const isLinked = new Uint8Array(effects.length);
    let count = 0;
    for (const [page, { hopId }] of this.#site.pages.entries()) {
      if (!this.#isFound[page] || hopId) continue;
      for (let at = first[page]!; at < first[page + 1]!; at++) {
        const target = edges.at(at) >>> EDGE_BITS;
        if (!(effects[target]! & EFFECT.broken)) continue;
        isLinked[target] = 1;
        count++;
      }
    }
    for (const page of effects.keys()) if (!isLinked[page]) effects[page]! &= ~EFFECT.broken;
    return count;
  }

  #tally(): RehearsalSummary['effects'] {
    const hasClicks = this.session.dataKinds.includes('search');
    const tallies = keysOf(EFFECTS).map((effect) => {
      const pages = this.#site.pages.filter((_, page) => this.#effects[page]! & EFFECT[effect]);
      return [
        effect,
        {
          urls: pages.length,
          clicks: hasClicks ? pages.reduce((sum, { today }) => sum + (today.clicks ?? 0), 0) : null,
        },
      ];
    });
    return Object.fromEntries(tallies) as RehearsalSummary['effects'];
  }

  /** The share of today's PageRank that is held by pages which would redirect to a URL of the site that the crawl never met. */
  #shareOfRankSentAway(): number {
    const { pages, newUrls } = this.#site;
    const unknownIds = new Set(
      [...newUrls].flatMap(([url, id]) => (url.startsWith(`${this.session.origin}/`) ? id : [])),
    );
    let sent = 0;
    let whole = 0;
    for (const { today, hopId } of pages) {
      whole += today.pagerank ?? 0;
      if (hopId && unknownIds.has(hopId)) sent += today.pagerank ?? 0;
    }
    return whole && sent / whole;
  }

  #winnersAndLosers(): Pick<RehearsalSummary, 'winners' | 'losers'> {
    const { pages } = this.#site;
    const changeOf = (page: number) => this.#ranks[page]! - (pages[page]!.today.pagerank ?? 0);
    const changed = [...pages.keys()]
      .filter((page) => pages[page]!.isIndexable && Math.abs(changeOf(page)) >= LEAST_CHANGE)
      .sort((a, b) => changeOf(b) - changeOf(a));
    const named = (page: number): RankChange => ({
      url: urlWithId(this.db, pages[page]!.today.id),
      before: pages[page]!.today.pagerank ?? 0,
      after: this.#ranks[page]!,
    });
    return {
      winners: changed
        .slice(0, MOST_NAMED)
        .filter((page) => changeOf(page) > 0)
        .map(named),
      losers: changed
        .slice(-MOST_NAMED)
        .filter((page) => changeOf(page) < 0)
        .reverse()
        .map(named),
    };
  }

  #caveats({ unmatched }: Patterns, { robots }: Plan, isRankKnown: boolean): string[] {
    const { id, origin } = this.session;
    const some = (names: string[]) =>
      names
        .slice(0, 3)
        .map((name) => shorten(name, 80))
        .join(', ') + (names.length > 3 ? ` and ${formatCount(names.length - 3)} more` : '');
    const newUrls = [...this.#site.newUrls.keys()]
      .filter((url) => url.startsWith(`${origin}/`))
      .map((url) => localName(url, origin));
    const unknown = this.#effects.filter((bits) => bits & EFFECT.unknown).length;
    return [
      unmatched.size && `Nothing in the crawl matches ${some([...unmatched])}.`,
      newUrls.length &&
        `The crawl never met ${some(newUrls)}. What is there, and where it links, is unknown, so the PageRank that goes there is lost.`,
      !isRankKnown &&
        'That is too much of the site to name any winners or losers. Crawl the new pages, as on a staging site, and compare.',
      unknown &&
        `The plan allows ${plural(unknown, 'URL')} that robots.txt kept the crawl from. What is there, and where it links, is unknown.`,
      robots !== undefined && 'The sitemaps are taken to stay as they are, whichever the new robots.txt names.',
      getAudit(this.db, id)?.trust.level !== 'full' &&
        'The crawl may not have seen every page, and the rehearsal knows only those that it saw.',
    ].filter((caveat) => typeof caveat === 'string');
  }
}
