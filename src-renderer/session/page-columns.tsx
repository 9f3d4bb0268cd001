import { columnSizingFeature, createColumnHelper, rowSortingFeature, tableFeatures } from '@tanstack/react-table';
import type { ReactNode } from 'react';
import type { Row as PageRow } from '../../src-shared/tables/column';
import { formatBytes, formatCount } from '../../src-shared/format';
import type { PageOutcome } from '../../src-shared/session';
import { TABLES, type ColumnKey } from '../../src-shared/tables';
import { Address } from '../components/Address';
import { OutcomeMark } from '../components/marks';

export const features = tableFeatures({ rowSortingFeature, columnSizingFeature });

type PageColumn = ColumnKey<'pages'>;

interface Shown {
  key: PageColumn;
  label: string;
  width: number;
  /** Other fields that the cell needs. */
  uses?: PageColumn[];
  cell?: (row: PageRow, origin: string) => ReactNode;
}

const text = (value: PageRow[string] | undefined) => (
  <span className="clipped" title={String(value ?? '')}>
    {value}
  </span>
);

const numeric = (key: PageColumn, format: (value: number) => string) => (row: PageRow) => {
  const value = row[key];
  return typeof value === 'number' ? format(value) : null;
};

function address(row: PageRow, origin: string) {
  const url = String(row.url);
  return (
    <a href={url} title={url} target="_blank" rel="noreferrer">
      <Address text={url.startsWith(`${origin}/`) ? url.slice(origin.length) : url} />
    </a>
  );
}

const SHOWN: Shown[] = [
  { key: 'url', label: 'Address', width: 300, cell: address },
  {
    key: 'status_code',
    label: 'Status',
    width: 160,
    uses: ['status', 'outcome'],
    cell: (row) => (
      <OutcomeMark outcome={row.outcome as PageOutcome}>
        {text([row.status_code, row.status].filter(Boolean).join(' '))}
      </OutcomeMark>
    ),
  },
  { key: 'title', label: 'Title', width: 250 },
  {
    key: 'indexability',
    label: 'Indexability',
    width: 130,
    uses: ['indexability_reason'],
    cell: (row) => text(row.indexability_reason ?? row.indexability),
  },
  { key: 'depth', label: 'Depth', width: 74 },
  { key: 'inbound_count', label: 'Linked from', width: 108 },
  { key: 'pagerank', label: 'PageRank', width: 98, cell: numeric('pagerank', (rank) => rank.toFixed(2)) },
  { key: 'word_count', label: 'Words', width: 78 },
  { key: 'size_bytes', label: 'Size', width: 86, cell: numeric('size_bytes', formatBytes) },
  {
    key: 'response_time_s',
    label: 'Time',
    width: 82,
    cell: numeric('response_time_s', (seconds) => `${formatCount(Math.round(seconds * 1000))} ms`),
  },
  { key: 'content_type', label: 'Type', width: 130 },
  { key: 'h1', label: 'H1', width: 220 },
  { key: 'meta_description', label: 'Description', width: 280 },
  { key: 'redirect_url', label: 'Redirects to', width: 260 },
];

export const FIELDS = SHOWN.flatMap(({ key, uses = [] }) => [key, ...uses]);

export const isNumeric = (key: string): boolean =>
  key !== 'status_code' && TABLES.pages.columns[key as PageColumn].type === 'number';

const helper = createColumnHelper<typeof features, PageRow>();

/** Addresses on `origin` are shown by their path alone. */
export const pageColumns = (origin: string) =>
  helper.columns(
    SHOWN.map(({ key, label, width, cell = isNumeric(key) ? numeric(key, formatCount) : (row) => text(row[key]) }) =>
      helper.accessor((row) => row[key], {
        id: key,
        header: label,
        size: width,
        sortDescFirst: isNumeric(key),
        cell: ({ row }) => cell(row.original, origin),
      }),
    ),
  );
