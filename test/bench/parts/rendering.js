// A shop that React draws in the browser: Silkmap beside Crawlee's PlaywrightCrawler, and its memory over a long crawl.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { findBrowser } from '../../../scripts/find-browser.js';
import { serveReactSite } from '../../support/react-site.js';
import { median } from '../bench.js';

const [RACE_PAGES, LONG_PAGES, MEASURED_PAGES, TABS] = [200, 2000, 40, 4];

// It is told what to wait for, which is its quickest way to see the links, and is spared images, fonts and styles.
const CRAWLEE = `
import { Configuration, log, PlaywrightCrawler } from '@crawlee/playwright';
const [home, executablePath] = process.argv.slice(2);
log.setLevel(log.LEVELS.ERROR);
let pages = 0;
const options = {
  minConcurrency: ${TABS},
  maxConcurrency: ${TABS},
  launchContext: { launchOptions: { executablePath } },
  preNavigationHooks: [({ blockRequests }) => blockRequests()],
  async requestHandler({ page, enqueueLinks }) {
    await page.waitForSelector('main a');
    if (await page.title()) pages++;
    await enqueueLinks();
  },
};
await new PlaywrightCrawler(options, new Configuration({ persistStorage: false })).run([home]);
console.log(pages);
`;

function read(path) {
  try {
    return readFileSync(path, 'utf8');
  } catch {
    // The process has just ended.
    return '';
  }
}

/** The memory of a process and all its descendants, with shared pages counted once. It needs Linux's /proc. */
function treeMb(root) {
  const all = readdirSync('/proc').filter((name) => /^\d+$/.test(name));
  const children = Map.groupBy(all, (pid) => read(`/proc/${pid}/stat`).split(') ').at(-1).split(' ')[1]);
  const tree = [String(root)];
  for (const pid of tree) tree.push(...(children.get(pid) ?? []));
  return (
    tree.reduce((sum, pid) => sum + Number(/^Pss:\s+(\d+)/m.exec(read(`/proc/${pid}/smaps_rollup`))?.[1] ?? 0), 0) /
    1024
  );
}

/** Runs `start(home, onStart)` against a shop of this size, and adds the memory that it had every two seconds. */
async function against(size, start) {
  const site = await serveReactSite(size);
  const samples = [];
  let sampler;
  try {
    const result = await start(site.home, ({ pid }) => {
      if (process.platform === 'linux') sampler = setInterval(() => samples.push(treeMb(pid)), 2000);
    });
    if (result.pages !== size) throw new Error(`${result.pages} of ${size} pages were crawled.`);
    return { ...result, samples };
  } finally {
    clearInterval(sampler);
    site.close();
  }
}

const summary = ({ pages, seconds, samples }) =>
  `${(pages / seconds).toFixed(1)} pages a second (${seconds.toFixed(1)} s)` +
  (samples.length ? `, at most ${Math.max(...samples).toFixed(0)} MB with the browser` : '');

export async function run(bench) {
  const browser = findBrowser();
  const sized = (pages) => Math.min(pages, bench.options.pages);
  const silkmap = (pages, ...flags) =>
    against(sized(pages), (home, onStart) =>
      bench.crawl(home, { onStart, flags: ['--headless', '--browser', browser, '--tabs', `${TABS}`, ...flags] }),
    );

  const { devDependencies } = JSON.parse(readFileSync(new URL('../../../package.json', import.meta.url), 'utf8'));
  const peer = bench.peer(['@crawlee/playwright@3', `playwright@${devDependencies['playwright-core'].slice(1)}`]);
  writeFileSync(join(peer, 'crawl.js'), CRAWLEE);
  const ours = await silkmap(RACE_PAGES, '--no-measure');
  bench.figure(`Silkmap, ${ours.pages} pages, measuring off`, summary(ours));
  const theirs = await against(sized(RACE_PAGES), async (home, onStart) => {
    const result = await bench.run(process.execPath, ['crawl.js', home, browser], { cwd: peer, onStart });
    return { ...result, pages: Number(result.stdout) };
  });
  bench.figure(`Crawlee's PlaywrightCrawler, ${theirs.pages} pages`, summary(theirs));
  bench.figure('Silkmap’s speed over Crawlee’s', `${(theirs.seconds / ours.seconds).toFixed(2)} times`);

  const measured = await silkmap(MEASURED_PAGES);
  bench.figure(`Silkmap, ${measured.pages} pages, all measured`, summary(measured));

  const long = await silkmap(LONG_PAGES, '--no-measure');
  bench.figure(`Silkmap, ${long.pages} pages, measuring off`, summary(long));
  const quarter = Math.floor(long.samples.length / 4);
  const medians = [0, 1, 2, 3].map((at) => median(long.samples.slice(at * quarter, (at + 1) * quarter)));
  if (quarter) bench.figure('Its median memory in each quarter', `${medians.map((mb) => mb.toFixed(0)).join(', ')} MB`);
}
