import { config } from 'zod';

// Zod otherwise tries `new Function` as its first schema is made, which the Content-Security-Policy reports.
config({ jitless: true });
