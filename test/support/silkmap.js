import Database from 'better-sqlite3';
import { spawn } from 'node:child_process';
import { copyFileSync, mkdtempSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { Engine } from '../../src-main/api/engine';
import { removeFolder } from './folders';

export const BUILD = resolve('out/main');

export function scratchFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'silkmap-test-'));
  onTestFinished(() => removeFolder(folder));
  return folder;
}

export const scratchDatabase = () => join(scratchFolder(), 'crawls.db');

function emptyDatabase() {
  const path = scratchDatabase();
  copyFileSync(process.env.TEST_EMPTY_DATABASE, path);
  return path;
}

export function scratchFile(name, content) {
  const path = join(scratchFolder(), name);
  writeFileSync(path, content);
  return path;
}

/** Reads a database as an outside program would. */
export function query(database, sql, ...values) {
  const db = new Database(database, { readonly: true });
  try {
    return db.prepare(sql).all(...values);
  } finally {
    db.close();
  }
}

export async function openEngine(database = emptyDatabase()) {
  const engine = await Engine.open(database, BUILD);
  onTestFinished(() => engine.close());
  return engine;
}

/** Crawls to the end. In the results, URLs on `site` are written as paths. */
export async function crawl(site, { urls = [site.home], engine: given, ...settings } = {}) {
  const engine = given ?? (await openEngine());
  const { id } = await engine.call('startCrawl', { urls, settings: { delay: 0, ...settings } });
  const session = await engine.ended(id);
  const local = (value) => (typeof value === 'string' ? value.replaceAll(`${site.origin}/`, '/') : value);
  const rows = (sql) =>
    query(engine.database, sql).map((row) =>
      Object.fromEntries(Object.entries(row).map(([key, value]) => [key, local(value)])),
    );
  /** An object from the first column of each row to the second. */
  const pairs = (sql) => Object.fromEntries(rows(sql).map(Object.values));
  return {
    engine,
    session,
    rows,
    pairs,
    page: (path) => rows('SELECT * FROM pages').find(({ url }) => url === path),
    /** Each page's skip reason, or else its status, or else the kind of its error. */
    fates: () =>
      pairs(`SELECT url, coalesce(skip_reason, status_code, error_kind) FROM pages WHERE session_id = ${id}`),
  };
}

/**
 * Starts a Node script, by default the built command. `through` is a command that runs it in turn, and `program` takes
 * the place of Node. To stop it as a user would, call `pressCtrlC`: on Windows every signal kills it outright.
 */
export function launch(args, options = {}) {
  const { script = 'bin/silkmap.js', env, stdout = 'pipe', through = [], program } = options;
  const relaysCtrlC = !program && (options.relaysCtrlC ?? process.platform === 'win32');
  const node = relaysCtrlC ? [process.execPath, '--require', resolve('test/support/ctrl-c.cjs')] : [process.execPath];
  const [command, ...words] = [...through, ...(program ? [program] : node), script, ...args];
  const child = spawn(command, words, {
    env: { ...process.env, ...env },
    stdio: ['ignore', stdout, 'pipe', ...(relaysCtrlC ? ['ipc'] : [])],
  });
  const pressCtrlC = () => (relaysCtrlC ? child.send('Ctrl-C') : child.kill('SIGINT'));
  const output = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr'])
    child[name]?.setEncoding('utf8').on('data', (text) => (output[name] += text));
  const done = new Promise((finish) => child.on('close', (code) => finish({ code, ...output })));
  onTestFinished(async () => {
    child.kill();
    await done;
  });
  return { child, output, done, pressCtrlC };
}

export const silkmap = (...args) => launch(args).done;

export async function startServer(database = emptyDatabase(), options = { args: ['serve'] }) {
  const server = launch([...options.args, '--port', '0', '--db', database], options);
  await expect.poll(() => server.output.stdout).toContain('token=');
  const link = server.output.stdout.trim();
  return { ...server, link, origin: new URL(link).origin, database };
}
