import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/**/*.test.js'],
    setupFiles: ['test/support/setup.js'],
    // Generous, because these only end a test that hangs. No test asserts that something is fast.
    testTimeout: 90_000,
    hookTimeout: 90_000,
    expect: { poll: { timeout: 30_000 } },
    // Importing the real `electron` package under Node would start a download.
    env: { ELECTRON_OVERRIDE_DIST_PATH: 'no-electron' },
  },
});
