// A slow server: how near the crawl comes to what its workers allow.
const [PAGES, DELAY_MS, WORKERS] = [10_000, 200, 50];

export async function run(bench) {
  const { pages, seconds } = await bench.crawl(await bench.shop(PAGES, DELAY_MS), { workers: WORKERS });
  const rate = pages / seconds;
  const share = rate / ((WORKERS * 1000) / DELAY_MS);
  bench.figure(
    `${pages} pages, from the command's start to its end`,
    `${rate.toFixed(0)} pages a second, ${(share * 100).toFixed(0)}% of the most`,
  );
}
