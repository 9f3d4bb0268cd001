import type { Dispatcher } from 'undici';
import { formatBytes, formatDuration } from '../../src-shared/text/format';
import { LIMITS } from '../../src-shared/limits';
import { ERROR_MARKER } from '../../src-shared/crawl/stored-errors';
import type { HttpFault } from '../../src-shared/crawl/http-faults';
import { decompress } from './decompress';
import { failureOf, FetchError, NOT_HTTP, refusedByBrowsers, type Failure } from './failure';
import { conflictIn, contentLengthOf, headerValues, tidyHeaders, type Headers } from './headers';
import { requestPath } from './request-path';
import { earliestArrival, watchForStalls } from './stalls';

/**
 * How much of a body to read. `whole` is all of it, `size` is its length and first bytes, and `none` is only the
 * headers. `stream` keeps what `size` does, and also passes every chunk to `onData`.
 */
export type BodyNeed = 'whole' | 'size' | 'none' | 'stream';

export interface Request {
  url: string;
  method: string;
  body?: Uint8Array;
  headers: Record<string, string>;
  timeout: number;
  /** When the timeout began, on the clock of `performance.now()`, if that was at an earlier try of this request. */
  startedAt?: number;
  maxBytes: number;
  /** Called for each response. If the request is made again, what `onData` was given before no longer counts. */
  need: (status: number, headers: Headers) => BodyNeed;
  /** Called as the request is written to its connection. */
  onSent?: () => void;
  onData?: (chunk: Buffer) => void;
}

/** A response without its body. If it has both a status and a failure, the body is incomplete. */
export interface Response {
  status: number | null;
  headers: Headers;
  failure: Failure | null;
  httpVersion: '1.1' | '2' | null;
  /** After decompression, for a body that was read whole; otherwise as the server sent or declared it. */
  sizeBytes: number | null;
  transferredBytes: number;
  connectMs: number;
  firstByteMs: number | null;
  totalMs: number;
  /** How much of `firstByteMs` may be due to the crawl's own load. The crawl sets it. */
  loadDelayMs?: number;
  /** What kept it from being read the usual way, if anything did. */
  faults?: HttpFault[];
}

export interface Sent {
  response: Response;
  body: Buffer;
  /** The error behind the response's failure, as undici or Node gave it. */
  error?: Error;
  /** The strict parser gave up on bytes that a browser may be able to read. */
  mayBeRepairable: boolean;
}

export const unanswered = (failure: Failure | null): Response => ({
  status: null,
  headers: {},
  failure,
  httpVersion: null,
  sizeBytes: null,
  transferredBytes: 0,
  connectMs: 0,
  firstByteMs: null,
  totalMs: 0,
});

const LATE_MS = 250;
const SAMPLE_BYTES = 1024;
/** Reading an unwanted body of this size is cheaper than opening a new connection. */
const WORTH_DRAINING = 128 * 1024;

export const tooLarge = (limit: number): Failure => ({
  kind: 'too-large',
  message: `Cut off at the limit of ${formatBytes(limit)}`,
});

/** undici would hand over the framing of a body as part of it, if "chunked" is not the last of its codings. */
const hasMisplacedChunks = (headers: Headers): boolean =>
  /chunked[ \t]*,(?!.*chunked$)/i.test(headerValues(headers, 'transfer-encoding').join());

interface Exchange extends Omit<Sent, 'body'> {
  raw: Buffer;
  need: BodyNeed;
}

