import { setTimeout } from 'node:timers/promises';
import * as zlib from 'node:zlib';
import { describe, expect, onTestFinished, test } from 'vitest';
import { isPrivateAddress, isPrivateHost } from '../../src-main/fetch/address-guard';
import { createAgent } from '../../src-main/fetch/agent';
import { retryAfterOf } from '../../src-main/fetch/headers';
import { send } from '../../src-main/fetch/send';
import { file, HANDLED, serveSite } from '../support/site';

function client(options) {
  const agent = createAgent({ timeout: 30_000, allowPrivate: true, ...options });
  onTestFinished(() => agent.destroy());
  return (url, request) =>
    send(agent, {
      url,
      method: 'GET',
      headers: {},
      timeout: 30_000,
      maxBytes: 100_000,
      need: () => 'whole',
      ...request,
    });
}

const fetchRoute = async (route, request) => client()((await serveSite({ '/': route })).home, request);
const raw = (text) => (request) => (request.socket.end(text), HANDLED);
const TEXT = 'Some text to pack. '.repeat(100);

test.each([
  ['gzip', zlib.gzipSync(TEXT)],
  ['GZIP', zlib.gzipSync(TEXT).subarray(0, -8)],
  ['deflate', zlib.deflateSync(TEXT)],
  ['deflate', zlib.deflateRawSync(TEXT)],
  ['br', zlib.brotliCompressSync(TEXT)],
  ['zstd', zlib.zstdCompressSync(TEXT)],
  ['gzip, br', zlib.brotliCompressSync(zlib.gzipSync(TEXT))],
  ['utf-8', Buffer.from(TEXT)],
])('coding %#: %s', async (coding, packed) => {
  const { response, body } = await fetchRoute(file('text/html', packed, { 'content-encoding': coding }));
  expect(String(body)).toBe(TEXT);
  expect(response).toMatchObject({
    status: 200,
    failure: null,
    httpVersion: '1.1',
    sizeBytes: TEXT.length,
    transferredBytes: packed.length,
  });
});

test.each([
  ['identity', (bytes) => bytes],
  ['gzip', zlib.gzipSync],
  ['br', zlib.brotliCompressSync],
  ['zstd', zlib.zstdCompressSync],
])('%s: a body at the limit is whole, and one past it is cut off but keeps its status', async (coding, pack) => {
  const fetchOf = (size) =>
    fetchRoute(file('text/html', pack(Buffer.alloc(size, 'a')), { 'content-encoding': coding }));
  expect((await fetchOf(100_000)).response.failure).toBe(null);
  const { response, body } = await fetchOf(3_000_000);
  expect([response.status, response.failure.kind, body.length]).toEqual([200, 'too-large', 100_000]);
});

test.each([
  ['encoding', file('text/html', 'not gzip at all', { 'content-encoding': 'gzip' })],
  ['reset', (request) => (request.socket.destroy(), HANDLED)],
  ['reset', raw('HTTP/1.1 200 OK\r\nContent-Length: 50\r\n\r\nshort')],
  ['malformed', raw('SSH-2.0-OpenSSH\r\n')],
])('failure %#: %s', async (kind, route) => {
  expect((await fetchRoute(route)).response.failure.kind).toBe(kind);
});

test('one deadline ends a silence and a drip alike', async () => {
  const drip = (_, response) => {
    const timer = setInterval(() => response.write('.'), 20);
    response.on('close', () => clearInterval(timer));
    return HANDLED;
  };
  expect((await fetchRoute(() => HANDLED, { timeout: 200 })).response).toMatchObject({
    status: null,
    failure: { kind: 'timeout' },
  });
  expect((await fetchRoute(drip, { timeout: 1500 })).response).toMatchObject({
    status: 200,
    failure: { kind: 'timeout' },
  });
});

test('time that the thread spends on another page is not held against a request', async () => {
  const stall = () => (Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1500), setTimeout(10, 'late'));
  expect((await fetchRoute(stall, { timeout: 1000 })).response).toMatchObject({ status: 200, failure: null });
});

