const MB = 1024 * 1024;

/** The fixed limits. docs/limits.md says what happens at each. */
export const LIMITS = {
  pageBytes: 20 * MB,
  savedFileBytes: 2048 * MB,
  sitemapBytes: 50 * MB,
  robotsBytes: 500 * 1024,
  headerBytes: 256 * 1024,
  urlListBytes: 50 * MB,
  accessFileBytes: 10 * MB,
  configBytes: MB,
  uploadBytes: 50 * 1024 * MB,
  failedLoginsAMinute: 10,
  urlLength: 8000,
  textLength: 2000,
  redirects: 20,
  robotsRedirects: 5,
  sitemapNesting: 5,
  sitemapFiles: 50_000,
  crawlDelayMs: 60_000,
  retryAfterMs: 300_000,
  filterText: 1000,
  filterConditions: 50,
  patternMs: 2000,
  rowsAtOnce: 5000,
  robotsTestUrls: 10_000,
  logoBytes: 512 * 1024,
} as const;
