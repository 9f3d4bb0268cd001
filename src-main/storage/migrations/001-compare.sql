-- Comparisons, the states of fixes, and migration checks.

-- A comparison can be made again from its two crawls. It shows only once it has a summary, and while both audits stand.
CREATE TABLE comparisons (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  session_id INTEGER NOT NULL,
  baseline_id INTEGER NOT NULL,
  audit_id INTEGER NOT NULL,
  baseline_audit_id INTEGER NOT NULL,
  summary TEXT,
  compared_at TEXT
) STRICT;

CREATE TABLE change_rows (
  id INTEGER PRIMARY KEY,
  comparison_id INTEGER NOT NULL,
  kind TEXT NOT NULL,
  old_id INTEGER,
  new_id INTEGER,
  fields INTEGER NOT NULL -- a bit for each that changed
) STRICT;
CREATE INDEX changes_by_comparison ON change_rows (comparison_id);

CREATE TABLE fix_change_rows (
  id INTEGER PRIMARY KEY,
  comparison_id INTEGER NOT NULL,
  kind TEXT NOT NULL,
  old_id INTEGER,
  new_id INTEGER
) STRICT;
CREATE INDEX fix_changes_by_comparison ON fix_change_rows (comparison_id);

CREATE TABLE regression_rows (
  id INTEGER PRIMARY KEY,
  comparison_id INTEGER NOT NULL,
  check_id TEXT NOT NULL,
  severity TEXT NOT NULL,
  url_id INTEGER,
  url TEXT, -- only for a URL that has no row
  detail TEXT NOT NULL
) STRICT;
CREATE INDEX regressions_by_comparison ON regression_rows (comparison_id);

-- A fix with no row here is open.
CREATE TABLE fix_state_rows (
  project_id INTEGER NOT NULL REFERENCES projects ON DELETE CASCADE,
  key TEXT NOT NULL,
  state TEXT NOT NULL,
  note TEXT,
  changed_at TEXT,
  verification TEXT,
  PRIMARY KEY (project_id, key)
) STRICT;

-- An old URL, the most valuable first. The columns from `result` on are filled in when the crawl is audited.
CREATE TABLE migration_rows (
  id INTEGER PRIMARY KEY,
  session_id INTEGER NOT NULL REFERENCES sessions,
  url TEXT NOT NULL,
  expected TEXT,
  value REAL,
  result TEXT NOT NULL DEFAULT 'unchecked',
  problems INTEGER NOT NULL DEFAULT 0, -- a bit for each
  status_code INTEGER,
  redirect_count INTEGER,
  final_url TEXT,
  final_status_code INTEGER,
  detail TEXT,
  UNIQUE (session_id, url)
) STRICT;
CREATE INDEX migration_rows_by_session ON migration_rows (session_id);

CREATE VIEW fix_states AS
SELECT x.session_id, x.id AS fix_id, x.key, coalesce(t.state, 'open') AS state, t.note, t.changed_at, t.verification
FROM fixes x JOIN sessions s ON s.id = x.session_id
  LEFT JOIN fix_state_rows t ON t.project_id = s.project_id AND t.key = x.key;

CREATE VIEW migration_urls AS
SELECT session_id, url, expected AS expected_url, value, result, status_code, redirect_count, final_url,
  final_status_code, detail
FROM migration_rows;
