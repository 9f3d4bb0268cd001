import type { Dispatcher } from 'undici';
import { visit, type Job } from '../crawl/visit';
import { createAgent } from '../fetch/agent';
import { createProxyAgent } from '../fetch/proxy-agent';
import type { Route } from './network';
import { expose, notify } from './rpc';

/** A thread serves one crawl, so one agent for each route does for all its jobs. */
const agents = new Map<Route, Dispatcher>();

function agentFor({ proxy = null, ...options }: Job): Dispatcher {
  if (!agents.has(proxy)) agents.set(proxy, proxy ? createProxyAgent(proxy, options) : createAgent(options));
  return agents.get(proxy)!;
}

const api = {
  /** With a `receipt`, the thread gives notice of it when the request is sent. */
  visit: (job: Job, receipt: number | undefined) =>
    visit(agentFor(job), job, receipt === undefined ? undefined : () => notify(receipt)),
};

export type VisitApi = typeof api;
expose(api);
