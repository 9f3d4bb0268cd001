import type { Facts } from '../../storage/audit/input-rows';
import { memoisedLast } from '../../storage/recent';
import { addItems } from './items';
import { addJsonLd } from './json-ld';
import { GraphBuilder, type Node, type Statement } from './model';
import { isKnownType, withSupertypes } from './vocabulary';

/** A page's schema.org data in JSON-LD, microdata and RDFa, read as one graph. */
export interface Graph {
  nodes: Node[];
  statements: Statement[];
  /** The items that could get a rich result: those at the top of the markup, their main entities and breadcrumbs. */
  subjects: Node[];
}

interface PageWithFacts {
  url: string;
  facts: Facts;
}

/** Finds the entries of a listing: several items of one type, each of which gives another page of the site as its URL. */
function listEntriesAmong(nodes: Node[], pageUrl: string): Set<Node> {
  const entries = new Set<Node>();
  for (const [type, alike] of Map.groupBy(nodes, ({ types }) => types[0])) {
    if (!type || alike.length < 2) continue;
    const page = new URL(pageUrl);
    const paths = new Map<Node, string>();
    for (const node of alike) {
      const [written] = node.values('url');
      const url = typeof written === 'string' ? URL.parse(written, pageUrl) : null;
      if (url?.host === page.host && url.pathname !== page.pathname) paths.set(node, url.pathname);
    }
    if (new Set(paths.values()).size > 1) for (const node of paths.keys()) entries.add(node);
  }
  return entries;
}

function readGraph({ url, facts }: PageWithFacts): Graph {
  const builder = new GraphBuilder(url);
  for (const block of facts.json_ld ?? []) addJsonLd(builder, block);
  if (facts.microdata_items) addItems(builder, facts.microdata_items, 'microdata');
  if (facts.rdfa_items) addItems(builder, facts.rdfa_items, 'RDFa');

  const entries = listEntriesAmong([...builder.roots], url);
  const subjects = new Set([...builder.roots].filter((node) => !entries.has(node)));
  for (const node of subjects)
    for (const child of [...node.children('mainEntity'), ...node.children('breadcrumb')]) subjects.add(child);
  return { nodes: builder.nodes, statements: builder.statements, subjects: [...subjects] };
}

/** The graph of the page in hand, which several checks read in turn. */
export const graphOf = memoisedLast(readGraph);

/** Plug-ins describe the values of these properties at the top of every page's graph, whatever the page is about. */
const SUPPORTING = [
  'author',
  'brand',
  'breadcrumb',
  'image',
  'isPartOf',
  'logo',
  'primaryImageOfPage',
  'publisher',
  'seller',
  'worksFor',
];

const isSupporting = (node: Node): boolean =>
  !node.usedAs.has('mainEntity') && !node.is('WebPage') && SUPPORTING.some((property) => node.usedAs.has(property));

/**
 * The schema.org types of the things that a page is about, with their supertypes: a page about a Bakery also gives
 * LocalBusiness. What it only names as its publisher or author, and the entries of a listing, are left out.
 */
export function subjectTypesOf(page: PageWithFacts): Set<string> {
  const types = graphOf(page).subjects.flatMap((node) => (isSupporting(node) ? [] : node.types));
  return new Set(types.filter(isKnownType).flatMap((type) => [...withSupertypes(type)]));
}
