import * as fc from 'fast-check';

// Seeded, so that a failure can be repeated. SEED and RUNS explore further.
fc.configureGlobal({ seed: Number(process.env.SEED ?? 1), numRuns: Number(process.env.RUNS ?? 300) });
