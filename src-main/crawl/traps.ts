import { formatCount } from '../../src-shared/format';
import { LIMITS } from '../../src-shared/limits';

const MOST_SEGMENTS = 30;
const MOST_REPEATS_IN_A_ROW = 3;
const MOST_REPEATS = 5;
const MOST_ESCAPE_LAYERS = 4;

/** True if some run of segments, such as `a/b/`, comes more than three times in a row. */
function cycles(segments: string[]): boolean {
  for (let period = 1; period * (MOST_REPEATS_IN_A_ROW + 1) <= segments.length; period++) {
    let run = 0;
    for (let index = period; index < segments.length; index++) {
      run = segments[index] === segments[index - period] ? run + 1 : 0;
      if (run >= period * MOST_REPEATS_IN_A_ROW) return true;
    }
  }
  return false;
}

function mostRepeats(parts: string[]): number {
  const counts = new Map<string, number>();
  for (const part of parts) counts.set(part, (counts.get(part) ?? 0) + 1);
  return Math.max(0, ...counts.values());
}

/** Numbers repeat in honest paths: /2011/11/11/11/, or a file store's /0/0/0/0/. */
const isWord = (segment: string): boolean => !/^\d+$/.test(segment);

/**
 * Why a URL belongs to a space that has no end, if it does. It goes by the URL alone, so the same URLs are cut
 * off in whatever order a crawl meets them.
 */
export function trapReason(url: string): string | undefined {
  if (url.length > LIMITS.urlLength) return `The URL is longer than ${formatCount(LIMITS.urlLength)} characters`;
  const [path = '', ...queries] = url.slice(url.indexOf('/', 'https://'.length) + 1).split('?');
  const segments = path.split('/');
  if (segments.length > MOST_SEGMENTS) return `The path has more than ${MOST_SEGMENTS} segments`;
  const words = segments.filter(isWord);
  if (cycles(words) || mostRepeats(words) > MOST_REPEATS) return 'The path repeats itself';
  if (!queries.length) return undefined;

  const parameters = queries.flatMap((query) => query.split('&')).filter(Boolean);
  if (mostRepeats(parameters) > MOST_REPEATS_IN_A_ROW || queries.length > MOST_REPEATS)
    return 'The query repeats itself';
  return url.includes(`%${'25'.repeat(MOST_ESCAPE_LAYERS)}`)
    ? 'The query holds itself, escaped again and again'
    : undefined;
}

const folderOf = (url: string): string => url.slice(0, url.split('?', 1)[0]!.lastIndexOf('/') + 1);

/**
 * The links of a page that only lead to more copies of it. A server that answers every path with one page, whose
 * links are relative, makes `/a/b/a/c/…` without end, and too many of those repeat nothing for `trapReason` to stop.
 * The sign is a page that was reached by two of its own relative links, below folders that have all the same children.
 */
export function nestedCopies(url: string, targets: string[], isKnown: (url: string) => boolean): Set<string> {
  const folder = folderOf(url);
  const deeper = targets.filter((target) => target.startsWith(folder) && folderOf(target) !== folder);
  const relative = deeper.map((target) => target.slice(folder.length));
  let above = folder;
  for (let level = 0; level < 2; level++) {
    const step = relative.map(folderOf).find((each) => above.endsWith(`/${each}`));
    if (!step) return new Set();
    above = above.slice(0, -step.length);
    if (!relative.every((href) => isKnown(above + href))) return new Set();
  }
  return new Set(deeper);
}
