import { BINS } from '../../extract/words';

/** Estimates the share of three-word runs that two texts have in common. */
export function similarity(first: Uint8Array, second: Uint8Array): number {
  let equal = 0;
  let filled = 0;
  for (let bin = 0; bin < BINS; bin++) {
    if (!first[bin] && !second[bin]) continue;
    filled++;
    if (first[bin] === second[bin]) equal++;
  }
  return filled ? equal / filled : 0;
}
