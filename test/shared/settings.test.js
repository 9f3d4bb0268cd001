import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { settingOptions } from '../../src-main/cli/flags';
import { readSetting, settingsSchema } from '../../src-shared/settings';

test.each([
  ['delay', '0', 0],
  ['delay', '250ms', 250],
  ['delay', '1.5 S', 1500],
  ['timeout', '2m', 120_000],
  ['rate', '0.5', 0.5],
  ['maxDepth', '0', 0],
  ['exclude', ['\\.pdf$'], ['\\.pdf$']],
])('%s typed as %s', (key, typed, value) => {
  expect(readSetting(key, typed, key)).toEqual(value);
});

test.each([
  ['delay', '5', /with its unit.*not "5"/],
  ['delay', '', /with its unit/],
  ['delay', '3constructor', /with its unit/],
  ['timeout', '0', /from 100ms/],
  ['workers', '0', /from 1 to 500/],
  ['workers', '2.5', /whole number/],
  ['workers', '0x10', /whole number/],
  ['mode', 'fast', /spider, list, sitemap/],
  ['userAgent', 'a\r\nX-Evil: 1', /one line/],
  ['exclude', ['fine', '('], /unterminated group.*not "\("/],
])('%s refuses %j', (key, typed, cause) => {
  expect(() => readSetting(key, typed, key)).toThrow(cause);
});

test('the manual names every setting', () => {
  const manual = readFileSync('docs/command-line.md', 'utf8');
  expect(settingOptions().filter(({ long, hidden }) => !hidden && !manual.includes(`| \`${long}`))).toEqual([]);
});

test('a program that gives a time as text is told to give milliseconds', () => {
  const { error } = settingsSchema.safeParse({ delay: '2s' });
  expect(error.issues[0].message).toBe('must be a number of milliseconds, such as 100');
});
