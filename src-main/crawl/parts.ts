import type { Session } from '../../src-shared/crawl/session';
import type { Resolver } from '../fetch/address-guard';
import { Copier } from '../offline/copier';
import type { Browser } from '../render/browser';
import { saveInspection } from '../storage/audit/observations';
import type { Db } from '../storage/database';
import { freshRobots, saveRobots } from '../storage/site/robots';
import type { ShutOutError } from './blocks/blocks';
import { copyRules } from './copying';
import { Waits } from './outages/waits';
import { Scheduler } from './pace/scheduler';
import type { PageFeed } from './page-feed';
import type { OriginalCrawl } from './plan';
import { ProgressKeeper } from './progress-keeper';
import { BatchWriter } from './queue/batch-writer';
import { Frontier } from './queue/frontier';
import { ResultRecorder } from './queue/result-recorder';
import { Retractions } from './queue/retractions';
import type { RemoteWorkers } from './remote-workers';
import { forRendering, PageRendering } from './rendering/page-rendering';
import { LocalRenderer } from './rendering/render-task';
import { Credentials, type Access } from './requests/credentials';
import { Requester } from './requests/requester';
import { Transport, type Visitor } from './requests/transport';
import { RobotsCache } from './robots/cache';
import { actionLinksFor } from './signed-in';
import { Scope } from './url-policy/scope';
import { UrlRules } from './url-policy/url-rules';

export interface RunOptions {
  resolver?: Resolver;
  access?: Access;
  feed?: PageFeed;
  /** If a browser is given, pages are rendered in it. */
  browser?: Browser;
  /** These render the pages, if the settings ask for that. */
  workers?: RemoteWorkers;
  original?: OriginalCrawl;
}

/** Makes the parts of one crawl and connects them. `onShutOut` is called if it gives up waiting for a site. */
export function assembleCrawl(
  db: Db,
  session: Session,
  visitor: Visitor,
  options: RunOptions,
  onShutOut: (error: ShutOutError) => void,
) {
  const { id, settings } = session;
  const { browser, workers, original } = options;
  const scheduler = new Scheduler(settings);
  const isPaused = () => scheduler.paused;
  if (workers) workers.isPaused = isPaused;
  if (browser || (workers && settings.headless)) visitor = forRendering(visitor, settings);
  const scope = new Scope(settings.scope);
  const credentials = new Credentials(options.access ?? {}, scope);
  const rules = new UrlRules(settings, scope, actionLinksFor(db, session, credentials, original));
  const copier = settings.save ? new Copier(db, session, copyRules(rules, scope)) : undefined;

  const batchWriter = new BatchWriter(db, () => scheduler.needsWork);
  const recorder = new ResultRecorder(db, id, settings, scope, rules, options.feed);
  const retractions = new Retractions(db, id, recorder, batchWriter);
  const frontier = new Frontier(recorder.pages, settings);

  const transport = new Transport(settings, scope, scheduler, visitor, credentials);
  transport.onInspection = (inspection) =>
    batchWriter.post(() => saveInspection(db, id, inspection, scope.hasHostOf(`https://${inspection.host}/`)));
  const robots = new RobotsCache(transport, {
    recall: (origin) => freshRobots(db, id, origin),
    mayRequest: (url) => rules.mayRequestHostOf(url) && !rules.actionRefusal(url),
    keep: (origin, record, file) => {
      if (!scope.hasHostOf(origin)) return;
      batchWriter.post(() => {
        saveRobots(db, id, origin, record);
        if (settings.mode === 'spider') for (const url of file.sitemaps(origin)) recorder.sitemaps.add(url, 'robots');
      });
    },
  });
  const requester = new Requester(settings, scope, rules, robots, transport);
  const renderer = browser ? new LocalRenderer(browser, settings, visitor, isPaused) : settings.headless && workers;
  const rendering = renderer ? new PageRendering(renderer, { settings, scope, rules, robots, transport }) : undefined;

  const waits = new Waits(db, session, transport, batchWriter, {
    isPaused,
    original,
    retract: (responses, bystanders) => retractions.retract(responses, bystanders),
    stop: onShutOut,
  });
  const progress = new ProgressKeeper(db, session, { recorder, frontier, scheduler, waits, copier, workers });
  return {
    db,
    session,
    scope,
    rules,
    copier,
    scheduler,
    batchWriter,
    recorder,
    retractions,
    frontier,
    transport,
    robots,
    requester,
    rendering,
    waits,
    progress,
  };
}

export type CrawlParts = ReturnType<typeof assembleCrawl>;
