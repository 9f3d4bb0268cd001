import type { DuplicateCluster, Severity, Threshold } from '../../../src-shared/audit/model';
import type { PageType } from '../../../src-shared/audit/page-types';
import type { NonPageRow, UrlRow } from '../../storage/audit/input-rows';
import type { Timing } from '../../storage/compare/crawl-reader';
import type { Task } from '../platforms/platform';
import type { Page } from '../site/page';
import type { Site } from '../site/site';
import type { Dependency } from './dependencies';

/** How a fix is worded. */
export interface Wording {
  /**
   * The headline, without its place. `{subject}` stands for the commonest subject and `{subjects}` for their number,
   * `{urls}` for the number of URLs, and `{pages}` for those URLs in words, such as "12 tag pages".
   */
  action: string;
  /** The headline for one subject or, if it names no subject, for one URL. */
  actionForOne?: string;
  how: string;
  /** The kind of change, by which a platform says where it is made. */
  task?: Task;
}

/** A way to fix a fault, for a check whose faults need different ones. Without a `how`, the check's applies. */
export interface Remedy extends Omit<Wording, 'how'>, Partial<Pick<Wording, 'how'>> {
  /** It goes into the fix's key, so it must never change. */
  id: string;
  /** Other checks give it too, and all their findings are one fix. */
  isShared?: true;
  /** It only words a fix all of whose findings have it. They are grouped and keyed as if they had no remedy. */
  onlyRewords?: true;
}

/** One finding. A string alone is its `detail`. */
export interface Hit {
  /** The evidence, as plain text. */
  detail: string;
  /**
   * Identifies the thing to change, where many pages may share it: a link's target, a title. Without one, the cause is
   * the page's template. It goes into the fix's key, so it is the site's own data or comes from `fix-key.ts`.
   */
  subject?: string;
  /** What the fix's summary calls the subject, if not the subject itself. It may be reworded freely. */
  label?: string;
  /** Where it is in the page. */
  place?: { region?: string; path: string };
  /** The id of the URL that `partOf` compares, if that is not the page itself. With 0, the hit is part of no other fault. */
  target?: number;
  /**
   * Another check's finding that this hit results from, so that its fix clears both. `at` is the id of that finding's URL,
   * and is left out for a check of the whole site. Unlike in `partOf`, the other check may run later.
   */
  follows?: { checkId: string; at?: number };
  severity?: Severity;
  /** Why this case does no harm, as a sentence without its full stop. The finding is then information. */
  excuse?: string;
  /** Replaces the check's `action`. Hits that share a remedy are grouped apart from the rest. */
  remedy?: Remedy;
}

type Nothing = undefined | null | false | 0 | '';
export type Verdict<Found = Hit | string> = Found | Nothing | (Found | Nothing)[];
export type Limits<Name extends string = string> = Record<Name, number>;
type Test<Subject, Name extends string> = (subject: Subject, site: Site, limits: Limits<Name>) => Verdict;

/** The whole declaration of a check. Its tests (`page`, `indexable`, `url`, `resource`, `site`) say what it runs on. */
export interface Check<Name extends string = string> extends Omit<Wording, 'action'> {
  id: string;
  /** That of the usual case. A hit may have another. Critical means that pages are lost from search. */
  severity: Severity;
  title: string;
  why: string;
  /** When it has another severity. It is for the reference, and no client sees it. */
  severityNote?: string;
  /** Information has none. */
  action?: Wording['action'];
  /** The address of the page that the advice rests on, from `checks/sources.ts`. A custom test has none. */
  source: string | null;
  /** On pages of these types its findings are information, since such pages need not do well in search. */
  excusedOn?: readonly (PageType | 'later-page')[];
  /** Its fault puts visitors at risk, so it counts even on pages that are kept out of search. */
  harmsVisitors?: true;
  /** The score counts the pages of its high findings as lost from search. They are not critical, since the loss may be meant. */
  losesPages?: true;
  /** The score counts none of its findings as more severe than this. */
  scoredAtMost?: Severity;
  /** The method that changed what it finds. Across that change, a finding is neither new nor fixed. */
  changedInMethod?: number;
  /** It took over the fixes of this check, and inherits their keys, states and mutes. */
  replaces?: string;
  thresholds?: Record<Name, Threshold>;
  /** What its verdict depends on besides the URL's own response. It is empty if that response is enough. */
  dependsOn: Dependency[];
  /**
   * Another proof of repair, besides reading the page and finding no fault: the link's target has become an indexable
   * page, the URL has been taken out of the sitemap, nothing links to it any more, or it is deleted or out of the index.
   */
  clearedWhen?: 'target-is-indexable' | 'not-in-sitemap' | 'unlinked' | 'not-indexable';
  /** The timing that it judges. One measurement varies with load, so only a large rise is a regression. */
  timing?: Timing;
  /** A page with this fault shows none of its real content, so the absence of other findings on it proves nothing. */
  hidesContent?: true;
  /** The pages that it reports are listed as duplicate clusters of this kind. */
  clusters?: DuplicateCluster['kind'];
  /** Each gives the reason why the check cannot run on this crawl, if there is one. */
  needs?: ((site: Site) => string | false | undefined)[];
  /** It stays silent on a page where one of these fired, since that is the same fault. */
  yieldsTo?: string[];
  /** Where one of these found fault with the same URL, its fix clears this finding too. */
  partOf?: string[];
  /** Its fault lies in one setting or one list, so its findings are not divided by template. */
  spansTemplates?: true;
  /** One job removes all its findings that have the same severity and remedy, however they are spread. */
  isOneFix?: true;
  /** Its fault lies in a setting of the server, so its fix is for the whole site, whichever URLs show it. */
  isSiteWide?: true;
  /** Work to do once, before any page. */
  prepare?(site: Site, limits: Limits<Name>): void;

  /** For each HTML page that answered 200 and was read in full. */
  page?: Test<Page, Name>;
  /** For each of those that is indexable, unless only a frame leads to it. */
  indexable?: Test<Page, Name>;
  /** For each URL in scope, once all links are known. */
  url?: Test<UrlRow, Name>;
  /** For each resource on the site's own hosts. */
  resource?: Test<NonPageRow, Name>;
  site?: (site: Site, limits: Limits<Name>) => Verdict<Hit & { url: string }>;
}

/** Ties the names in `thresholds` to those that the tests read. */
export const check = <Name extends string = never>(declaration: Check<Name>): Check => declaration;

/** Works out something about a site once, for all the pages that a check then sees. */
export function perSite<Value>(compute: (site: Site) => Value): (site: Site) => Value {
  const values = new WeakMap<Site, Value>();
  return (site) => {
    if (!values.has(site)) values.set(site, compute(site));
    return values.get(site)!;
  };
}
