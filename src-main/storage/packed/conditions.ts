import { isAscii } from 'node:buffer';
import type { Cell, Column } from '../../../src-shared/tables/column';
import type { Condition } from '../../../src-shared/tables/query';
import { userRegex } from '../../../src-shared/text/user-regex';
import { decodedUrl, pathAndQuery, urlMatcher } from '../../../src-shared/urls/url-pattern';
import type { Catalogue } from '../tables/catalogue';
import { OPPOSITES, patternOf, urlFormFor } from '../tables/filter';
import { SLOW_REGEX, withinTime } from '../tables/time-limit';
import { bisect, placeOf, type Steps } from './arrays';
import type { Frame } from './frame';
import { ROWS_PER_PART } from './layouts';
import { negated, maskOf, maskAt, uniform, sumWhere, type Mask } from './masks';
import { pagesUnder } from './url-order';

/** SQLite turns numbers into text and back by rules of its own, so a condition that needs this is left to it. So are the pages' texts. */
export function isPackable(catalogue: Catalogue, condition: Condition): boolean {
  const { type, isNeverPacked } = catalogue.column(condition.column);
  if (isNeverPacked || condition.test === 'has-words') return false;
  if (condition.test === 'range') return type === 'number';
  if ('text' in condition) return type !== 'number' && type !== 'id';
  const wrong = type === 'number' ? 'string' : 'number';
  return !('values' in condition) || type === 'id' || condition.values.every((value) => typeof value !== wrong);
}

/** Returns a test that agrees with `FilterWriter`'s SQL. The caller deals with the conditions in `OPPOSITES`. */
function testOf(catalogue: Catalogue, condition: Condition): (value: Cell) => boolean {
  if ('values' in condition) {
    const values = new Set(condition.values);
    return (value) => values.has(value);
  }
  if (!('text' in condition)) return (value) => condition.test === 'empty' && (value ?? '') === '';
  if (condition.test === 'under') return (value) => value !== null && String(value).startsWith(condition.text);
  const column = catalogue.column(condition.column);
  const passes = textTest(column, condition);
  const { words } = column;
  if (!words) return (value) => passes(String(value ?? ''));
  return (value) => passes(String(value ?? '')) || passes(words[value ?? ''] ?? String(value ?? ''));
}

function textTest(column: Column, condition: Extract<Condition, { text: string }>): (text: string) => boolean {
  if (condition.test === 'matches' && column.type === 'url') return urlMatcher(condition.text, 'i');
  const { isPath, isUnescaped } = urlFormFor(column, condition);
  const pattern = userRegex(patternOf(condition), 'i');
  return (whole) => {
    const part = isPath ? pathAndQuery(whole) : whole;
    return pattern.test(isUnescaped ? decodedUrl(part) : part);
  };
}

/** Runs work under the time limit if the condition is a user's regular expression. */
function guarded(condition: Condition, work: () => void): void {
  if (condition.test === 'matches') withinTime(work, SLOW_REGEX, JSON.stringify([null, [condition.text]]));
  else work();
}

/** Which of a column's codes pass a condition. Undefined if that depends on the rows' text. */
function passingCodes(frame: Frame, condition: Condition): Mask | undefined {
  const opposite = OPPOSITES[condition.test];
  if (opposite) {
    const failing = passingCodes(frame, { ...condition, test: opposite } as Condition);
    return failing && negated(failing);
  }
  const { values, codeCount } = frame.coded(condition.column);
  if (frame.catalogue.isText(condition.column))
    return condition.test === 'empty' ? maskOf(codeCount).fill(1, 0, 2) : undefined;
  const passes = testOf(frame.catalogue, condition);
  const mask = maskOf(codeCount);
  mask[0] = Number(passes(null));
  if (!(values instanceof Float64Array)) {
    guarded(condition, () => values.forEach((value, at) => (mask[at + 1] = Number(passes(value)))));
  } else if (condition.test === 'range') {
    const { min = -Infinity, max = Infinity, below = Infinity } = condition;
    const codeAfter = (holds: (value: number) => boolean) => 1 + bisect(values.length, (at) => holds(values[at]!));
    mask.fill(
      1,
      codeAfter((value) => value < min),
      codeAfter((value) => value <= max && value < below),
    );
  } else if ('values' in condition) {
    for (const value of condition.values)
      if (typeof value === 'number' && placeOf(values, value) >= 0) mask[placeOf(values, value) + 1] = 1;
  }
  return mask;
}

