-- How much of first_byte_ms may be due to the crawl's own load.
ALTER TABLE page_details ADD COLUMN load_delay_ms INTEGER;
