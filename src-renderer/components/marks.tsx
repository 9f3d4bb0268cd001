import type { ReactNode } from 'react';
import type { PageOutcome, SessionStatus } from '../../src-shared/session';

type Tone = 'active' | 'good' | 'moved' | 'warn' | 'bad' | 'idle' | 'waiting';

const STATUSES: Record<SessionStatus, [string, Tone]> = {
  running: ['Running', 'active'],
  paused: ['Paused', 'waiting'],
  stopped: ['Stopped', 'idle'],
  interrupted: ['Interrupted', 'warn'],
  completed: ['Completed', 'good'],
  failed: ['Failed', 'bad'],
};

const OUTCOMES: Record<PageOutcome, Tone> = {
  success: 'good',
  redirect: 'moved',
  'client-error': 'warn',
  'server-error': 'bad',
  failed: 'bad',
  skipped: 'idle',
  queued: 'waiting',
};

export function StatusMark({ status }: { status: SessionStatus }) {
  const [label, tone] = STATUSES[status];
  return <span className={`mark ${tone}`}>{label}</span>;
}

export function OutcomeMark({ outcome, children }: { outcome: PageOutcome; children: ReactNode }) {
  return <span className={`mark ${OUTCOMES[outcome]}`}>{children}</span>;
}
