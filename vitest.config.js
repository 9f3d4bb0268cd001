import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';
import { BaseSequencer } from 'vitest/node';

/** The slow files and folders, slowest first. */
const SLOW_TESTS = [
  'test/audit/checks.test.js',
  'test/e2e/explorer.test.js',
  'test/render/',
  'test/e2e/',
  'test/faults/',
  'test/analysis/running.test.js',
  'test/crawl/resume.test.js',
];

/** Starts the slow files first, so that none runs alone at the end. In a clean clone, Vitest knows no durations. */
class SlowFirst extends BaseSequencer {
  async sort(files) {
    const placeOf = ({ moduleId }) => {
      const index = SLOW_TESTS.findIndex((path) => moduleId.includes(path));
      return index < 0 ? SLOW_TESTS.length : index;
    };
    return (await super.sort(files)).toSorted((a, b) => placeOf(a) - placeOf(b));
  }
}

export default defineConfig({
  test: {
    include: ['test/**/*.test.js'],
    globalSetup: ['test/support/compile-cache.js', 'test/support/empty-database.js'],
    setupFiles: ['test/support/setup.js'],
    // More files than cores run at once, because a test often waits for a server, a browser or a timer.
    maxWorkers: availableParallelism() + 1,
    sequence: { sequencer: SlowFirst },
    fsModuleCache: true,
    // Generous, because these only end a test that hangs. No test asserts that something is fast.
    testTimeout: 240_000,
    hookTimeout: 240_000,
    expect: { poll: { timeout: 60_000 } },
    // Importing the real `electron` package under Node would start a download.
    env: { ELECTRON_OVERRIDE_DIST_PATH: 'no-electron' },
  },
});
