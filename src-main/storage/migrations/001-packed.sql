-- What is derived from a large crawl so that its tables open at once. Any of it may be dropped, and an analysis remakes it.

CREATE TABLE packs (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  session_id INTEGER NOT NULL REFERENCES sessions,
  audit_id INTEGER, -- NULL unless it is made from an audit
  contents TEXT -- the names in it; NULL until it is whole, and again once it is out of date
) STRICT;

CREATE TABLE packed_parts (
  id INTEGER PRIMARY KEY,
  pack_id INTEGER NOT NULL REFERENCES packs,
  name TEXT NOT NULL,
  part INTEGER NOT NULL,
  bytes BLOB NOT NULL,
  UNIQUE (pack_id, name, part)
) STRICT;

CREATE TABLE packed_lookups (
  pack_id INTEGER NOT NULL REFERENCES packs,
  name TEXT NOT NULL,
  id ANY NOT NULL,
  value_1 ANY,
  value_2 ANY,
  value_3 ANY,
  value_4 ANY,
  PRIMARY KEY (pack_id, name, id)
) STRICT, WITHOUT ROWID;
