import { hash } from 'node:crypto';
import { unescape } from 'node:querystring';

/** In bytes of UTF-8. Together they leave room for the output folder within the 260 characters of Windows. */
const LONGEST_NAME = 80;
const LONGEST_FOLDERS = 110;
const MARK_LENGTH = 8;

/** From disk, a browser knows a file's type by its ending alone. The first of each is the one that is added. */
const ENDINGS = new Map(
  Object.entries({
    'text/html': ['.html', '.htm'],
    'application/xhtml+xml': ['.xhtml'],
    'text/css': ['.css'],
    'text/javascript': ['.js', '.mjs'],
    'application/javascript': ['.js', '.mjs'],
    'application/pdf': ['.pdf'],
    'image/svg+xml': ['.svg'],
    'image/png': ['.png'],
    'image/jpeg': ['.jpg', '.jpeg'],
    'image/gif': ['.gif'],
    'image/webp': ['.webp'],
    'image/avif': ['.avif'],
  }),
);

const DEVICE = /^(?:con|prn|aux|nul|conin\$|conout\$|(?:com|lpt)[\d¹²³])(?= *(?:\.|$))/i;

function clipped(text: string, bytes: number): string {
  return text.slice(0, new TextEncoder().encodeInto(text, new Uint8Array(bytes)).read);
}

/** A tilde before a digit goes too, since Windows gives other files short names of that form. */
function legal(name: string, bytes: number): string {
  const safe = name.normalize('NFC').replace(/[<>:"/\\|?*\p{C}]|~(?=\d)/gu, '_');
  return clipped(clipped(safe, bytes).replace(DEVICE, '_$&'), bytes).replace(/^ |[. ]$/g, '_') || '_';
}

/** Equal for any two paths that some file system takes for one. */
export const folded = (path: string): string => path.normalize('NFKD').toLowerCase().toUpperCase().normalize('NFKD');

const markOf = (text: string): string => hash('sha256', text).slice(0, MARK_LENGTH);

function partsOf(address: string, type: string) {
  const { host, pathname, search } = new URL(address);
  const folders = [host, ...pathname.split('/').slice(1)].map((segment) => unescape(segment));
  const last = folders.pop()!;
  const own = /(?<=.)\.[a-z\d]{1,10}$/i.exec(last)?.[0] ?? '';
  const endings = ENDINGS.get(type);
  const keepsOwn = !endings || endings.includes(own.toLowerCase());
  return {
    folders,
    last,
    stem: (keepsOwn ? last.slice(0, last.length - own.length) : last) || 'index',
    ending: keepsOwn ? own : endings[0]!,
    query: unescape(search.slice(1)),
  };
}

/** Files are named in this order, so that a URL which spells out a name has the first claim to it. */
export function nameRank(url: string, type: string): number {
  const { last, stem, ending, query } = partsOf(url, type);
  return query ? 2 : stem + ending === last ? 0 : 1;
}

export interface Names {
  /** What has this path, by `folded`. */
  holder(path: string): { path: string; isFolder: boolean } | undefined;
  add(path: string, isFolder: boolean): void;
}

/** The wished names, and after them ever more that end in a mark made from `seed`. */
function* candidates(stems: string[], ending: string, seed: string): Generator<string, never> {
  const room = LONGEST_NAME - ending.length;
  for (const stem of stems) yield legal(stem, room) + ending;
  for (let attempt = 0; ; attempt++)
    yield `${legal(stems.at(-1)!, room - MARK_LENGTH - 1)}-${markOf(`${attempt} ${seed}`)}${ending}`;
}

function claim(names: Names, parent: string, wished: Iterator<string, never>, isFolder: boolean): string {
  for (;;) {
    const path = parent + wished.next().value;
    const holder = names.holder(path);
    if (holder?.isFolder && isFolder) return holder.path;
    if (holder) continue;
    names.add(path, isFolder);
    return path;
  }
}

/** Gives a URL a path of its own, with "/" between its parts, that is legal on Windows, macOS and Linux. */
export function claimPath(names: Names, url: string, type: string): string {
  const { folders, stem, ending, query } = partsOf(url, type);
  let parent = '';
  for (const [depth, folder] of folders.entries()) {
    const isTooDeep = Buffer.byteLength(parent + legal(folder, LONGEST_NAME)) > LONGEST_FOLDERS - 2 * MARK_LENGTH - 4;
    const name = isTooDeep ? markOf(folders.slice(depth).join('/')) : folder;
    parent = `${claim(names, parent, candidates([name], '', name), true)}/`;
    if (isTooDeep) break;
  }
  // A page's query says which page it is. A resource's mostly says which version, and is kept only to tell two apart.
  const stems = !query ? [stem] : type.includes('html') ? [`${stem}@${query}`] : [stem, `${stem}@${query}`];
  return claim(names, parent, candidates(stems, ending, url), false);
}
