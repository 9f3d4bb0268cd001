import { createSecureServer } from 'node:http2';
import { generate } from 'selfsigned';
import { expect, test } from 'vitest';
import { crawl, launch, query, scratchDatabase, scratchFile } from '../support/silkmap';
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

test('an untrusted certificate is a finding, with its chain, and is crawled through only by choice', async () => {
  const site = await serveSecurely({ '/': html() });
  for (const acceptUntrusted of [false, true]) {
    const { session, engine, rows } = await crawl(site, { acceptUntrusted });
    expect([session.status, site.requests.length > 0]).toEqual([
      acceptUntrusted ? 'completed' : 'failed',
      acceptUntrusted,
    ]);
    expect(rows("SELECT url, severity FROM findings WHERE check_id = 'tls-invalid'")).toEqual([
      { url: '/', severity: 'critical' },
    ]);
    expect(await engine.call('listInspections', { sessionId: session.id })).toMatchObject([
      {
        ...{ host: site.host, isInternal: true, trusted: false, protocol: 'TLSv1.3' },
        problem: expect.stringContaining('SELF_SIGNED'),
        chain: [{ subject: 'Silkmap test', names: ['127.0.0.1'] }],
      },
    ]);
  }
});

test.each([
  ['tls-expiring', null, 5, '127.0.0.1'],
  ['tls-invalid', 'CERT_HAS_EXPIRED', -1, '127.0.0.1'],
  ['tls-invalid', 'ALTNAME', 80, '127.0.0.2'],
])("under the user's own authority, %s is found (%s)", async (checkId, problem, daysLeft, ip) => {
  const day = (days) => new Date(Date.now() + days * 86_400_000);
  const make = (value, options) =>
    generate([{ name: 'commonName', value }], { algorithm: 'sha256', keyType: 'ec', ...options });
  const authority = await make('Authority', { extensions: [{ name: 'basicConstraints', cA: true }] });
  const own = await make('Site', {
    ca: { key: authority.private, cert: authority.cert },
    notBeforeDate: day(-80),
    notAfterDate: day(daysLeft),
    extensions: [{ name: 'subjectAltName', altNames: [{ type: 7, ip }] }],
  });
  const server = createSecureServer({ cert: own.cert, key: own.private, allowHTTP1: true });
  const site = await serveSite({ '/': html() }, { scheme: 'https', server });
  const db = scratchDatabase();
  await launch(['crawl', site.home, '--delay', '0', '--db', db], {
    env: { NODE_EXTRA_CA_CERTS: scratchFile('ca.pem', authority.cert) },
  }).done;

  expect(query(db, "SELECT check_id FROM findings WHERE check_id LIKE 'tls-%'")).toEqual([{ check_id: checkId }]);
  expect(JSON.parse(query(db, 'SELECT inspection FROM tls_inspections')[0].inspection)).toMatchObject({
    trusted: !problem,
    problem: problem && expect.stringContaining(problem),
    chain: [{ subject: 'Site', issuer: 'Authority' }, { subject: 'Authority' }],
  });
});
