import type { RelatedKind } from '../../../src-shared/crawl/related-pages';
import type { PageOutcome } from '../../../src-shared/crawl/session';
import type { Document } from '../../extract/document';
import { LINK_FIELDS, type PackedLinks } from '../../extract/links';
import type { PackedText } from '../../extract/packed-text';
import type { Image } from '../../extract/resources';
import { contentTypeOf } from '../../fetch/headers';
import type { Response } from '../../fetch/send';
import { saveText } from '../content/texts';
import { nowInSeconds, type Db } from '../database';
import { encodeLinkLists, type LinkLists } from '../pages/link-lists';
import type { Dictionary } from './dictionary';

export interface PageRecord {
  id: number;
  response: Response;
  skipReason: string | null;
  redirectId: number | null;
  refreshId: number | null;
  /** The target of its redirect, or of its refresh if that has no delay. */
  hopId: number | null;
  /** Null when it cannot be told. */
  isIndexable: boolean | null;
  indexabilityReason: string | null;
  document?: Document;
  packedHtml?: Uint8Array;
  packedText?: PackedText;
}

export function outcomeOfStatus(status: number | null): PageOutcome {
  if (status === null) return 'failed';
  if (status >= 500) return 'server-error';
  if (status >= 400) return 'client-error';
  return status >= 300 ? 'redirect' : 'success';
}

function outcomeOf({ skipReason, response: { status, failure } }: PageRecord): PageOutcome {
  if (skipReason) return 'skipped';
  return failure ? 'failed' : outcomeOfStatus(status);
}

const rounded = (ms: number | null): number | null => (ms === null ? null : Math.round(ms));

/** One statement for many links costs a fraction of one for each. */
const LINKS_AT_ONCE = 50;
const LINK_INSERTS = Array.from({ length: LINKS_AT_ONCE + 1 }, (_, count) => {
  const rows = Array.from({ length: count }, (_, at) => `(@page, @first + ${at}, ?, ?, ?, ?)`);
  // With the default of ABORT, SQLite would save each page that the statement changes, to be able to undo it alone.
  return `INSERT OR FAIL INTO link_rows (source_id, position, target_id, anchor_id, fragment_id, place_id)
    VALUES ${rows.join()}`;
});

export class PageWriter {
  constructor(
    private readonly db: Db,
    private readonly dictionary: Dictionary,
  ) {}

  page(record: PageRecord): void {
    const { id, response, document, skipReason } = record;
    const { status, failure, headers } = response;
    const markup = document?.markup;
    const ifAnswered = <Value>(value: Value) => (status === null ? null : value);
    this.db.run(
      `UPDATE page_rows SET outcome = ?, status_code = ?, skip_reason = ?, error_kind = ?, error = ?, redirect_id = ?,
         refresh_id = ?, hop_id = ?, sets_cookie = ?, is_indexable = ?, indexability_reason = ?, word_count = ?, link_count = ?,
         size_bytes = ?, transferred_bytes = ?, response_time_ms = ?, fetched_at = ?, content_type = ?, content_hash = ?,
         title = ?, h1 = ?, meta_description = ?, canonical = ? WHERE id = ?`,
      outcomeOf(record),
      status,
      skipReason,
      failure?.kind,
      failure?.message,
      record.redirectId,
      record.refreshId,
      record.hopId,
      Number('set-cookie' in headers),
      record.isIndexable === null ? null : Number(record.isIndexable),
      record.indexabilityReason,
      markup?.content.wordCount,
      markup && markup.links.rows.length / LINK_FIELDS,
      response.sizeBytes,
      ifAnswered(response.transferredBytes),
      ifAnswered(rounded(response.totalMs)),
      skipReason ? null : nowInSeconds(),
      contentTypeOf(headers).type,
      markup?.content.hash,
      document?.title,
      document?.h1,
      document?.description,
      document?.canonical,
      id,
    );
    if (status === null) return;
    this.db.run(
      `INSERT INTO page_details
         (id, http_version, http_faults, connect_ms, first_byte_ms, load_delay_ms, signature, common_headers_id, own_headers, facts)
       VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
      id,
      response.httpVersion,
      response.faults?.join(' '),
      rounded(response.connectMs),
      rounded(response.firstByteMs),
      Math.round(response.loadDelayMs ?? 0) || null,
      markup?.content.signature,
      ...this.dictionary.headers(headers),
      document?.facts,
    );
    if (record.packedHtml) this.db.run('INSERT INTO page_html (id, zstd) VALUES (?, ?)', id, record.packedHtml);
    if (record.packedText) saveText(this.db, id, record.packedText);
  }

  /** `targetIds` holds the id of each of `links.targets`. */
  links(pageId: number, { texts, places, rows }: PackedLinks, targetIds: number[]): void {
    const textIds = texts.map(this.dictionary.text);
    const placeIds = places.map(this.dictionary.place);
    const total = rows.length / LINK_FIELDS;
    const lists: LinkLists = [[], [], [], []];
    const [targets, anchors, fragments, placesOfLinks] = lists;
    for (let at = 0; at < rows.length; at += LINK_FIELDS) {
      targets.push(targetIds[rows[at]!]!);
      anchors.push(textIds[rows[at + 1]!]!);
      fragments.push(texts[rows[at + 2]!] ? textIds[rows[at + 2]!]! : 0);
      placesOfLinks.push(placeIds[rows[at + 3]!]!);
    }
    for (let first = 0; first < total; first += LINKS_AT_ONCE) {
      const count = Math.min(LINKS_AT_ONCE, total - first);
      const values: unknown[] = [];
      for (let at = first; at < first + count; at++)
        values.push(targets[at], anchors[at], fragments[at] || null, placesOfLinks[at]);
      this.db.statement(LINK_INSERTS[count]!).run(...values, { page: pageId, first });
    }
    if (total) this.db.run('INSERT INTO link_lists (id, bytes) VALUES (?, ?)', pageId, encodeLinkLists(lists));
  }

  images(pageId: number, images: Image[]): void {
    const textId = (text: string | null) => (text === null ? null : this.dictionary.text(text));
    images.forEach(({ url, written, alt, path, width, height, flags }, position) => {
      this.db.run(
        `INSERT INTO image_rows (page_id, position, url_id, written_id, alt_id, path_id, width, height, flags)
         VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)`,
        pageId,
        position,
        url && this.dictionary.url(url).id,
        textId(written),
        textId(alt),
        textId(path),
        width,
        height,
        flags,
      );
    });
  }

  related(pageId: number, targetId: number, kind: RelatedKind): void {
    const sql = 'INSERT OR IGNORE INTO related_page_rows (source_id, target_id, kind) VALUES (?, ?, ?)';
    this.db.run(sql, pageId, targetId, kind);
  }

  resourceUse(pageId: number, urlId: number): void {
    this.db.run('INSERT INTO resource_uses (page_id, url_id) VALUES (?, ?)', pageId, urlId);
  }
}
