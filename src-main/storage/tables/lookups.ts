import type { Cell } from '../../../src-shared/tables/column';
import type { Db } from '../database';
import { verdictSql } from './status';
import { urlOf } from './table-sql';

/** An indexable page that is worth a place in a sitemap. */
export const DESERVES_LISTING = `p.is_indexable AND p.content_type IN ('text/html', 'application/xhtml+xml', 'application/pdf')`;

const EMPTY_TEXT = "(SELECT id FROM texts WHERE session_id = @sessionId AND text = '')";

const copiesOf = (column: string) => ({
  isPacked: true,
  columns: 'id, copies',
  fill: `SELECT folded(${column}), count(*) FROM page_rows WHERE session_id = @sessionId AND is_indexable AND ${column} <> ''
    GROUP BY 1 HAVING count(*) > 1`,
});

/**
 * Facts that come from a whole session, and so would cost too much to work out for each row. Each is a temporary
 * table, keyed by `session_id` and `id`, that is filled when a query names it and the session has changed. Those with
 * `isPacked` are stored in the crawl's pack instead, so they must read only that pack's sources.
 */
export const LOOKUPS: Record<string, { columns: string; fill: string; isPacked?: boolean }> = {
  lookup_titles: copiesOf('title'),
  lookup_descriptions: copiesOf('meta_description'),
  lookup_headings: copiesOf('h1'),
  lookup_total_rank: {
    isPacked: true,
    columns: 'id, total',
    fill: 'SELECT 0, total(pagerank) FROM page_rows JOIN page_metrics USING (id) WHERE session_id = @sessionId',
  },
  lookup_uses: {
    isPacked: true,
    columns: 'id, pages',
    fill: `SELECT url_id, count(*) FROM page_rows CROSS JOIN resource_uses ON page_id = id WHERE session_id = @sessionId
      GROUP BY url_id`,
  },
  lookup_images: {
    isPacked: true,
    columns: 'id, url_id, alt_id, counts',
    fill: `SELECT url_id, url_id, min(alt_id) FILTER (WHERE alt_id IS NOT ${EMPTY_TEXT}), json_array(count(DISTINCT page_id),
        count(*) FILTER (WHERE alt_id IS NULL), count(*) FILTER (WHERE alt_id = ${EMPTY_TEXT}),
        count(*) FILTER (WHERE width IS NULL OR height IS NULL))
      FROM page_rows CROSS JOIN image_rows ON page_id = id WHERE session_id = @sessionId AND url_id IS NOT NULL
      GROUP BY url_id`,
  },
  lookup_sitemap_alternates: {
    isPacked: true,
    columns: 'id, alternates',
    fill: `SELECT url_id, min(alternates) FROM sitemap_rows s CROSS JOIN sitemap_entries ON sitemap_id = s.id
      WHERE session_id = @sessionId AND alternates IS NOT NULL GROUP BY url_id`,
  },
  lookup_listed: {
    isPacked: true,
    columns: 'id',
    fill: 'SELECT DISTINCT url_id FROM sitemap_rows s CROSS JOIN sitemap_entries ON sitemap_id = s.id WHERE session_id = @sessionId',
  },
  lookup_arrivals: {
    isPacked: true,
    columns: 'id, source_ids',
    fill: `SELECT coalesce(redirect_id, refresh_id) AS target, json_group_array(id ORDER BY id) FROM page_rows
      WHERE session_id = @sessionId AND target IS NOT NULL GROUP BY target`,
  },
  lookup_coverage: {
    columns: 'id, sitemap_id, lastmod',
    fill: `SELECT id, min(sitemap_id), lastmod FROM (
        SELECT url_id AS id, sitemap_id, lastmod FROM sitemap_rows s CROSS JOIN sitemap_entries ON sitemap_id = s.id
        WHERE session_id = @sessionId
        UNION ALL SELECT id, NULL, NULL FROM page_rows p WHERE session_id = @sessionId AND ${DESERVES_LISTING}
      ) GROUP BY id`,
  },
  lookup_chains: {
    isPacked: true,
    columns: 'id, chain, final_id, is_loop, verdict',
    fill: `WITH chains AS MATERIALIZED (
        SELECT page_id, (SELECT json_group_array(json_remove(value, '$.headers')) FROM json_each(chain_data)) AS chain
        FROM redirect_chains WHERE session_id = @sessionId
      ), ends AS MATERIALIZED (
        SELECT page_id, chain, chain ->> '$[#-1].status_code' AS status,
          (SELECT count(DISTINCT value ->> 'url') < count(*) FROM json_each(chain)) AS repeats,
          (SELECT id FROM urls WHERE session_id = @sessionId AND url = chain ->> '$[#-1].url') AS final_id,
          (WITH RECURSIVE hop (id) AS (SELECT page_id UNION SELECT hop_id FROM hop JOIN page_rows USING (id))
            SELECT id FROM hop LEFT JOIN page_rows USING (id) WHERE id IS NOT NULL AND hop_id IS NULL) AS end_id
        FROM chains
      )
      SELECT page_id, chain, final_id, repeats AND (status BETWEEN 300 AND 399 OR end_id IS NULL) AS is_loop,
        chain_verdict(${urlOf('end_id')}, iif(t.id IS NULL, ${verdictSql({ nonPage: 'c' })}, ${verdictSql({ page: 't' })}))
      FROM ends LEFT JOIN page_rows t ON t.id = end_id LEFT JOIN non_page_urls c ON c.url_id = end_id AND c.is_resource = 0`,
  },
  lookup_redirect_sources: {
    isPacked: true,
    columns: 'id, source_id',
    fill: `SELECT target_id, min(source_id) FROM page_rows p CROSS JOIN link_rows ON source_id = p.id
      WHERE session_id = @sessionId
        AND +target_id IN (SELECT id FROM page_rows WHERE session_id = @sessionId AND hop_id IS NOT NULL)
      GROUP BY target_id`,
  },
};

