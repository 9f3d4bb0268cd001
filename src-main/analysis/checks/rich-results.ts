import { isIsoDate } from './dates';
import { listOf, type Graph, type Node } from './json-ld';

/**
 * What Google requires for each rich result; "a|b" asks for either. Article and Organization require nothing, and FAQ
 * and how-to results are retired for most sites.
 */
const REQUIRED: Record<string, string[]> = {
  BreadcrumbList: ['itemListElement'],
  Event: ['name', 'startDate', 'location'],
  JobPosting: ['title', 'description', 'datePosted', 'hiringOrganization', 'jobLocation|applicantLocationRequirements'],
  LocalBusiness: ['name', 'address'],
  Product: ['name', 'offers|review|aggregateRating'],
  Recipe: ['name', 'image'],
  Review: ['author', 'reviewRating'],
  SoftwareApplication: ['name', 'offers', 'aggregateRating|review'],
  VideoObject: ['name', 'thumbnailUrl', 'uploadDate'],
};

function lacking(graph: Graph, node: Node, name: string, required: string[]): string[] {
  if (graph.isReference(node)) return [];
  return required
    .filter((choices) => !choices.split('|').some((property) => graph.values(node, property).length))
    .map((choices) => `${name} has no ${choices.replaceAll('|', ' or ')}`);
}

function lackingInParts(graph: Graph, node: Node, kind: string): string[] {
  if (kind === 'BreadcrumbList') {
    return graph.children(node, 'itemListElement').flatMap((crumb, at, all) => {
      const isNamed = graph.children(crumb, 'item').some((item) => graph.values(item, 'name').length);
      // The last crumb is the page itself, and needs no URL.
      return lacking(graph, crumb, 'A breadcrumb', [
        'position',
        ...(isNamed ? [] : ['name']),
        ...(at < all.length - 1 ? ['item'] : []),
      ]);
    });
  }
  if (kind === 'Event') {
    const places = graph.children(node, 'location').filter((place) => graph.types(place).includes('Place'));
    return places.flatMap((place) => lacking(graph, place, 'The event’s location', ['address']));
  }
  if (kind === 'Review') {
    // In a graph, what is reviewed may name the review instead.
    const isNamed = (other: Node) => graph.children(other, 'review').some((review) => review['@id'] === node['@id']);
    return node['@id'] && graph.nodes.some(isNamed) ? [] : lacking(graph, node, kind, ['itemReviewed']);
  }
  const offers = kind === 'Product' || kind === 'SoftwareApplication' ? graph.children(node, 'offers') : [];
  return [
    ...offers.flatMap((offer) =>
      graph.types(offer).includes('AggregateOffer')
        ? lacking(graph, offer, 'AggregateOffer', ['lowPrice', 'priceCurrency'])
        : lacking(graph, offer, 'Offer', ['price|priceSpecification']),
    ),
    ...graph.children(node, 'review').flatMap((review) => lacking(graph, review, 'Review', ['author'])),
    ...graph
      .children(node, 'aggregateRating')
      .flatMap((rating) => lacking(graph, rating, 'AggregateRating', ['ratingValue', 'ratingCount|reviewCount'])),
  ];
}

export function missingProperties(graph: Graph): string[] {
  // A group of variants is sold as the products in it, which may take their name from the group.
  const variants = graph.subjects.flatMap((node) => graph.children(node, 'hasVariant'));
  const inVariants = variants.flatMap((variant) => lackingInParts(graph, variant, 'Product'));
  const inSubjects = graph.subjects.flatMap((node) =>
    graph
      .kinds(node)
      .filter((kind) => Object.hasOwn(REQUIRED, kind))
      .flatMap((kind) => [...lacking(graph, node, kind, REQUIRED[kind]!), ...lackingInParts(graph, node, kind)]),
  );
  return [...inSubjects, ...inVariants];
}

/** A relative URL is valid in JSON-LD, so only what can be no URL at all is refused. */
const isUrl = (text: string) =>
  (URL.canParse(text) || URL.canParse(text, 'https://base.invalid/')) &&
  !/^(?:undefined|null)$|\{\{|^[^/]*\s/.test(text);

const FORMATS: [properties: string, isValid: (text: string) => boolean, expected: string][] = [
  [
    'datePublished dateModified datePosted uploadDate startDate endDate validFrom validThrough priceValidUntil',
    isIsoDate,
    'an ISO 8601 date',
  ],
  ['price lowPrice highPrice', (text) => /^\d*\.?\d+$/.test(text), 'a plain number'],
  ['priceCurrency', (text) => /^[A-Z]{3}$/i.test(text), 'a three-letter currency code'],
  ['url image logo thumbnailUrl contentUrl embedUrl sameAs', isUrl, 'a URL'],
];
const FORMAT_OF = new Map(
  FORMATS.flatMap(([properties, ...format]) => properties.split(' ').map((name) => [name, format])),
);

export function invalidValues({ nodes }: Graph): { property: string; value: string; expected: string }[] {
  const invalid = [];
  for (const node of nodes) {
    for (const property in node) {
      const [isValid, expected = ''] = FORMAT_OF.get(property) ?? [];
      if (!isValid) continue;
      for (const given of listOf(node[property])) {
        const value = typeof given === 'string' && given.trim();
        if (value && !isValid(value)) invalid.push({ property, value, expected });
      }
    }
  }
  return invalid;
}
