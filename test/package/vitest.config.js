import { defineConfig } from 'vitest/config';
import base from '../../vitest.config.js';

// These checks pack and install the whole product, so "npm test" leaves them out.
export default defineConfig({
  test: { ...base.test, include: ['test/package/*.check.js'], testTimeout: 600_000, hookTimeout: 600_000 },
});
