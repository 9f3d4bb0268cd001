import type { Agent } from 'undici';
import { visit, type Job } from '../crawl/visit';
import { createAgent } from '../fetch/agent';
import { expose, notify } from './rpc';

/** A thread serves one crawl, so one agent does for all its jobs. */
let agent: Agent | undefined;

const api = {
  /** With a `receipt`, the thread gives notice of it when the request is sent. */
  visit: (job: Job, receipt: number | undefined) =>
    visit((agent ??= createAgent(job)), job, receipt === undefined ? undefined : () => notify(receipt)),
};

export type VisitApi = typeof api;
expose(api);
