import { getDomain } from 'tldts';

const siteOf = (url: string) => getDomain(url, { allowPrivateDomains: true }) ?? URL.parse(url)?.host;

/** Whether a URL is under the same registered domain as the page, as its API and its files often are. */
export const isFirstParty = (url: string, pageUrl: string): boolean => siteOf(url) === siteOf(pageUrl);
