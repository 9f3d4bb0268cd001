/** What a run says of the site as a whole, whether it crawled all of it or checked a few pages. */
import { INDEXABILITY_REASON } from '../../../src-shared/crawl/indexability';
import { formatCount, plural } from '../../../src-shared/text/format';
import type { Regression } from '../../../src-shared/watch/alert';
import { AuditInputs } from '../../storage/audit/inputs';
import type { SeenPage } from '../../storage/compare/crawl-reader';
import { stepsFrom } from '../../storage/compare/migration';
import { firstStartUrl } from '../../storage/compare/recrawl-store';
import type { WatchMemory } from '../../storage/watch/memory';
import type { AuditedCrawl } from '../compare/crawl';
import { describeSets } from '../compare/file-changes';

export const CERTIFICATE_CHECK = 'tls-expiring';
/** A run is blocked if a rate limit or a bot challenge held back this share of its pages. */
const BLOCKED_SHARE = 0.1;

/** Something to tell once. `key` is how a later run knows that it has been told. */
export interface Notice {
  key: string;
  text: string;
}

export type Judgement =
  | { failure: string }
  | { failure?: undefined; regressions: Regression[]; notices: string[]; summary: string; memory: WatchMemory };

export const isRefusal = (status: number | null | undefined): boolean => status === 401 || status === 403;

/** If half of the pages that opened before refuse the crawler, it is the crawler that is shut out. */
export const looksBlocked = (refused: number, total: number): boolean => refused > 1 && 2 * refused >= total;

/** How a failure begins if no response came at all. */
export const NOT_FETCHED = 'The start page could not be fetched.';

/** A page that gives no answer, or a server error, shows nothing of what it will be when it is back. */
export const isDown = ({ status, indexabilityReason }: SeenPage): boolean =>
  status === null ? indexabilityReason !== INDEXABILITY_REASON.blocked : status >= 500;

/** Why a crawl that has ended cannot be judged. */
export function failureOf(crawl: AuditedCrawl): string | undefined {
  const { db, sessionId, session, audit } = crawl;
  const heldBack = audit.trust.notes.find(({ kind }) => kind === 'throttled')?.count ?? 0;
  if (heldBack && heldBack >= BLOCKED_SHARE * audit.pages)
    return `Silkmap was blocked: a rate limit or a bot challenge held back ${formatCount(heldBack)} of ${plural(audit.pages, 'page')}.`;
  if (audit.htmlPages) return undefined;
  const start = firstStartUrl(db, sessionId) ?? session.startUrl;
  const page = crawl.pageAt(stepsFrom(db, sessionId, start).at(-1)?.url ?? start);
  if (isRefusal(page?.status)) return `Silkmap was blocked: the start page returns ${page!.status}.`;
  if (page?.error) return `${NOT_FETCHED} ${page.error}.`;
  if (page?.indexabilityReason === INDEXABILITY_REASON.blocked) return 'robots.txt disallows the start page.';
  return page?.status && page.status !== 200 ? `The start page returns ${page.status}.` : 'No HTML page could be read.';
}

export function expiringCertificates(crawl: AuditedCrawl): Notice[] {
  const causes = crawl.causes(CERTIFICATE_CHECK).filter(({ severity }) => severity !== 'information');
  const hosts = new Set(causes.flatMap((cause) => crawl.urlsOf(cause)).map((url) => new URL(url).host));
  return new AuditInputs(crawl.db, crawl.sessionId)
    .inspections()
    .flatMap(({ host, chain: [own] }) =>
      own && hosts.has(host)
        ? { key: `${host} ${own.validTo}`, text: `The certificate of ${host} expires on ${own.validTo.slice(0, 10)}.` }
        : [],
    );
}

export const robotsChanges = (before: string[] | undefined, after: string[] | undefined): string[] =>
  before && after ? describeSets('robots.txt', new Set(before), new Set(after)) : [];

/** What there is to tell of robots.txt and the certificates, and what to remember of them. A first run tells nothing. */
export function siteNotices(
  memory: WatchMemory,
  { robots, certificates }: { robots?: string[]; certificates: Notice[] },
): { notices: string[]; memory: WatchMemory } {
  const told = memory.certificates;
  const untold = told ? certificates.filter(({ key }) => !told.includes(key)) : [];
  return {
    notices: [...robotsChanges(memory.robots, robots), ...untold.map(({ text }) => text)],
    memory: { robots: robots ?? memory.robots, certificates: [...(told ?? []), ...untold.map(({ key }) => key)] },
  };
}
