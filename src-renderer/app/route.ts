import { useMemo, useSyncExternalStore } from 'react';
import { TABLES } from '../../src-shared/tables';
import { PAGE_OUTCOME_KEYS, type PageOutcome } from '../../src-shared/session';

export interface PagesView {
  sessionId: number;
  outcome?: PageOutcome;
  sort?: { column: string; descending: boolean };
}

export const NEW_CRAWL = '#/';

/** What is on screen lives in the address, so that back, forward and reload all work. */
export function hrefOf({ sessionId, outcome, sort }: PagesView): string {
  const query = new URLSearchParams({
    ...(outcome && { outcome }),
    ...(sort && { sort: `${sort.descending ? '-' : ''}${sort.column}` }),
  });
  return `#/sessions/${sessionId}${query.size ? `?${query}` : ''}`;
}

function viewOf(hash: string): PagesView | undefined {
  const [, id, search] = /^#\/sessions\/(\d+)(?:\?(.*))?$/.exec(hash) ?? [];
  if (!id) return undefined;
  const query = new URLSearchParams(search);
  const sort = query.get('sort') ?? '';
  const column = Object.keys(TABLES.pages.columns).find((key) => key === sort.replace(/^-/, ''));
  return {
    sessionId: Number(id),
    outcome: PAGE_OUTCOME_KEYS.find((key) => key === query.get('outcome')),
    sort: column ? { column, descending: sort.startsWith('-') } : undefined,
  };
}

function onHashChange(listener: () => void): () => void {
  addEventListener('hashchange', listener);
  return () => removeEventListener('hashchange', listener);
}

/** Undefined on the screen for a new crawl. */
export function useRoute(): PagesView | undefined {
  const hash = useSyncExternalStore(onHashChange, () => location.hash);
  return useMemo(() => viewOf(hash), [hash]);
}

export function goTo(href: string): void {
  location.hash = href;
}
