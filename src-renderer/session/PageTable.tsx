import './page-table.css';
import { functionalUpdate, useTable, type Column } from '@tanstack/react-table';
import { useVirtualizer } from '@tanstack/react-virtual';
import { ArrowDown, ArrowUp } from 'lucide-react';
import { useMemo, useRef } from 'react';
import type { Row as PageRow } from '../../src-shared/tables/column';
import { queryClient, rowsKey } from '../app/queries';
import { goTo, hrefOf, type PagesView } from '../app/route';
import { LoadFailure } from '../components/Placeholder';
import { features, isNumeric, pageColumns } from './page-columns';
import { usePageRows } from './use-page-rows';

const ROW_HEIGHT = 28;
const ARIA_SORT = { asc: 'ascending', desc: 'descending' } as const;

const cellProps = (column: Column<typeof features, PageRow>) => ({
  className: isNumeric(column.id) ? 'numeric' : undefined,
  style: { width: column.getSize(), flexGrow: column.id === 'url' ? 1 : 0 },
});

/** One scrollbar over all of a crawl's pages. Only the rows in sight are loaded, and SQLite does the sorting. */
export function PageTable({ view, rowCount, origin }: { view: PagesView; rowCount: number; origin: string }) {
  const scroller = useRef<HTMLDivElement>(null);
  // eslint-disable-next-line react-hooks/incompatible-library -- it concerns the React Compiler, which is not in use
  const virtualiser = useVirtualizer({
    count: rowCount,
    getScrollElement: () => scroller.current,
    estimateSize: () => ROW_HEIGHT,
    overscan: 12,
  });
  const items = virtualiser.getVirtualItems();
  const { rows, positions, error } = usePageRows(view, items[0]?.index ?? 0, items.at(-1)?.index ?? 0);

  const sorting = useMemo(() => (view.sort ? [{ id: view.sort.column, desc: view.sort.descending }] : []), [view.sort]);
  const table = useTable({
    features,
    columns: useMemo(() => pageColumns(origin), [origin]),
    data: rows,
    manualSorting: true,
    enableMultiSort: false,
    state: { sorting },
    onSortingChange(update) {
      const [next] = functionalUpdate(update, sorting);
      scroller.current?.scrollTo({ top: 0 });
      goTo(hrefOf({ ...view, sort: next && { column: next.id, descending: next.desc } }));
    },
  });
  const rowAt = new Map(table.getRowModel().rows.map((row) => [positions[row.index], row]));

  if (error)
    return (
      <LoadFailure
        title="These rows could not be read"
        error={error}
        retry={() => queryClient.invalidateQueries({ queryKey: rowsKey(view.sessionId) })}
      />
    );
  return (
    <div
      ref={scroller}
      className="page-table"
      role="table"
      aria-label="Pages"
      aria-rowcount={rowCount + 1}
      tabIndex={0}
    >
      <div role="rowgroup" className="head" style={{ minWidth: table.getTotalSize() }}>
        <div role="row" aria-rowindex={1}>
          {table.getFlatHeaders().map((header) => {
            const order = header.column.getIsSorted();
            return (
              <div
                key={header.id}
                role="columnheader"
                aria-sort={order ? ARIA_SORT[order] : undefined}
                {...cellProps(header.column)}
              >
                <button onClick={header.column.getToggleSortingHandler()}>
                  <table.FlexRender header={header} />
                  {order && (order === 'asc' ? <ArrowUp /> : <ArrowDown />)}
                </button>
              </div>
            );
          })}
        </div>
      </div>
      <div
        role="rowgroup"
        className="body"
        style={{ minWidth: table.getTotalSize(), height: virtualiser.getTotalSize() }}
      >
        {items.map(({ index, start }) => {
          const row = rowAt.get(index);
          const style = { height: ROW_HEIGHT, transform: `translateY(${start}px)` };
          if (!row) return <div key={index} className="loading" style={style} />;
          return (
            <div
              key={index}
              role="row"
              aria-rowindex={index + 2}
              className={String(row.original.outcome)}
              style={style}
            >
              {row.getAllCells().map((cell) => (
                <div key={cell.column.id} role="cell" {...cellProps(cell.column)}>
                  <table.FlexRender cell={cell} />
                </div>
              ))}
            </div>
          );
        })}
      </div>
    </div>
  );
}
