import type { Column, Row } from '../../src-shared/tables/column';

/** Rows on their way into a file. */
export interface Sheet {
  title: string;
  columns: Record<string, Pick<Column, 'header' | 'type' | 'width'>>;
  batches: Iterable<Row[]> | AsyncIterable<Row[]>;
}

export type Chunks = AsyncIterable<string | Uint8Array, void>;

/** A file on its way to a door. Its name ends in the extension that says what it is. */
export interface Download {
  fileName: string;
  chunks: Chunks;
}