function exchange(agent: Dispatcher, request: Request): Promise<Exchange> {
  const { promise, resolve } = Promise.withResolvers<Exchange>();
  const response = unanswered(null);
  const chunks: Buffer[] = [];
  const started = performance.now();
  const elapsed = () => performance.now() - started;
  let need: BodyNeed = 'none';
  let controller: Dispatcher.DispatchController | undefined;
  let ended = false;
  let hasBegun = false;
  let mayBeRepairable = false;
  const stopWatching = watchForStalls();

  function end(failure: Failure | null, error?: Error): void {
    if (ended) return;
    ended = true;
    clearTimeout(deadline);
    stopWatching();
    const raw = Buffer.concat(chunks);
    resolve({ response: { ...response, failure, totalMs: elapsed() }, raw, need, error, mayBeRepairable });
  }
  function abandon(failure: Failure | null): void {
    end(failure);
    controller?.abort(new Error('Abandoned'));
  }
  const expire = () =>
    abandon({ kind: 'timeout', message: `${ERROR_MARKER.timeout} ${formatDuration(request.timeout)}` });
  const timeLeft = request.timeout - (started - (request.startedAt ?? started));
  let deadline = setTimeout(
    () => {
      // A late timer means that this thread was busy with a huge page, and the answer may be waiting unread.
      if (elapsed() > Math.max(0, timeLeft) + LATE_MS) deadline = setTimeout(expire, request.timeout);
      else expire();
    },
    Math.max(0, timeLeft),
  );

  agent.dispatch(
    {
      origin: new URL(request.url).origin,
      path: requestPath(request.url),
      method: request.method,
      headers: request.headers,
      body: request.body,
    },
    {
      onRequestStart(requestController) {
        controller = requestController;
        if (ended) return abandon(null);
        response.connectMs = elapsed();
        request.onSent?.();
      },
      onResponseStarted() {
        hasBegun = true;
      },
      onResponseStart(requestController, status, rawHeaders) {
        if (status < 200) return;
        const headers = tidyHeaders(rawHeaders);
        const conflict = conflictIn(headers);
        if (conflict) return abandon(refusedByBrowsers(conflict).failure);
        mayBeRepairable = hasMisplacedChunks(headers);
        if (mayBeRepairable) return abandon(NOT_HTTP);
        response.status = status;
        response.headers = headers;
        // undici has no field for the protocol, but only its HTTP/1.1 parser gives the raw headers as a list.
        response.httpVersion = Array.isArray(requestController.rawHeaders) ? '1.1' : '2';
        response.firstByteMs = Math.max(0, earliestArrival() - started - response.connectMs);
        response.sizeBytes = contentLengthOf(response.headers) ?? null;
        if (request.method === 'HEAD') return;
        need = request.need(status, response.headers);
        if (need === 'none' && (response.sizeBytes ?? Infinity) > WORTH_DRAINING) abandon(null);
      },
      onResponseData(_, chunk) {
        if (ended) return;
        if (need === 'stream') request.onData?.(chunk);
        if (need === 'whole' || response.transferredBytes < SAMPLE_BYTES) chunks.push(chunk);
        response.transferredBytes += chunk.length;
        const sampled = response.transferredBytes >= SAMPLE_BYTES;
        const limit = need === 'stream' ? LIMITS.savedFileBytes : request.maxBytes;
        if (need === 'size' && sampled && (response.sizeBytes ?? 0) > WORTH_DRAINING) abandon(null);
        else if (response.transferredBytes > limit) abandon(tooLarge(limit));
      },
      onResponseEnd() {
        if (request.method !== 'HEAD') response.sizeBytes = response.transferredBytes;
        end(null);
      },
      onResponseError(_, reported) {
        const error = reported instanceof FetchError ? ((reported.cause as Error | undefined) ?? reported) : reported;
        // undici reports many faults in a head as a wrong Content-Length or a closed connection.
        const isInHead = hasBegun && response.status === null && failureOf(error).kind === 'reset';
        mayBeRepairable = isInHead || error.name === 'HTTPParserError';
        end(failureOf(reported), error);
      },
    },
  );
  return promise;
}

/** Makes one try of a request, follows no redirect, and never rejects: a failure is part of the response. */
export async function send(agent: Dispatcher, request: Request): Promise<Sent> {
  const { response, raw, need, error, mayBeRepairable } = await exchange(agent, request);
  const limit = need === 'whole' ? request.maxBytes : SAMPLE_BYTES;
  const coding = headerValues(response.headers, 'content-encoding').join(',');
  const { bytes, problem } = await decompress(raw.subarray(0, limit), coding, limit);
  if (need === 'whole') {
    response.sizeBytes = bytes.length;
    if (problem === 'cut') response.failure = tooLarge(limit);
    if (problem === 'corrupt') response.failure ??= { kind: 'encoding', message: 'The compressed body is damaged' };
  }
  return { response, body: bytes, error, mayBeRepairable };
}
