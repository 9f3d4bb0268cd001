// Loaded into each Node program that the benchmark times. As the program ends, it writes down what it cost.
import { writeFileSync } from 'node:fs';
import { monitorEventLoopDelay } from 'node:perf_hooks';
import { isMainThread } from 'node:worker_threads';

const RESOLUTION_MS = 10;

if (isMainThread) {
  const delays = monitorEventLoopDelay({ resolution: RESOLUTION_MS });
  delays.enable();
  process.on('exit', () => {
    const { maxRSS, userCPUTime, systemCPUTime } = process.resourceUsage();
    const cost = {
      peakMb: maxRSS / 1024,
      cpuSeconds: (userCPUTime + systemCPUTime) / 1e6,
      // The histogram holds the whole time between two samples, and so includes the resolution.
      loopDelayMs: Math.max(0, delays.percentile(99) / 1e6 - RESOLUTION_MS),
    };
    writeFileSync(process.env.BENCH_COST_FILE, JSON.stringify(cost));
  });
}
