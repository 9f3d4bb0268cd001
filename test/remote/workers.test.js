import { Redis } from 'ioredis';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { generate } from 'selfsigned';
import { describe, expect, onTestFinished, test } from 'vitest';
import { Dispatcher } from '../../src-main/remote/dispatcher';
import { HEARTBEATS } from '../../src-main/remote/protocol';
import { DEFAULT_SETTINGS } from '../../src-shared/settings';
import { hasRedis, redisServer, startWorker } from '../support/redis';
import {
  crawl,
  launch,
  openEngine,
  query,
  scratchDatabase,
  scratchFile,
  scratchFolder,
  silkmap,
} from '../support/silkmap';
import { file, html, linking, moved, plain, serveSite, times, urlset } from '../support/site';

if (!hasRedis) console.warn('Skipped the tests of workers, because redis-server is not installed.');

/** A tree of pages that each take a moment, so that there are always some in a worker's hands. */
async function slowSite(count, ms = 40) {
  const page = (number) => async () => {
    await sleep(ms);
    const children = times(4, (at) => 4 * number + at + 1).filter((each) => each < count);
    return linking(...children.map((each) => `/${each}`), '/old', '/gone', `/${number}#top`);
  };
  const routes = Object.fromEntries(times(count, (number) => [`/${number}`, page(number)]));
  const site = await serveSite({ ...routes, '/': linking('/0', '/closed'), '/old': moved('/0') });
  site.routes['/robots.txt'] = plain('User-agent: *\nDisallow: /closed');
  site.routes['/sitemap.xml'] = urlset(`${site.origin}/1`);
  return site;
}

const rowsOf = (database, id) => ({
  pages: query(
    database,
    `SELECT url, status_code, error, skip_reason, redirect_url, depth, title, word_count, content_hash, size_bytes, seo_data,
       (SELECT hex(zstd) FROM page_texts WHERE id = pages.id) AS text
     FROM pages WHERE session_id = ? ORDER BY url`,
    id,
  ),
  links: query(
    database,
    `SELECT url, position, target_url, fragment, anchor_text, region FROM links l JOIN pages p ON p.id = source_page_id
     WHERE l.session_id = ? ORDER BY 1, 2`,
    id,
  ),
});

function connectTo(url) {
  const client = new Redis(url).on('error', () => undefined);
  onTestFinished(() => client.disconnect());
  return client;
}

test('a setting that cannot work remotely, or a wrong queue, is refused before the crawl starts', async () => {
  const engine = await openEngine();
  const start = (settings) => engine.call('startCrawl', { urls: ['http://127.0.0.1:9/'], settings });
  const queue = 'redis://127.0.0.1:9';
  await expect(start({ queue, save: true, output: scratchFolder() })).rejects.toThrow(
    /--save.* cannot be used with a queue/,
  );
  await expect(start({ queue, localAddress: '127.0.0.1' })).rejects.toThrow('--local-address');
  await expect(start({ queue: 'http://127.0.0.1:9' })).rejects.toThrow('redis:// or rediss://');
  expect(await engine.call('listSessions', {})).toEqual([]);
});

