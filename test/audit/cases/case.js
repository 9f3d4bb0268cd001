import { page } from '../../support/audit';

/**
 * A check's case is `{ trips, misses }`, each a list of sites. A site is `{ routes, options, at }`, where `at` holds
 * the URLs on which the check must fire, and no others. A near miss must leave the check silent.
 */
export const site = (routes, at, options) => ({ routes, at: [at].flat(), options });
export const quiet = (routes, options) => site(routes, [], options);

const numbered = (routes) => Object.fromEntries(routes.map((route, index) => [`/p${index}`, route]));
const asRoute = (each) => (typeof each === 'object' && !('body' in each) ? page(each) : each);

/** For a fault of one page: each of `trips` and `misses` is the options of a page, or a route. `more` are further routes. */
export function pages(trips, misses, more = {}) {
  const [bad, good] = [trips, misses].map((list) => numbered([list].flat().map(asRoute)));
  return { trips: [site({ ...bad, ...more }, Object.keys(bad))], misses: [quiet({ ...good, ...more })] };
}

export const sites = (trips, misses) => ({ trips: [trips].flat(), misses: [misses].flat() });
export const status = (code, headers) => ({ status: code, headers, body: '' });
export const CHALLENGE = status(403, { 'cf-mitigated': 'challenge' });
export const main = (markup) => ({ main: markup });
