-- A second copy of a page's rows in link_rows, which the analysis reads many times faster. See storage/pages/link-lists.ts.
CREATE TABLE link_lists (
  id INTEGER PRIMARY KEY REFERENCES page_details ON DELETE CASCADE,
  bytes BLOB NOT NULL
) STRICT;
