-- A font or stylesheet that a stylesheet names.
CREATE TABLE resource_imports (
  check_id INTEGER NOT NULL REFERENCES checks ON DELETE CASCADE,
  url_id INTEGER NOT NULL,
  PRIMARY KEY (check_id, url_id)
) STRICT, WITHOUT ROWID;

CREATE TABLE tls_rows (
  id INTEGER PRIMARY KEY,
  session_id INTEGER NOT NULL REFERENCES sessions,
  host TEXT NOT NULL,
  is_internal INTEGER NOT NULL,
  inspection TEXT NOT NULL,
  UNIQUE (session_id, host)
) STRICT;

-- Silkmap's own questions to a site, such as a made-up path.
CREATE TABLE probe_rows (
  id INTEGER PRIMARY KEY,
  session_id INTEGER NOT NULL REFERENCES sessions,
  kind TEXT NOT NULL,
  url TEXT NOT NULL,
  final_url TEXT NOT NULL,
  status_code INTEGER,
  canonical TEXT,
  facts TEXT,
  signature BLOB,
  UNIQUE (session_id, url)
) STRICT;

CREATE TABLE audit_rules (
  project_id INTEGER PRIMARY KEY REFERENCES projects ON DELETE CASCADE,
  rules TEXT NOT NULL
) STRICT;

-- An audit is written in many short transactions, and shows only once it is whole and current.
CREATE TABLE audits (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  session_id INTEGER NOT NULL REFERENCES sessions,
  is_current INTEGER NOT NULL DEFAULT 0,
  rules TEXT NOT NULL,
  summary TEXT,
  audited_at TEXT
) STRICT;
CREATE INDEX audits_by_session ON audits (session_id, is_current);

-- The wording is kept with the result, so that an old audit still reads as it was made.
CREATE TABLE result_rows (
  id INTEGER PRIMARY KEY,
  audit_id INTEGER NOT NULL REFERENCES audits,
  check_id TEXT NOT NULL,
  topic TEXT NOT NULL,
  title TEXT NOT NULL,
  severity TEXT NOT NULL,
  outcome TEXT NOT NULL,
  reason TEXT,
  finding_count INTEGER NOT NULL,
  url_count INTEGER NOT NULL,
  muted_count INTEGER NOT NULL,
  why TEXT NOT NULL,
  how TEXT NOT NULL,
  thresholds TEXT NOT NULL,
  UNIQUE (audit_id, check_id)
) STRICT;

CREATE TABLE fix_rows (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  audit_id INTEGER NOT NULL REFERENCES audits,
  rank INTEGER NOT NULL,
  key TEXT NOT NULL,
  check_id TEXT NOT NULL,
  severity TEXT NOT NULL,
  summary TEXT NOT NULL,
  change TEXT NOT NULL,
  place TEXT NOT NULL,
  page_count INTEGER NOT NULL,
  finding_count INTEGER NOT NULL,
  pagerank_share REAL NOT NULL,
  top_pages TEXT NOT NULL
) STRICT;
CREATE INDEX fixes_by_audit ON fix_rows (audit_id);

-- What a run of findings shares: one target at one place, or one fault in one template.
CREATE TABLE cause_rows (
  id INTEGER PRIMARY KEY,
  audit_id INTEGER NOT NULL REFERENCES audits,
  check_id TEXT NOT NULL,
  severity TEXT NOT NULL,
  fix_id INTEGER,
  finding_count INTEGER NOT NULL DEFAULT 0,
  subject TEXT,
  selector TEXT,
  detail TEXT NOT NULL
) STRICT;
CREATE INDEX causes_by_audit ON cause_rows (audit_id);
CREATE INDEX causes_by_fix ON cause_rows (fix_id, finding_count);

CREATE TABLE finding_rows (
  id INTEGER PRIMARY KEY,
  cause_id INTEGER NOT NULL,
  url_id INTEGER,
  url TEXT, -- only for a URL that has no row, such as robots.txt
  detail TEXT -- NULL when it is the cause's
) STRICT;
CREATE INDEX findings_by_cause ON finding_rows (cause_id, url_id);
CREATE INDEX findings_by_url ON finding_rows (url_id);

CREATE TABLE cluster_rows (
  id INTEGER PRIMARY KEY,
  audit_id INTEGER NOT NULL REFERENCES audits,
  kind TEXT NOT NULL,
  page_count INTEGER NOT NULL
) STRICT;
CREATE INDEX clusters_by_size ON cluster_rows (audit_id, page_count DESC);

CREATE TABLE cluster_members (
  id INTEGER PRIMARY KEY,
  cluster_id INTEGER NOT NULL,
  page_id INTEGER NOT NULL,
  similarity REAL NOT NULL
) STRICT;
CREATE INDEX members_by_cluster ON cluster_members (cluster_id);
CREATE INDEX members_by_page ON cluster_members (page_id);

CREATE VIEW findings AS
SELECT a.session_id, f.id, c.check_id, c.severity, coalesce(f.url, (SELECT url FROM urls WHERE id = f.url_id)) AS url,
  (SELECT id FROM page_rows WHERE id = f.url_id) AS page_id, coalesce(f.detail, c.detail) AS detail, c.fix_id
FROM audits a JOIN cause_rows c ON c.audit_id = a.id JOIN finding_rows f ON f.cause_id = c.id WHERE a.is_current = 1;

CREATE VIEW fixes AS
SELECT a.session_id, x.id, x.rank, x.key, x.check_id, x.severity, x.summary, x.change, x.place, x.page_count,
  x.finding_count, x.pagerank_share
FROM audits a JOIN fix_rows x ON x.audit_id = a.id WHERE a.is_current = 1;

CREATE VIEW check_results AS
SELECT a.session_id, r.check_id, r.topic, r.title, r.severity, r.outcome, r.reason, r.finding_count, r.url_count,
  r.muted_count
FROM audits a JOIN result_rows r ON r.audit_id = a.id WHERE a.is_current = 1;

CREATE VIEW duplicate_pages AS
SELECT a.session_id, c.id AS cluster_id, c.kind, m.page_id, m.similarity
FROM audits a JOIN cluster_rows c ON c.audit_id = a.id JOIN cluster_members m ON m.cluster_id = c.id
WHERE a.is_current = 1;

CREATE VIEW tls_inspections AS SELECT session_id, host, is_internal, inspection FROM tls_rows;
