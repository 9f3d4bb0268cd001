/**
 * Where a column's values come from. Each source changes at its own times, and has a revision that changes with it.
 * src-main/storage/tables/revisions.ts says how each revision is read.
 */
export type DataSource =
  /** Responses, and what was parsed from them. */
  | 'crawl'
  /** What a browser saw of the pages. */
  | 'rendering'
  /** Crawl depth, inlinks and PageRank. */
  | 'link-metrics'
  | 'audit'
  | 'extractions'
  /** The project's search, analytics, backlink, log and custom data, as it is matched to the crawl. */
  | 'traffic'
  /** The pages' stored text. */
  | 'text'
  /** The word count of the main text. It changes with `text`, but a column of it does not require the crawl to have text. */
  | 'main-text'
  /** What the analysis of that text found. It is made when it is first asked for. */
  | 'content'
  /** The suggested links that the project has accepted or dismissed. */
  | 'link-decisions'
  /** The redirect maps of the project's crawls, and their reviews. */
  | 'redirect-maps'
  /** The project's other crawls, the comparisons between them, and the states of its fixes. */
  | 'project-history';
