/** Before this, only an archive has anything to show, and it has entries to prove it. */
const FIRST_YEAR = 1990;
const YEARS_AHEAD = 5;
/** Years of the Persian and Islamic calendars are above this. */
const FIRST_ARCHIVE_YEAR = 1300;

const MONTH = '(?:0?[1-9]|1[0-2])(?![\\da-z])|(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)';
const TIME_KEY = '[?&;][^=&]{0,30}(?:date|datum|day|week|month|time|cal|start|from|ym)[^=&]{0,30}=';
const CALENDAR_WORD = /[ck]alend|agenda|(?<![a-z])(?:month|week|day)(?:[_-]?offset)?[/=]/i;

/** Each captures the year. A bare number is an id unless a word says otherwise. */
const DATES = [
  /[?&;](?:[^=&]{0,30}(?:year|jahr|annee|anno)[^=&]{0,30}|y|yr)=(\d{4})(?!\d)/i,
  new RegExp(`(?:[/=_:-]|%3A)(\\d{4})(?:[/_.-]|%2F)(?:w\\d|${MONTH})`, 'i'),
  /[/=_-](?:\d\d?|[a-z]{3,9})[.-]\d\d?[.-](\d{4})(?!\d)/i,
  new RegExp(`(?:${TIME_KEY}|[?&]m=)(\\d{4})(?:0[1-9]|1[0-2])(?:[0-3]\\d)?(?!\\d)`, 'i'),
  /(?:[ck]alend|agenda)[^?]{0,100}?[/-]((?:19|20)\d\d)(?:(?:0[1-9]|1[0-2])(?:[0-3]\d)?)?(?!\d)/i,
];
const UNIX_TIME = new RegExp(`${TIME_KEY}(-?\\d{9,10})(?:\\d{3})?(?!\\d)`, 'i');
/** A date that goes on to a name, as an article's URL does. */
const ENTRY = /\/\d{4}[/-]\d\d?(?:[/-]\d\d?)?[/-][^/?]{0,40}[a-z%]{2}[-_%]/i;

export const mentionsCalendar = (path: string): boolean => CALENDAR_WORD.test(path) && !/page/i.test(path);

/** The year of the date in a URL's path and query, if they hold one. */
export function yearIn(path: string): number | undefined {
  if (!/\d{4}/.test(path)) return undefined;
  const seconds = UNIX_TIME.exec(path)?.[1];
  if (seconds) return new Date(Number(seconds) * 1000).getUTCFullYear();
  for (const date of DATES) {
    const year = date.exec(path)?.[1];
    if (year) return Number(year);
  }
  return undefined;
}

/**
 * For a page at or past the edge of believable dates: which of its links go on to a year further out. Links within a
 * year are never cut, so ids that look like dates, such as /thread/4512/2, lose nothing.
 */
export function outwardInTime(
  path: string,
  linked: () => string[],
  thisYear: number,
): ((path: string) => boolean) | undefined {
  const year = yearIn(path);
  if (year === undefined) return undefined;
  if (year >= thisYear + YEARS_AHEAD) return (target) => (yearIn(target) ?? 0) > year;
  if (year > FIRST_YEAR) return undefined;
  const isArchive = year > FIRST_ARCHIVE_YEAR && linked().some((link) => ENTRY.test(link) && yearIn(link) === year);
  return isArchive ? undefined : (target) => (yearIn(target) ?? Infinity) < year;
}
