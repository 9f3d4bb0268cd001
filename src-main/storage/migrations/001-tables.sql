-- The tables are private and may change with any migration. The views in 001-views.sql are the public face.

-- A project outlives its last session, so that what the user set for it is still there for the next crawl.
CREATE TABLE projects (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  name TEXT NOT NULL UNIQUE COLLATE NOCASE
) STRICT;

-- The user's profiles, saved views, column layouts and appearance, as JSON.
CREATE TABLE preferences (
  name TEXT PRIMARY KEY,
  value TEXT NOT NULL
) STRICT;

CREATE TABLE sessions (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  project_id INTEGER NOT NULL REFERENCES projects,
  name TEXT,
  site TEXT NOT NULL,
  status TEXT NOT NULL,
  config TEXT NOT NULL,
  start_url TEXT NOT NULL,
  start_url_count INTEGER NOT NULL,
  plan TEXT, -- NULL until the start URLs are in the frontier
  progress TEXT NOT NULL,
  held_hosts TEXT, -- by host, when its Retry-After ends, in milliseconds since 1970
  message TEXT,
  size_bytes INTEGER NOT NULL DEFAULT 0,
  owner_pid INTEGER,
  is_deleted INTEGER NOT NULL DEFAULT 0,
  started_at TEXT NOT NULL,
  finished_at TEXT,
  analysed_at TEXT
) STRICT;

CREATE TABLE start_urls (
  id INTEGER PRIMARY KEY,
  session_id INTEGER NOT NULL REFERENCES sessions,
  url TEXT NOT NULL,
  scheme_guessed INTEGER NOT NULL
) STRICT;
CREATE INDEX start_urls_by_session ON start_urls (session_id);

-- What the scope is made from: the start URLs, and where they redirected to.
CREATE TABLE scope_roots (
  id INTEGER PRIMARY KEY,
  session_id INTEGER NOT NULL REFERENCES sessions,
  url TEXT NOT NULL
) STRICT;
CREATE INDEX scope_roots_by_session ON scope_roots (session_id);

-- Columns that name a row of urls, texts or link_places declare no foreign key: SQLite would want an index on
-- each to delete a parent, and those would outweigh the tables. Such rows only ever go with their whole session.
CREATE TABLE urls (
  id INTEGER PRIMARY KEY,
  session_id INTEGER NOT NULL REFERENCES sessions,
  url TEXT NOT NULL,
  is_internal INTEGER NOT NULL,
  UNIQUE (session_id, url)
) STRICT;

CREATE TABLE texts (
  id INTEGER PRIMARY KEY,
  session_id INTEGER NOT NULL REFERENCES sessions,
  text TEXT NOT NULL,
  UNIQUE (session_id, text)
) STRICT;

-- Kept narrow, because tables of pages scan it. Its queued rows are the frontier.
CREATE TABLE page_rows (
  id INTEGER PRIMARY KEY REFERENCES urls,
  session_id INTEGER NOT NULL REFERENCES sessions,
  outcome TEXT NOT NULL,
  queue_rank INTEGER NOT NULL,
  is_start INTEGER NOT NULL,
  depth INTEGER,
  status_code INTEGER,
  skip_reason TEXT,
  error_kind TEXT,
  redirect_id INTEGER,
  refresh_id INTEGER,
  sets_cookie INTEGER NOT NULL DEFAULT 0,
  follows_with_cookies INTEGER NOT NULL DEFAULT 0,
  anchor TEXT, -- of the link that led here, if it makes the save rules match
  is_indexable INTEGER,
  indexability_reason TEXT,
  word_count INTEGER,
  link_count INTEGER,
  size_bytes INTEGER,
  transferred_bytes INTEGER,
  response_time_ms INTEGER,
  fetched_at INTEGER, -- seconds since 1970; NULL for a page that is queued or skipped
  content_type TEXT,
  content_hash TEXT,
  error TEXT,
  title TEXT,
  h1 TEXT,
  meta_description TEXT,
  canonical TEXT
) STRICT;
CREATE INDEX page_rows_by_session ON page_rows (session_id);
CREATE INDEX page_rows_by_outcome ON page_rows (session_id, outcome);
CREATE INDEX frontier ON page_rows (session_id, queue_rank) WHERE outcome = 'queued';

CREATE TABLE page_details (
  id INTEGER PRIMARY KEY REFERENCES page_rows ON DELETE CASCADE,
  http_version TEXT,
  connect_ms INTEGER,
  first_byte_ms INTEGER,
  signature BLOB,
  common_headers_id INTEGER NOT NULL,
  own_headers TEXT NOT NULL,
  facts TEXT
) STRICT;