/** Text that each passing value must hold, if there is any. */
function needleOf(condition: Condition): string {
  if ('values' in condition) return condition.values.length === 1 ? String(condition.values[0] ?? '') : '';
  return 'text' in condition && condition.test !== 'matches' ? condition.text : '';
}

const PARTS_PER_STEP = 25;
/** V8 gives a longer string fresh memory from the system, which costs as much as searching it. */
const PIECE_BYTES = 50_000;

/** A part of a column of text, as strings of whole rows. */
function inPieces(bytes: Buffer): string[] {
  const encoding = isAscii(bytes) ? 'latin1' : 'utf8';
  const pieces = [];
  for (let start = 0, end; start < bytes.length; start = end) {
    end = bytes.indexOf(0, start + PIECE_BYTES) + 1 || bytes.length;
    pieces.push(bytes.toString(encoding, start, end));
  }
  return pieces;
}

function* passingTexts(frame: Frame, condition: Condition): Steps<Mask> {
  const { column } = condition;
  const passes = testOf(frame.catalogue, condition);
  const needle = needleOf(condition);
  const finder = new RegExp(RegExp.escape(needle), 'gi');
  const urlForm = 'text' in condition && urlFormFor(frame.catalogue.column(column), condition);
  // For a plain "contains", a row that has the needle passes with no further test.
  const needleDecides = condition.test === 'contains' && urlForm && !urlForm.isPath;
  const mask = maskOf(frame.size);

  /**
   * Tests the rows in a text, and returns the number of the next row. With `usesNeedle`, one search finds the next row
   * that has the needle, which is far quicker than testing each row before it.
   */
  function testRows(text: string, row: number, usesNeedle: boolean): number {
    for (let start = 0, found = 0; start < text.length; row++) {
      finder.lastIndex = start;
      if (usesNeedle && found <= start) found = finder.test(text) ? finder.lastIndex : Infinity;
      const end = text.indexOf('\0', start);
      if (found <= end) mask[row] = Number((usesNeedle && needleDecides) || passes(text.slice(start, end)));
      start = end + 1;
    }
    return row;
  }

  function testPart(part: number): void {
    const bytes = frame.text(column, part);
    const texts = inPieces(bytes);
    // A needle that is compared with decoded URLs may be missing from the percent-encoded text.
    const needsDecoding = urlForm && urlForm.isUnescaped && bytes.includes('%');
    const usesNeedle = !!needle && !needle.includes('\0') && !needsDecoding;
    const last = texts.findLastIndex((text) => !usesNeedle || text.search(finder) >= 0);
    let row = part * ROWS_PER_PART;
    for (const text of texts.slice(0, last + 1)) row = testRows(text, row, usesNeedle);
  }

  const parts = Math.ceil(mask.length / ROWS_PER_PART);
  for (let first = 0; first < parts; first += PARTS_PER_STEP) {
    guarded(condition, () => {
      for (let part = first; part < Math.min(parts, first + PARTS_PER_STEP); part++) testPart(part);
    });
    yield first / parts;
  }
  // The stored text has an empty text for NULL, so the codes must tell the two apart.
  const nullPasses = passes(null);
  if (nullPasses !== passes('')) {
    const { codes } = frame.coded(column);
    for (let row = 0; row < codes.length; row++) if (codes[row] === 0) mask[row] = Number(nullPasses);
  }
  return mask;
}

/** The rows of a frame that meet a condition. Its column must be packed. */
export function* passingRows(frame: Frame, condition: Condition): Steps<Mask> {
  const opposite = OPPOSITES[condition.test];
  if (opposite) return negated(yield* passingRows(frame, { ...condition, test: opposite } as Condition));
  const { cache } = frame.crawl;
  const key = `${frame.name} ${JSON.stringify(condition)}`;
  if (condition.test === 'under' && frame.nameOf(condition.column) === 'pages.url' && cache.has('folders'))
    return cache.cached(key, () => pagesUnder(frame, condition.text));
  if (frame.catalogue.isText(condition.column) && condition.test !== 'empty')
    return yield* cache.cachedInSteps(key, () => passingTexts(frame, condition));
  return cache.cached(key, () => {
    const passing = passingCodes(frame, condition)!;
    const coded = frame.coded(condition.column);
    const count = sumWhere(passing, coded.counts);
    return count && count < frame.size ? maskAt(passing, coded.codes) : uniform(frame.size, count > 0);
  });
}

/** How many rows meet a condition, if that can be told without reading them. */
export function passingCount(frame: Frame, condition: Condition): number | undefined {
  const passing = passingCodes(frame, condition);
  return passing && sumWhere(passing, frame.coded(condition.column).counts);
}
