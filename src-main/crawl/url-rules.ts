import type { Settings } from '../../src-shared/settings';
import type { CheckKind } from '../storage/check-queue';
import type { Scope } from './scope';
import { trapReason } from './traps';

/** The reasons not to request a URL that can be told from its text. */
export class UrlRules {
  readonly #excluded: RegExp[];

  constructor(
    private readonly settings: Settings,
    private readonly scope: Scope,
  ) {
    this.#excluded = settings.exclude.map((source) => new RegExp(source));
  }

  refusal(url: string): { reason: string; detail: string | null } | undefined {
    if (this.#excluded.some((pattern) => pattern.test(url))) return { reason: 'excluded', detail: null };
    const detail = trapReason(url);
    return detail ? { reason: 'trap', detail } : undefined;
  }

  mayRequestHostOf(url: string): boolean {
    return this.settings.external || this.scope.hasHostOf(url);
  }

  /** For a hop of a check or a sitemap. The first hop met the other rules when it was found. */
  hopRefusal(url: string, redirected: boolean): string | undefined {
    if (!this.mayRequestHostOf(url)) return 'no-external';
    return redirected ? this.refusal(url)?.reason : undefined;
  }

  checkRefusal(url: string, kind: CheckKind): string | undefined {
    if (kind === 'link' && !this.settings.external) return 'no-external';
    if (kind !== 'link' && !this.settings.resources) return 'no-resources';
    return this.hopRefusal(url, true);
  }
}
