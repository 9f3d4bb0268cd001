-- A page's text, as src-shared/content/blocks.ts describes it. `raw_zstd` is that of a rendered page before scripts ran.
CREATE TABLE page_texts (
  id INTEGER PRIMARY KEY REFERENCES page_details ON DELETE CASCADE,
  zstd BLOB NOT NULL,
  raw_zstd BLOB
) STRICT;

-- What tables and checks need of a page's text. It is kept apart, so that they need not read past the text itself.
CREATE TABLE text_facts (
  id INTEGER PRIMARY KEY REFERENCES page_texts ON DELETE CASCADE,
  published TEXT,
  modified TEXT,
  aside_word_count INTEGER NOT NULL,
  block_sizes BLOB NOT NULL -- as src-main/extract/block-sizes.ts describes
) STRICT;
CREATE INDEX texts_with_asides ON text_facts (id, aside_word_count) WHERE aside_word_count > 0;

-- The hashes of the blocks that repeat across a template, as a JSON array. They are no part of any page's main text.
CREATE TABLE repeated_blocks (
  session_id INTEGER PRIMARY KEY REFERENCES sessions,
  hashes TEXT NOT NULL
) STRICT;

-- The analysis of a crawl's content. The rows in the tables below count only while their session has a row here.
CREATE TABLE content_analyses (
  session_id INTEGER PRIMARY KEY REFERENCES sessions,
  data_revision TEXT,
  summary TEXT NOT NULL
) STRICT;

CREATE TABLE content_rows (
  id INTEGER PRIMARY KEY REFERENCES page_rows ON DELETE CASCADE,
  session_id INTEGER NOT NULL,
  word_count INTEGER,
  content_inlink_count INTEGER,
  suggested_inlink_count INTEGER,
  suggested_outlink_count INTEGER,
  link_need REAL,
  related_ids TEXT, -- a JSON array, with the closest page first
  similarity REAL, -- to the closest page
  replacement_id INTEGER -- for a broken URL, the likeliest live page
) STRICT;
CREATE INDEX content_by_session ON content_rows (session_id);

-- The words of each page's text, by the page's id. Silkmap splits them, so that every script is split alike.
CREATE VIRTUAL TABLE text_index USING fts5 (words, content = '', contentless_delete = 1, tokenize = "ascii tokenchars '_'");
CREATE TRIGGER unindex_text AFTER DELETE ON content_rows BEGIN
  DELETE FROM text_index WHERE rowid = old.id;
END;

CREATE TABLE suggestion_rows (
  source_id INTEGER NOT NULL REFERENCES content_rows ON DELETE CASCADE,
  position INTEGER NOT NULL,
  target_id INTEGER NOT NULL,
  score REAL NOT NULL,
  anchor_text TEXT NOT NULL,
  sentence TEXT NOT NULL,
  anchor_start INTEGER NOT NULL, -- in the sentence, in UTF-16 code units
  PRIMARY KEY (source_id, position)
) STRICT, WITHOUT ROWID;
CREATE INDEX suggestions_by_target ON suggestion_rows (target_id, score);

CREATE TABLE overlap_rows (
  id INTEGER PRIMARY KEY REFERENCES content_rows ON DELETE CASCADE,
  group_number INTEGER NOT NULL,
  topic TEXT NOT NULL,
  is_kept INTEGER NOT NULL,
  similarity REAL, -- to the page that is kept
  evidence TEXT NOT NULL
) STRICT;

CREATE TABLE anchor_rows (
  target_id INTEGER NOT NULL REFERENCES content_rows ON DELETE CASCADE,
  position INTEGER NOT NULL,
  anchor_id INTEGER NOT NULL,
  region TEXT NOT NULL,
  link_count INTEGER NOT NULL,
  source_count INTEGER NOT NULL,
  target_count INTEGER NOT NULL, -- of all the pages that this anchor text leads to
  PRIMARY KEY (target_id, position)
) STRICT, WITHOUT ROWID;

-- What a person has decided of a suggested link. It belongs to the project, so pages are named by URL.
CREATE TABLE link_decisions (
  project_id INTEGER NOT NULL REFERENCES projects ON DELETE CASCADE,
  source_url TEXT NOT NULL,
  target_url TEXT NOT NULL,
  decision TEXT NOT NULL,
  anchor_text TEXT NOT NULL,
  sentence TEXT NOT NULL,
  decided_at TEXT NOT NULL,
  PRIMARY KEY (project_id, source_url, target_url)
) STRICT;

CREATE VIEW link_suggestions AS
SELECT c.session_id, (SELECT url FROM urls WHERE id = s.source_id) AS source_url,
  (SELECT url FROM urls WHERE id = s.target_id) AS target_url, s.anchor_text, s.sentence, s.score
FROM content_analyses JOIN content_rows c USING (session_id) JOIN suggestion_rows s ON s.source_id = c.id;