describe.runIf(hasRedis)('with Redis', () => {
  test('the rows equal a local crawl’s, though a worker, Redis and the crawl are each killed', async () => {
    const site = await slowSite(200);
    const { engine } = await crawl(site);
    const { database } = engine;
    const redis = await redisServer();
    await redis.start();
    const afterMore = (count) => {
      const before = site.requests.length;
      return expect.poll(() => site.requests.length, { interval: 5 }).toBeGreaterThan(before + count);
    };
    const first = startWorker(redis.url);
    const crawling = launch([
      'crawl',
      site.home,
      '--delay',
      '0',
      '--workers',
      '4',
      '--queue',
      redis.url,
      '--db',
      database,
    ]);
    await afterMore(30);
    first.child.kill('SIGKILL');
    const second = startWorker(redis.url);
    await afterMore(30);
    await redis.stop();
    await redis.start();
    await afterMore(30);
    crawling.child.kill('SIGKILL');
    await crawling.done;
    expect(await silkmap('resume', '--db', database)).toMatchObject({ code: 0 });

    expect(rowsOf(database, 2)).toEqual(rowsOf(database, 1));
    const client = connectTo(redis.url);
    await expect.poll(() => client.keys('*')).toEqual([]);
    second.pressCtrlC();
    expect(await second.done).toMatchObject({
      code: 0,
      stderr: expect.stringContaining('Joined the crawl of 127.0.0.1'),
    });
  });

  test('the crawl says what it waits for, refuses workers by name, and keeps its pace across the others', async () => {
    const site = await slowSite(16, 300);
    const redis = await redisServer();
    const engine = await openEngine();
    const { id } = await engine.call('startCrawl', { urls: [site.home], settings: { queue: redis.url, delay: 100 } });
    const progress = async () => (await engine.call('getSession', { sessionId: id })).progress;
    const waitingFor = async () => (await progress()).waitingFor;
    await expect.poll(waitingFor).toBe(`Redis at 127.0.0.1:${redis.port}`);
    await redis.start();
    await expect.poll(waitingFor).toBe(`a worker on the queue at 127.0.0.1:${redis.port}`);

    const client = connectTo(redis.url);
    const asOldWorker = () => client.publish(HEARTBEATS, JSON.stringify({ id: '1', name: 'attic', version: '0.0.1' }));
    await expect
      .poll(() => asOldWorker().then(waitingFor))
      .toMatch(/\(attic runs Silkmap 0\.0\.1, and the crawl runs \d/);
    const guarded = startWorker(redis.url, ['--name', 'guarded']);
    await expect.poll(() => guarded.output.stderr).toContain('refused this worker, which needs --allow-private');
    expect(site.requests).toEqual([]);

    const names = ['one', 'two'];
    for (const name of names) startWorker(redis.url, ['--allow-private', '--concurrency', '1', '--name', name]);
    await expect
      .poll(async () =>
        (await progress()).workers
          ?.filter(({ rate }) => rate > 0)
          .map(({ name }) => name)
          .sort(),
      )
      .toEqual(names);
    expect(await engine.ended(id)).toMatchObject({ status: 'completed', progress: { fetched: 19 } });
    expect((await progress()).workers).toBeUndefined();
    // The server may read a request late, but it cannot read a run of them sooner than they were sent.
    const moments = site.requests.map(({ at }) => at);
    expect(moments.at(-1) - moments[0]).toBeGreaterThan(100 * (moments.length - 2));
  });

  test('a full Redis is an outage, and a crawl meets only the workers on its own database', async () => {
    const site = await slowSite(60);
    const redis = await redisServer();
    await redis.start();
    const client = connectTo(redis.url);
    const engine = await openEngine();
    const start = (database) =>
      engine.call('startCrawl', { urls: [site.home], settings: { queue: `${redis.url}/${database}`, delay: 50 } });
    expect((await engine.ended((await start(99)).id)).message).toContain('has no database of that number');

    const elsewhere = startWorker(redis.url);
    await expect.poll(() => elsewhere.output.stderr).toContain('is waiting for crawls');
    const { id } = await start(1);
    const waitingFor = async () => (await engine.call('getSession', { sessionId: id })).progress.waitingFor;
    await expect.poll(waitingFor).toBe(`a worker on the queue at 127.0.0.1:${redis.port}/1`);

    startWorker(`${redis.url}/1`);
    await expect.poll(() => site.requests.length, { interval: 5 }).toBeGreaterThan(5);
    await client.config('SET', 'maxmemory', '1');
    await expect.poll(waitingFor).toMatch(/^Redis at .* to store tasks \(OOM /);
    await client.config('SET', 'maxmemory', '0');
    expect((await engine.ended(id)).status).toBe('completed');
    expect(query(engine.database, 'SELECT url FROM pages WHERE session_id = ? AND error IS NOT NULL', id)).toEqual([]);
    expect(elsewhere.output.stderr).not.toContain('Joined');
  });

  test('a worker applies the private-address guard itself, and writes no file that a job names', async () => {
    const site = await serveSite({ '/': html() });
    const redis = await redisServer();
    await redis.start();
    startWorker(redis.url, []);
    const dispatcher = new Dispatcher(redis.url, 'test', {
      site: 'a site',
      settings: DEFAULT_SETTINGS,
      connection: {},
    });
    onTestFinished(() => dispatcher.close());
    const staging = scratchFolder();
    const job = { url: site.home, purpose: 'page', method: 'GET', userAgent: 'test', timeout: 5000, staging };
    // The first job has the worker invited. The second then claims what the worker's operator has not allowed.
    const visits = [false, true].map((allowPrivate) => dispatcher.visit({ ...job, allowPrivate }, { alone: false }));
    for (const visit of visits) expect((await visit).response.failure.kind).toBe('private-address');
    expect([site.requests, readdirSync(staging)]).toEqual([[], []]);
  });

  test('a worker that is given rediss:// for a server without TLS says what to use', async () => {
    const redis = await redisServer();
    await redis.start();
    const worker = startWorker(redis.url.replace('redis:', 'rediss:'));
    await expect.poll(() => worker.output.stderr, { timeout: 45_000 }).toContain('use redis:// and not rediss://');
  });

  test('it works over TLS with a password, and no login or page lies in Redis as clear text', async () => {
    const { cert, private: key } = await generate([{ name: 'commonName', value: 'localhost' }], {
      algorithm: 'sha256',
      extensions: [{ name: 'subjectAltName', altNames: [{ type: 7, ip: '127.0.0.1' }] }],
    });
    const certificate = scratchFile('cert.pem', cert);
    const tls = [
      '--tls-cert-file',
      certificate,
      '--tls-key-file',
      scratchFile('key.pem', key),
      '--tls-auth-clients',
      'no',
    ];
    const logged = ['--appendonly', 'yes', '--appendfsync', 'always'];
    const redis = await redisServer((port) => [
      '--port',
      '0',
      '--tls-port',
      port,
      '--requirepass',
      'p@ss',
      ...tls,
      ...logged,
    ]);
    await redis.start();
    const env = { NODE_EXTRA_CA_CERTS: certificate };
    const urlWith = (password) => `rediss://:${password}@127.0.0.1:${redis.port}`;
    const site = await serveSite({ '/': html('<p>Members only</p>') });
    const database = scratchDatabase();
    const crawlWith = (password) =>
      launch(['crawl', site.home, '--queue', urlWith(password), '--cookie', 'session=swordfish', '--db', database], {
        env,
      }).done;
    expect(await crawlWith('wrong')).toMatchObject({ code: 1, stderr: expect.stringContaining('refused the login') });

    startWorker(urlWith('p%40ss'), undefined, { env });
    expect(await crawlWith('p%40ss')).toMatchObject({ code: 0 });
    expect(site.requests.find(({ path }) => path === '/').headers.cookie).toBe('session=swordfish');
    const folder = join(redis.folder, 'appendonlydir');
    const written = readdirSync(folder)
      .map((name) => readFileSync(join(folder, name), 'latin1'))
      .join('');
    const decoded = written.match(/[\w+/]{40,}/g).map((text) => Buffer.from(text, 'base64').toString('latin1'));
    expect(written).toContain('-results');
    expect(written + decoded.join('')).not.toMatch(/swordfish|Members only/);
    expect(query(database, 'SELECT config FROM crawl_sessions').map(({ config }) => JSON.parse(config).queue)).toEqual(
      times(2, () => `rediss://127.0.0.1:${redis.port}`),
    );
  });

  test('a worker renders pages by the crawl’s rules and login, as a local crawl does', async () => {
    const script = `Promise.all(['/data', '/closed/data'].map((url) => fetch(url).then((answer) => answer.text(), () => 'refused')))
      .then((texts) => (document.body.innerHTML = '<h1>' + texts.join(' and ') + '</h1><a href="/next">Next</a>'));`;
    const shell = html('<script src="/app.js"></script>');
    const site = await serveSite({
      '/': shell,
      '/next': shell,
      '/app.js': file('text/javascript', script),
      '/data': ({ headers }) => plain(headers.cookie ?? 'signed out'),
      '/robots.txt': plain('User-agent: *\nDisallow: /closed'),
    });
    const settings = { headless: true, measure: false, cookie: ['user=ann'] };
    const { engine } = await crawl(site, settings);
    const redis = await redisServer();
    await redis.start();
    startWorker(redis.url);
    const { rows } = await crawl(site, { ...settings, engine, queue: redis.url });
    expect(rows('SELECT url, h1 FROM pages WHERE session_id = 2 ORDER BY url')).toEqual(
      ['/', '/next'].map((url) => ({ url, h1: 'user=ann and refused' })),
    );
    expect(rowsOf(engine.database, 2)).toEqual(rowsOf(engine.database, 1));
    expect(site.requests.map(({ path }) => path)).not.toContain('/closed/data');
  });
});
