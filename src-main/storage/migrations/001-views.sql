-- The public views. They must run in the stock sqlite3 3.40, and none may lose or rename a column.
-- Joins to urls repeat the session: that lets a query which joins two views by URL use the index on urls.

CREATE VIEW crawl_sessions AS
SELECT id, name, (SELECT name FROM projects WHERE id = project_id) AS project, status, config, start_url, message,
  started_at, finished_at, analysed_at
FROM sessions WHERE NOT is_deleted;

CREATE VIEW pages AS
SELECT p.session_id, p.id, u.url, p.outcome, p.status_code, p.error, p.error_kind, p.skip_reason,
  (SELECT url FROM urls WHERE id = p.redirect_id) AS redirect_url,
  p.content_type, p.depth, p.title, p.meta_description, p.h1, p.canonical, p.is_indexable, p.indexability_reason,
  p.word_count, p.link_count, p.content_hash, p.response_time_ms, p.size_bytes, p.transferred_bytes,
  strftime('%Y-%m-%dT%H:%M:%SZ', p.fetched_at, 'unixepoch') AS fetched_at,
  d.http_version, d.connect_ms, d.first_byte_ms,
  json_patch((SELECT text FROM texts WHERE id = d.common_headers_id), d.own_headers) AS headers,
  d.facts AS seo_data
FROM page_rows p JOIN urls u ON u.id = p.id AND u.session_id = p.session_id LEFT JOIN page_details d ON d.id = p.id;

CREATE VIEW links AS
SELECT p.session_id, l.source_id AS source_page_id, l.position, u.url AS target_url,
  (SELECT text FROM texts WHERE id = l.fragment_id) AS fragment,
  (SELECT text FROM texts WHERE id = l.anchor_id) AS anchor_text,
  nullif(c.rel, '') AS rel, nullif(c.target, '') AS target, u.is_internal, c.flags & 1 AS is_followed, c.region, c.path,
  c.flags & 2 > 0 AS is_hidden, c.flags & 4 > 0 AS in_noscript, c.flags & 8 > 0 AS has_image, c.flags & 16 > 0 AS is_labelled
FROM page_rows p JOIN link_rows l ON l.source_id = p.id
  JOIN urls u ON u.id = l.target_id AND u.session_id = p.session_id LEFT JOIN link_places c ON c.id = l.place_id;

CREATE VIEW images AS
SELECT p.session_id, i.page_id, i.position,
  coalesce((SELECT url FROM urls WHERE id = i.url_id), (SELECT text FROM texts WHERE id = i.written_id)) AS src,
  (SELECT text FROM texts WHERE id = i.alt_id) AS alt_text, i.width, i.height,
  (SELECT text FROM texts WHERE id = i.path_id) AS path,
  i.flags & 1 > 0 AS is_hidden, i.flags & 2 > 0 AS in_noscript, i.flags & 4 > 0 AS is_labelled,
  i.flags & 8 > 0 AS is_presentational, i.flags & 16 > 0 AS has_srcset, i.flags & 32 > 0 AS is_lazy,
  i.flags & 64 > 0 AS has_aspect_ratio
FROM page_rows p JOIN image_rows i ON i.page_id = p.id;

CREATE VIEW resources AS
SELECT c.session_id, u.url, c.kind, c.status_code, c.error, c.error_kind, c.skip_reason, c.size_bytes, c.content_type,
  c.response_time_ms, c.hops AS chain_data,
  json_patch((SELECT text FROM texts WHERE id = c.common_headers_id), c.own_headers) AS headers
FROM checks c JOIN urls u ON u.id = c.url_id AND u.session_id = c.session_id WHERE c.is_resource = 1;

CREATE VIEW page_resources AS
SELECT u.session_id, r.page_id, u.url FROM resource_uses r JOIN urls u ON u.id = r.url_id;

CREATE VIEW external_urls AS
SELECT c.session_id, u.url, c.status_code, c.error, c.error_kind, c.skip_reason, c.content_type, c.response_time_ms,
  c.hops AS chain_data
FROM checks c JOIN urls u ON u.id = c.url_id AND u.session_id = c.session_id WHERE c.is_resource = 0;

-- Follows the pages' own rows. Where a chain leaves the site, the check of that external URL has the rest of it.
CREATE VIEW redirect_chains AS
SELECT origin.session_id, origin.id AS page_id, (
  WITH RECURSIVE hop (id, step, seen) AS (
    SELECT origin.id, 0, ','
    UNION ALL
    SELECT p.redirect_id, step + 1, seen || hop.id || ',' FROM hop JOIN page_rows p ON p.id = hop.id
    WHERE p.redirect_id IS NOT NULL AND step <= 20 AND NOT instr(seen, ',' || hop.id || ',')
  )
  SELECT json_group_array(json(entry)) FROM (
    SELECT coalesce(onward.value, json_object(
      'url', u.url,
      'status_code', coalesce(p.status_code, c.status_code),
      'headers', json_patch(coalesce(t.text, '{}'), coalesce(d.own_headers, c.own_headers, '{}'))
    )) AS entry
    FROM hop JOIN urls u ON u.id = hop.id
      LEFT JOIN page_rows p ON p.id = hop.id
      LEFT JOIN page_details d ON d.id = hop.id
      LEFT JOIN checks c ON c.url_id = hop.id AND c.is_resource = 0
      LEFT JOIN texts t ON t.id = coalesce(d.common_headers_id, c.common_headers_id)
      LEFT JOIN json_each(c.hops) onward
    ORDER BY step, onward.key
  )
) AS chain_data
FROM page_rows origin WHERE origin.redirect_id IS NOT NULL;

CREATE VIEW page_link_metrics AS
SELECT p.session_id, m.id AS page_id, m.inbound_count, m.inlink_count, m.pagerank, m.link_score, m.is_orphan
FROM page_rows p JOIN page_metrics m ON m.id = p.id;

CREATE VIEW robots_files AS SELECT session_id, origin, status_code, error, is_cut, content FROM robots_rows;

CREATE VIEW sitemaps AS
SELECT session_id, id, url, source, parent_id, status_code, error, skip_reason, format, entry_count, invalid_count, size_bytes
FROM sitemap_rows;

CREATE VIEW sitemap_urls AS
SELECT u.session_id, e.sitemap_id, u.url, e.lastmod, e.alternates FROM sitemap_entries e JOIN urls u ON u.id = e.url_id;
