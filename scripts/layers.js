// Which folder may import which, as an ESLint rule. docs/developers/architecture.md says what each folder is for.
import { dirname, relative, resolve, sep } from 'node:path';

const ROOT = resolve(import.meta.dirname, '..');

/** Each folder of src-main, and the others that it may import. */
const ENGINE_LAYERS = {
  fetch: [],
  extract: ['fetch'],
  'user-files': ['export'],
  storage: ['extract', 'fetch'],
  analysis: ['storage', 'user-files', 'crawl', 'extract', 'fetch'],
  offline: ['storage', 'extract', 'fetch', 'export'],
  render: ['fetch'],
  crawl: ['render', 'storage', 'extract', 'fetch', 'offline'],
  remote: ['crawl', 'render', 'fetch'],
  export: [],
  traffic: ['storage', 'user-files', 'fetch', 'export'],
  'screaming-frog': ['analysis', 'crawl', 'traffic', 'storage', 'user-files', 'extract', 'fetch'],
  config: ['user-files', 'export'],
  threads: [
    'user-files',
    'render',
    'config',
    'analysis',
    'crawl',
    'remote',
    'offline',
    'traffic',
    'screaming-frog',
    'storage',
    'fetch',
    'export',
  ],
  api: ['user-files', 'render', 'remote', 'threads', 'export', 'fetch'],
  server: ['api', 'export'],
  desktop: ['render', 'api', 'config', 'export', 'server'],
  library: ['api'],
  mcp: ['api'],
  cli: ['user-files', 'api', 'config', 'export', 'server', 'mcp', 'crawl'],
};

/** Each folder of src-renderer, and the others that it may import. */
const WINDOW_LAYERS = {
  app: [],
  parts: ['app'],
  screens: ['app', 'parts'],
  shell: ['app', 'parts', 'screens'],
};

const LAYERS = { 'src-main': ENGINE_LAYERS, 'src-renderer': WINDOW_LAYERS };

/** Why one file may not import another, or undefined if it may. Both paths start at the project's root. */
export function importProblem(importer, imported) {
  const [fromTree, fromLayer, fromTopic] = importer.split('/');
  const [toTree, toLayer, toTopic] = imported.split('/');
  if (toTree === 'src-shared' || !toTree.startsWith('src-')) return undefined;
  if (toTree !== fromTree) return `${fromTree} may not import from ${toTree}.`;

  const columnStore = 'src-main/storage/packed/';
  if (imported.startsWith(columnStore) && !importer.startsWith(columnStore))
    return 'Import the column store from storage/packed itself, and not from a file inside it.';

  if (fromLayer === 'screens' && toLayer === 'screens' && fromTopic !== toTopic)
    return 'No screen imports another. What two screens share belongs in parts/.';

  const layers = LAYERS[fromTree];
  const isLooseFile = (name) => name.includes('.');
  if (fromLayer === toLayer || isLooseFile(fromLayer) || isLooseFile(toLayer)) return undefined;
  if (!layers[fromLayer]?.includes(toLayer)) return `${fromLayer}/ may not import ${toLayer}/; see scripts/layers.js.`;
}

const fromRoot = (path) => relative(ROOT, path).replaceAll(sep, '/');

export const layersRule = {
  create(context) {
    function check({ source }) {
      if (typeof source?.value !== 'string' || !source.value.startsWith('.')) return;
      const imported = resolve(dirname(context.filename), source.value);
      const message = importProblem(fromRoot(context.filename), fromRoot(imported));
      if (message) context.report({ node: source, message });
    }
    return { 'ImportDeclaration, ImportExpression, ExportNamedDeclaration, ExportAllDeclaration': check };
  },
};
