import type { ReactNode } from 'react';
import { formatCount } from '../../src-shared/format';
import { PAGE_OUTCOME_KEYS, PAGE_OUTCOMES, type PageCounts, type PageOutcome } from '../../src-shared/session';
import { hrefOf, type PagesView } from '../app/route';
import { OutcomeMark } from '../components/marks';

/** The crawl's pages by what became of them. Each count opens the rows that it counted. */
export function OutcomeTabs({
  view,
  counts,
  total,
}: {
  view: PagesView;
  counts: PageCounts | undefined;
  total: number;
}) {
  const tab = (outcome: PageOutcome | undefined, label: ReactNode, count: number | undefined) => (
    <a
      key={outcome ?? 'all'}
      href={hrefOf({ ...view, outcome })}
      aria-current={outcome === view.outcome ? 'true' : undefined}
    >
      {label} <strong className={count ? undefined : 'soft'}>{counts ? formatCount(count ?? 0) : '–'}</strong>
    </a>
  );
  return (
    <nav className="outcomes" aria-label="Pages by outcome">
      {tab(undefined, <span>All pages</span>, total)}
      {PAGE_OUTCOME_KEYS.map((key) =>
        tab(key, <OutcomeMark outcome={key}>{PAGE_OUTCOMES[key]}</OutcomeMark>, counts?.[key]),
      )}
    </nav>
  );
}
