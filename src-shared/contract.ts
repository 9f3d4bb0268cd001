import { z } from 'zod';
import type { Outcome } from './errors';
import { PAGE_COLUMN_KEYS, REPORT_NAMES, type Row } from './reports';
import { PAGE_OUTCOME_KEYS, type PageCounts, type PageOutcome, type Session } from './session';
import { paceSchema, settingsSchema } from './settings';

export interface UrlList {
  urls: string[];
  /** Lines that hold no usable URL. Blank lines and repeats are not among them. */
  leftOut: { line: number; text: string; reason: string }[];
  repeats: number;
}

export type PageRow = Row & { id: number; outcome: PageOutcome };

const returning = <Output>() => ({
  from: <Input extends z.ZodType>(input: Input) => ({ input }) as { input: Input; output: Output },
});

const sessionId = z.int().positive();
const oneSession = z.strictObject({ sessionId });
const label = z.string('must be text').trim().max(100, 'must be at most 100 characters');
const projectName = label.min(1, 'must not be empty');
const pageColumn = z.enum(PAGE_COLUMN_KEYS);

/** Every call that a door can make. The window's client, the IPC gate and the HTTP routes all come from this. */
export const CALLS = {
  listSessions: returning<Session[]>().from(z.strictObject({})),
  getSession: returning<Session>().from(oneSession),
  startCrawl: returning<Session>().from(
    z.strictObject({
      urls: z.array(z.string()),
      settings: settingsSchema.prefault({}),
      project: projectName.optional(),
    }),
  ),
  /** A new session with the same start URLs, settings and project. */
  crawlAgain: returning<Session>().from(oneSession),
  setPace: returning<Session>().from(z.strictObject({ sessionId, pace: paceSchema })),
  labelSession: returning<Session>().from(
    z.strictObject({ sessionId, name: label.optional(), project: projectName.optional() }),
  ),
  renameProject: returning<null>().from(z.strictObject({ projectId: z.int().positive(), name: projectName })),
  pauseCrawl: returning<Session>().from(oneSession),
  stopCrawl: returning<Session>().from(oneSession),
  resumeCrawl: returning<Session>().from(oneSession),
  retryFailed: returning<Session>().from(oneSession),
  analyseSession: returning<Session>().from(oneSession),
  deleteSession: returning<null>().from(oneSession),
  readUrlList: returning<UrlList>().from(z.strictObject({ text: z.string() })),
  countPages: returning<PageCounts>().from(oneSession),
  listPages: returning<PageRow[]>().from(
    z.strictObject({
      sessionId,
      columns: z.array(pageColumn).max(PAGE_COLUMN_KEYS.length),
      outcome: z.enum(PAGE_OUTCOME_KEYS).optional(),
      sort: z.strictObject({ column: pageColumn, descending: z.boolean() }).optional(),
      offset: z.int().nonnegative().default(0),
      limit: z.int().min(1).max(1000).default(100),
    }),
  ),
};

export type CallName = keyof typeof CALLS;
export type CallInput<Name extends CallName> = z.input<(typeof CALLS)[Name]['input']>;
export type CheckedInput<Name extends CallName> = z.output<(typeof CALLS)[Name]['input']>;
export type CallOutput<Name extends CallName> = (typeof CALLS)[Name]['output'];

/** A report is a stream, so each door delivers it in its own way: a save dialog, a download, standard output. */
export const reportRequest = z.strictObject({ sessionId, report: z.enum(REPORT_NAMES) });
export type ReportRequest = z.output<typeof reportRequest>;

export type ApiEvent = { type: 'session'; session: Session } | { type: 'deleted'; sessionId: number };

/** What the window needs of a door. The preload provides it on the desktop, and HTTP in a browser. */
export interface Bridge {
  call(name: CallName, input: unknown): Promise<Outcome<unknown>>;
  /** Resolves to the saved file's path, or null when the user cancelled or the browser chooses the place. */
  saveReport(request: ReportRequest): Promise<Outcome<string | null>>;
  /** Returns a function that ends the subscription. */
  subscribe(listener: (event: ApiEvent) => void): () => void;
}