CREATE TABLE page_html (
  id INTEGER PRIMARY KEY REFERENCES page_details ON DELETE CASCADE,
  zstd BLOB NOT NULL
) STRICT;

CREATE TABLE page_metrics (
  id INTEGER PRIMARY KEY REFERENCES page_rows ON DELETE CASCADE,
  inbound_count INTEGER NOT NULL,
  inlink_count INTEGER NOT NULL,
  pagerank REAL NOT NULL,
  link_score INTEGER NOT NULL,
  is_orphan INTEGER NOT NULL
) STRICT;

-- What a link shares with the same link on other pages of its template.
CREATE TABLE link_places (
  id INTEGER PRIMARY KEY,
  session_id INTEGER NOT NULL REFERENCES sessions,
  flags INTEGER NOT NULL,
  region TEXT NOT NULL,
  rel TEXT NOT NULL,
  target TEXT NOT NULL,
  path TEXT NOT NULL,
  UNIQUE (session_id, path, flags, region, rel, target)
) STRICT;

CREATE TABLE link_rows (
  source_id INTEGER NOT NULL REFERENCES page_details ON DELETE CASCADE,
  position INTEGER NOT NULL,
  target_id INTEGER NOT NULL,
  anchor_id INTEGER NOT NULL,
  fragment_id INTEGER,
  place_id INTEGER NOT NULL,
  PRIMARY KEY (source_id, position)
) STRICT, WITHOUT ROWID;

CREATE TABLE image_rows (
  page_id INTEGER NOT NULL REFERENCES page_details ON DELETE CASCADE,
  position INTEGER NOT NULL,
  url_id INTEGER,
  written_id INTEGER,
  alt_id INTEGER,
  path_id INTEGER NOT NULL,
  width INTEGER,
  height INTEGER,
  flags INTEGER NOT NULL,
  PRIMARY KEY (page_id, position)
) STRICT, WITHOUT ROWID;

CREATE TABLE resource_uses (
  page_id INTEGER NOT NULL REFERENCES page_details ON DELETE CASCADE,
  url_id INTEGER NOT NULL,
  PRIMARY KEY (page_id, url_id)
) STRICT, WITHOUT ROWID;

-- A resource or an external link: requested for its status, and never crawled.
CREATE TABLE checks (
  id INTEGER PRIMARY KEY,
  session_id INTEGER NOT NULL REFERENCES sessions,
  url_id INTEGER NOT NULL,
  is_resource INTEGER NOT NULL,
  kind TEXT NOT NULL,
  is_off_site INTEGER NOT NULL,
  is_queued INTEGER NOT NULL,
  status_code INTEGER,
  skip_reason TEXT,
  error_kind TEXT,
  size_bytes INTEGER,
  response_time_ms INTEGER,
  content_type TEXT,
  error TEXT,
  common_headers_id INTEGER,
  own_headers TEXT,
  hops TEXT, -- NULL unless it redirects
  UNIQUE (url_id, is_resource)
) STRICT;
CREATE INDEX checks_by_session ON checks (session_id, is_resource);
CREATE INDEX queued_checks ON checks (session_id, is_off_site) WHERE is_queued;

CREATE TABLE robots_rows (
  id INTEGER PRIMARY KEY,
  session_id INTEGER NOT NULL REFERENCES sessions,
  origin TEXT NOT NULL,
  status_code INTEGER,
  error TEXT,
  is_cut INTEGER NOT NULL,
  fetched_at INTEGER NOT NULL,
  content TEXT,
  UNIQUE (session_id, origin)
) STRICT;

CREATE TABLE sitemap_rows (
  id INTEGER PRIMARY KEY,
  session_id INTEGER NOT NULL REFERENCES sessions,
  url TEXT NOT NULL,
  source TEXT NOT NULL,
  parent_id INTEGER,
  level INTEGER NOT NULL,
  is_queued INTEGER NOT NULL DEFAULT 1,
  status_code INTEGER,
  error TEXT,
  skip_reason TEXT,
  format TEXT,
  entry_count INTEGER,
  invalid_count INTEGER,
  size_bytes INTEGER,
  fetched_at INTEGER,
  UNIQUE (session_id, url)
) STRICT;
CREATE INDEX queued_sitemaps ON sitemap_rows (session_id, level, url) WHERE is_queued;

CREATE TABLE sitemap_entries (
  sitemap_id INTEGER NOT NULL REFERENCES sitemap_rows ON DELETE CASCADE,
  url_id INTEGER NOT NULL,
  lastmod TEXT,
  alternates TEXT,
  PRIMARY KEY (sitemap_id, url_id)
) STRICT, WITHOUT ROWID;
