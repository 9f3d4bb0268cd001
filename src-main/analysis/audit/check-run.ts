import { worstOf, type AuditRule, type CheckResult } from '../../../src-shared/audit/model';
import { messageOf } from '../../../src-shared/errors';
import { readable, shorten } from '../../../src-shared/text/format';
import type { AuditWriter } from '../../storage/audit/writer';
import type { Site } from '../site/site';
import type { Template } from '../site/templates';
import { IS } from '../site/url-index';
import { condensed, type Cause, type Family } from './cause';
import type { Check, Hit, Limits, Remedy, Verdict } from './check';
import { withExcuse } from './excuses';
import { missingFromImport } from './imported-checks';
import { CheckRules } from './rules';

/** Past this, a check's new subjects are lumped together, so that memory stays bounded. Their findings are all kept. */
const MOST_CAUSES = 20_000;
const LONGEST_DETAIL = 600;

const asHit = (found: Hit | string): Hit => (typeof found === 'string' ? { detail: found } : found);
const detailOf = ({ detail }: Hit): string => shorten(readable(detail), LONGEST_DETAIL);

/** A check that saw no page has not passed. */
function nothingToTest({ page, indexable, url }: Check, { count }: Site): string | undefined {
  if (page && !url && !count('html')) return 'No HTML page was read.';
  return indexable && !count('indexable') ? 'No page is indexable.' : undefined;
}

/** One check's part in one audit: it runs the tests, and files each hit under its cause. */
export class CheckRun {
  readonly causes: Cause[] = [];
  readonly checkRules: CheckRules;
  #yieldsTo: CheckRun[] = [];
  #partOf: CheckRun[] = [];
  #isActive = true;
  #failure: Pick<CheckResult, 'outcome' | 'reason'> | undefined;
  #urlCount = 0;
  #mutedCount = 0;
  #firedAt: number | string = 0;
  /** Whether another check names this one in `partOf`. */
  #hasParts = false;
  /** By URL id, the `number` of the first cause about that URL. It is kept only for a check that has parts and has fired. */
  #causeNumberByUrl: Uint32Array | undefined;
  #last: { hit: Hit; template: Template | undefined; parent: Cause | undefined; cause: Cause } | undefined;
  /** The remedy of every hit, for a check whose findings are not divided by template. */
  readonly #siteWideRemedy: Remedy | undefined;
  /** By URL id, 1 for each page with a finding that other pages name as their canonical. */
  #firedAtOriginal: Uint8Array | undefined;
  readonly #subjects = new Set<string | undefined>([undefined]);
  readonly #byKey = new Map<string, Cause>();
  readonly #families = new Map<string, Family>();

  constructor(
    readonly check: Check,
    private readonly site: Site,
    private readonly writer: AuditWriter,
    rules: AuditRule[],
  ) {
    this.checkRules = new CheckRules(check, rules);
    const { id, action, actionForOne, task } = check;
    this.#siteWideRemedy = check.spansTemplates && action ? { id, action, actionForOne, task } : undefined;
    try {
      // A need is asked only if those before it are met.
      const reasons = check.needs?.values().map((need) => need(site));
      const reason =
        missingFromImport(id, site.crawl.importedFacts) || reasons?.find(Boolean) || nothingToTest(check, site);
      if (reason) this.#stop('not-run', reason);
      else check.prepare?.(site, this.checkRules.limits);
    } catch (error) {
      this.#stop('errored', messageOf(error));
    }
  }

  get hasErrored(): boolean {
    return this.#failure?.outcome === 'errored';
  }

