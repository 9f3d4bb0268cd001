import { legacyHookDecode } from '@exodus/bytes/encoding.js';
import { zstdCompressSync } from 'node:zlib';
import type { TlsInspection } from '../../../src-shared/audit/model';
import { LIMITS } from '../../../src-shared/limits';
import type { PageRule, RuleResult } from '../../../src-shared/page-rules/lines';
import { mayBeHtml, readDocument, type Document } from '../../extract/document';
import { packText, type PackedText } from '../../extract/packed-text';
import type { Resource } from '../../extract/resources';
import { readSitemap, type Sitemap } from '../../extract/sitemap';
import { challengeOf } from '../../extract/sniff';
import { stylesheetReferences } from '../../extract/stylesheet';
import { resolveHttp } from '../../extract/urls';
import type { HttpClient } from '../../fetch/client';
import { decompress } from '../../fetch/decompress';
import { escapeHeaderBytes, header, type Headers } from '../../fetch/headers';
import { tooLarge, type BodyNeed, type Response } from '../../fetch/send';
import { StagedDownload, type Downloaded } from '../../offline/download';

/**
 * Why a URL is requested, which decides how much of the response is read. `link` needs only the status, and `asset`
 * the size too. `file` is for the offline copy, and `embedded` is a request that a page makes in the browser.
 */
export type Purpose = 'page' | 'robots' | 'sitemap' | 'stylesheet' | 'asset' | 'link' | 'file' | 'embedded';

export interface Job {
  url: string;
  purpose: Purpose;
  method: string;
  body?: Uint8Array;
  /** Cookies, and the user's login and headers where those may go. */
  headers?: Record<string, string>;
  userAgent: string;
  timeout: number;
  allowPrivate: boolean;
  acceptUntrusted: boolean;
  storeHtml: boolean;
  storeText?: boolean;
  rules?: PageRule[];
  /** The folder to put the body in, if the offline copy wants it. */
  staging?: string;
  /** The URL of a proxy to go through. */
  proxy?: string | null;
  /** If true, an HTML page's body is returned too, so that it can be rendered. */
  keepsBody?: boolean;
  /** If given, this is read as the URL's response, and no request is made. */
  answer?: { response: Response; body: Uint8Array };
}

/** The plain, serialisable result of one request. */
export interface Visit {
  response: Response;
  /** Where a redirect leads. */
  location?: string;
  /** If the response is a bot challenge, the name of its vendor. */
  challenge?: string;
  document?: Document;
  packedHtml?: Uint8Array;
  packedText?: PackedText;
  body?: Uint8Array;
  /** One for each of the job's rules. */
  ruleResults?: (RuleResult | null)[];
  downloaded?: Downloaded;
  robots?: Uint8Array;
  sitemap?: Sitemap;
  resources?: Resource[];
  /** The details of a TLS connection to this host, if one was opened since the last visit. */
  inspection?: TlsInspection;
  /** The worker or the queue went away before there was a result, so the request must be made again. */
  wasLost?: true;
}

const REDIRECTS = new Set([301, 302, 303, 307, 308]);
const ACCEPT_PAGE = 'text/html,application/xhtml+xml,application/xml;q=0.9,*/*;q=0.8';
const MAX_BYTES: Partial<Record<Purpose, number>> = { robots: LIMITS.robotsBytes, sitemap: LIMITS.sitemapBytes };

function bodyNeed(purpose: Purpose, status: number, headers: Headers): BodyNeed {
  if (REDIRECTS.has(status) || purpose === 'link' || purpose === 'file') return 'none';
  if (purpose === 'embedded') return 'whole';
  if (purpose === 'page') return mayBeHtml(headers) ? 'whole' : 'size';
  if (status >= 300) return purpose === 'robots' ? 'whole' : 'none';
  return purpose === 'asset' ? 'size' : 'whole';
}

function readRedirect(url: string, response: Response): Visit {
  const written = header(response.headers, 'location');
  const location = written ? resolveHttp(escapeHeaderBytes(written), url) : undefined;
  const message = written ? 'The redirect leads to no http(s) URL' : 'The redirect has no Location';
  // Only a redirect's headers matter, so a failure to read its body is ignored.
  response.failure = location ? null : { kind: 'redirect', message };
  return { response, location };
}

async function visitSitemap(response: Response, body: Buffer): Promise<Visit> {
  // A sitemap file is often gzipped, whatever its name and headers say.
  const isGzip = body[0] === 0x1f && body[1] === 0x8b;
  const { bytes, problem } = await decompress(body, isGzip ? 'gzip' : '', LIMITS.sitemapBytes);
  if (problem === 'cut') response.failure = tooLarge(LIMITS.sitemapBytes);
  response.sizeBytes = bytes.length;
  return { response, sitemap: readSitemap(bytes, !response.failure && !problem) };
}

function answerTo(client: HttpClient, job: Job, download: StagedDownload | undefined, onSent?: () => void) {
  const { url, purpose, method, timeout, answer } = job;
  if (answer) return { response: answer.response, body: Buffer.from(answer.body) };
  return client.send({
    body: job.body,
    url,
    method,
    timeout,
    onSent,
    maxBytes: MAX_BYTES[purpose] ?? LIMITS.pageBytes,
    onData: download?.write,
    need: (status, headers) => download?.need(status, headers) ?? bodyNeed(purpose, status, headers),
    headers: {
      'user-agent': job.userAgent,
      accept: purpose === 'page' || purpose === 'link' ? ACCEPT_PAGE : '*/*',
      'accept-encoding': 'gzip, deflate, br, zstd',
      ...job.headers,
    },
  });
}

/** Makes one request and reads its answer. It touches no state of the crawl, so any thread can run it. */
export async function visit(client: HttpClient, job: Job, onSent?: () => void): Promise<Visit> {
  const { url, purpose } = job;
  const download = job.staging ? new StagedDownload(job.staging, url) : undefined;
  const { response, body } = await answerTo(client, job, download, onSent);
  const { status, headers } = response;
  const downloaded = download?.finish(response, body);
  if (status === null) return { response };
  if (REDIRECTS.has(status)) return readRedirect(url, response);
  // A small Buffer is a view of Node's shared pool. It is copied so that the whole pool is not sent to the other
  // thread.
  if (purpose === 'embedded') return { response, body: new Uint8Array(body) };
  if (purpose === 'page') {
    const { text, ...document } = readDocument(url, status, headers, body, job.storeText);
    return {
      response,
      document,
      downloaded,
      // Loaded only here, so that a crawl without rules never pays for the tree builder.
      ruleResults:
        job.rules?.length && document.markup
          ? (await import('../../extract/rules/fetched')).runOnFetched(job.rules, url, headers, body)
          : undefined,
      body: job.keepsBody && document.markup ? new Uint8Array(body) : undefined,
      challenge: document.challenge ?? undefined,
      packedHtml: job.storeHtml && document.markup ? zstdCompressSync(body) : undefined,
      packedText: text && packText(text),
    };
  }
  if (status >= 300) return { response, challenge: challengeOf(status, headers, body) };
  if (purpose === 'robots') return { response, robots: body };
  if (purpose === 'sitemap') return visitSitemap(response, body);
  if (purpose !== 'stylesheet') return { response, downloaded };
  const resources = stylesheetReferences(legacyHookDecode(body)).flatMap(({ url: href, kind }) => {
    const resolved = resolveHttp(href, url);
    return resolved ? { url: resolved, kind } : [];
  });
  return { response, resources };
}
