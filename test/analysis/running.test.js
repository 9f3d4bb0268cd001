import Database from 'better-sqlite3';
import { once } from 'node:events';
import { copyFileSync, mkdtempSync, statSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { beforeAll, expect, onTestFinished, test } from 'vitest';
import { analyse } from '../../src-main/analysis/analyse';
import { Engine } from '../../src-main/api/engine';
import { getFix } from '../../src-main/storage/audit/results';
import { openDatabase } from '../../src-main/storage/database';
import { createShop } from '../bench/shop';
import { removeFolder } from '../support/folders';
import { BUILD, launch, openEngine, query, scratchDatabase, silkmap } from '../support/silkmap';
import { times } from '../support/site';

/** Enough for the analysis to use its second thread. */
const PAGES = 1200;
const SESSION = { sessionId: 1 };
const SOON = { timeout: 60_000, interval: 5 };
const MB = 1024 * 1024;
let crawled, home, expected;

const resultsIn = (database, id = 1) =>
  [
    `SELECT url, depth, inbound_count, inlink_count, pagerank, link_score, is_orphan FROM pages p
     JOIN page_link_metrics ON page_id = id WHERE p.session_id = ? ORDER BY url`,
    `SELECT f.check_id, url, detail, key FROM findings f LEFT JOIN fixes x ON x.id = fix_id
     WHERE f.session_id = ? ORDER BY 1, 2, 3`,
    'SELECT key, summary, page_count, finding_count FROM fixes WHERE session_id = ? ORDER BY rank',
  ].map((sql) => query(database, sql, id));

const sessionIn = (database) => query(database, "SELECT *, progress ->> 'phase' AS phase FROM sessions")[0];

beforeAll(async () => {
  const answer = createShop(PAGES);
  const server = createServer((request, response) => {
    const [status, headers, body] = answer(request.url, `http://${request.headers.host}`);
    response.writeHead(status, headers).end(body);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  home = `http://127.0.0.1:${server.address().port}/`;
  const folder = mkdtempSync(join(tmpdir(), 'silkmap-test-'));
  const engine = await Engine.open((crawled = join(folder, 'crawls.db')), BUILD);
  const { id } = await engine.call('startCrawl', { urls: [home], settings: { delay: 0, workers: 16 } });
  await engine.ended(id);
  await engine.close();
  expected = resultsIn(crawled);
  return () => {
    server.close().closeAllConnections();
    removeFolder(folder);
  };
}, 120_000);

function connect(database, open = (path) => new Database(path)) {
  const db = open(database);
  onTestFinished(() => db.close());
  return db;
}

/** A copy of the crawl, stopped after its last page. It keeps its analysis unless `change` takes that away. */
function stoppedCopy(change = '') {
  const database = scratchDatabase();
  copyFileSync(crawled, database);
  const db = new Database(database);
  db.exec(`UPDATE sessions SET status = 'stopped', progress = json_set(progress, '$.phase', 'crawling'); ${change}`);
  db.close();
  return database;
}
const UNANALYSED = 'DELETE FROM page_metrics; UPDATE audits SET is_current = 0; UPDATE sessions SET analysed_at = NULL';

/** Makes the log too long to write to, and holds it so until the returned function is called. */
function holdLog(database) {
  const [reader, writer] = [connect(database), connect(database)];
  reader.exec('BEGIN; SELECT count(*) FROM sessions');
  writer.exec(`CREATE TABLE ballast AS SELECT zeroblob(${260 * MB})`);
  return () => reader.exec('COMMIT');
}

function progressOf(engine) {
  const seen = [];
  engine.subscribe(({ session }) => session && seen.push(session.progress.analysis));
  return seen;
}

test('cancelled at any point, it leaves the earlier results, and one thread finds what two do', async () => {
  const database = stoppedCopy();
  const db = connect(database, openDatabase);
  const shares = new Map();
  await analyse(db, 1, { reportProgress: (part, share) => shares.set(part, share) });
  expect(expected.map(({ length }) => length > 5)).toEqual([true, true, true]);
  expect(resultsIn(database)).toEqual(expected);

  for (const stopAt of ['graph', 'index', 'duplicates', 'pages', 'urls', 'fixes']) {
    expect(shares.get(stopAt)).toBe(1);
    const { analysed_at: before } = sessionIn(database);
    function reportProgress(part, share) {
      if (part === stopAt && share > 0.5) throw new Error('Cancelled');
    }
    await expect(analyse(db, 1, { reportProgress })).rejects.toThrow('Cancelled');
    expect(sessionIn(database).analysed_at).toBe(before);
    expect(resultsIn(database)).toEqual(expected);
  }
  await analyse(db, 1);
  expect(db.value('SELECT count(*) FROM audits')).toBe(1);
  expect(db.value('SELECT count(*) FROM finding_rows')).toBe(expected[1].length);
});

test('a crawl that has only the rows of its links, as an imported one does, gives the same results', async () => {
  const database = stoppedCopy(`${UNANALYSED}; DELETE FROM link_lists`);
  expect(query(crawled, 'SELECT id FROM link_lists').length).toBeGreaterThan(PAGES * 0.99);
  await analyse(connect(database, openDatabase), 1);
  expect(resultsIn(database)).toEqual(expected);
});

test('very many findings are all stored, each with its own detail, and each fix keeps its example', async () => {
  const db = connect(stoppedCopy(), openDatabase);
  const words = { severity: 'low', title: 'Seen', why: 'Why.', how: 'How.', action: 'Look', spansTemplates: true };
  // The checks of URLs run after those of pages, so all their findings but the first are held back and sorted.
  const ofPages = times(45, (n) => ({ ...words, id: `page-${n}`, page: ({ url }) => `At ${url}` }));
  const ofUrls = { ...words, id: 'late', url: ({ url, status }) => status === 200 && `At ${url}` };
  await analyse(db, 1, { topics: { Test: [...ofPages, ofUrls] } });

  const pages = db.value('SELECT count(*) FROM pages WHERE status_code = 200');
  expect(db.get(`SELECT count(*) AS findings, total(detail = 'At ' || url) AS own FROM findings`)).toEqual({
    findings: 46 * pages,
    own: 46 * pages,
  });
  const [early, late] = ['page-0', 'late'].map((checkId) =>
    getFix(db, 1, db.value('SELECT id FROM fixes WHERE check_id = ?', checkId)),
  );
  expect(late.evidence).toMatchObject([{ url: home, detail: `At ${home}`, pageCount: pages }]);
  expect(late.pages).toEqual(early.pages);
  const heldBack = db.column(`SELECT page_id FROM findings WHERE check_id = 'late' ORDER BY id LIMIT -1 OFFSET 1`);
  expect(heldBack).toEqual(heldBack.toSorted((a, b) => a - b));
});

test('however much there is to write, no transaction holds much of it', async () => {
  const more = `WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 30000)
    INSERT INTO urls (session_id, url, is_internal) SELECT 1, '${home}more/' || i, 1 FROM n;
    INSERT INTO page_rows (id, session_id, outcome, queue_rank, is_start, status_code)
    SELECT id, 1, 'client-error', 0, 0, 404 FROM urls WHERE url LIKE '%/more/%'`;
  const db = connect(stoppedCopy(more), openDatabase);
  const noisy = { id: 'noisy', severity: 'low', title: '', why: '', how: '', url: () => 'Found' };
  const changes = () => db.value('SELECT total_changes()');
  const sizes = [];
  const write = db.write.bind(db);
  db.write = (work) => {
    const before = changes();
    const result = write(work);
    sizes.push(changes() - before);
    return result;
  };
  // The second also removes the findings of the first.
  for (let round = 0; round < 2; round++) await analyse(db, 1, { topics: { Noisy: [noisy] } });
  expect(db.value('SELECT count(*) FROM findings')).toBe(30_000 + PAGES);
  expect(sizes.reduce((sum, size) => sum + size)).toBeGreaterThan(4 * 30_000);
  expect(Math.max(...sizes)).toBeLessThan(11_000);
});

test('it shows its progress, waits for a reader that holds a long log, and goes on by itself', async () => {
  const database = stoppedCopy(UNANALYSED);
  const engine = await openEngine(database);
  const seen = progressOf(engine);
  const endRead = holdLog(database);
  const logSize = () => statSync(`${database}-wal`).size;
  const before = logSize();
  const analysed = engine.call('analyseSession', SESSION);
  await expect.poll(() => seen.at(-1)?.stage, SOON).toBe('waiting');
  const { progress } = await engine.call('getSession', SESSION);
  expect(progress.analysis.share).toBeGreaterThan(0.1);
  expect(logSize() - before).toBeLessThan(MB);

  endRead();
  expect(await analysed).toMatchObject({ status: 'stopped', analysedAt: expect.any(String) });
  const shares = seen.flatMap((analysis) => analysis?.share ?? []);
  expect(shares).toEqual(shares.toSorted((a, b) => a - b));
  expect(seen.at(-1)).toBeUndefined();
  expect(logSize()).toBeLessThan(64 * MB);
  expect(resultsIn(database)).toEqual(expected);
});

test('Stop and Ctrl-C cancel it, and a resume completes it', async () => {
  const database = stoppedCopy(UNANALYSED);
  const engine = await openEngine(database);
  const seen = progressOf(engine);
  // This keeps each analysis from ending before it is cancelled.
  const endRead = holdLog(database);

  const analysed = engine.call('analyseSession', SESSION);
  await expect.poll(() => seen.at(-1)?.stage, SOON).toBe('waiting');
  expect(await engine.call('stopCrawl', SESSION)).toMatchObject({ status: 'stopped', analysedAt: null });
  expect((await analysed).progress.analysis).toBeUndefined();

  const { output, done, pressCtrlC } = launch(['analyse', '--db', database]);
  await expect.poll(() => output.stderr, SOON).toMatch(/Analysing 1,200 pages: waiting for another program.*, \d+%/);
  pressCtrlC();
  expect(await done).toMatchObject({ code: 130, stderr: expect.stringContaining('The analysis was cancelled.') });

  endRead();
  await engine.call('resumeCrawl', SESSION);
  await expect.poll(() => sessionIn(database).phase, SOON).toBe('analysing');
  expect(await engine.call('stopCrawl', SESSION)).toMatchObject({ status: 'stopped', analysedAt: null });

  await engine.call('resumeCrawl', SESSION);
  expect(await engine.ended(1)).toMatchObject({ status: 'completed' });
  expect(resultsIn(database)).toEqual(expected);
}, 120_000);

test('killed again and again in its analysis, a crawl resumes to the same rows', async () => {
  const database = stoppedCopy(UNANALYSED);
  const db = connect(database);
  const count = (table) => db.prepare(`SELECT coalesce(max(id), 0) FROM ${table}`).pluck().get();
  const moments = [
    () => () => sessionIn(database).phase === 'analysing',
    () => () => count('page_metrics') > 0,
    ...['audits', 'finding_rows', 'result_rows'].map((table) => () => {
      const before = count(table);
      return () => count(table) !== before;
    }),
  ];
  const statuses = [];
  for (const [index, moment] of moments.entries()) {
    db.exec("UPDATE sessions SET status = 'stopped'");
    const hasCome = moment();
    const { child, done } = launch(['resume', '1', '--db', database]);
    await expect.poll(hasCome, SOON).toBe(true);
    await sleep((index * 37) % 23);
    child.kill('SIGKILL');
    await done;
    statuses.push(sessionIn(database).status);
  }
  expect(statuses).toContain('running');
  expect(await silkmap('resume', '1', '--db', database)).toMatchObject({ code: 0 });
  expect(resultsIn(database)).toEqual(expected);
  expect(db.pragma('integrity_check', { simple: true })).toBe('ok');
}, 120_000);

test('another crawl in the file goes on beside it, and can itself be analysed midway', async () => {
  const database = stoppedCopy(UNANALYSED);
  const engine = await openEngine(database);
  // In one project, whichever audit came first would give its keys to the other.
  const { id } = await engine.call('startCrawl', {
    urls: [home],
    project: 'Other',
    settings: { delay: 0, workers: 16 },
  });
  await expect
    .poll(async () => (await engine.call('getSession', { sessionId: id })).progress.fetched, SOON)
    .toBeGreaterThan(100);
  const [, midway] = await Promise.all(times(2, (index) => engine.call('analyseSession', { sessionId: index + 1 })));
  expect(midway.analysedAt).not.toBeNull();
  expect(await engine.ended(id)).toMatchObject({ status: 'completed', progress: { fetched: PAGES } });
  expect(resultsIn(database)).toEqual(expected);
  expect(resultsIn(database, id)[0]).toEqual(expected[0]);
}, 120_000);
