import { expect, test } from 'vitest';
import { PageFeed } from '../../src-main/crawl/page-feed';
import { unanswered } from '../../src-main/fetch/send';
import { times } from '../support/site';

test('a page keeps its place from its first request until it is taken, or turns out to be skipped', async () => {
  const feed = new PageFeed(() => undefined);
  feed.pagesAtOnce = () => 10;
  const hop = { url: 'https://example.com/', skipReason: null, response: unanswered(null) };
  const store = () => feed.add(hop, { count: 1, depth: 0, saved: false });
  const skip = () => undefined;
  const places = [];
  const writes = await Promise.all(
    times(200, (index) =>
      feed.withPlace(async (place) => {
        places.push(place);
        return index < 5 ? skip : store;
      }),
    ),
  );
  /** Requests each page that may be requested, some of them again, and says how many those are. */
  function requestAll() {
    for (const place of places) if (!place.gate()) place.take();
    return places.filter((place) => !place.gate()).length;
  }

  // The crawl is not paused meanwhile, so its probes still go out.
  expect([requestAll(), feed.isFull]).toEqual([138, false]);

  const room = places.at(-1).gate();
  for (const write of writes.slice(0, 100)) write();
  feed.flush();
  await room;
  expect([requestAll(), feed.isFull]).toEqual([143, true]);

  feed.taken(40);
  expect([requestAll(), feed.isFull]).toEqual([183, false]);
});
