import { hasRun, type Audit } from '../../../src-shared/audit/model';
import { cutShort } from '../../../src-shared/compare/health-change';
import { SilkmapError } from '../../../src-shared/errors';
import type { Session } from '../../../src-shared/crawl/session';
import type { ImportedFact } from '../../../src-shared/crawl/imported';
import { INDEXABILITY_REASON } from '../../../src-shared/crawl/indexability';
import { reasonForStatus } from '../../crawl/indexability';
import { RobotsFile } from '../../crawl/robots/file';
import { refreshOf } from '../../extract/directives';
import { isNotFound, isPermanentRedirect } from '../../fetch/status';
import type { CrawledRow } from '../../storage/audit/input-rows';
import { AuditInputs } from '../../storage/audit/inputs';
import { landingUrl } from '../../storage/audit/observations';
import { getAudit, listChecks } from '../../storage/audit/results';
import { CrawlReader, type SeenPage } from '../../storage/compare/crawl-reader';
import { stepsFrom } from '../../storage/compare/migration';
import type { Db } from '../../storage/database';
import { getSession, planOf } from '../../storage/workspace/sessions';
import { dependsOn } from '../audit/dependencies';
import type { Declaration } from '../checks/declarations';
import { SEARCH_BOT } from '../site/site';
import { Staging } from '../site/staging';
import { endsAtLogin, isHome, isVisitorRedirect } from '../site/url-text';
import { isClearAnswer } from './answers';
import { subjectOfUrl, urlOfSubject } from './subjects';

/** If a site had at least this many pages, a crawl that finds only one is taken to be incomplete. */
const FEWEST_TO_DOUBT = 5;

/** An audited crawl, with what is known about how complete it is. */
export class AuditedCrawl extends CrawlReader {
  readonly session: Session;
  readonly audit: Audit;
  readonly origin: string;
  /** Why it may lack URLs that the site has. */
  incompleteReason: string | undefined;
  readonly wasThrottled: boolean;
  /** The checks that ran, by id. */
  readonly results;
  readonly staging: Staging | undefined;
  readonly #importedFacts: ImportedFact[] | undefined;
  readonly #inputs: AuditInputs;

  constructor(db: Db, sessionId: number) {
    super(db, sessionId);
    this.session = getSession(db, sessionId);
    const audit = getAudit(db, sessionId);
    if (!audit)
      throw new SilkmapError('conflict', `Session ${sessionId} has no audit yet; let its crawl finish, or analyse it.`);
    this.audit = audit;
    this.#importedFacts = planOf(db, sessionId)?.importedFacts;
    this.origin = this.session.origin;
    this.incompleteReason = audit.htmlPages ? cutShort(audit)?.text : 'No HTML page was read.';
    this.wasThrottled = audit.trust.notes.some(({ kind }) => kind === 'throttled');
    const ran = listChecks(db, sessionId).filter(({ outcome }) => hasRun(outcome));
    this.results = new Map(ran.map((result) => [result.id, result]));

    const inputs = new AuditInputs(db, sessionId);
    this.#inputs = inputs;
    const url = this.session.settings.staging && landingUrl(db, sessionId);
    if (!url) return;
    const robots = new RobotsFile(inputs.robotsFiles().find(({ origin }) => origin === this.origin)?.content ?? '');
    this.staging = new Staging({ url, facts: inputs.facts(this.idOf(url)!) }, !robots.verdict(url, SEARCH_BOT).allowed);
  }

  /** An imported crawl has only what its export had columns for, and never the content. */
  knows(fact: ImportedFact | 'content'): boolean {
    return this.#importedFacts?.some((known) => known === fact) ?? true;
  }

  /** A maintenance notice or a login form answers 200 and links nowhere, so its crawl looks whole. */
  markIncompleteIfOnePage(earlier: AuditedCrawl): void {
    if (this.audit.htmlPages !== 1 || earlier.audit.htmlPages < FEWEST_TO_DOUBT) return;
    const home = this.idOf(landingUrl(this.db, this.sessionId) ?? '') ?? 0;
    if (!this.targetsOf(home).some((id) => id !== home && this.page(id)))
      this.incompleteReason ??= 'It read a single page, which may be a notice or a login.';
  }

  /** Whether the response was the page's own, and not a rate limit or a bot challenge. */
  hasRead({ id, status }: Pick<SeenPage, 'id' | 'status'>): boolean {
    return status !== null && !(this.wasThrottled && this.isThrottled(id));
  }

  /**
   * Whether one of this crawl's pages, as another crawl saw it, is gone or has moved. A temporary redirect may be to a
   * login or a notice, so it counts only if it leads to an ordinary page that this crawl knows.
   */
  hasLost({ url, status, redirectUrl: to }: SeenPage): boolean {
    if (to !== null && endsAtLogin(url, to)) return false;
    if (isPermanentRedirect(status) || isNotFound(status)) return true;
    return to !== null && !isHome(to) && !isVisitorRedirect(url, to) && this.pageAt(to)?.isIndexable === 1;
  }

  show = (url: string): string => subjectOfUrl(url, this.origin);
  urlOf = (subject: string): string | undefined => urlOfSubject(subject, this.origin);

  /** Whether a URL's redirects, if it has any, end at a page that answered and is no login. */
  leadsToPage(url: string): boolean {
    const last = stepsFrom(this.db, this.sessionId, url).at(-1);
    return last?.status === 200 && !last.nextId && !endsAtLogin(url, last.url) && this.hasRead(last);
  }

  /** Whether the crawl saw that a URL leads to a page, or is gone on purpose. */
  accountsFor(url: string): boolean {
    const status = this.probedStatus(url) ?? this.pageAt(url)?.status;
    return status === 200 || status === 410 || this.leadsToPage(url);
  }

  /** Says so if a check reads the sitemaps or robots.txt, and this crawl could not. */
  unreadFileFor(check: Declaration): string | undefined {
    if (dependsOn(check, 'sitemaps') && this.hasUnreadSitemap()) return 'A sitemap could not be read';
    const isRead = ({ status }: { status: number | null }) => isClearAnswer(status) && status! < 500;
    const lacksRobots = dependsOn(check, 'robots-txt') && !this.#inputs.robotsFiles().every(isRead);
    return lacksRobots ? 'robots.txt could not be read' : undefined;
  }

  /** Makes a staging site's page what it will be once it is live. */
  treatAsLive(page: SeenPage): void {
    if (!this.staging || page.isIndexable || page.indexabilityReason === INDEXABILITY_REASON.redirected) return;
    const wasBlocked = page.indexabilityReason === INDEXABILITY_REASON.blocked;
    const row = Object.assign(page, { facts: this.#inputs.facts(page.id) });
    this.staging.treatAsLive(row as unknown as CrawledRow);
    if (page.isIndexable) page.indexabilityReason = null;
    else if (page.indexabilityReason === INDEXABILITY_REASON.blocked) return;
    else if (page.status !== 200) {
      // The robots.txt that closed the site stood in place of the reason that the status gives.
      if (wasBlocked && (page.status ?? page.error) !== null) page.indexabilityReason = reasonForStatus(page.status);
    } else if (row.facts.noindex) page.indexabilityReason = INDEXABILITY_REASON.noindex;
    else if (refreshOf({ refreshes: row.facts.refreshes ?? [] })?.seconds === 0)
      page.indexabilityReason = INDEXABILITY_REASON.redirected;
    else page.indexabilityReason = INDEXABILITY_REASON.canonicalised;
  }
}
