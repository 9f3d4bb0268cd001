import { z } from 'zod';

export type Method = 'GET' | 'POST' | 'PUT' | 'PATCH' | 'DELETE';

/** A path under /api. Each `:name` is a field of the input; the others come from a GET's query, or else from the body. */
export type RouteText = `${Method} ${string}`;

/**
 * How the REST API offers a call. A key may make it only if the input names something of the key's project and
 * nothing of another. That is judged by the fields' names, at any depth: `sessionId`, `projectId` and `project`, and
 * those that end in `SessionId`. Any other id must be looked up together with one of these.
 */
export interface Offer {
  routes: RouteText[];
  summary: string;
  /** The least that a caller must have: a read-only key, a full key, or the password. */
  needs: 'read' | 'full' | 'admin';
  /** It touches nothing that is stored, and so belongs to no project. */
  isStateless?: true;
  /** It sends requests. Its handler must keep them from private addresses unless `caller.mayReachPrivate`. */
  fetches?: true;
  /** Its answer is sent as plain text, or is a prepared export that is sent as its file, or is sent again as it changes. */
  sends?: 'text' | 'file' | 'events';
  /** Its body is a file, which its handler finds at `caller.file`. */
  takesFile?: true;
  /** What an input needs beside the ids in its path. The reference shows it, and the tests send it. */
  example?: object;
}

const offering =
  (needs: Offer['needs']) =>
  (routes: RouteText | RouteText[], summary: string, more?: Omit<Offer, 'routes' | 'summary' | 'needs'>): Offer => ({
    routes: [routes].flat(),
    summary,
    needs,
    ...more,
  });

export const reads = offering('read');
export const writes = offering('full');
/** For what is shared by all projects. */
export const administers = offering('admin');
export const windowOnly = (reason: string): Offer => ({ routes: [], summary: reason, needs: 'admin' });

/** Declares a call: `returning<Output>().from(inputSchema, offer)`. `npm run reference` makes a schema of `Output`. */
export const returning = <Output>() => ({
  from: <Input extends z.ZodType>(input: Input, offer: Offer) =>
    ({ input, offer }) as { input: Input; output: Output; offer: Offer },
});

export const rowId = z.int().positive();
export const sessionId = rowId;
export const oneSession = z.strictObject({ sessionId });

/** What a door says of whoever makes a call. */
export interface Caller {
  mayReachPrivate: boolean;
  /** A file that came with the call, at a path that the door vouches for, and what its user calls it. */
  file?: string;
  fileName?: string;
}

/** The window, the command line and the library, whose user could reach as much without Silkmap. */
export const LOCAL_CALLER: Caller = { mayReachPrivate: true };

type Declared = Record<string, { input: z.ZodType; output: unknown }>;

/** A function for each of a group of calls. */
export type Handlers<Calls extends Declared, More extends unknown[] = []> = {
  [Name in keyof Calls]: (
    input: z.output<Calls[Name]['input']>,
    ...more: More
  ) => Calls[Name]['output'] | Promise<Calls[Name]['output']>;
};
