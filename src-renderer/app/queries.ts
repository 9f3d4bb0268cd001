import { QueryClient, useQuery } from '@tanstack/react-query';
import { useEffect, useRef } from 'react';
import type { ApiEvent } from '../../src-shared/contract';
import type { Session } from '../../src-shared/session';
import { call, subscribe } from './client';

// The engine is on this computer, so it is there whether or not the computer is online.
export const queryClient = new QueryClient({
  defaultOptions: { queries: { retry: false, networkMode: 'always' }, mutations: { networkMode: 'always' } },
});

const SESSIONS = ['sessions'];
/** Events cover this engine's own crawls. Asking now and then shows those of the command line too. */
const POLL_MS = 2000;
const ROWS_REFRESH_MS = 700;

/** The start of the key of every query that reads a session's rows. */
export const rowsKey = (sessionId: number) => ['rows', sessionId];

export function applyEvent(event: ApiEvent): void {
  if (event.type !== 'session' && event.type !== 'deleted') return;
  // An answer that is still on its way is older than this event.
  if (queryClient.getQueryData(SESSIONS)) void queryClient.cancelQueries({ queryKey: SESSIONS });
  queryClient.setQueryData<Session[]>(SESSIONS, (sessions) => {
    const changed = event.type === 'session' ? event.session.id : event.sessionId;
    const others = sessions?.filter(({ id }) => id !== changed);
    return event.type === 'session' ? others?.concat(event.session).sort((a, b) => b.id - a.id) : others;
  });
}

export function useSessions() {
  useEffect(() => subscribe(applyEvent), []);
  useEffect(() => {
    // Not `refetchInterval`, whose timer starts afresh with every event.
    const timer = setInterval(
      () => void queryClient.refetchQueries({ queryKey: SESSIONS }, { cancelRefetch: false }),
      POLL_MS,
    );
    return () => clearInterval(timer);
  }, []);
  return useQuery({ queryKey: SESSIONS, queryFn: () => call('listSessions', {}) });
}

/** Reads a session's rows again as its crawl moves on, but never while the last reading is still under way. */
export function useLiveRows({ id, status, analysedAt, progress }: Session): void {
  const version = [status, analysedAt, progress.fetched, progress.queued].join();
  const latest = useRef(version);
  useEffect(() => {
    latest.current = version;
  }, [version]);
  useEffect(() => {
    let shown = latest.current;
    const timer = setInterval(() => {
      if (shown === latest.current || queryClient.isFetching({ queryKey: rowsKey(id) })) return;
      shown = latest.current;
      void queryClient.invalidateQueries({ queryKey: rowsKey(id) });
    }, ROWS_REFRESH_MS);
    return () => clearInterval(timer);
  }, [id]);
}