  /** Finds, among all the runs, those that this one depends on. They must be tested first. */
  dependencies(runs: CheckRun[]): CheckRun[] {
    const named = (ids: string[] = []) => runs.filter(({ check }) => ids.includes(check.id));
    this.#yieldsTo = named(this.check.yieldsTo);
    this.#partOf = named(this.check.partOf);
    for (const parent of this.#partOf) parent.#hasParts = true;
    return [...this.#yieldsTo, ...this.#partOf];
  }

  /** A muted check runs too, so that muting it does not set off those that yield to it. */
  test<Subject extends { id: number; url: string }>(
    test: (subject: Subject, site: Site, limits: Limits) => Verdict,
    subject: Subject,
  ): void {
    if (!this.#isActive) return;
    const yieldsTo = this.#yieldsTo;
    for (let at = 0; at < yieldsTo.length; at++) if (yieldsTo[at]!.#firedAt === subject.id) return;
    let verdict: Verdict;
    try {
      verdict = test(subject, this.site, this.checkRules.limitsAt(subject.url));
    } catch (error) {
      return this.#stop('errored', `${messageOf(error)} (at ${subject.url})`);
    }
    if (!verdict) return;
    if (!Array.isArray(verdict)) return this.#record(subject.id, subject.url, [asHit(verdict)]);
    // Most pages have no hit, so the array is made only when one is found.
    let hits: Hit[] | undefined;
    for (const hit of verdict) {
      if (!hit) continue;
      hits ??= [];
      hits.push(asHit(hit));
    }
    if (hits) this.#record(subject.id, subject.url, hits);
  }

  testSite(): void {
    if (!this.#isActive || !this.check.site) return;
    let verdict: Verdict<Hit & { url: string }>;
    try {
      verdict = this.check.site(this.site, this.checkRules.limits);
    } catch (error) {
      return this.#stop('errored', messageOf(error));
    }
    const hits = [verdict].flat().flatMap((hit) => hit || []);
    for (const [url, own] of Map.groupBy(hits, (hit) => hit.url))
      this.#record(this.site.urls.idOf(url) || url, url, own);
  }

  result(): Omit<CheckResult, 'topic'> {
    const { id, title, why, how, source, thresholds = {} } = this.check;
    const findingCount = this.hasErrored ? 0 : this.causes.reduce((sum, { count }) => sum + count, 0);
    const muted = this.checkRules.isMuted
      ? ({ outcome: 'not-run', reason: 'It is muted for this project.' } as const)
      : undefined;
    const withoutFindings = this.#mutedCount ? 'muted' : 'passed';
    return {
      id,
      title,
      severity: findingCount ? worstOf(this.causes.map(({ severity }) => severity)) : this.check.severity,
      why,
      how,
      source,
      thresholds,
      findingCount,
      ...(this.#failure ?? muted ?? { outcome: findingCount ? 'found' : withoutFindings, reason: null }),
      urlCount: findingCount ? this.#urlCount : 0,
      mutedCount: this.#mutedCount,
    };
  }

  #stop(outcome: CheckResult['outcome'], reason: string): void {
    this.#isActive = false;
    this.#failure = { outcome, reason };
  }

  /** A canonicalised copy's faults belong to its original. This leaves the hits that the copy alone has. */
  #withoutOriginals(id: number, hits: Hit[]): Hit[] {
    const { urls } = this.site;
    if (urls.is(id, IS.canonicalTarget)) {
      this.#firedAtOriginal ??= new Uint8Array(urls.size);
      this.#firedAtOriginal[id] = 1;
    }
    if (!this.#firedAtOriginal?.[urls.originalOf(id)]) return hits;
    return hits.filter(({ subject }) => !this.#subjects.has(subject));
  }

  #record(at: number | string, url: string, found: Hit[]): void {
    const id = typeof at === 'number' ? at : 0;
    this.#firedAt = at;
    const hits = this.#withoutOriginals(id, found).map((hit) => withExcuse(this.check, id, url, hit, this.site));
    if (!hits.length) return;
    if (this.#subjects.size < MOST_CAUSES) for (const { subject } of hits) this.#subjects.add(subject);
    if (this.checkRules.mutes(url)) {
      this.#mutedCount++;
      return;
    }
    this.#urlCount++;
    const template = this.site.templates.of(id);
    if (hits.length === 1) return this.#file(at, template, hits[0]!, hits);
    const filed = new Set<string>();
    for (const { hit, standsFor = [hit] } of condensed(hits)) this.#file(at, template, hit, standsFor, filed);
  }

  /** `filed` holds the details that this URL has been given already. */
  #file(at: number | string, template: Template | undefined, hit: Hit, standsFor: Hit[], filed?: Set<string>): void {
    const own = typeof at === 'number' ? at : 0;
    let parent: Cause | undefined;
    for (const other of this.#partOf) {
      const number = other.#causeNumberByUrl?.[hit.target ?? own];
      if (number) parent ??= other.causes[number - 1];
    }
    const cause = this.#isLikeLast(hit, template, parent) ? this.#last!.cause : this.#causeOf(hit, template, parent);
    this.#last = { hit, template, parent, cause };
    if (this.#hasParts) {
      this.#causeNumberByUrl ??= new Uint32Array(this.site.urls.size);
      for (const { target = own } of standsFor) if (target) this.#causeNumberByUrl[target] ||= cause.number;
    }
    if (cause.lastAt === at && (cause.subject !== undefined || filed?.has(hit.detail))) return;
    filed?.add(hit.detail);
    if (cause.family.lastAt !== at) cause.family.count++;
    cause.lastAt = at;
    cause.family.lastAt = at;
    cause.count++;
    this.writer.finding(cause, at, detailOf(hit));
  }

  /** Most hits have the cause of the one before, and seeing that is far quicker than making its key. */
  #isLikeLast(hit: Hit, template: Template | undefined, parent: Cause | undefined): boolean {
    const last = this.#last;
    if (!last || last.template !== template || last.parent !== parent) return false;
    const { subject, place, follows, severity, remedy } = last.hit;
    return (
      hit.subject === subject &&
      hit.place === place &&
      hit.follows === follows &&
      hit.severity === severity &&
      hit.remedy?.id === remedy?.id
    );
  }

  #causeOf(hit: Hit, template: Template | undefined, parent: Cause | undefined): Cause {
    const { place, follows, severity = this.check.severity } = hit;
    const remedy = hit.remedy ?? this.#siteWideRemedy;
    const area = remedy ? '' : (place?.path ?? template?.name ?? '');
    const familyKey = `${severity}\n${remedy?.id ?? ''}\n${area}`;
    // A shared subject is one cause whatever the template, and whatever the exact path within its region.
    const subjectKey = hit.subject && `${severity}\n${hit.subject}\n${remedy?.id ?? place?.region ?? ''}\n`;
    const parentKey = parent ? `${parent.checkId} ${parent.subject} ${parent.region} ${parent.family.key}` : '';
    let key = (subjectKey || familyKey) + parentKey + (follows?.checkId ?? '');
    const isOverflow = this.causes.length >= MOST_CAUSES && !this.#byKey.has(key);
    if (isOverflow) key = familyKey + (parent ? parent.family.key : '') + (follows?.checkId ?? '');

    const known = this.#byKey.get(key);
    if (known) return known;
    const family = this.#families.get(familyKey) ?? {
      key: familyKey,
      remedy,
      path: remedy ? undefined : place?.path,
      template: remedy || place ? undefined : template,
      count: 0,
      lastAt: 0,
    };
    this.#families.set(familyKey, family);
    const subject = isOverflow ? undefined : hit.subject || undefined;
    const cause: Cause = {
      id: 0,
      number: this.causes.length + 1,
      checkId: this.check.id,
      severity,
      family,
      parent,
      follows,
      subject,
      label: subject && (hit.label ?? subject),
      selector: place?.path,
      region: remedy ? undefined : place?.region,
      detail: detailOf(hit),
      count: 0,
      lastAt: 0,
    };
    this.#byKey.set(key, cause);
    this.causes.push(cause);
    return cause;
  }
}
