// Loaded into each Node program that the benchmark times. As the program ends, it writes down what it cost.
import { readFileSync, writeFileSync } from 'node:fs';
import { monitorEventLoopDelay } from 'node:perf_hooks';
import { isMainThread } from 'node:worker_threads';

const RESOLUTION_MS = 10;

/** On Linux, `maxRSS` starts at the size of the parent, which is large once it has read a crawl itself. */
const peakKb = () =>
  process.platform === 'linux'
    ? Number(/^VmHWM:\s+(\d+)/m.exec(readFileSync('/proc/self/status', 'utf8'))[1])
    : process.resourceUsage().maxRSS;

if (isMainThread) {
  const delays = monitorEventLoopDelay({ resolution: RESOLUTION_MS });
  delays.enable();
  process.on('exit', () => {
    const { userCPUTime, systemCPUTime } = process.resourceUsage();
    const cost = {
      peakMb: peakKb() / 1024,
      cpuSeconds: (userCPUTime + systemCPUTime) / 1e6,
      // The histogram holds the whole time between two samples, and so includes the resolution.
      loopDelayMs: Math.max(0, delays.percentile(99) / 1e6 - RESOLUTION_MS),
    };
    writeFileSync(process.env.BENCH_COST_FILE, JSON.stringify(cost));
  });
}