test('an answer that waits unread while the thread is busy does not make its server look slow', async () => {
  const STALL_MS = 1000;
  function route(_, response) {
    response.writeHead(200, { 'content-length': 0 }).flushHeaders();
    process.nextTick(() => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, STALL_MS));
    return HANDLED;
  }
  const { totalMs, firstByteMs } = (await fetchRoute(route)).response;
  expect(totalMs - firstByteMs).toBeGreaterThan(STALL_MS / 2);
});

test('early hints are passed over', async () => {
  const { response } = await fetchRoute(
    raw('HTTP/1.1 103 Early Hints\r\nLink: </a>\r\n\r\nHTTP/1.1 200 OK\r\nContent-Length: 0\r\n\r\n'),
  );
  expect([response.status, response.headers.link]).toEqual([200, undefined]);
});

test('a large file is measured without being downloaded', async () => {
  const route = (_, response) => (
    response.writeHead(200, { 'content-length': 5e9 }).write(Buffer.alloc(2000)),
    HANDLED
  );
  expect((await fetchRoute(route, { need: () => 'size' })).response).toMatchObject({
    status: 200,
    failure: null,
    sizeBytes: 5e9,
  });
});

test('connections are kept alive, and a bare "?" is sent', async () => {
  const ports = [];
  const site = await serveSite({ other: (request) => (ports.push(request.socket.remotePort), 'ok') });
  const get = client();
  for (let count = 0; count < 6; count++) await get(`${site.origin}/a?`);
  expect(site.hits('/a?')).toHaveLength(6);
  expect(new Set(ports).size).toBeLessThanOrEqual(2);
});

test("Retry-After is in seconds, or a date on the server's clock", () => {
  expect(retryAfterOf({ 'retry-after': '7' })).toBe(7000);
  expect(retryAfterOf({ 'retry-after': 'Wed, 21 Oct 2015 07:28:30 GMT', date: 'Wed, 21 Oct 2015 07:28:00 GMT' })).toBe(
    30_000,
  );
  expect(retryAfterOf({ 'retry-after': 'later' })).toBe(undefined);
});

describe('the private-address guard', () => {
  const loopback = async () => [{ address: '127.0.0.1', family: 4 }];

  test('knows private addresses in each spelling', () => {
    const privates = [
      '127.0.0.1',
      '0.0.0.0',
      '10.1.2.3',
      '172.31.0.1',
      '192.168.0.1',
      '169.254.1.1',
      '100.64.0.1',
      '::1',
      '::',
      'fd00::1',
      'fe80::1',
      '::ffff:7f00:1',
      '64:ff9b::a00:1',
    ];
    expect(privates.filter((address) => !isPrivateAddress(address))).toEqual([]);
    expect(
      ['192.0.2.1', '172.32.0.1', '2001:db8::1', '::ffff:192.0.2.1', '64:ff9b::c000:201'].filter(isPrivateAddress),
    ).toEqual([]);
  });

  test('judges a host by what it resolves to', async () => {
    expect(await isPrivateHost('staging.test', loopback)).toBe(true);
    expect(await isPrivateHost('www.test', async () => [{ address: '192.0.2.1', family: 4 }])).toBe(false);
    expect(await isPrivateHost('gone.test', () => Promise.reject(new Error('ENOTFOUND')))).toBe(undefined);
  });

  test('refuses a literal and a name before any connection, unless the crawl began in private', async () => {
    const site = await serveSite({ '/': 'ok' });
    const named = `http://innocent.test:${site.port}/`;
    const guarded = client({ allowPrivate: false, resolver: loopback });
    for (const url of [site.home, named, `http://[::ffff:7f00:1]:${site.port}/`]) {
      expect((await guarded(url)).response.failure.kind).toBe('private-address');
    }
    expect(site.requests).toEqual([]);
    expect((await client({ resolver: loopback })(named)).response.status).toBe(200);
  });

  test('an unknown host is named as such', async () => {
    const resolver = () => Promise.reject(Object.assign(new Error(), { code: 'ENOTFOUND' }));
    expect((await client({ resolver })('http://gone.test/')).response.failure).toEqual({
      kind: 'dns',
      message: 'No such host',
    });
  });
});
