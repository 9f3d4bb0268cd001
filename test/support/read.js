import { readDocument } from '../../src-main/extract/document';
import { LINK_FIELDS } from '../../src-main/extract/links';

export const PAGE_URL = 'https://site.test/dir/page';

/** Reads a page as the crawler does, and unpacks the result. */
export function read(body, headers = {}, status = 200) {
  const document = readDocument(
    PAGE_URL,
    status,
    { 'content-type': 'text/html; charset=utf-8', ...headers },
    Buffer.from(body),
  );
  const { targets, texts, places, rows = [] } = document.markup?.links ?? {};
  const links = Array.from({ length: rows.length / LINK_FIELDS }, (_, index) => {
    const [target, text, fragment, place] = rows.slice(index * LINK_FIELDS);
    const [flags, region, rel, , path] = places[place].split('\n');
    return {
      url: targets[target],
      text: texts[text],
      fragment: texts[fragment],
      flags: Number(flags),
      region,
      rel,
      path,
    };
  });
  return { ...document, ...document.markup, links, facts: JSON.parse(document.facts) };
}
