import { join, resolve } from 'node:path';
import type { z } from 'zod';
import {
  CALLS,
  reportRequest,
  type ApiEvent,
  type CallInput,
  type CallName,
  type CallOutput,
  type CheckedInput,
} from '../../src-shared/contract';
import { outcomeOf, SilkmapError, type Outcome } from '../../src-shared/errors';
import { reportFileName, type ReportName, type Row } from '../../src-shared/reports';
import type { Session } from '../../src-shared/session';
import type { Network } from '../threads/network';
import { Thread } from '../threads/rpc';
import type { StoreApi } from '../threads/store-thread';
import { Runs } from './runs';

type ReportBatch = ReturnType<StoreApi['reportBatch']>;

export interface Report {
  name: ReportName;
  fileName: string;
  batches: AsyncIterable<Row[]>;
}

function checked<Schema extends z.ZodType>(schema: Schema, input: unknown): z.output<Schema> {
  const result = schema.safeParse(input);
  if (result.success) return result.data;
  const { path, message } = result.error.issues[0]!;
  throw new SilkmapError(
    'usage',
    `${path.join('.') || 'The input'}${message.startsWith('must') ? ' ' : ': '}${message}.`,
  );
}

/** Implements the contract for all three doors. The work is done on threads, so the caller's thread never waits. */
export class Engine {
  readonly #listeners = new Set<(event: ApiEvent) => void>();
  readonly #store: Thread<StoreApi>;
  readonly #runs: Runs;
  /** Started on first use. It has a thread to itself so that a slow query never holds up a pause or a stop. */
  #reader: Thread<StoreApi> | undefined;

  private constructor(
    readonly database: string,
    private readonly threadsFolder: string,
    network: Network,
  ) {
    this.#store = this.#storeThread();
    this.#runs = new Runs(database, threadsFolder, network, this.#store, (session) =>
      this.#emit({ type: 'session', session }),
    );
  }

  /** `threadsFolder` holds the built thread files. */
  static async open(database: string, threadsFolder: string, network: Network = {}): Promise<Engine> {
    const engine = new Engine(resolve(database), threadsFolder, network);
    try {
      await engine.#store.call('open');
    } catch (error) {
      await engine.#store.terminate();
      throw error;
    }
    // What is left of them is picked up again at the next start.
    engine.#store.call('finishDeletions').catch(() => undefined);
    return engine;
  }

  readonly #handlers: { [Name in CallName]: (input: CheckedInput<Name>) => Promise<CallOutput<Name>> } = {
    listSessions: () => this.#store.call('listSessions'),
    getSession: ({ sessionId }) => this.#store.call('getSession', sessionId),
    startCrawl: async ({ urls, settings, project }) =>
      this.#runs.start(await this.#store.call('create', urls, settings, project)),
    crawlAgain: async ({ sessionId }) => this.#runs.start(await this.#store.call('createAgain', sessionId)),
    setPace: ({ sessionId, pace }) => this.#runs.setPace(sessionId, pace),
    labelSession: async ({ sessionId, ...labels }) => {
      await this.#store.call('label', sessionId, labels);
      return this.#runs.announce(sessionId);
    },
    renameProject: async ({ projectId, name }) => {
      await this.#store.call('renameProject', projectId, name);
      return null;
    },
    pauseCrawl: ({ sessionId }) => this.#runs.setPaused(sessionId, true),
    stopCrawl: ({ sessionId }) => this.#runs.stop(sessionId),
    resumeCrawl: ({ sessionId }) =>
      this.#runs.has(sessionId) ? this.#runs.setPaused(sessionId, false) : this.#reopen(sessionId, false),
    retryFailed: ({ sessionId }) => this.#reopen(sessionId, true),
    analyseSession: ({ sessionId }) => this.#runs.analyse(sessionId),
    deleteSession: async ({ sessionId }) => {
      if (this.#runs.has(sessionId)) await this.#runs.stop(sessionId);
      await this.#store.call('delete', sessionId);
      this.#emit({ type: 'deleted', sessionId });
      return null;
    },
    readUrlList: ({ text }) => this.#reading().call('readUrlList', text),
    countPages: ({ sessionId }) => this.#reading().call('countPages', sessionId),
    listPages: (input) => this.#reading().call('listPages', input),
  };

  async call<Name extends CallName>(name: Name, input: CallInput<Name>): Promise<CallOutput<Name>> {
    return this.#handlers[name](checked(CALLS[name].input, input) as CheckedInput<Name>);
  }

  /** For a door whose caller cannot be trusted to know the contract. It never rejects. */
  answer(name: unknown, input: unknown): Promise<Outcome<unknown>> {
    return outcomeOf(() => {
      if (typeof name !== 'string' || !Object.hasOwn(CALLS, name))
        throw new SilkmapError('not-found', 'There is no such call.');
      return this.call(name as CallName, input as CallInput<CallName>);
    });
  }

  async report(input: unknown): Promise<Report> {
    const request = checked(reportRequest, input);
    const { startUrl } = await this.call('getSession', { sessionId: request.sessionId });
    const reader = this.#reading();
    async function* batches() {
      for (let cursor: ReportBatch['next'] = [0, 0]; cursor;) {
        const batch: ReportBatch = await reader.call('reportBatch', request, cursor);
        yield batch.rows;
        cursor = batch.next;
      }
    }
    return { name: request.report, fileName: reportFileName(startUrl, request.report), batches: batches() };
  }

  /** Resolves when this process's run of a session is over. */
  ended(sessionId: number): Promise<Session> {
    return this.#runs.ended(sessionId);
  }

  subscribe(listener: (event: ApiEvent) => void): () => void {
    this.#listeners.add(listener);
    return () => void this.#listeners.delete(listener);
  }

  /** Stops this process's crawls, so that each can be resumed, and ends its threads. */
  async close(): Promise<void> {
    await this.#runs.stopAll();
    await this.#reader?.terminate();
    await this.#store.call('close').catch(() => undefined);
    await this.#store.terminate();
  }

  async #reopen(sessionId: number, retry: boolean): Promise<Session> {
    await this.#store.call('reopen', sessionId, retry);
    return this.#runs.start(sessionId);
  }

  #reading(): Thread<StoreApi> {
    if (this.#reader && !this.#reader.isDead) return this.#reader;
    const reader = (this.#reader = this.#storeThread());
    reader.call('open').catch(() => reader.terminate());
    return reader;
  }

  #storeThread(): Thread<StoreApi> {
    return new Thread(join(this.threadsFolder, 'store-thread.cjs'), { workerData: this.database });
  }

  #emit(event: ApiEvent): void {
    for (const listener of this.#listeners) listener(event);
  }
}
