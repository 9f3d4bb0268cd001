import { findBrowser } from '../../scripts/find-browser';
import { crawl } from './silkmap';
import { file, html } from './site';

export const RENDERING = { headless: true, browser: findBrowser(), measure: false, renderTimeout: 30_000 };

export const render = (site, settings) => crawl(site, { ...RENDERING, ...settings });

/** A script in which `link(href)` adds a link to the page. */
export const script = (source) => `<script>
  function link(href) { document.body.append(Object.assign(document.createElement('a'), { href, text: href })); }
  ${source}
</script>`;

export const scripted = (source, body = '') => html(`<p>Served</p>${body}${script(source)}`);

/** The rows of `headless_analysis` by path, with their JSON parsed. */
export function analyses({ rows }) {
  const all = rows('SELECT url, h.* FROM headless_analysis h JOIN pages ON id = page_id');
  const parsed = ([key, value]) => [key, typeof value === 'string' && /^[[{]/.test(value) ? JSON.parse(value) : value];
  return Object.fromEntries(all.map((row) => [row.url, Object.fromEntries(Object.entries(row).map(parsed))]));
}

/** A real image of 1,200 by 600 pixels: a bitmap, the simplest format that a browser reads. */
function bitmap(width = 1200, height = 600) {
  const bytes = Buffer.alloc(54 + width * height * 3, 'pixels');
  bytes.fill(0, 0, 54).write('BM');
  const fields = { 2: bytes.length, 10: 54, 14: 40, 18: width, 22: height, 26: 1 + (24 << 16) };
  for (const [at, value] of Object.entries(fields)) bytes.writeUInt32LE(value, Number(at));
  return bytes;
}

export const PICTURE = file('image/bmp', bitmap());
