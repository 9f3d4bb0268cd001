// Ten million links that nearly all differ in target or text, as those of about 400,000 pages of a manual would.
import { rmSync } from 'node:fs';
import { openEngine, reportTimes, windowOn } from '../window.js';

const EDITED = '(SELECT id FROM page_rows ORDER BY id LIMIT 200000)';
const VARY_ANCHORS = `
  UPDATE link_rows SET anchor_id = 1 + (source_id * 53 + position) % (SELECT max(id) FROM texts) WHERE source_id IN ${EDITED};
  DELETE FROM link_lists WHERE id IN ${EDITED};
  UPDATE packs SET contents = NULL;
  UPDATE sessions SET status = 'stopped', analysed_at = NULL`;
/** The array has a number for each kind, and its last byte is their width. Four bytes are padding. */
const SIZES =
  "SELECT length(bytes) - 4 AS length, unicode(substr(bytes, -1)) AS width FROM packed_parts WHERE name = 'links/sizes'";
const COLUMNS = ['source_url', 'target_url', 'anchor_text', 'status_code', 'region'];
const FILTERS = [
  { column: 'anchor_text', test: 'contains', text: 'wenba' },
  { column: 'target_url', test: 'contains', text: 'range-1' },
  { column: 'status_code', test: 'in', values: [404] },
  { column: 'region', test: 'in', values: ['Footer'] },
];

export async function run(bench) {
  const database = await bench.copyOfBigCrawl();
  bench.change(database, VARY_ANCHORS);
  const { peakMb } = await bench.timed(['analyse', '--db', database]);
  const [sizes] = bench.query(database, SIZES);
  if (!sizes) throw new Error('The links were not packed.');
  bench.figure('analysed', `${sizes.length / sizes.width} kinds of link, in ${Math.round(peakMb)} MB`);

  const engine = await openEngine(database);
  try {
    const { queryOf, rows, timed, times } = windowOn(engine, 1);
    await timed('the first rows', 'links', () => rows(queryOf('links'), COLUMNS));
    for (const filter of FILTERS)
      await timed('filter', filter.column, () => rows(queryOf('links', { filter }), COLUMNS));
    for (const column of COLUMNS)
      await timed('sort', column, () => rows(queryOf('links', { sort: { column, descending: true } }), COLUMNS));
    reportTimes(bench, times);
  } finally {
    await engine.close();
    rmSync(database);
  }
}
