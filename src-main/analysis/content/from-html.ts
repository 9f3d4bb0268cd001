import { noHeaderFacts } from '../../extract/directives';
import { readMarkup } from '../../extract/markup';
import { packText } from '../../extract/packed-text';
import { pagesWithOnlyHtml } from '../../storage/content/inputs';
import { saveText } from '../../storage/content/texts';
import type { Db } from '../../storage/database';
import { getPageHtml } from '../../storage/pages/detail';
import { getRawHtml } from '../../storage/pages/renderings';
import { raiseRevision } from '../../storage/tables/revisions';
import type { ReportPartProgress } from '../running/progress';
import { MainText } from './main-text';

const PAGES_AT_ONCE = 100;

/** Gives the pages of a crawl that stored HTML and no text their text, as the crawl would have. */
export function readTextFromHtml(db: Db, sessionId: number, reportProgress: ReportPartProgress): void {
  const ids = pagesWithOnlyHtml(db, sessionId);
  function textOf(pageId: number) {
    const sql =
      "SELECT url, content_type IS 'application/xhtml+xml' AS isXml FROM urls JOIN page_rows USING (id) WHERE id = ?";
    const { url, isXml } = db.get<{ url: string; isXml: number }>(sql, pageId)!;
    const read = (html: string) =>
      packText(readMarkup(html, { url, encoding: 'UTF-8', xml: !!isXml, readsText: true }, noHeaderFacts()).text!);
    const raw = getRawHtml(db, { sessionId, pageId });
    return { ...read(getPageHtml(db, { sessionId, pageId })!), rawZstd: raw ? read(raw).zstd : undefined };
  }
  for (let first = 0; first < ids.length; first += PAGES_AT_ONCE) {
    reportProgress(first / ids.length);
    const texts = ids.slice(first, first + PAGES_AT_ONCE).map((id) => [id, textOf(id)] as const);
    db.write(() => {
      for (const [id, text] of texts) saveText(db, id, text);
      raiseRevision(db, sessionId, 'text');
    });
  }
  // An audit learns the repeated blocks. This crawl's was made before it had any text, or it has had none since.
  const isLearnt = db.value("SELECT hashes <> '[]' FROM repeated_blocks WHERE session_id = ?", sessionId) === 1;
  const templateOf = (id: number) => db.value('SELECT template FROM page_labels WHERE id = ?', id);
  if (!isLearnt) MainText.learn(db, sessionId, templateOf);
}
