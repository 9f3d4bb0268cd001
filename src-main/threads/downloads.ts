import {
  exportFileName,
  type CheckedExport,
  type ExportStatus,
  type TableFormat,
} from '../../src-shared/exports/requests';
import { defaultColumns } from '../../src-shared/tables/column';
import { withRuleNames } from '../../src-shared/tables/extractions';
import { aiCrawlersSheet } from '../export/ai-crawlers';
import { csvChunks } from '../export/csv';
import { jsonChunks, jsonLinesChunks } from '../export/json';
import type { Chunks, Download, Sheet } from '../export/sheet';
import { sitemapDownload } from '../export/sitemap';
import { tableChunks } from '../export/text-table';
import { xlsxChunks } from '../export/xlsx';
import { getSession } from '../storage/workspace/sessions';
import { sitemapWarning } from '../storage/site/sitemap-gaps';
import { listablePages } from '../storage/site/sitemaps';
import { wholeListingReader } from '../storage/packed';
import { refuseIncomplete } from '../storage/tables';
import { Catalogue } from '../storage/tables/catalogue';
import { Listing } from '../storage/tables/listing';
import type { Scanner } from '../storage/tables/scanner';
import type { Reads } from './handlers/reads';
import { redirectsDownload } from './redirects-download';
import { reportDownload, type ReportRequest } from './report-download';

export type ThreadExport = Exclude<CheckedExport, { kind: 'client-report' }> | ReportRequest;
export type ExportProgress = Pick<ExportStatus, 'rows' | 'total'>;

const BATCH_ROWS = 2000;

const WRITERS: Record<TableFormat, (sheet: Sheet, bom: boolean) => Chunks> = {
  table: tableChunks,
  csv: csvChunks,
  xlsx: (sheet) => xlsxChunks(sheet),
  json: jsonChunks,
  jsonl: jsonLinesChunks,
};

function tableDownload(
  scanner: Scanner,
  request: CheckedExport & { kind: 'table' },
  progress: ExportProgress,
): Download {
  const { query, title, format, bom } = request;
  const catalogue = Catalogue.of(scanner.db, query);
  const { table } = catalogue;
  const keys = request.columns ?? defaultColumns(table);
  const columns = Object.fromEntries(keys.map((key) => [key, catalogue.column(key)]));
  refuseIncomplete(query);
  // This throws if there is no such segment.
  scanner.segments.filterOf(query);

  async function* batches() {
    const listing = await Listing.of(scanner, query);
    const read = wholeListingReader(scanner, listing, query, keys);
    progress.total = listing.total;
    do {
      const rows = read(progress.rows, BATCH_ROWS);
      // A session that is deleted meanwhile must end its export with an error, and not with a short file.
      getSession(scanner.db, query.sessionId);
      progress.rows = Math.min(listing.total, progress.rows + BATCH_ROWS);
      yield format === 'json' || format === 'jsonl' ? rows.map((row) => withRuleNames(table, row)) : rows;
    } while (progress.rows < listing.total);
  }
  return {
    fileName: exportFileName(
      getSession(scanner.db, query.sessionId),
      `${title} ${query.segment ?? ''}`,
      format === 'table' ? 'txt' : format,
    ),
    chunks: WRITERS[format]({ title, columns, batches: batches() }, bom),
  };
}

async function generatedSitemap(
  scanner: Scanner,
  { sessionId, origin, segment }: CheckedExport & { kind: 'sitemap' },
  progress: ExportProgress,
): Promise<Download> {
  // This is asked first, because a crawl that ends while the file is being planned still gives a partial one.
  const warning = sitemapWarning(scanner.db, sessionId);
  return { ...(await sitemapDownload(() => listablePages(scanner, sessionId, segment), origin, progress)), warning };
}

async function aiCrawlersDownload(
  { db }: Scanner,
  reads: Reads,
  { sessionId, by, format, bom }: CheckedExport & { kind: 'ai-crawlers' },
): Promise<Download> {
  const sheet = aiCrawlersSheet(await reads.getAiCrawlers({ sessionId, by }), format === 'table');
  return {
    fileName: exportFileName(getSession(db, sessionId), sheet.title, format === 'table' ? 'txt' : format),
    chunks: WRITERS[format](sheet, bom),
  };
}

/** Reading the download's chunks moves `progress` on. */
export function startDownload(
  scanner: Scanner,
  reads: Reads,
  request: ThreadExport,
  progress: ExportProgress,
): Download | Promise<Download> {
  switch (request.kind) {
    case 'table':
      return tableDownload(scanner, request, progress);
    case 'client-report':
      return reportDownload(scanner, reads, request);
    case 'redirects':
      return redirectsDownload(scanner.db, request);
    case 'ai-crawlers':
      return aiCrawlersDownload(scanner, reads, request);
    case 'sitemap':
      return generatedSitemap(scanner, request, progress);
  }
}
