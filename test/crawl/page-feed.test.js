import { expect, test } from 'vitest';
import { PageFeed } from '../../src-main/crawl/page-feed';
import { times } from '../support/site';

test('pages that are fetched and not yet committed hold the crawl back, until they turn out to be skipped', () => {
  const feed = new PageFeed(() => undefined);
  let isPaused = false;
  feed.onChange = () => (isPaused = feed.isFull);
  const writes = times(127, () => feed.expect(() => undefined));
  expect(isPaused).toBe(false);
  writes.push(feed.expect(() => undefined));
  expect(isPaused).toBe(true);
  for (const write of writes) write();
  feed.flush();
  expect(isPaused).toBe(false);
});
