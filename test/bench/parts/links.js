/**
 * The links of the site that `--site` names: their export beside `sqlite3`, and their table beside a layout that was tried and
 * not kept, which has one row for each page, with its links as a JSON array.
 */
import Database from 'better-sqlite3';
import { MB, sizeOf } from '../bench.js';

const LINKS_AT_ONCE = 50;
const PAGES_AT_ONCE = 200;

const LAYOUTS = {
  'a row for each link': {
    schema: `CREATE TABLE link_rows (source_id INT, position INT, target_id INT, anchor_id INT, place_id INT, fragment_id INT,
      PRIMARY KEY (source_id, position)) WITHOUT ROWID`,
    inserter(db) {
      const statementFor = (count) =>
        db.prepare(
          `INSERT INTO link_rows VALUES ${Array.from({ length: count }, (_, at) => `(@id, @first + ${at}, ?, ?, ?, ?)`)}`,
        );
      const statements = Array.from({ length: LINKS_AT_ONCE }, (_, count) => statementFor(count + 1));
      return ({ id, links }) => {
        for (let first = 0; first < links.length; first += LINKS_AT_ONCE) {
          const some = links.slice(first, first + LINKS_AT_ONCE);
          statements[some.length - 1].run(...[].concat(...some), { id, first });
        }
      };
    },
    read: `SELECT json_array(json_group_array(target_id), json_group_array(anchor_id), json_group_array(place_id))
      FROM link_rows GROUP BY source_id`,
  },
  'a row for each page': {
    schema: `CREATE TABLE link_lists (source_id INTEGER PRIMARY KEY, links);
      CREATE VIEW link_rows AS SELECT source_id, key AS position, value ->> 0 AS target_id, value ->> 1 AS anchor_id,
        value ->> 2 AS place_id, value ->> 3 AS fragment_id FROM link_lists, json_each(links)`,
    inserter(db) {
      const statement = db.prepare('INSERT INTO link_lists VALUES (?, ?)');
      return ({ id, links }) => statement.run(id, JSON.stringify(links).replaceAll(',null', ''));
    },
    read: 'SELECT links FROM link_lists',
  },
};

function secondsOf(work) {
  const startedAt = performance.now();
  work();
  return `${((performance.now() - startedAt) / 1000).toFixed(2)} s`;
}

async function tryLayout(bench, name, pages) {
  const { schema, inserter, read } = LAYOUTS[name];
  const path = bench.scratch('layout.db');
  const db = new Database(path);
  db.exec(`PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; ${schema}`);
  const insert = inserter(db);
  const insertAll = db.transaction((some) => some.forEach(insert));
  const figures = {
    writing: secondsOf(() => {
      for (let first = 0; first < pages.length; first += PAGES_AT_ONCE)
        insertAll(pages.slice(first, first + PAGES_AT_ONCE));
    }),
    reading: secondsOf(() =>
      db
        .prepare(read)
        .pluck()
        .all()
        .forEach((json) => JSON.parse(json)),
    ),
    'a filter': secondsOf(() => db.prepare('SELECT count(*) FROM link_rows WHERE target_id = 77').get()),
  };
  db.close();
  const { seconds } = await bench.run('sqlite3', [path, 'SELECT * FROM link_rows'], { stdio: 'ignore' });
  const all = { ...figures, sqlite3: `${seconds.toFixed(2)} s`, size: `${(sizeOf(path) / MB).toFixed(0)} MB` };
  bench.figure(
    name,
    Object.entries(all)
      .map((pair) => pair.join(' '))
      .join(', '),
  );
}

export async function run(bench) {
  const { site } = bench.options;
  if (!site) return bench.figure('not run', 'give the start URL of a local copy of the JDK manual with --site');
  const { database } = await bench.crawl(site);
  for (let pair = 0; pair < 3; pair++) {
    const own = await bench.timed([
      'report',
      'internal-links',
      '--db',
      database,
      '--output',
      bench.scratch('links.csv'),
    ]);
    const peer = await bench.run('sqlite3', [
      '-csv',
      database,
      `.output ${bench.scratch('view.csv')}`,
      'SELECT * FROM links',
    ]);
    bench.figure('as CSV', `${own.seconds.toFixed(1)} s, against ${peer.seconds.toFixed(1)} s for sqlite3`);
  }
  const sql = `SELECT source_id AS id, json_group_array(json_array(target_id, anchor_id, place_id, fragment_id)) AS links
    FROM link_rows GROUP BY source_id`;
  const pages = bench.query(database, sql).map(({ id, links }) => ({ id, links: JSON.parse(links) }));
  for (const name of Object.keys(LAYOUTS)) await tryLayout(bench, name, pages);
}
