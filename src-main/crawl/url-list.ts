import { parse } from 'csv-parse/sync';
import { parse as parseHost } from 'tldts';
import type { UrlList } from '../../src-shared/contract';
import { messageOf, SilkmapError } from '../../src-shared/errors';
import { formatBytes } from '../../src-shared/format';
import { LIMITS } from '../../src-shared/limits';
import { forMessage, parseStartUrl } from '../../src-shared/start-url';

interface Line {
  number: number;
  cells: string[];
}

const SEPARATORS = ['\t', ',', ';', '|'];
const URL_HEADER =
  /^(?:(?:page|full|landing page) )?(?:urls?|uri|address|loc|links?|pages?)$|^(?:top pages|landing page)$/i;
/** The separator is told from the top of the file. */
const SAMPLE_CHARACTERS = 64 * 1024;

const hasScheme = (cell: string): boolean => /^https?:\/\//i.test(cell);

/** Without a scheme, only a real host name tells a URL from a note or a file name. */
function looksLikeUrl(cell: string): boolean {
  if (hasScheme(cell)) return true;
  const hostname = /^(?:\/\/)?([^\s/:?#@,;|"]+)(?::\d+)?(?:[/?#]\S*)?$/.exec(cell)?.[1];
  if (!hostname) return false;
  const { isIcann, isIp, domain } = parseHost(hostname);
  return Boolean(isIp || (isIcann && domain)) || hostname === 'localhost' || hostname.endsWith('.test');
}

function splitLines(text: string): Line[] {
  return text.split(/\r\n?|\n/).map((line, index) => ({
    number: index + 1,
    cells: [
      line
        .trim()
        .replace(/^"(.*)"$/, '$1')
        .trim(),
    ],
  }));
}

function splitCells(text: string, delimiter: string): Line[] {
  const lines: Line[] = [];
  parse(text, {
    delimiter,
    record_delimiter: ['\r\n', '\n', '\r'],
    relax_column_count: true,
    relax_quotes: true,
    on_record: (cells, { lines: number }) => void lines.push({ number, cells: cells.map((cell) => cell.trim()) }),
  });
  return lines;
}

/**
 * How strongly the top of a file shows that `separator` parts its columns. Commas, semicolons and bars are legal
 * in URLs, so finding one in a line proves nothing by itself.
 */
function evidenceFor(separator: string, sample: string): 'sure' | 'maybe' | 'none' {
  const lines = sample.split(/\r\n?|\n/).filter((line) => line.trim());
  const rows = lines.map((line) => line.split(separator).map((cell) => cell.trim()));
  const isUrl = (cell: string) => looksLikeUrl(cell.replace(/^"|"$/g, ''));
  const data = rows.filter((cells) => cells.some(isUrl));
  const parted = data.filter((cells) => cells.length > 1);

  const above = rows.slice(0, rows.indexOf(data[0]!));
  const hasHeader = above.some(
    (cells) => cells.length > 1 && cells.some((cell) => URL_HEADER.test(cell.replaceAll('"', ''))),
  );
  if (hasHeader) return 'sure';
  if (!parted.length || (separator !== '\t' && parted.length * 2 <= data.length)) return 'none';
  const matchesHeader = above.at(-1)?.length === parted[0]!.length;
  const notOneUrl = (cells: string[]) =>
    !isUrl(cells[0]!) || cells.slice(1).some((cell) => /^$|[\s"]|^https?:/i.test(cell));
  if (separator === '\t' || matchesHeader || parted.some(notOneUrl)) return 'sure';
  const namesOneColumn = above.some((cells) => cells.length === 1 && URL_HEADER.test(cells[0]!.replaceAll('"', '')));
  return parted.length === data.length && !namesOneColumn ? 'maybe' : 'none';
}

function readLines(text: string): Line[] {
  const sample = text.length > SAMPLE_CHARACTERS ? text.slice(0, text.lastIndexOf('\n', SAMPLE_CHARACTERS)) : text;
  // Quoted cells are blanked, bar their start, so that the separators inside them are not counted.
  const outline = sample.replace(/"((?:[^"]|"")*)"/g, (_, cell: string) => `"${cell.split(/[\s,;|"]/, 1)[0]}"`);
  const verdicts = SEPARATORS.map((separator) => ({ separator, evidence: evidenceFor(separator, outline) }));
  const linesWith = (separator: string) => outline.split(/\r\n?|\n/).filter((line) => line.includes(separator)).length;
  const [sure] = verdicts
    .filter(({ evidence }) => evidence === 'sure')
    .sort((a, b) => linesWith(b.separator) - linesWith(a.separator));
  if (sure) return splitCells(text, sure.separator);
  const maybe = verdicts.find(({ evidence }) => evidence === 'maybe');
  if (!maybe) return splitLines(text);
  throw new SilkmapError(
    'usage',
    `Every URL in the list holds a "${maybe.separator}", which may be part of it or may start another column; ` +
      `add a header line ("URL", or "URL${maybe.separator}Other") to say which.`,
  );
}

/** The column that a header names, or else the one with the most URLs. */
function findColumn(lines: Line[]): { column: number; header: Line | undefined } {
  const counts: number[] = [];
  for (const { cells } of lines.slice(0, 1000)) {
    cells.forEach(
      (cell, column) => (counts[column] = (counts[column] ?? 0) + (hasScheme(cell) ? 2 : Number(looksLikeUrl(cell)))),
    );
  }
  const firstData = lines.findIndex(({ cells }) => cells.some(looksLikeUrl));
  const above = lines.slice(0, Math.max(0, firstData));
  const namedColumn = ({ cells }: Line) => cells.findIndex((cell, column) => counts[column] && URL_HEADER.test(cell));
  const named = above.findLast((line) => namedColumn(line) >= 0);
  if (named) return { column: namedColumn(named), header: named };
  const column = counts.reduce((best, count, each) => (count > counts[best]! ? each : best), 0);
  return { column, header: above.findLast(({ cells }) => cells.filter(Boolean).length > 1) };
}

function problemWith(cell: string): string | undefined {
  if (!looksLikeUrl(cell)) return cell ? 'not an http(s) URL' : 'no URL in the URL column';
  if (cell.includes('\ufffd')) return 'has characters that are not UTF-8; save the file as UTF-8';
  // After a "?", another URL may be a parameter's value.
  if (/\s{2}|\shttps?:\/\/|^[^?]*[,;|]https?:\/\//i.test(cell)) return 'holds more than one URL, or a URL and a note';
  try {
    return void parseStartUrl(cell);
  } catch (error) {
    return messageOf(error).replace(/^".*" (?:is )?|\.$/g, '');
  }
}

export function refuseLongList(bytes: number): void {
  if (bytes > LIMITS.urlListBytes)
    throw new SilkmapError('usage', `The URL list is over the limit of ${formatBytes(LIMITS.urlListBytes)}.`);
}

/** Reads a list of URLs as people save it: a line each, or one column of a spreadsheet's export. */
export function readUrlList(source: string): UrlList {
  refuseLongList(source.length);
  if (source.includes('\0'))
    throw new SilkmapError('usage', 'The URL list is not text; if it is a workbook, save it as CSV first.');
  let lines: Line[];
  try {
    lines = readLines(source.replace(/^\ufeff/, '')).filter(({ cells }) => cells.some(Boolean));
  } catch (error) {
    throw error instanceof SilkmapError
      ? error
      : new SilkmapError('usage', `The URL list is not valid CSV: ${messageOf(error)}.`);
  }

  const { column, header } = findColumn(lines);
  const urls = new Set<string>();
  const list: UrlList = { urls: [], leftOut: [], repeats: 0 };
  for (const line of lines) {
    if (line === header) continue;
    const cell = line.cells[column] ?? '';
    const reason = problemWith(cell);

    if (reason) list.leftOut.push({ line: line.number, text: forMessage(cell || line.cells.find(Boolean)!), reason });
    else if (urls.has(cell)) list.repeats++;
    else urls.add(cell);
  }
  return { ...list, urls: [...urls] };
}
