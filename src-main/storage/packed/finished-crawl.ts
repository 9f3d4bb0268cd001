import type { TableName } from '../../../src-shared/tables';
import type { DataSource } from '../../../src-shared/tables/data-sources';
import { Catalogue } from '../tables/catalogue';
import { IS_CONTENT_ANALYSED } from '../tables/content';
import type { Scanner } from '../tables/scanner';
import { dataRevisionOf } from '../traffic/join';
import type { PackCache } from './pack-cache';
import { extraColumnsOf } from './page-tables';

/** A session whose crawl is not running, and what has been packed of it. It is replaced when any of its data changes. */
export class FinishedCrawl {
  readonly #catalogues = new Map<TableName, Catalogue>();

  constructor(
    readonly scanner: Scanner,
    readonly sessionId: number,
    readonly cache: PackCache,
  ) {}

  catalogue(table: TableName): Catalogue {
    let catalogue = this.#catalogues.get(table);
    if (!catalogue) {
      catalogue = Catalogue.of(this.scanner.db, { sessionId: this.sessionId, table }, extraColumnsOf(table));
      this.#catalogues.set(table, catalogue);
    }
    return catalogue;
  }

  /** Whether the session has nothing of a source, so that the pages' columns that read it are empty. */
  lacks(source: DataSource): boolean {
    const { scanner, sessionId } = this;
    if (source === 'traffic') return dataRevisionOf(scanner.db, sessionId) === null;
    return source === 'content' && !scanner.db.value(`SELECT ${IS_CONTENT_ANALYSED}`, { sessionId });
  }
}
