// How time and memory grow when the shop is ten times as large.
export async function run(bench) {
  const runs = [];
  for (const pages of [10_000, 100_000]) {
    const result = await bench.crawl(await bench.shop(pages));
    bench.figure(`${result.pages} pages`, `${result.seconds.toFixed(1)} s, ${result.peakMb.toFixed(0)} MB`);
    runs.push(result);
  }
  const [small, large] = runs;
  bench.figure('times the time', (large.seconds / small.seconds).toFixed(1));
  bench.figure('times the memory', (large.peakMb / small.peakMb).toFixed(2));
}
