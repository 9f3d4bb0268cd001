import { setImmediate as nextTurn } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { PageFeed } from '../../src-main/crawl/page-feed';
import { unanswered } from '../../src-main/fetch/send';
import { times } from '../support/site';

test('a page keeps its place from before its request until it is taken, or turns out to be skipped', async () => {
  const feed = new PageFeed(() => undefined);
  feed.pagesAtOnce = () => 10;
  const hop = { url: 'https://example.com/', skipReason: null, response: unanswered(null) };
  const store = () => feed.add(hop, { count: 1, depth: 0, saved: false });
  const skip = () => undefined;
  let requested = 0;
  const pages = times(200, (index) =>
    feed.whenThereIsRoom(async () => {
      requested++;
      return index < 5 ? skip : store;
    }),
  );
  await nextTurn();
  // The crawl is not paused meanwhile, so its probes still go out.
  expect([requested, feed.isFull]).toEqual([138, false]);

  for (const write of await Promise.all(pages.slice(0, 100))) write();
  feed.flush();
  await nextTurn();
  expect([requested, feed.isFull]).toEqual([143, true]);

  feed.taken(40);
  await nextTurn();
  expect([requested, feed.isFull]).toEqual([183, false]);
});
