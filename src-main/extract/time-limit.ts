import { createContext, Script } from 'node:vm';

const context = createContext();
const script = new Script('work()');

export const OVERRUN = Symbol('overrun');

/** Nothing but a script's timeout can break into a regular expression or a selector that has run away. */
export function within<Result>(timeout: number, work: () => Result): Result | typeof OVERRUN {
  try {
    return script.runInContext(Object.assign(context, { work }), { timeout }) as Result;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ERR_SCRIPT_EXECUTION_TIMEOUT') return OVERRUN;
    throw error;
  } finally {
    context.work = undefined;
  }
}
