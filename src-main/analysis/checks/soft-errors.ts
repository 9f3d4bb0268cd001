import { plural } from '../../../src-shared/text/format';
import { PERSONAL_PATH } from '../../../src-shared/urls/personal-path';
import { check, perSite } from '../audit/check';
import { NOT_FOUND_WORDS, notFoundNoticeOn } from '../site/not-found';
import { similarity } from '../site/similarity';
import { IS } from '../site/url-index';
import { isHome, pathOf } from '../site/url-text';
import { aboutLink, quoted } from './evidence';
import { SOURCES } from './sources';

/** Fewer words than this are alike by chance. */
const LEAST_ERROR_WORDS = 8;

const errorPages = perSite((site) => {
  // A made-up path that is sent on to another page shows that page, and no error page.
  const probed = site.probes.flatMap(({ kind, url, finalUrl, signature, facts }) =>
    kind === 'missing-page' && url === finalUrl && signature ? { bins: signature, facts } : [],
  );
  const crawled = site.notFound.map((id) => ({ bins: site.signatureOf(id), facts: site.inputs.facts(id) }));
  return [...probed, ...crawled]
    .filter(
      ({ bins, facts }) =>
        facts.main_word_count! >= LEAST_ERROR_WORDS && similarity(bins, site.signatureOf(site.home)) < 0.9,
    )
    .map(({ bins }) => bins);
});

/** By id, how like the nearest error page each indexable page is. */
const errorLikeness = perSite((site) => {
  const { urls, signatureOf } = site;
  const errors = errorPages(site);
  const likeness = new Float64Array(urls.size);
  for (let id = 0; errors.length && id < urls.size; id++) {
    if (!urls.is(id, IS.indexable)) continue;
    const own = signatureOf(id);
    for (const bins of errors) likeness[id] = Math.max(likeness[id]!, similarity(own, bins));
  }
  return likeness;
});

export const SOFT_ERRORS = [
  check({
    id: 'soft-404',
    severity: 'high',
    title: 'Soft 404',
    why: 'The page says that it is missing, but returns 200. Google drops it all the same, and no tool sees the links to it as broken.',
    action: 'Return 404 for {pages} that say they are not found',
    actionForOne: 'Return 404 for {pages}, which says that it is not found',
    how: 'Send status 404 or 410 with the error page, or restore the content.',
    losesPages: true,
    changedInMethod: 2,
    excusedOn: ['search', 'utility'],
    source: SOURCES.softErrors,
    dependsOn: ['probes'],
    clearedWhen: 'not-indexable',
    hidesContent: true,
    thresholds: {
      words: { label: 'Words under which a "not found" heading counts', value: NOT_FOUND_WORDS },
      similarity: { label: 'Likeness to the error page (%)', value: 90, min: 50, max: 100 },
    },
    prepare: (site) => void errorLikeness(site),
    indexable(page, site, limits) {
      const { id, url, facts } = page;
      if (isHome(url) || site.urls.is(id, IS.appShell)) return undefined;
      const words = facts.main_word_count ?? 0;
      const says = notFoundNoticeOn(page, limits.words);
      if (says) return `It says ${quoted(says)}, and has ${plural(words, 'word')}`;
      const isAlike = words >= LEAST_ERROR_WORDS && errorLikeness(site)[id]! * 100 >= limits.similarity;
      return isAlike && "Its text is that of the site's error page";
    },
  }),
  check({
    id: 'link-to-soft-404',
    severity: 'medium',
    title: 'Internal link to a “not found” page',
    why: 'The target returns 200 and is noindex, but tells visitors that there is no such page.',
    action: 'Fix links to {subjects} pages that say they are not found',
    actionForOne: 'Fix the link to the missing page {subject}',
    how: 'Point the link at a working page, remove it, or create the page.',
    source: SOURCES.softErrors,
    isOneFix: true,
    dependsOn: ['internal-link-targets'],
    clearedWhen: 'target-is-indexable',
    indexable: ({ links }, site) =>
      site.hiddenErrorPages.size > 0 &&
      links
        .filter(({ target }) => site.hiddenErrorPages.has(target))
        .map((link) => aboutLink(link, site, 'leads to a page that says it is not found')),
  }),
  check({
    id: 'missing-pages-return-200',
    severity: 'high',
    title: 'Made-up URLs return 200',
    why: 'Every mistyped link becomes an indexable page, and no broken link can be detected.',
    action: 'Return 404 for URLs that do not exist',
    how: 'Make the catch-all route send status 404, and do not redirect unknown paths to the home page.',
    source: SOURCES.softErrors,
    dependsOn: ['probes'],
    needs: [
      ({ probes }) =>
        !probes.some(({ kind, status }) => kind === 'missing-page' && status) && 'No made-up path was tried.',
    ],
    site: ({ probes, show }) =>
      probes.map(({ kind, url, finalUrl, status, facts }) => {
        const isLogin =
          PERSONAL_PATH.test(pathOf(finalUrl)) ||
          (facts.forms?.some((form) => form.has_password) && facts.main_word_count! < 100);
        if (kind !== 'missing-page' || status !== 200 || facts.challenge || isLogin) return undefined;
        return {
          url,
          detail: `${show(url)} ${url === finalUrl ? '' : `redirects to ${show(finalUrl)}, which `}returns 200`,
        };
      }),
  }),
];
