import type { CrawledRow } from '../../storage/audit/input-rows';

/** The whole of a title, or a whole part of one, so that an article on the subject is left alone. */
const SAYS_NOT_FOUND =
  /(?:^|[|:–—-] )(?:(?:oops|whoops|sorry|error|404)\W*)*(?:404(?: error)?|(?:(?:the |this |that )?(?:page|file|product|article|topic) )?(?:not found|(?:can[’']?t|cannot|could not) be found|does(?: not|n[’']t) exist(?: yet)?)|nothing (?:found|here)|seite nicht gefunden|page (?:non trouvée|introuvable)|página no encontrada)[.!]?(?:$| [|:–—(-])/i;

/** With this many words, a page whose heading says "not found" is an article on the subject. */
export const NOT_FOUND_WORDS = 100;

/** The words with which a page says that it is not there: in its title, its first headings or its text. */
export function notFoundNoticeOn({ title, h1, facts }: CrawledRow, mostWords = NOT_FOUND_WORDS): string | undefined {
  if ((facts.main_word_count ?? 0) >= mostWords) return facts.not_found_text;
  const inContent = facts.headings?.filter(({ region, hidden }) => !region && !hidden) ?? [];
  const headings = [inContent[0]?.text, inContent.find(({ level }) => level > 1)?.text];
  return (
    [title, h1, ...headings].find((text) => text && SAYS_NOT_FOUND.test(text.slice(0, 200))) ?? facts.not_found_text
  );
}
