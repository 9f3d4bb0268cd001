import { SKIP_REASONS } from '../../../src-shared/crawl/session';
import { folded } from '../../../src-shared/text/format';
import { numberIn } from '../../../src-shared/text/number-in';
import { pixelWidth, type SnippetLine } from '../../../src-shared/text/pixels';
import type { Cell } from '../../../src-shared/tables/column';
import { LINK_VERDICT } from '../../../src-shared/tables/values';
import { userRegex } from '../../../src-shared/text/user-regex';
import { decodedUrl, urlMatcher } from '../../../src-shared/urls/url-pattern';
import { countMainWords, measureBlocks } from '../../extract/block-sizes';
import { hashText } from '../../extract/words';
import { textFunctions } from '../content/functions';
import type { Db } from '../database';
import { Recent } from '../crawl/recent';
import { chainVerdict, statusText, urlVerdict } from './status';

const FILE_ENDING = /\.(?:css|m?js|json|xml|txt|gz|ico|jpe?g|png|gif|webp|avif|svg|woff2?|ttf|mp[34]|webm)$/i;

const pathEnd = (url: string): number => (url.includes('?') ? url.indexOf('?') : url.length);

/**
 * The entry of `folder` that a URL belongs to: a subfolder, or the page itself. A page gets a "#" at its end, which no
 * stored URL has, so that a folder's index page differs from the folder.
 */
function entryOf(url: string, folder: string): string {
  const slash = url.indexOf('/', folder ? folder.length : url.indexOf('//') + 2);
  return slash >= 0 && slash < pathEnd(url) ? url.slice(0, slash + 1) : `${url}#`;
}

export const folderDepth = (url: string): number => url.slice(0, pathEnd(url)).replace(/\/$/, '').split('/').length - 3;

/** What a text is sorted by: the text without letter case and accents, as in a dictionary. */
export const sortKey = (text: string): string => folded(text.normalize('NFD'))!.replace(/[\u0300-\u036f]/g, '');

/** The functions that the tables' SQL calls. */
export function addTableFunctions(db: Db): void {
  const patterns = new Recent<RegExp>(100_000);
  const urlPatterns = new Recent<(url: string) => boolean>(100_000);
  const functions = {
    status_text: statusText,
    url_verdict: urlVerdict,
    chain_verdict: chainVerdict,
    pixel_width: (text: string | null, line: SnippetLine) => (text === null ? null : pixelWidth(text, line)),
    folder_depth: folderDepth,
    folded,
    is_file_url: (url: string) => Number(FILE_ENDING.test(url.slice(0, pathEnd(url)))),
    number_in: (text: string | null) => (text === null ? null : numberIn(text)),
    sort_key: (text: Cell) => (typeof text === 'string' ? sortKey(text) : text),
    unescaped: (url: string | null) => url && decodedUrl(url),
    folder_entry: entryOf,
    ...textFunctions(),
    regexp: (source: string, value: Cell) =>
      Number(patterns.get(source, () => userRegex(source, 'i')).test(String(value ?? ''))),
    url_matches: (source: string, url: string | null) =>
      Number(urlPatterns.get(source, () => urlMatcher(source, 'i'))(url ?? '')),
  };
  for (const [name, work] of Object.entries(functions))
    db.sqlite.function(name, { deterministic: true }, work as (...values: unknown[]) => unknown);
}

/**
 * What the functions that packed columns use give for some fixed inputs. This is part of a pack's code version, so
 * changing a function's results makes the packs that used it stale.
 */
export function sampleFunctionResults(): unknown[] {
  const latin = Array.from({ length: 0x250 }, (_, code) => String.fromCodePoint(code)).join('');
  const text = `${latin} Ελληνικά Русский 日本語 😀`;
  return [
    [pixelWidth(text, 'title'), pixelWidth(text, 'description'), folded(text), sortKey(text)],
    ['https://a.test/', 'https://a.test/b/', 'https://a.test/b/c?d=/'].map(folderDepth),
    [null, 200, 999].map((status) => statusText(status, null, null)),
    ['unknown', ...Object.keys(SKIP_REASONS)].map((reason) => statusText(null, null, reason)),
    sampleVerdicts(),
    countMainWords(
      Buffer.from(measureBlocks([`p${text}`, 'pRepeated', 'aAn aside']).blockSizes),
      new Set([hashText('pRepeated')]),
    ),
  ];
}

function sampleVerdicts(): string[] {
  const statuses = [null, 301, 400, 401, 403, 404, 405, 406, 408, 410, 429, 430, 500, 503, 999];
  const failures = [null, 'dns', 'refused', 'reset', 'timeout', 'tls', 'redirect'];
  const urls = ['https://a.test/', 'https://a.test/login', 'https://a.test/cdn-cgi/'];
  const ofUrl = (url: string, isOnSite: number) =>
    statuses.flatMap((status) => failures.map((kind) => urlVerdict(status, kind, null, url, isOnSite, null, null)));
  return urls.flatMap((url) => [...ofUrl(url, 0), ...ofUrl(url, 1), chainVerdict(url, LINK_VERDICT.broken)]);
}
