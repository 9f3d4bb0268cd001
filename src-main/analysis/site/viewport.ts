import type { Facts } from '../../storage/audit/input-rows';

export const hasFixedWidth = (viewport: string): boolean => /(?:^|[\s,;])width\s*=\s*\d/i.test(viewport);

/** Whether a page adapts to a phone's width, or names a version that does. */
export const fitsPhones = ({ viewport, mobile_url: mobileUrl }: Facts): boolean =>
  mobileUrl !== undefined || (!!viewport && !hasFixedWidth(viewport));
