const pairsOf = (cookies: string): string[] => cookies.split(';').flatMap((pair) => pair.trim() || []);
const nameOf = (pair: string): string => pair.split('=', 1)[0]!;

/** Joins the values of several Cookie headers. A cookie replaces those of its name in the headers before it. */
export function mergeCookies(...headers: (string | undefined)[]): string | undefined {
  let pairs: string[] = [];
  for (const header of headers) {
    const newer = pairsOf(header ?? '');
    const names = new Set(newer.map(nameOf));
    pairs = [...pairs.filter((pair) => !names.has(nameOf(pair))), ...newer];
  }
  return pairs.join('; ') || undefined;
}
