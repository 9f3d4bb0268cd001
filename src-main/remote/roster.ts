import { version } from '../../package.json';
import type { WorkerStatus } from '../../src-shared/crawl/session';
import { Stopwatch } from '../crawl/stopwatch';
import { greetingSchema, heartbeatSchema, type Heartbeat, type TaskKind } from './protocol';
import { SILENT_BEATS } from './task-board';

interface Member extends WorkerStatus {
  hasJoined: boolean;
  silentBeats: number;
  done: Record<TaskKind, { count: number; stopwatch: Stopwatch }>;
}

function parsed(message: string): unknown {
  try {
    return JSON.parse(message);
  } catch {
    return undefined;
  }
}

/** The workers that one run has heard from lately, and whether each may work for it. */
export class Roster {
  readonly #members = new Map<string, Member>();

  constructor(private readonly runId: string) {}

  get statuses(): WorkerStatus[] {
    return Array.from(this.#members.values(), ({ name, rate, renderRate, refusal }) => ({
      name,
      rate,
      renderRate,
      refusal,
    }));
  }

  get ids(): string[] {
    return [...this.#members.keys()];
  }

  get workingCount(): number {
    return [...this.#members.values()].filter(({ hasJoined, refusal }) => hasJoined && !refusal).length;
  }

  /** Takes a heartbeat. It gives none back for a worker of another version, whose heartbeats may have another form. */
  hear(
    message: string,
    needsPrivate: boolean,
  ): { id: string; refusal: string | null; heartbeat?: Heartbeat } | undefined {
    const json = parsed(message);
    const greeting = greetingSchema.safeParse(json).data;
    if (!greeting) return undefined;
    const { id, name } = greeting;
    const heartbeat = greeting.version === version ? heartbeatSchema.safeParse(json).data : undefined;
    const run = heartbeat?.runs[this.runId];
    let refusal = run?.problem ? `cannot start (${run.problem.replace(/\.$/, '')})` : null;
    if (!heartbeat) refusal = `runs Silkmap ${greeting.version}, and the crawl runs ${version}`;
    else if (needsPrivate && !heartbeat.allowsPrivate)
      refusal = 'needs --allow-private for a site at a private address';

    const tally = () => ({ count: 0, stopwatch: new Stopwatch(0) });
    const known = this.#members.get(id) ?? { rate: 0, renderRate: 0, done: { visits: tally(), renderings: tally() } };
    this.#members.set(id, { ...known, name, refusal, hasJoined: run !== undefined, silentBeats: 0 });
    return { id, refusal, heartbeat };
  }

  countResult(workerId: string, kind: TaskKind): void {
    const member = this.#members.get(workerId);
    if (member) member.done[kind].count++;
  }

  /** Call it once for each heartbeat. */
  beat(): void {
    for (const [id, member] of this.#members) {
      const rateOf = (kind: TaskKind) => member.done[kind].stopwatch.read(member.done[kind].count, false).rate;
      member.rate = rateOf('visits');
      member.renderRate = rateOf('renderings');
      if (++member.silentBeats > SILENT_BEATS) this.#members.delete(id);
    }
  }
}
