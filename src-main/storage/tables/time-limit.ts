import { createContext, Script } from 'node:vm';
import { SilkmapError } from '../../../src-shared/errors';
import { LIMITS } from '../../../src-shared/limits';

const context = createContext();
const script = new Script('work()');

/** Runs a user's patterns. Nothing but a script's timeout can break into a regular expression that has run away. */
export function withinTime<Result>(work: () => Result, problem: string): Result {
  try {
    return script.runInContext(Object.assign(context, { work }), { timeout: LIMITS.patternMs }) as Result;
  } catch (error) {
    throw (error as NodeJS.ErrnoException).code === 'ERR_SCRIPT_EXECUTION_TIMEOUT'
      ? new SilkmapError('usage', problem)
      : error;
  }
}

export const SLOW_REGEX =
  'This regular expression takes too long, so it was stopped. A repeat inside a repeat, such as (a+)+, is the usual cause.';
export const SLOW_ROBOTS =
  'This robots.txt takes too long to test, so it was stopped. Try fewer wildcards, or fewer URLs.';
