import { z } from 'zod';
import type { CallInput, CallName, CallOutput } from '../../src-shared/calls/contract';
import { currentCrawlOf } from '../../src-shared/compare/lists';
import { isLive, type Session } from '../../src-shared/crawl/session';
import { SilkmapError } from '../../src-shared/errors';
import type { Query } from '../../src-shared/tables/query';

/** A call of the contract, which the engine authorises as it does an API key's. */
export type Call = <Name extends CallName>(name: Name, input: CallInput<Name>) => Promise<CallOutput<Name>>;

export interface Tool<Input extends z.ZodObject = z.ZodObject> {
  title: string;
  description: string;
  input: Input;
  run(call: Call, input: z.output<Input>): Promise<object>;
}

/** Ties the type of `run`'s input to the schema. */
export const tool = <Input extends z.ZodObject>(declaration: Tool<Input>): Tool => declaration;

export const crawlId = z.int().positive().optional().describe('From list_crawls. Default: the newest audited crawl.');
export const paging = {
  offset: z.int().nonnegative().default(0).describe('Give the `next_offset` of the answer before.'),
  limit: z.int().min(1).max(50).default(15),
};
export interface Paging {
  offset: number;
  limit: number;
}

export async function crawlOf(call: Call, id: number | undefined): Promise<Session> {
  if (id) return call('getSession', { sessionId: id });
  const newest = currentCrawlOf(
    (await call('listSessions', {})).filter(
      ({ analysedAt, status, isMigration }) => analysedAt && !isLive(status) && !isMigration,
    ),
  );
  if (!newest) throw new SilkmapError('not-found', 'There is no audited crawl yet.');
  return newest;
}

/** Without an audit, an empty list would read as a site with no faults. */
export async function auditedCrawlOf(call: Call, id: number | undefined, segment?: string) {
  const crawl = await crawlOf(call, id);
  const audit = await call('getAudit', { sessionId: crawl.id, segment });
  if (!audit) throw new SilkmapError('conflict', `Crawl ${crawl.id} is ${crawl.status}, and has no audit yet.`);
  return { crawl, audit, sessionId: crawl.id };
}

export const paged = <Row>(rows: Row[], total: number, { offset }: Paging) => ({
  total,
  next_offset: offset + rows.length < total ? offset + rows.length : undefined,
  rows,
});

export const pageOf = <Row>(all: Row[], wanted: Paging) =>
  paged(all.slice(wanted.offset, wanted.offset + wanted.limit), all.length, wanted);

export async function rowsOf(call: Call, query: Query, columns: string[], { offset, limit }: Paging) {
  const { total, rows } = (await call('listRows', { query, columns, offset, limit }))!;
  return paged(rows, total, { offset, limit });
}

export async function fixOf(call: Call, sessionId: number, key: string) {
  const fix = (await call('listFixes', { sessionId })).find((each) => each.key === key);
  if (!fix) throw new SilkmapError('not-found', `Crawl ${sessionId} has no fix with that key; see list_fixes.`);
  return fix;
}

export const briefly = ({ id, project, startUrl, status, startedAt, progress, message }: Session) => ({
  crawl_id: id,
  project,
  start_url: startUrl,
  status,
  started_at: startedAt,
  pages: progress.fetched,
  queued: progress.queued || undefined,
  message,
});
