import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, existsSync, mkdtempSync, readdirSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { afterAll, expect, onTestFinished, test } from 'vitest';
import { query } from '../support/silkmap';
import { serveSite, treeRoutes } from '../support/site';

/** A user's own shell: the machine's Node rather than this checkout's, and none of the settings that npm passes down. */
const env = {
  ...Object.fromEntries(
    Object.entries(process.env).filter(([name]) => !/^(npm_(?!config_reg)|NODE$|SILKMAP_)/.test(name)),
  ),
  NODE_ENV: undefined,
  // What npm has cached is as good as what it would ask for again.
  npm_config_prefer_offline: 'true',
  npm_config_audit: 'false',
  PATH: process.env.PATH.split(delimiter)
    .filter((folder) => !folder.includes('node_modules'))
    .join(delimiter),
};
const run = async (cwd, program, ...args) => (await promisify(execFile)(program, args, { cwd, env })).stdout.trim();

const work = realpathSync(mkdtempSync(join(tmpdir(), 'silkmap-test-')));
const newFolder = () => mkdtempSync(join(work, 'folder-'));

/** A repository of the files as they are now, committed or not. */
async function gitUrl() {
  const folder = newFolder();
  const files = await run('.', 'git', 'ls-files', '-z', '--cached', '--others', '--exclude-standard');
  for (const file of files.split('\0').filter(existsSync)) cpSync(file, join(folder, file));
  await run(folder, 'git', 'init', '-q');
  await run(folder, 'git', 'add', '.');
  await run(folder, 'git', '-c', 'user.name=Test', '-c', 'user.email=test@silkmap.invalid', 'commit', '-qm', 'Test');
  return `git+${pathToFileURL(folder)}`;
}

async function tarball() {
  const folder = newFolder();
  await run('.', 'npm', 'pack', '--pack-destination', folder);
  return join(folder, readdirSync(folder)[0]);
}

async function intoFolder(folder, source) {
  writeFileSync(join(folder, 'package.json'), '{}');
  await run(folder, 'npm', 'install', source);
  return join(folder, 'node_modules/.bin/silkmap');
}

async function globally(folder, source) {
  await run(folder, 'npm', 'install', '--global', '--prefix', folder, source);
  return join(folder, 'bin/silkmap');
}

const node = await run('.', 'node', '--version');

// The installs wait mostly on npm, so all begin at once.
const packed = tarball();
const installs = [
  ['the tarball, into a folder', packed, intoFolder],
  ['the tarball, globally', packed, globally],
  ['a git URL, into a folder', gitUrl(), intoFolder],
].map(([name, source, install]) => {
  const folder = newFolder();
  return [name, folder, source.then((from) => install(folder, from))];
});
const settled = Promise.allSettled(installs.map(([, , installed]) => installed));
afterAll(() => settled.then(() => rmSync(work, { recursive: true, force: true })));

test.each(installs)(`installed on Node ${node} from %s, it crawls and serves`, async (_, folder, installed) => {
  const silkmap = await installed;
  expect(realpathSync(silkmap).startsWith(folder)).toBe(true);

  const site = await serveSite(treeRoutes(9));
  await run(folder, silkmap, 'crawl', site.home, '--delay', '0', '--db', 'crawls.db');
  expect(query(join(folder, 'crawls.db'), 'SELECT url FROM pages WHERE status_code = 200')).toHaveLength(9);

  const server = spawn(silkmap, ['serve', '--port', '0', '--db', 'crawls.db'], { cwd: folder, env });
  const closed = once(server, 'close');
  onTestFinished(() => (server.kill(), closed));
  const link = String(await once(server.stdout, 'data')).trim();
  const [cookie] = (await fetch(link, { redirect: 'manual' })).headers.get('set-cookie').split(';');
  const get = async (path) => (await fetch(new URL(path, link), { headers: { cookie } })).text();
  const [, script] = /src="([^"]+)"/.exec(await get('/'));
  expect(await get(script)).toContain('Silkmap');
});
