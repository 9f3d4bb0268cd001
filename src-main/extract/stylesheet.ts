import type { Resource } from './resources';

const COMMENT = /\/\*[^]*?(?:\*\/|$)/g;
const IMPORT = /@import\s*(?:url\(\s*)?(?:"([^"\n]*)"|'([^'\n]*)'|([^\s"'();@]+))/gi;
const FONT_FACE = /@font-face\s*\{[^}]*/gi;
const URL_VALUE = /url\(\s*(?:"([^"\n]*)"|'([^'\n]*)'|([^\s"'()]+))/gi;

/**
 * The stylesheets and fonts that some CSS names, unresolved. Background images are left out: a framework names
 * hundreds that no page shows, and a browser never asks for those.
 */
export function stylesheetReferences(source: string): Resource[] {
  const css = source.replace(COMMENT, '');
  const found = (text: string, pattern: RegExp, kind: Resource['kind']): Resource[] =>
    [...text.matchAll(pattern)]
      .map((match) => ({ url: match[1] ?? match[2] ?? match[3] ?? '', kind }))
      .filter(({ url }) => url);
  return [
    ...found(css, IMPORT, 'stylesheet'),
    ...(css.match(FONT_FACE) ?? []).flatMap((face) => found(face, URL_VALUE, 'font')),
  ];
}
