import { choice, id, number, table, text, url, type Column } from './column';
import { TRAFFIC } from './traffic';

const STORED: Partial<Column> = { sources: ['text'], isOnRequest: true };
const ANALYSED: Partial<Column> = { sources: ['content'], isOnRequest: true };

/** The columns of the pages table that come from the pages' text. */
export const CONTENT = {
  // A crawl without text has this one too, for the pages that have a `main` element.
  main_word_count: number('Main Text Words', 'Main-text words', { sources: ['main-text'], isOnRequest: true }),
  page_text: text('Page Text', 'Page text', { ...STORED, isNeverPacked: true, width: 420 }),
  text_match: text('Text Match', 'Text', { ...STORED, isNeverPacked: true, width: 460 }),
  published: text('Published', 'Published', { ...STORED, width: 110 }),
  modified: text('Modified', 'Modified', { ...STORED, width: 110 }),
  content_inlink_count: number('In-Content Inlinks', 'In-content inlinks', ANALYSED),
  closest_url: url('Closest Page', 'Closest page', { ...ANALYSED, width: 260 }),
  closest_similarity: number('Closest Page Similarity', 'Similarity', { ...ANALYSED, unit: 'percent' }),
  suggested_inlink_count: number('Suggested Inlinks', 'Suggested inlinks', ANALYSED),
  suggested_outlink_count: number('Suggested Outlinks', 'Suggested outlinks', ANALYSED),
  link_need: number('Link Need', 'Need of links', { ...ANALYSED, unit: 'decimal' }),
  replacement_url: url('Likeliest Live Page', 'Likeliest live page', ANALYSED),
};
export type ContentKey = keyof typeof CONTENT;

const LINK = {
  source_url: url('Source', 'Link from'),
  target_url: url('Destination', 'Link to'),
  anchor_text: text('Anchor', 'Anchor text', { width: 190 }),
  sentence: text('Sentence', 'Sentence', { width: 420 }),
};

export const linkSuggestions = table({
  noun: 'suggestion',
  sources: ['crawl', 'content', 'link-decisions'],
  address: 'source_url',
  searched: ['source_url', 'target_url', 'anchor_text'],
  columns: {
    page_id: id,
    target_page_id: id,
    ...LINK,
    anchor_start: id,
    score: number('Score', 'Score', { unit: 'decimal' }),
    priority: number('Priority', 'Priority', { unit: 'decimal' }),
    target_clicks: { ...TRAFFIC.clicks, header: 'Destination Clicks', label: 'Its clicks' },
    target_content_inlinks: number('Destination In-Content Inlinks', 'Its in-content inlinks'),
    decision: choice('Decision'),
  },
});

/** The links that the project has accepted, and whether one crawl found them. */
export const linkPlan = table({
  noun: 'link',
  sources: ['crawl', 'link-decisions'],
  address: 'source_url',
  searched: ['source_url', 'target_url', 'anchor_text'],
  columns: {
    page_id: id,
    state: choice('State'),
    ...LINK,
    accepted_on: text('Accepted On', 'Accepted on', { width: 120 }),
  },
});

export const overlap = table({
  noun: 'page',
  sources: ['crawl', 'content'],
  address: 'url',
  searched: ['topic', 'url', 'title'],
  columns: {
    page_id: id,
    group: number('Group', 'Group', { width: 92 }),
    topic: text('Topic', 'Topic', { width: 180 }),
    advice: choice('Advice', 'Advice', { width: 150 }),
    url: url('Address'),
    title: text('Title'),
    evidence: text('Evidence', 'Evidence', { width: 460 }),
    similarity: number('Similarity', 'Similarity', { unit: 'percent' }),
    content_inlink_count: number('In-Content Inlinks', 'In-content inlinks'),
    clicks: TRAFFIC.clicks,
  },
});

/** A row is one anchor text that leads to one page from one region. */
export const anchors = table({
  noun: 'anchor',
  sources: ['crawl', 'content'],
  address: 'target_url',
  searched: ['anchor_text', 'target_url'],
  columns: {
    page_id: id,
    anchor_text: LINK.anchor_text,
    target_url: url('Destination'),
    region: choice('Link Position', 'Region'),
    link_count: number('Links'),
    source_count: number('Source Pages', 'From pages'),
    target_count: number('Pages With This Anchor', 'Pages it leads to'),
  },
});
