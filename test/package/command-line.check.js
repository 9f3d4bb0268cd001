import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, existsSync, readdirSync, realpathSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { expect, onTestFinished, test } from 'vitest';
import { query, scratchFolder } from '../support/silkmap';
import { serveSite, treeRoutes } from '../support/site';

/** A user's own shell: the machine's Node rather than this checkout's, and none of the settings that npm passes down. */
const env = {
  ...Object.fromEntries(
    Object.entries(process.env).filter(([name]) => !/^(npm_(?!config_reg)|NODE$|SILKMAP_)/.test(name)),
  ),
  NODE_ENV: undefined,
  PATH: process.env.PATH.split(delimiter)
    .filter((folder) => !folder.includes('node_modules'))
    .join(delimiter),
};
const run = async (cwd, program, ...args) => (await promisify(execFile)(program, args, { cwd, env })).stdout.trim();

/** A repository of the files as they are now, committed or not. */
async function gitUrl() {
  const folder = scratchFolder();
  const files = await run('.', 'git', 'ls-files', '-z', '--cached', '--others', '--exclude-standard');
  for (const file of files.split('\0').filter(existsSync)) cpSync(file, join(folder, file));
  await run(folder, 'git', 'init', '-q');
  await run(folder, 'git', 'add', '.');
  await run(folder, 'git', '-c', 'user.name=Test', '-c', 'user.email=test@silkmap.invalid', 'commit', '-qm', 'Test');
  return `git+${pathToFileURL(folder)}`;
}

async function tarball() {
  const folder = scratchFolder();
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

test.each([
  ['the tarball, into a folder', tarball, intoFolder],
  ['the tarball, globally', tarball, globally],
  ['a git URL, into a folder', gitUrl, intoFolder],
])(`installed on Node ${node} from %s, it crawls and serves`, async (_, source, install) => {
  const folder = realpathSync(scratchFolder());
  const silkmap = await install(folder, await source());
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
