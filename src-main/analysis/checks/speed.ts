import { NOT_FOR_SEARCH } from '../../../src-shared/audit/page-types';
import { formatBytes, formatCount, formatDuration } from '../../../src-shared/text/format';
import { header, headerValues, type Headers } from '../../fetch/headers';
import { requestPath } from '../../fetch/request-path';
import { isTracker } from '../../extract/parties';
import { check } from '../audit/check';
import { IS } from '../site/url-index';
import { pathOf } from '../site/url-text';
import { resourcesChecked } from './needs';
import { SOURCES } from './sources';

const DAY_SECONDS = 86_400;
const TEXT = /^text\/|javascript|json|xml/;
const SERVICE_WORKER = /(?:^|[/.-])(?:sw|service-?worker)[^/]*\.js$/i;

const FAVICON = /\/(?:favicon|apple-touch-icon)[^/]*$|^\/(?:apple-)?icon\d*\.\w+$/i;
const PROGRAM = /\.(?:php|aspx?|ashx|cgi|jsp)$/i;
/** A version in the query, or a hash or a release number in the path. */
const VERSIONED =
  /[?&](?:(?:v|ver|version|rev|hash|id|t|ts)=[^&]|[\da-f]{6,}(?:&|$))|[/._~-](?=[a-z]*\d)[a-z\d]{8,}[./]|\d+\.\d+\.\d+/i;

const isEncoded = (headers: Headers) => !/^(?:identity)?$/i.test(header(headers, 'content-encoding') ?? '');

/** How long a browser may keep a response, in seconds; undefined where it is left to guess. */
function lifetime(headers: Headers): number | undefined {
  const control = headerValues(headers, 'cache-control').join();
  if (/no-store|no-cache/i.test(control)) return 0;
  const maxAge = /(?:^|[\s,])max-age="?(\d+)/i.exec(control)?.[1];
  if (maxAge) return Number(maxAge);
  const expires = header(headers, 'expires');
  return expires === undefined
    ? undefined
    : Math.max(0, (Date.parse(expires) - Date.parse(header(headers, 'date') ?? '')) / 1000 || 0);
}

export const SPEED = [
  check({
    id: 'slow-ttfb',
    severity: 'medium',
    title: 'Slow server response',
    why: 'Nothing can show until the first byte comes. It is one measurement, taken under the load of the crawl.',
    action: 'Reduce the server response time',
    how: 'Cache the page, or find the slow query behind it.',
    isOneFix: true,
    excusedOn: ['search', 'utility', 'attachment'],
    source: SOURCES.firstByte,
    dependsOn: [],
    timing: 'first-byte',
    thresholds: { milliseconds: { label: 'Longest wait for the first byte (ms)', value: 800 } },
    page({ firstByteMs, loadDelayMs }, _, limits) {
      if (!(firstByteMs! > limits.milliseconds)) return undefined;
      const isOwnLoad = firstByteMs! - (loadDelayMs ?? 0) <= limits.milliseconds;
      return {
        detail: `The first byte came after ${formatDuration(firstByteMs!)}`,
        excuse: isOwnLoad ? 'It may have waited behind the crawl’s other requests' : undefined,
      };
    },
  }),
  check({
    id: 'text-uncompressed',
    severity: 'medium',
    title: 'Text is sent uncompressed',
    why: 'Compression usually makes text several times smaller.',
    action: 'Enable compression for {pages}',
    how: 'Have the server or the CDN send HTML, CSS and JavaScript with Brotli or gzip.',
    task: 'server',
    source: SOURCES.compression,
    dependsOn: [],
    thresholds: { kilobytes: { label: 'Greatest size (kB)', value: 2 } },
    spansTemplates: true,
    url({ status, contentType, size, transferred, headersId }, { sharedHeaders }, limits) {
      if (transferred! < size! && contentType?.includes('html')) return undefined;
      const isLargeText =
        status === 200 &&
        size! > limits.kilobytes * 1000 &&
        TEXT.test(contentType ?? '') &&
        !contentType!.includes('/vnd.');
      return isLargeText && !isEncoded(sharedHeaders(headersId!)) && `${formatBytes(size!)} of ${contentType}`;
    },
    // Images and fonts are asked with HEAD, which many servers answer without compressing.
    resource: ({ kind, status, size, headers }, _, limits) =>
      (kind === 'script' || kind === 'stylesheet') &&
      status === 200 &&
      size! > limits.kilobytes * 1000 &&
      !isEncoded(headers) &&
      `${formatBytes(size!)} of ${kind}`,
  }),
  check({
    id: 'asset-short-cache',
    severity: 'low',
    title: 'Static file is cached briefly',
    why: 'Returning visitors wait for such files again, though their browser has them already.',
    action: 'Cache {urls} static files for longer',
    actionForOne: 'Cache {pages} for longer',
    how: 'Send Cache-Control: max-age=31536000 for a file whose URL changes with its content, and a week or more for other images and fonts.',
    task: 'server',
    isOneFix: true,
    source: SOURCES.caching,
    dependsOn: [],
    thresholds: { days: { label: 'Fewest days', value: 7 } },
    needs: [resourcesChecked],
    resource({ id, url, kind, status, contentType, headers }, { urls }, limits) {
      const isStatic = status === 200 && urls.is(id, IS.loaded) && !contentType?.includes('html');
      if (!isStatic || SERVICE_WORKER.test(pathOf(url)) || isTracker(url)) return undefined;
      const seconds = lifetime(headers);
      if ((seconds ?? 0) >= limits.days * DAY_SECONDS) return undefined;
      const detail =
        seconds === undefined
          ? 'It has no max-age or Expires'
          : `It may be kept for ${seconds ? formatDuration(seconds * 1000) : 'no time'}`;
      if (seconds === 0 && PROGRAM.test(pathOf(url))) return { detail, excuse: 'A program makes it for each request' };
      if (FAVICON.test(pathOf(url))) return { detail, excuse: 'No page waits for the favicon' };
      const mayChange = (kind === 'script' || kind === 'stylesheet') && !VERSIONED.test(requestPath(url));
      return {
        detail,
        excuse: mayChange ? 'Its URL has no version, so a long lifetime would leave visitors with old code' : undefined,
      };
    },
  }),
  check({
    id: 'dom-too-large',
    severity: 'low',
    title: 'DOM is very large',
    why: 'Each one costs memory and layout time, most of all on phones.',
    action: 'Reduce the DOM size',
    how: 'Split long pages, and build hidden menus only when they open.',
    excusedOn: NOT_FOR_SEARCH,
    source: SOURCES.domSize,
    dependsOn: [],
    thresholds: { elements: { label: 'Most elements', value: 1500 } },
    indexable: ({ facts }, _, limits) =>
      facts.element_count! > limits.elements && `${formatCount(facts.element_count!)} elements`,
  }),
];
