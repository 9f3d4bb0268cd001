import { LIMITS } from '../../src-shared/limits';

const UNTIDY = /[\t\n\f\r\0]| {2}/;

/** Collapses white space as `document.title` does. */
export const collapse = (text: string): string =>
  (UNTIDY.test(text) ? text.replace(/[\t\n\f\r ]+/g, ' ').replaceAll('\0', '\ufffd') : text).trim();

/** Text as it is stored: collapsed, and no longer than the limit. */
export function tidy(text: string): string {
  const collapsed = collapse(text);
  return collapsed.length > LIMITS.textLength ? collapsed.slice(0, LIMITS.textLength).toWellFormed() : collapsed;
}

/** The lower-case words of an attribute such as `rel`. */
export const keywords = (value: string | undefined): string[] => value?.toLowerCase().match(/\S+/g) ?? [];
