import { describe, expect, test } from 'vitest';
import { ConcurrencyLimit } from '../../src-main/crawl/pace/concurrency-limit';
import { PRIORITY, Scheduler } from '../../src-main/crawl/pace/scheduler';
import { unanswered } from '../../src-main/fetch/send';
import { paceSchema } from '../../src-shared/settings';
import { describePace } from '../../src-shared/settings/speeds';
import { auditSite, page, sharedDatabase } from '../support/audit';
import { query, scratchDatabase, silkmap } from '../support/silkmap';
import { html, linking, serveSite, times } from '../support/site';

const answer = (status, firstByteMs) => ({ ...unanswered(null), status, firstByteMs });

/** Durations around `ms` that differ as those of real pages do, by a log-normal law. */
function varying(ms, sigma, seed) {
  let state = seed * 7919;
  const random = () => (state = (state * 48271) % 2147483647) / 2147483647;
  return () => ms * Math.exp(sigma * Math.sqrt(-2 * Math.log(random())) * Math.cos(2 * Math.PI * random()));
}

/**
 * Crawls, on a clock of its own, a server that works on `slots` requests at once and queues the rest. With `refusesQueue`
 * it answers those with 503 instead.
 */
function simulate({ slots, durationOf, pages = 300 * slots, refusesQueue = false }) {
  const limit = new ConcurrencyLimit();
  const freeAt = times(slots, () => 0);
  const open = [];
  const done = [];
  let now = 0;
  for (let sent = 0; done.length < pages;) {
    while (open.length < Math.min(128, limit.limit) && sent < pages) {
      const slot = freeAt.indexOf(Math.min(...freeAt));
      const isRefused = refusesQueue && freeAt[slot] > now;
      const work = isRefused ? 0 : durationOf(sent);
      if (!isRefused) freeAt[slot] = Math.max(now, freeAt[slot]) + work;
      open.push({ sentAt: now, endsAt: isRefused ? now + 1 : freeAt[slot], work, inFlight: open.length + 1 });
      limit.sent(open.at(-1));
      sent++;
    }
    const request = open.sort((a, b) => b.endsAt - a.endsAt).pop();
    now = request.endsAt;
    const ms = now - request.sentAt;
    done.push({ ...request, ms, delayByLoad: limit.delayByLoad(request, ms) });
    limit.observe(request, answer(request.work ? 200 : 503, ms), now);
  }
  const median = (key) => done.map((each) => each[key]).sort((a, b) => a - b)[pages >> 1];
  const work = done.reduce((sum, each) => sum + each.work, 0);
  return { done, shareOfCapacity: work / slots / now, slowdown: median('ms') / median('work') };
}

describe('the fast speed', () => {
  test.for([1, 2, 3, 8, 16, 64])('finds what a server with %i slots can take, without slowing it', (slots) => {
    for (const durationOf of [() => 200, varying(200, 0.1, slots)]) {
      const { shareOfCapacity, slowdown } = simulate({ slots, durationOf });
      expect(shareOfCapacity).toBeGreaterThan(0.7);
      expect(slowdown).toBeLessThan(1.25);
    }
  });

  test.for([2, 8, 32])('does so in a typical run when pages differ widely, with %i slots', (slots) => {
    const runs = times(20, (seed) => simulate({ slots, durationOf: varying(200, 0.6, seed + 1) }));
    const median = (key) => runs.map((run) => run[key]).sort((a, b) => a - b)[10];
    expect(median('shareOfCapacity')).toBeGreaterThan(0.7);
    expect(median('slowdown')).toBeLessThan(1.25);
  });

  test.for([
    ['slower', (page) => (page < 1000 ? 100 : 600)],
    ['quicker', (page) => (page < 1000 ? 600 : 100)],
  ])('is not misled when the site’s pages become %s', ([, durationOf]) => {
    const { shareOfCapacity, slowdown } = simulate({ slots: 16, durationOf });
    expect(shareOfCapacity).toBeGreaterThan(0.7);
    expect(slowdown).toBeLessThan(1.25);
  });

  test('backs off from a server that refuses what it cannot take', () => {
    const { done } = simulate({ slots: 8, durationOf: () => 200, refusesQueue: true });
    expect(done.filter(({ work }) => !work).length / done.length).toBeLessThan(0.05);
  });

  test('tells the wait that its own load caused from a page that is slow', () => {
    const { done } = simulate({ slots: 4, durationOf: (page) => (page % 100 === 99 ? 3000 : 600) });
    expect(done.some(({ work, ms }) => work === 600 && ms > 800)).toBe(true);
    for (const { work, ms, delayByLoad } of done) expect(ms - delayByLoad > 800).toBe(work > 800);
  });

  test('leaves external hosts at the normal speed', async () => {
    const scheduler = new Scheduler(paceSchema.parse({ speed: 'fast' }));
    const enter = (host, offSite) => scheduler.enter({ host, offSite, priority: PRIORITY.nonPage });
    // A ticket has `onSent` only if the host's next request must wait for a gap after this one.
    expect((await enter('own.test', false)).onSent).toBeUndefined();
    expect((await enter('other.test', true)).onSent).toBeDefined();
    for (const at of times(20, String)) void enter(`other-${at}.test`, true);
    expect(scheduler.requestsSent).toBe(1 + 10);
  });
});

const db = sharedDatabase();

test('a slow response that the crawl’s own load explains is no fault of the site', async () => {
  const slowDown = (into) => {
    into.run('UPDATE page_details SET first_byte_ms = 1200');
    into.run("UPDATE page_details SET load_delay_ms = 600 WHERE id IN (SELECT id FROM urls WHERE url LIKE '%/queued')");
  };
  const site = await auditSite({ '/queued': page() }, { db, before: slowDown });
  expect(Object.fromEntries(site.findings('slow-ttfb').map(({ url, severity }) => [url, severity]))).toEqual({
    '/': 'medium',
    '/queued': 'information',
  });
});

test('a speed sets the workers and the delay that no flag gives', async () => {
  expect(paceSchema.parse({})).toMatchObject({ speed: 'normal', workers: 10, delay: 100 });
  expect(paceSchema.parse({ speed: 'gentle' })).toMatchObject({ workers: 2, delay: 500 });
  const site = await serveSite({ '/': linking('/a', '/b'), other: html() });
  const database = scratchDatabase();
  await silkmap('crawl', site.home, '--speed', 'fast', '--workers', '10', '--db', database);
  const [{ config, status }] = query(database, 'SELECT config, status FROM crawl_sessions');
  expect([status, JSON.parse(config)]).toMatchObject(['completed', { speed: 'fast', workers: 10, delay: 0 }]);
});

test.each([
  [{}, 'the normal speed'],
  [{ speed: 'fast' }, 'the fast speed'],
  [{ delay: 0 }, 'a custom speed'],
  [{ speed: 'gentle', workers: 50 }, 'a custom speed'],
  [{ speed: 'fast', rate: 2 }, 'a custom speed'],
])('the pace %j is called %s', (given, words) => {
  expect(describePace(paceSchema.parse(given))).toBe(words);
});