export const PACKED_LOOKUPS = Object.keys(LOOKUPS).filter((name) => LOOKUPS[name]!.isPacked);

/** The "+" drops the id's affinity, which would keep SQLite from using the lookup's key. */
export const lookUp = (lookup: string, column: string, id: string): string =>
  `(SELECT ${column} FROM ${lookup} WHERE session_id = @sessionId AND id = +${id})`;

const shortName = (lookup: string) => lookup.replace('lookup_', '');

/** The same SQL, reading its lookups from a pack. */
export const withPackedLookups = (sql: string, packId: number): string =>
  sql.replace(/\blookup_\w+/g, (name) => {
    if (!LOOKUPS[name]?.isPacked) return name;
    const columns = LOOKUPS[name].columns.split(', ').map((column, at) => (at ? `value_${at} AS ${column}` : column));
    return `(SELECT @sessionId AS session_id, ${columns.join()} FROM packed_lookups
      WHERE pack_id = ${packId} AND name = '${shortName(name)}')`;
  });

const ROWS_AT_ONCE = 5000;

export function* packLookupRows(db: Db, packId: number, lookup: string, rows: Cell[][]): Generator<number> {
  const sql = `INSERT INTO packed_lookups (pack_id, name, id, value_1, value_2, value_3, value_4)
   SELECT ?, ?, value ->> 0, value ->> 1, value ->> 2, value ->> 3, value ->> 4
    FROM json_each(?)`;
  for (let first = 0; first < rows.length; first += ROWS_AT_ONCE) {
    db.write(() => db.run(sql, packId, shortName(lookup), JSON.stringify(rows.slice(first, first + ROWS_AT_ONCE))));
    yield 0;
  }
}

/** Stores a lookup in a pack. It is first worked out in a temporary table, so that no other writer has to wait. */
export function* packLookup(db: Db, sessionId: number, packId: number, lookup: string): Generator<number> {
  const { columns, fill } = LOOKUPS[lookup]!;
  db.sqlite.exec(`DROP TABLE IF EXISTS temp.keeping; CREATE TEMP TABLE keeping (${columns})`);
  const { changes } = db.sqlite.prepare(`INSERT INTO keeping ${fill}`).run({ sessionId });
  const read = db.sqlite.prepare(`SELECT * FROM keeping WHERE rowid > ? LIMIT ${ROWS_AT_ONCE}`).raw();
  for (let done = 0; done < changes; done += ROWS_AT_ONCE)
    yield* packLookupRows(db, packId, lookup, read.all(done) as Cell[][]);
  yield 0;
}
