import { canonicalTo, links, page, prose, robotsMeta } from '../../support/audit';
import { PICTURE, script } from '../../support/rendering';
import { main, pages, quiet, site, sites } from './case';

/** As `pages`, in a browser. */
function rendered(trips, misses, more, settings) {
  const options = { headless: true, measure: false, renderTimeout: 60_000, tabs: 1, ...settings };
  const both = pages(trips, misses, more);
  for (const each of [...both.trips, ...both.misses]) each.options = options;
  return both;
}

/** Times grow on a busy machine, so these cases store one just over the threshold and one at it, on a real measurement. */
function timed(key, most) {
  const before = (db, sessionId) =>
    db.run(
      `UPDATE render_rows SET web_vitals = json_set(web_vitals, '$.${key}',
         ${most} + (SELECT url LIKE '%/slow' FROM urls WHERE id = render_rows.id)) WHERE session_id = ?`,
      sessionId,
    );
  const options = { headless: true, renderTimeout: 60_000, before };
  return sites(site({ '/slow': page() }, '/slow', options), quiet({}, options));
}

const measured = (trips, misses, more) => rendered(trips, misses, more, { measure: true });
const running = (source, parts) => ({ ...parts, main: (parts?.main ?? '') + script(source) });
const addingToHead = (markup) => `document.head.insertAdjacentHTML('beforeend', '${markup}')`;
const addingToBody = (markup) => `document.body.insertAdjacentHTML('beforeend', '${markup}')`;
const banner = (markup) => addingToBody(`<div class="cookie-bar" style="position: fixed">${markup}</div>`);
const later = (source) => `setTimeout(() => { ${source} }, 2000)`;
const setCanonical = (href) => `document.querySelector('[rel=canonical]').href = ${href}`;
const buttons = (style) => main(`<button style="padding: 0; ${style}">1</button>`.repeat(3));

export default {
  'render-failed': rendered(running(`location.href = 'about:blank'`), running('')),
  'redirect-javascript': rendered(running(`location.replace('/')`), [
    running(`location.hash = 'part'; history.pushState(null, '', '/elsewhere')`),
    running(`location.reload()`),
    { head: '<meta http-equiv="refresh" content="1; url=/">', main: script(later('')) },
  ]),
  'js-changes-robots': rendered(
    [
      running(addingToHead(robotsMeta('noindex'))),
      running(`document.querySelector('[name=robots]').remove()`, { head: robotsMeta('noindex') }),
    ],
    [
      running(`document.title = 'Page not found'; ${addingToHead(robotsMeta('noindex'))}`, { text: 'Sorry.' }),
      { head: robotsMeta('noindex') },
    ],
  ),
  'js-changes-canonical': rendered(
    [running(setCanonical(`'/'`)), running(addingToHead(canonicalTo('/')), { canonical: '' })],
    running(setCanonical('location.pathname')),
  ),
  'js-changes-metadata': rendered(
    running(`document.title = 'Another'`),
    running(`document.title = '(3)  ' + document.title`),
  ),
  'js-only-content': rendered(running(`document.querySelector('p').append('${prose(1)}')`, { text: 'Brief. ' }), [
    running(`document.querySelector('p').append(' ${prose(1, 40)}')`),
    {
      text: 'Brief.',
      main: `<div id="chat-box" style="position: fixed"></div>${script(`document.getElementById('chat-box').append('${prose(1)}')`)}`,
    },
  ]),
  'js-only-links': rendered(
    running(`link('/new.htm')`),
    running(`link('#part'); link('/'); ${banner(links('/privacy.htm'))}`),
  ),
  'js-uncaught-error': rendered(
    [running('missing()'), running(`Promise.reject(new Error('No'))`)],
    [
      running(`console.warn('Careful'); console.error('Caught')`),
      main('<script src="https://ads.example/throws.js"></script>'),
      running('library()', main('<script src="/closed.js"></script>')),
    ],
    { 'https://ads.example/throws.js': 'missing()', '/robots.txt': 'User-agent: *\nDisallow: /closed' },
  ),
  'js-request-blocked-by-robots': rendered(
    running(`fetch('/api/data')`),
    running(`fetch('/api/open'); fetch('/ours')`),
    {
      '/robots.txt':
        'User-agent: *\nDisallow: /api/\nAllow: /api/open\n\nUser-agent: silkmap\nDisallow: /api/data\nDisallow: /ours',
    },
  ),
  'slow-lcp': timed('lcp_ms', 2500),
  'high-cls': measured(
    running(later(`document.querySelector('nav').style.height = '600px'`), { text: prose(1, 1500) }),
    running(later(`document.querySelector('main').style.transform = 'translateY(600px)'`)),
  ),
  'high-tbt': timed('tbt_ms', 200),
  'image-oversized': measured(
    main('<img src="/big.png" alt="" width="100" height="60">'),
    main(
      '<img src="/big.png" alt="" width="1200"><img srcset="/big.png 1x" alt="" width="99"><img src="/big.png" hidden>',
    ),
    { '/big.png': PICTURE },
  ),
  'mobile-overflow': measured(
    main('<div style="width: 900px">Wide</div>'),
    main('<div style="overflow: auto"><div style="width: 900px">Wide</div></div>'),
  ),
  'mobile-tap-targets': measured(
    buttons('width: 12px; height: 12px'),
    buttons('width: 12px; height: 12px; margin: 12px'),
  ),
  'mobile-small-text': measured(
    { head: '<style>p { font-size: 9px }</style>' },
    main('<p style="font-size: 9px">Small print</p>'),
  ),
  'accessibility-contrast': measured(
    main('<p style="color: #ccc">Faint</p>'),
    main('<p style="color: #767676">Grey</p>'),
  ),
  'accessibility-names': measured(
    main('<button></button>'),
    main('<button aria-label="Close"></button><img src="/big.png">'),
    { '/big.png': PICTURE },
  ),
  'accessibility-aria': measured(main('<div role="knob">On</div>'), main('<div role="note">On</div>')),
  'accessibility-structure': measured(main('<ul><p>Stray</p></ul>'), main('<ul><li>Item</li></ul>')),
};
