import { NOT_FOR_SEARCH } from '../../../src-shared/audit/page-types';
import { isForGoogle, rulesOf } from '../../extract/directives';
import type { RobotsDirective } from '../../extract/facts';
import type { Facts } from '../../storage/audit/input-rows';
import { check } from '../audit/check';
import { IS } from '../site/url-index';
import { isHome } from '../site/url-text';
import { isMostlyNoindex } from './evidence';
import { liveSite } from './needs';
import { SOURCES } from './sources';

const written = ({ agent, content, source }: RobotsDirective): string =>
  source === 'header'
    ? `X-Robots-Tag: ${agent === 'robots' ? '' : `${agent}: `}${content}`
    : `<meta name="${agent}" content="${content}">`;

/** The first directive for Google that has one of these rules, as it was written. */
export function directiveWith({ robots = [] }: Facts, ...rules: string[]): string | undefined {
  const directive = robots.find((each) => isForGoogle(each) && rulesOf(each).some((rule) => rules.includes(rule)));
  return directive && written(directive);
}

export const DIRECTIVES = [
  check({
    id: 'noindex',
    severity: 'information',
    title: 'Page is noindex',
    why: 'It will not appear in search results.',
    how: 'If it should be found, remove the directive.',
    source: SOURCES.noindex,
    dependsOn: [],
    page: ({ facts }) => facts.noindex && directiveWith(facts, 'noindex', 'none'),
  }),
  check({
    id: 'home-noindex',
    severity: 'critical',
    title: 'Home page is noindex',
    why: 'The site cannot be found by its own name, and the directive is often on every page.',
    action: 'Remove noindex from the home page',
    how: 'Remove the directive, or switch off the setting that discourages search engines.',
    task: 'noindex-site',
    source: SOURCES.noindex,
    dependsOn: [],
    needs: [liveSite],
    site(site) {
      const { home, urls, url, inputs } = site;
      const remedy = isMostlyNoindex(site)
        ? { id: 'remove-site-wide-noindex', action: 'Remove the site-wide noindex', task: 'noindex-site' as const }
        : undefined;
      const isHidden = urls.is(home, IS.noindex) && isHome(url(home));
      return isHidden && { url: url(home), remedy, detail: directiveWith(inputs.facts(home), 'noindex', 'none')! };
    },
  }),
  check({
    id: 'page-nofollow',
    severity: 'medium',
    title: 'Page is nofollow',
    why: 'None of its links passes value, even to your own pages.',
    action: 'Remove the page-level nofollow from {pages}',
    how: 'Take nofollow out of the directive, and put rel="nofollow" on single links that need it.',
    excusedOn: NOT_FOR_SEARCH,
    source: SOURCES.robotsMeta,
    dependsOn: [],
    indexable: ({ facts }) => facts.nofollow && directiveWith(facts, 'nofollow'),
  }),
  check({
    id: 'robots-directives-conflict',
    severity: 'medium',
    title: 'Robots directives contradict each other',
    why: 'The stricter one wins, which may not be the one that was meant.',
    action: 'Fix conflicting robots directives',
    how: 'Find which theme, plug-in or server rule adds each, and remove the wrong one.',
    task: 'noindex',
    source: SOURCES.robotsMeta,
    dependsOn: [],
    page({ facts: { robots, noindex, nofollow } }) {
      if (!noindex && !nofollow) return undefined;
      for (const directives of Map.groupBy(robots!.filter(isForGoogle), ({ agent }) => agent).values()) {
        const rules = directives.flatMap(rulesOf);
        const clashes = (rule: string) =>
          rules.includes(rule) && (rules.includes(`no${rule}`) || rules.includes('none'));
        if (clashes('index') || clashes('follow')) return directives.map(written).join(' and ');
      }
      return undefined;
    },
  }),
  check({
    id: 'robots-meta-outside-head',
    severity: 'low',
    title: 'Robots meta tag is outside the head',
    why: 'Google obeys it there, but other crawlers may not.',
    action: 'Move the robots meta tag into the head',
    how: 'Put the tag in the head, ahead of any element that belongs in the body.',
    task: 'head',
    source: SOURCES.head,
    dependsOn: [],
    partOf: ['head-closed-early'],
    page({ facts }) {
      const stray = facts.robots?.find((each) => each.source === 'body' && !each.noscript && isForGoogle(each));
      return stray && `${written(stray)} is in the body`;
    },
  }),
  check({
    id: 'snippet-restricted',
    severity: 'information',
    title: 'Snippets or images are restricted',
    why: 'Results for the page show no text, or its images are not indexed.',
    how: 'Remove the rule if it is not meant. data-nosnippet hides single passages.',
    source: SOURCES.robotsMeta,
    dependsOn: [],
    indexable: ({ facts }) => facts.robots && directiveWith(facts, 'nosnippet', 'max-snippet:0', 'noimageindex'),
  }),
  check({
    id: 'unavailable-after-passed',
    severity: 'high',
    title: 'unavailable_after has passed',
    why: 'Google has dropped the page from its results, though it still works.',
    action: 'Remove or renew unavailable_after',
    how: 'Set a later date, or remove the rule if the page should stay in search.',
    losesPages: true,
    source: SOURCES.robotsMeta,
    dependsOn: [],
    page({ facts }, site) {
      const expired = facts.robots?.filter(isForGoogle).find(({ content }) => {
        const date = /unavailable_after\s*:\s*((?:[a-z]+,)?[^,]*)/i.exec(content)?.[1] ?? '';
        // Date.parse makes a date of any text with a number in it, so a year must be there too.
        return /\d{4}|-[a-z]{3}-\d\d/i.test(date) && Date.parse(date) < site.crawl.startedAt;
      });
      return expired && written(expired);
    },
  }),
];
