import type { Fix } from '../audit/model';

export const FIX_STATES = { open: 'Open', accepted: 'Accepted', fixed: 'Fixed', regressed: 'Regressed' } as const;
export type FixStateName = keyof typeof FIX_STATES;

export const VERDICTS = {
  fixed: 'Fixed',
  present: 'Still there',
  sampled: 'Gone from the sample',
  unknown: 'Cannot tell',
} as const;
export type Verdict = keyof typeof VERDICTS;

export interface Verification {
  key: string;
  /** The crawl whose findings were looked for. */
  sessionId: number;
  verdict: Verdict;
  /** What was seen, and what was not. */
  message: string;
  /** Of the URLs that had the fault: all of them, and those that were looked at. */
  total: number;
  checked: number;
  /** The first that still have it, and then the first that could not be judged. */
  evidence: { url: string; detail: string }[];
  verifiedAt: string;
}

/** A fix as its project knows it, in the words of the newest crawl that saw all of it. */
export interface FixState extends Pick<Fix, 'key' | 'checkId' | 'severity' | 'summary' | 'pageCount'> {
  sessionId: number;
  state: FixStateName;
  /** Why it was accepted. */
  note: string | null;
  /** Null while it has only ever been open. */
  changedAt: string | null;
  verification: Verification | null;
}

/** The pages that are fetched first. If the fault shows there, no more are. */
export const VERIFY_SAMPLE = 20;
/** The most pages to fetch, where the caller does not say. */
export const VERIFY_PAGES = 100;

/** A project's name is left out if any shell could take it for more than a name. */
export function verifyCommand(key: string, project: string): string {
  const name = /^\w[\w.:-]*$/.test(project)
    ? project
    : /^[\p{L}\p{N}][\p{L}\p{N} .:_-]*$/u.test(project) && `"${project}"`;
  return `silkmap verify ${key}${name ? ` --project ${name}` : ''}`;
}
