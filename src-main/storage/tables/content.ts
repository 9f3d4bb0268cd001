import { LINK_DECISIONS, PLAN_STATES } from '../../../src-shared/content/model';
import type { ColumnKey } from '../../../src-shared/tables';
import type { ContentKey } from '../../../src-shared/tables/content';
import { byPage, literals, mapped, shownCodeSql, textOf, urlOf, type TableSql } from './table-sql';
import { PROJECT, trafficColumns } from './traffic';

export const IS_CONTENT_ANALYSED = 'EXISTS (SELECT 1 FROM content_analyses WHERE session_id = @sessionId)';

const REPEATED = '(SELECT hashes FROM repeated_blocks WHERE session_id = @sessionId)';
const stored = (value: string) => `(SELECT ${value} FROM text_facts WHERE id = p.id)`;
const analysed = (value: string, id = 'p.id') =>
  `(SELECT ${value} FROM content_rows c WHERE c.id = ${id} AND ${IS_CONTENT_ANALYSED})`;
/** A subquery and not the join, so that only the pages without stored text have their facts read. */
const WORDS_IN_MAIN_ELEMENT =
  "(SELECT facts ->> 'main_word_count' FROM page_details WHERE id = p.id AND facts ->> 'has_main')";
const PAGE_TEXT = '(SELECT page_text(zstd) FROM page_texts WHERE id = p.id)';

export const CONTENT_COLUMNS: Record<ContentKey, string> = {
  main_word_count: `coalesce(${stored(`main_word_count(block_sizes, ${REPEATED})`)}, ${WORDS_IN_MAIN_ELEMENT})`,
  page_text: PAGE_TEXT,
  text_match: `text_snippet(${PAGE_TEXT}, @textSearch)`,
  published: stored('published'),
  modified: stored('modified'),
  content_inlink_count: analysed('content_inlink_count'),
  closest_url: analysed(urlOf('c.related_ids ->> 0')),
  closest_similarity: analysed('round(100 * similarity)'),
  suggested_inlink_count: analysed('suggested_inlink_count'),
  suggested_outlink_count: analysed('suggested_outlink_count'),
  link_need: analysed('round(link_need, 2)'),
  replacement_url: analysed(urlOf('c.replacement_id')),
};

const OF_ANALYSIS = { drivingTable: 'content_rows', drivingFilter: IS_CONTENT_ANALYSED, sliceRows: 2000 };

/** What the project has decided of the row `s` of `suggestion_rows`: a key of `LINK_DECISIONS`. */
export const DECISION = `coalesce((SELECT decision FROM link_decisions WHERE project_id = ${PROJECT}
  AND source_url = ${urlOf('s.source_id')} AND target_url = ${urlOf('s.target_id')}), 'open')`;

export const linkSuggestions: TableSql<ColumnKey<'link-suggestions'>> = {
  ...OF_ANALYSIS,
  inSegment: { where: '(in_segment(p.id) OR in_segment(s.target_id))', reads: 'pages' },
  joins: 'CROSS JOIN suggestion_rows s ON s.source_id = p.id LEFT JOIN content_rows t ON t.id = s.target_id',
  position: 's.position',
  columns: {
    page_id: 'p.id',
    target_page_id: 's.target_id',
    source_url: urlOf('p.id'),
    target_url: urlOf('s.target_id'),
    anchor_text: 's.anchor_text',
    sentence: 's.sentence',
    anchor_start: 's.anchor_start',
    score: 's.score',
    priority: 'round(s.score * t.link_need, 3)',
    target_clicks: trafficColumns('s.target_id').clicks,
    target_content_inlinks: 't.content_inlink_count',
    decision: mapped(DECISION, LINK_DECISIONS),
  },
};

const STATE = literals(PLAN_STATES);
const idOfUrl = (url: string) => `(SELECT id FROM urls WHERE session_id = @sessionId AND url = ${url})`;
/** A link to where the target now redirects counts too, and so does one that reaches the target by a redirect or a canonical. */
const IS_MADE = `EXISTS (SELECT 1 FROM link_rows l LEFT JOIN page_rows linked ON linked.id = l.target_id
  WHERE l.source_id = source.id AND (l.target_id IN (target.id, target.hop_id) OR linked.hop_id = target.id OR linked.canonical = p.target_url))`;

export const linkPlan: TableSql<ColumnKey<'link-plan'>> = {
  drivingTable: '(SELECT rowid AS id, *, @sessionId AS session_id FROM link_decisions)',
  drivingFilter: `p.project_id = ${PROJECT} AND p.decision = 'accepted'`,
  inSegment: { where: '(in_segment(source.id) OR in_segment(target.id))', reads: 'pages' },
  sliceRows: 1000,
  joins: `LEFT JOIN page_rows named ON named.id = ${idOfUrl('p.source_url')}
    LEFT JOIN page_rows source ON source.id = coalesce(named.hop_id, named.id)
    LEFT JOIN page_rows target ON target.id = ${idOfUrl('p.target_url')}`,
  columns: {
    page_id: 'source.id',
    state: `CASE WHEN source.status_code IS NOT 200 THEN ${STATE.unread} WHEN ${IS_MADE} THEN ${STATE.made} ELSE ${STATE.toDo} END`,
    source_url: 'p.source_url',
    target_url: 'p.target_url',
    anchor_text: 'p.anchor_text',
    sentence: 'p.sentence',
    accepted_on: 'date(p.decided_at)',
  },
};

export const overlap: TableSql<ColumnKey<'overlap'>> = {
  ...OF_ANALYSIS,
  inSegment: byPage(),
  joins: 'CROSS JOIN overlap_rows o ON o.id = p.id',
  columns: {
    page_id: 'p.id',
    group: 'o.group_number',
    topic: 'o.topic',
    advice: "iif(o.is_kept, 'Keep', 'Merge or refocus')",
    url: urlOf('p.id'),
    title: '(SELECT title FROM page_rows WHERE id = p.id)',
    evidence: 'o.evidence',
    similarity: 'round(100 * o.similarity)',
    content_inlink_count: 'p.content_inlink_count',
    clicks: trafficColumns('p.id').clicks,
  },
};

export const anchors: TableSql<ColumnKey<'anchors'>> = {
  ...OF_ANALYSIS,
  inSegment: byPage(),
  joins: 'CROSS JOIN anchor_rows a ON a.target_id = p.id',
  position: 'a.position',
  columns: {
    page_id: 'p.id',
    anchor_text: textOf('a.anchor_id'),
    target_url: urlOf('p.id'),
    region: shownCodeSql('a.region'),
    link_count: 'a.link_count',
    source_count: 'a.source_count',
    target_count: 'a.target_count',
  },
};
