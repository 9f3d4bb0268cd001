import { createContext, Script } from 'node:vm';
import { SilkmapError } from '../../../src-shared/errors';
import { LIMITS } from '../../../src-shared/limits';

const context = createContext();
const script = new Script('work()');

/** A table and its counts ask with the same patterns at the same time, and one wait for the limit is enough. */
const REMEMBERED_MS = 3000;
let stopped = { patterns: '', at: -Infinity };

/** Runs a user's patterns. Nothing but a script's timeout can break into a regular expression that has run away. */
export function withinTime<Result>(work: () => Result, problem: string, patterns: string): Result {
  if (patterns !== stopped.patterns || performance.now() - stopped.at > REMEMBERED_MS) {
    try {
      return script.runInContext(Object.assign(context, { work }), { timeout: LIMITS.patternMs }) as Result;
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'ERR_SCRIPT_EXECUTION_TIMEOUT') throw error;
      stopped = { patterns, at: performance.now() };
    }
  }
  throw new SilkmapError('usage', problem);
}

export const SLOW_REGEX =
  'This regular expression takes too long, so it was stopped. A repeat inside a repeat, such as (a+)+, is the usual cause.';
export const SLOW_ROBOTS =
  'This robots.txt takes too long to test, so it was stopped. Try fewer wildcards, or fewer URLs.';
