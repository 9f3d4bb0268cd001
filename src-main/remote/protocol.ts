/** What a crawl and its workers say to each other. docs/developers/architecture.md describes the whole exchange. */
import { z } from 'zod';
import type { Refusal } from '../../src-shared/crawl/rendering';
import type { Settings } from '../../src-shared/settings';
import type { RenderTask } from '../crawl/rendering/render-task';
import type { Job, Visit } from '../crawl/requests/visit';
import type { Connection } from '../fetch/route-client';
import type { BrowserRequest } from '../render/requests';

export const PREFIX = 'silkmap';
export const HEARTBEAT_MS = 1000;

export const HEARTBEATS = `${PREFIX}:workers`;
export const channelOfWorker = (workerId: string): string => `${PREFIX}:worker:${workerId}`;
export const channelOfRun = (runId: string): string => `${PREFIX}:run:${runId}`;

/** Each run has these BullMQ queues. A worker takes as many renderings as it has tabs, and more visits. */
export type TaskKind = 'visits' | 'renderings';
export const queueOf = (runId: string, kind: TaskKind | 'results'): string => `${runId}-${kind}`;

/** Every version must send these three, so that a crawl can refuse it by name. */
export const greetingSchema = z.object({
  id: z.string().max(100),
  name: z.string().max(200),
  version: z.string().max(100),
});

export const heartbeatSchema = greetingSchema.extend({
  publicKey: z.string(),
  allowsPrivate: z.boolean(),
  /** By the id of each run that it has joined: the tasks in hand, and why it cannot work on any. */
  runs: z.record(z.string(), z.object({ taskIds: z.array(z.string()), problem: z.string().optional() })),
});
export type Heartbeat = z.output<typeof heartbeatSchema>;

/** What a worker must know of a crawl. It holds no path, and no login. */
export interface Brief {
  site: string;
  settings: Settings;
  connection: Connection;
}

/** A crawl answers each heartbeat with one of the first three. */
export type ToWorker = { runId: string } & (
  | { type: 'invite'; crawlId: string; wrappedKey: string; sealedBrief: string }
  | { type: 'stay' }
  | { type: 'refuse'; reason: string }
  | { type: 'reply'; sealed: string }
  | { type: 'end' }
);

export type Task =
  { kind: 'visits'; job: Job; alone: boolean; tellsSent: boolean } | ({ kind: 'renderings' } & RenderTask);

export interface TaskResult {
  taskId: string;
  workerId: string;
  record: unknown;
}

/** The calls that a worker makes to the crawl in the middle of a task. */
export type CrawlCalls = {
  sent(taskId: string): void;
  /** Asks whether a page may make a request, and with which headers. */
  permit(taskId: string, request: BrowserRequest): Promise<Refusal | { job: Job; permitId: number }>;
  /** Reports the response, without its body. */
  fetched(permitId: number, visit: Visit): void;
};
