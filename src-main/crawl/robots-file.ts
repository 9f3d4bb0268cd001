import robotsParser from 'robots-parser';
import { LIMITS } from '../../src-shared/limits';
import { resolveHttp, splitFragment } from '../extract/urls';
import { requestPath } from '../fetch/request-path';

export const ROBOTS_TOKEN = 'silkmap';

export interface Rule {
  line: number;
  allow: boolean;
  pattern: string;
}

export interface Verdict {
  allowed: boolean;
  /** Absent when no rule matches. */
  rule?: Rule;
}

interface Group {
  agents: string[];
  rules: Rule[];
  /** The Crawl-delay of each of `agents`: that of the first such line after its own. */
  delays: number[];
}

/** The spellings that Google accepts, typos included. */
const FIELDS: [RegExp, 'agent' | 'allow' | 'disallow' | 'sitemap' | 'delay'][] = [
  [/^user[- ]?agent$/, 'agent'],
  [/^allow$/, 'allow'],
  [/^(?:disallow|dissallow|dissalow|disalow|diasllow|disallaw)$/, 'disallow'],
  [/^site-?map$/, 'sitemap'],
  [/^crawl-?delay$/, 'delay'],
];

function splitLine(line: string): [field: string, value: string] {
  const text = line.split('#', 1)[0]!.trim();
  const colon = text.indexOf(':');
  if (colon >= 0) return [text.slice(0, colon).trim().toLowerCase(), text.slice(colon + 1).trim()];
  const [field = '', value = '', more] = text.split(/\s+/, 3);
  return more === undefined && value ? [field.toLowerCase(), value] : ['', ''];
}

/** `Googlebot/2.1` and `googlebot*` both name googlebot, and `* foo` names every crawler. */
const tokenOf = (value: string): string => /^(?:\*(?=\s|$)|[\w-]*)/.exec(value.toLowerCase())![0];

/** The product token in a whole User-Agent string, or in a token as typed. */
export function productToken(agent: string): string {
  const name =
    /compatible;\s*(?!MSIE)([\w-]+)/i.exec(agent)?.[1] ?? /[\w-]*(?:bot|spider|crawler)[\w-]*/i.exec(agent)?.[0];
  return tokenOf(name ?? agent.trim());
}

/** The library escapes rules and URLs in two different ways. Escaped like this beforehand, neither changes again. */
const escaped = (text: string): string =>
  text
    .toWellFormed()
    .replace(/[^\w!$%&()*+,\-./:;=?@~]/gu, (character) => (character === "'" ? '%27' : encodeURI(character)));

/** Rules and URLs both travel as a query, which `URL` leaves as it is; in a path it would drop a bare "?". */
const CARRIER = 'http://robots.invalid';

/** The first 500 KiB, in whole lines. */
export function robotsText(bytes: Uint8Array, isCut = bytes.length > LIMITS.robotsBytes): string {
  const text = new TextDecoder().decode(bytes.subarray(0, LIMITS.robotsBytes));
  return isCut ? text.slice(0, Math.max(text.lastIndexOf('\n'), text.lastIndexOf('\r'), 0)) : text;
}

/** A robots.txt, read as RFC 9309 and Google read it. The groups are chosen here, and robots-parser matches their rules. */
export class RobotsFile {
  readonly #sitemaps: string[] = [];
  readonly #groups: Group[] = [];
  readonly #matchers = new Map<string, { rules: Rule[]; parser: ReturnType<typeof robotsParser>; delayMs: number }>();

  constructor(text: string) {
    let group: Group | undefined;
    let hasRules = false;
    text.split(/\r\n?|\n/).forEach((line, index) => {
      const [name, value] = splitLine(line);
      const field = FIELDS.find(([spellings]) => spellings.test(name))?.[1];
      if (field === 'agent') {
        // Only a rule ends a list of user agents: a Sitemap or Crawl-delay line between two of them does not.
        if (!group || hasRules) this.#groups.push((group = { agents: [], rules: [], delays: [] }));
        hasRules = false;
        group.agents.push(tokenOf(value));
      } else if (field === 'allow' || field === 'disallow') {
        hasRules = true;
        if (value) group?.rules.push({ line: index + 1, allow: field === 'allow', pattern: value });
      } else if (field === 'delay' && group && Number(value) >= 0) {
        while (group.delays.length < group.agents.length) group.delays.push(Number(value));
      } else if (field === 'sitemap' && value) {
        this.#sitemaps.push(value);
      }
    });
  }

  /** `url` is an absolute URL in its serialised form. Only its path and query count. */
  verdict(url: string, token: string): Verdict {
    const { rules, parser } = this.#matcher(token);
    const path = requestPath(splitFragment(url)[0]);
    if (!rules.length || path === '/robots.txt') return { allowed: true };
    const rule = rules[parser.getMatchingLineNumber(`${CARRIER}/?${escaped(path)}`) - 2];
    return { allowed: rule?.allow ?? true, rule };
  }

  crawlDelayMs(token: string): number {
    return this.#matcher(token).delayMs;
  }

  sitemaps(origin: string): string[] {
    return [...new Set(this.#sitemaps.flatMap((href) => resolveHttp(href, origin) ?? []))];
  }

  #matcher(token: string) {
    return this.#matchers.get(token) ?? this.#matchers.set(token, this.#buildMatcher(token)).get(token)!;
  }

  #buildMatcher(token: string) {
    // Google's special crawlers, such as Googlebot-Image, fall back to Googlebot's group.
    const candidates = [token, ...(token.startsWith('googlebot-') ? ['googlebot'] : []), '*'];
    const agent = candidates.find((each) => this.#groups.some(({ agents }) => agents.includes(each))) ?? '*';
    const groups = this.#groups.filter(({ agents }) => agents.includes(agent));
    const rules = groups.flatMap((each) => each.rules);
    const lines = rules.map(({ allow, pattern }) => `${allow ? 'allow' : 'disallow'}: /?${escaped(pattern)}`);
    const seconds = groups.reduce((most, { agents, delays }) => Math.max(most, delays[agents.indexOf(agent)] ?? 0), 0);
    return {
      rules,
      parser: robotsParser(`${CARRIER}/robots.txt`, `user-agent: *\n${lines.join('\n')}`),
      delayMs: Math.min(seconds * 1000, LIMITS.crawlDelayMs),
    };
  }
}
