-- Lets an audit learn which pages have asides without reading every page's text.
CREATE INDEX texts_with_asides ON page_texts (id, aside_word_count) WHERE aside_word_count > 0;
