import { getDomain } from 'tldts';
import { PERSONAL_PATH } from '../../../src-shared/urls/personal-path';
import { TRACKING_IN_URL } from '../../../src-shared/urls/tracking';
import { requestPath } from '../../fetch/request-path';
import type { Span } from '../../storage/audit/input-rows';
import type { AuditInputs } from '../../storage/audit/inputs';
import type { ReportPartProgress } from '../running/progress';
import { memoised } from './collections';
import { IS, type UrlIndex } from './url-index';
import { isDevelopmentHost, originOf, SESSION_PARAMETER } from './url-text';

/** Enters every URL of a crawl in its index, with what the URL's text alone tells. */
export function readUrls(
  { inputs, urls, crawl }: { inputs: AuditInputs; urls: UrlIndex; crawl: { startUrl: string } },
  span: Span,
  reportProgress: ReportPartProgress,
): void {
  const domain = getDomain(crawl.startUrl);
  const isDevelopment = memoised((origin: string) => isDevelopmentHost(URL.parse(origin)?.hostname ?? '', domain));
  for (const { id, url, isInternal } of inputs.urls(span)) {
    reportProgress((id - span.first) / (span.last - span.first + 1));
    let flags = url.startsWith('http:') ? IS.http : 0;
    if (isInternal) flags |= IS.internal;
    else if (isDevelopment(originOf(url))) flags |= IS.development;
    if (PERSONAL_PATH.test(requestPath(url))) flags |= IS.personal;
    if (url.includes('?')) flags |= IS.parameterised | (TRACKING_IN_URL.test(url) ? IS.hasTrackingParameter : 0);
    if (SESSION_PARAMETER.test(url)) flags |= IS.hasSessionId;
    urls.add(id, url);
    urls.mark(id, flags);
  }
}
