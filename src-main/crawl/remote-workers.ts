import type { WorkerStatus } from '../../src-shared/crawl/session';
import type { PageRenderer } from './rendering/render-task';

/** What the coordinator knows of workers on other machines, apart from the visitor that sends them its requests. */
export interface RemoteWorkers extends PageRenderer {
  /** In words that follow "Waiting for". It is null while some worker is at work. */
  readonly waitingFor: string | null;
  readonly statuses: WorkerStatus[];
  /** The coordinator sets it, so that no page is rendered during a pause. */
  isPaused: () => boolean;
}
