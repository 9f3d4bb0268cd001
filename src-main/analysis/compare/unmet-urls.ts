import { plural } from '../../../src-shared/text/format';
import { isPermanentRedirect } from '../../fetch/status';
import { LaterCheck } from '../../storage/compare/later-check';
import type { AuditedCrawl } from './crawl';
import { describeNotFound } from './not-found';

/** Accounts for the baseline's indexable URLs that the later crawl did not meet, by its probes and by a migration check. */
export class UnmetUrls {
  readonly check: LaterCheck | undefined;
  /** How many nothing has requested. */
  unrequested = 0;
  #temporary = 0;

  constructor(
    before: AuditedCrawl,
    private readonly after: AuditedCrawl,
  ) {
    this.check = LaterCheck.of(after.db, { sessionId: after.sessionId, baselineSessionId: before.sessionId });
  }

  /** Says how the URL fails, if only the migration check has shown that. The audit reports what a probe has found. */
  add(url: string): string | undefined {
    const answer = this.check?.answerAt(url);
    const isProbed = Boolean(this.after.probedStatus(url));
    if (!answer) {
      if (!isProbed) this.unrequested++;
      return undefined;
    }
    const { status, finalUrl, finalStatus } = answer;
    if (finalStatus === 200 && status >= 300 && !isPermanentRedirect(status)) this.#temporary++;
    // A 410 is no loss, since it says that the page was removed on purpose.
    if (isProbed || finalStatus !== 404) return undefined;
    return describeNotFound(status === finalStatus ? undefined : this.after.show(finalUrl));
  }

  get note(): string | undefined {
    if (!this.check) return undefined;
    const temporary = `, and found a temporary redirect at ${plural(this.#temporary, 'old URL')}. Make those 301`;
    return `The migration check in session ${this.check.sessionId} requested the old URLs${this.#temporary ? temporary : ''}.`;
  }
}
