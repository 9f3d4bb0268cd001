import type { TableEntry } from './entry';

/** An imported crawl's content is analysed afresh. */
const ofPage = (ownerColumn: string, ids: TableEntry['ids'] = {}): TableEntry => ({
  owner: 'session',
  ownerColumns: [ownerColumn],
  ids: { [ownerColumn]: 'content_rows', ...ids },
  deletion: 'cascade',
  transfer: 'never',
});

const ofSession = (transfer: TableEntry['transfer']): TableEntry => ({
  owner: 'session',
  ownerColumns: ['session_id'],
  ids: { session_id: 'sessions' },
  deletion: { rowsAtOnce: 1 },
  transfer,
});

/** The pages' text, and what is worked out from it. A trigger keeps `text_index` in step with `content_rows`. */
export const CONTENT_TABLES: Record<string, TableEntry> = {
  page_texts: {
    owner: 'session',
    ownerColumns: ['id'],
    ids: { id: 'page_details' },
    deletion: 'cascade',
    transfer: 'always',
  },
  text_facts: {
    owner: 'session',
    ownerColumns: ['id'],
    ids: { id: 'page_texts' },
    deletion: 'cascade',
    transfer: 'always',
  },
  repeated_blocks: ofSession('always'),
  content_rows: {
    owner: 'session',
    ownerColumns: ['session_id'],
    ids: { id: 'page_rows', session_id: 'sessions', replacement_id: 'urls' },
    idLists: { related_ids: 'urls' },
    deletion: { rowsAtOnce: 500 },
    transfer: 'never',
  },
  suggestion_rows: ofPage('source_id', { target_id: 'urls' }),
  overlap_rows: ofPage('id'),
  anchor_rows: ofPage('target_id', { anchor_id: 'texts' }),
  content_analyses: ofSession('never'),
};
