/** What each speed means where the settings Workers and Delay are not given. Delays are in milliseconds. */
export const SPEEDS = {
  gentle: { workers: 2, delay: 500 },
  normal: { workers: 10, delay: 100 },
  // These are only its bounds. Within them it finds what the server can take.
  fast: { workers: 128, delay: 0 },
};
export type Speed = keyof typeof SPEEDS;

export const SPEED_LABELS: Record<Speed, string> = { gentle: 'Gentle', normal: 'Normal', fast: 'Fast' };

export const isSpeed = (value: unknown): value is Speed => typeof value === 'string' && Object.hasOwn(SPEEDS, value);

export function withSpeed<Given extends { speed: Speed; workers?: number; delay?: number }>(given: Given): Given {
  const { workers = SPEEDS[given.speed]?.workers, delay = SPEEDS[given.speed]?.delay } = given;
  return { ...given, workers, delay };
}

/** A crawl's pace in words. It is known by its speed only while no other setting overrides that. */
export function describePace({
  speed,
  workers,
  delay,
  rate,
}: {
  speed: Speed;
  workers: number;
  delay: number;
  rate?: number;
}): string {
  const isAsPreset = workers === SPEEDS[speed].workers && delay === SPEEDS[speed].delay && !rate;
  return isAsPreset ? `the ${speed} speed` : 'a custom speed';
}
