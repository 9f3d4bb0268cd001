import { createSecureServer } from 'node:http2';
import { generate } from 'selfsigned';
import { expect, test } from 'vitest';
import { launch, query, scratchDatabase, scratchFile } from '../support/silkmap';
import { html, linking, serveSite } from '../support/site';

const { cert, private: key } = await generate([{ name: 'commonName', value: 'Silkmap test' }], {
  algorithm: 'sha256',
  extensions: [{ name: 'subjectAltName', altNames: [{ type: 7, ip: '127.0.0.1' }] }],
});

const serveSecurely = (routes) =>
  serveSite(routes, { scheme: 'https', server: createSecureServer({ cert, key, allowHTTP1: true }) });

test('a host typed without a scheme is crawled over https and HTTP/2', async () => {
  const site = await serveSecurely({
    '/': linking('/a'),
    '/a': { body: html(), headers: { 'x-robots-tag': ['noarchive', 'noindex'] } },
  });
  const db = scratchDatabase();
  const { code } = await launch(['crawl', site.host, '--db', db], {
    env: { NODE_EXTRA_CA_CERTS: scratchFile('ca.pem', cert) },
  }).done;
  expect(code).toBe(0);
  expect(query(db, 'SELECT url, http_version, is_indexable FROM pages').map(Object.values)).toEqual([
    [site.home, '2', 1],
    [`${site.origin}/a`, '2', 0],
  ]);
});

// Only OpenSSL lets a test name the system's store.
test.runIf(process.platform === 'linux')("an authority in the system's store is trusted", async () => {
  const site = await serveSecurely({ '/': html() });
  const env = { SSL_CERT_FILE: scratchFile('store.pem', cert) };
  const { code } = await launch(['crawl', site.home, '--db', scratchDatabase()], { env }).done;
  expect([code, site.hits('/').length]).toEqual([0, 1]);
});

test('an untrusted certificate is named as the cause', async () => {
  const site = await serveSecurely({ '/': html() });
  const { code, stderr } = await launch(['crawl', site.home, '--db', scratchDatabase()]).done;
  expect([code, stderr]).toEqual([1, expect.stringContaining('certificate is not trusted')]);
  expect(site.requests).toEqual([]);
});
