import { isTurnedAway, verdictOf, type UrlVerdict } from '../../extract/verdict';
import type { NonPageRow } from '../../storage/audit/input-rows';
import type { AuditInputs } from '../../storage/audit/inputs';
import { addTo } from './collections';
import { describeFault, IS, type UrlIndex } from './url-index';

export interface BrokenResource extends Pick<NonPageRow, 'id' | 'url' | 'kind'> {
  /** What is wrong with it, as the rest of a sentence. */
  fault: string;
  /** The stylesheet that names it, where no page does. */
  via?: string;
}

/** Adds one to a count of the site's tally. */
type Count = (what: string) => void;

function verdictOfNonPage({ url, status, errorKind, error, headers }: NonPageRow, isOnSite: boolean): UrlVerdict {
  return verdictOf({ url, status, errorKind, error, isOnSite, isChallenge: false, headers: () => headers });
}

/** Marks in the index what became of each external link's target. */
export function readExternalLinks(inputs: AuditInputs, urls: UrlIndex, count: Count): void {
  for (const link of inputs.nonPageUrls('links')) {
    const { id, status, errorKind } = link;
    const verdict = verdictOfNonPage(link, false);
    if (link.redirects) urls.mark(id, IS.redirecting);
    if (!errorKind || verdict === 'broken') urls.status[id] = status ?? 0;
    if (verdict === 'broken') urls.mark(id, status === null ? IS.broken | IS.noResponse : IS.broken);
    else if (isTurnedAway(status, link.headers)) urls.mark(id, IS.throttled);
    if (verdict === 'unchecked' || verdict === 'unverified') count(`links-${verdict}`);
  }
}

/** The broken resources, by their own id and by that of each stylesheet that leads to them. */
export function readResources(inputs: AuditInputs, count: Count): Map<number, BrokenResource[]> {
  const broken: BrokenResource[] = [];
  for (const resource of inputs.nonPageUrls('resources')) {
    const { id, url, kind, status } = resource;
    if (verdictOfNonPage(resource, !resource.isOffSite) === 'broken')
      broken.push({ id, url, kind, fault: describeFault(status ?? 0) });
    else if (status === null) count('resources-unchecked');
  }
  const byId = new Map<number, BrokenResource[]>();
  const importers = Map.groupBy(inputs.imports(), ({ child }) => child);
  for (const resource of broken) {
    const reached = new Set([resource.id]);
    const via = importers.get(resource.id)?.[0]?.parent;
    for (const id of reached) {
      addTo(byId, id, id === resource.id ? resource : { ...resource, via: inputs.url(via!) });
      for (const { parent } of importers.get(id) ?? []) reached.add(parent);
    }
  }
  return byId;
}
