-- Pages that were rendered, or that the browser failed on.

-- Kept narrow, because the table of rendered pages scans it.
CREATE TABLE render_rows (
  id INTEGER PRIMARY KEY REFERENCES page_rows ON DELETE CASCADE,
  session_id INTEGER NOT NULL REFERENCES sessions,
  error TEXT,
  exception_count INTEGER NOT NULL,
  violation_count INTEGER,
  transferred_bytes INTEGER,
  web_vitals TEXT,
  mobile TEXT
) STRICT;
CREATE INDEX render_rows_by_session ON render_rows (session_id);

-- The bulkiest columns come last, so that reading the others need not pass them.
CREATE TABLE render_details (
  id INTEGER PRIMARY KEY REFERENCES render_rows ON DELETE CASCADE,
  changes TEXT,
  diagnostics TEXT NOT NULL,
  security_headers TEXT NOT NULL,
  console TEXT NOT NULL,
  accessibility TEXT,
  resources TEXT,
  raw_facts TEXT,
  raw_html BLOB, -- zstd
  screenshot BLOB -- JPEG
) STRICT;

CREATE VIEW headless_analysis AS
SELECT r.session_id, r.id AS page_id, r.error, r.web_vitals, d.console, d.resources, d.accessibility, d.diagnostics,
  d.security_headers, r.mobile, d.changes, d.raw_facts AS raw_seo_data, d.screenshot
FROM render_rows r JOIN render_details d ON d.id = r.id;
