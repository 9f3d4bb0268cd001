-- Extraction rules, custom tests, the offline copy, and access to the API.

-- The rules in a session's settings. One that is changed is a new row, so that its old results go with the old one.
CREATE TABLE page_rules (
  id INTEGER PRIMARY KEY,
  session_id INTEGER NOT NULL REFERENCES sessions ON DELETE CASCADE,
  kind TEXT NOT NULL,
  line TEXT NOT NULL,
  name TEXT NOT NULL,
  position INTEGER NOT NULL, -- among those of its kind
  UNIQUE (session_id, kind, line)
) STRICT;

CREATE TABLE rule_results (
  page_id INTEGER NOT NULL REFERENCES page_details ON DELETE CASCADE,
  rule_id INTEGER NOT NULL REFERENCES page_rules ON DELETE CASCADE,
  is_cut INTEGER NOT NULL,
  error TEXT,
  found TEXT NOT NULL,
  PRIMARY KEY (page_id, rule_id)
) STRICT;
CREATE INDEX rule_results_by_rule ON rule_results (rule_id);

CREATE VIEW page_extractions AS
SELECT r.session_id, x.page_id, r.name AS rule, x.found AS extracted_values, x.is_cut, x.error
FROM page_rules r JOIN rule_results x ON x.rule_id = r.id WHERE r.kind = 'extract';

-- A URL that the copy wants, holds, or passes through by a redirect.
CREATE TABLE copy_rows (
  id INTEGER PRIMARY KEY,
  session_id INTEGER NOT NULL REFERENCES sessions,
  url TEXT NOT NULL,
  state TEXT NOT NULL, -- queued, saved, redirect, failed or skipped
  level INTEGER NOT NULL, -- how many embeddings from a page
  name_rank INTEGER,
  redirect_url TEXT,
  content_type TEXT,
  encoding TEXT, -- NULL unless it is HTML or CSS
  error TEXT,
  path TEXT, -- NULL until the copy is laid out
  UNIQUE (session_id, url)
) STRICT;
CREATE INDEX copy_rows_by_state ON copy_rows (session_id, state);
CREATE INDEX unnamed_copies ON copy_rows (session_id, name_rank, url) WHERE state = 'saved' AND path IS NULL;

-- The copy's files and folders, by their paths as the least exacting file system compares them.
CREATE TABLE copy_names (
  id INTEGER PRIMARY KEY,
  session_id INTEGER NOT NULL REFERENCES sessions,
  folded TEXT NOT NULL,
  path TEXT NOT NULL,
  is_folder INTEGER NOT NULL,
  UNIQUE (session_id, folded)
) STRICT;

CREATE VIEW saved_files AS SELECT session_id, url, state, path, content_type, redirect_url, error FROM copy_rows;

-- Who may use the REST API. The one row with no project is the generated password of the user admin.
CREATE TABLE api_keys (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  project_id INTEGER REFERENCES projects,
  name TEXT NOT NULL,
  access TEXT NOT NULL, -- read, full or admin
  prefix TEXT NOT NULL,
  sha256 TEXT NOT NULL UNIQUE,
  created_at TEXT NOT NULL
) STRICT;

-- The desktop app's switch for the API. It is no preference, since those can be changed through the API.
CREATE TABLE api_switch (
  id INTEGER PRIMARY KEY CHECK (id = 1),
  settings TEXT NOT NULL
) STRICT;
