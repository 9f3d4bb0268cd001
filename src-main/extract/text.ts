import { LIMITS } from '../../src-shared/limits';

const UNTIDY = /[\t\n\f\r\0]| {2}/;
/** A single space is left alone, since replacing each with itself would take most of the time. */
const WHITE_SPACE = /[\t\n\f\r ]{2,}|[\t\n\f\r]/g;

/** Collapses white space as `document.title` does. */
export const collapse = (text: string): string =>
  (UNTIDY.test(text) ? text.replace(WHITE_SPACE, ' ').replaceAll('\0', '\ufffd') : text).trim();

/** Text as it is stored: collapsed, and no longer than the limit. */
export function tidy(text: string): string {
  const collapsed = collapse(text);
  return collapsed.length > LIMITS.textLength ? collapsed.slice(0, LIMITS.textLength).toWellFormed() : collapsed;
}

/** The lower-case words of an attribute such as `rel`. */
export const keywords = (value: string | undefined): string[] => value?.toLowerCase().match(/\S+/g) ?? [];
