import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

export const ELECTRON = 'node_modules/electron';

/** The path of Electron's binary, if it has been downloaded. Importing the package to ask would start a download. */
export function installedElectron(folder = join(ELECTRON, 'dist')) {
  const pathFile = join(ELECTRON, 'path.txt');
  const binary = join(folder, existsSync(pathFile) ? readFileSync(pathFile, 'utf8') : 'electron');
  return existsSync(binary) ? binary : undefined;
}

export const hasDisplay = () =>
  process.platform !== 'linux' || Boolean(process.env.DISPLAY || process.env.WAYLAND_DISPLAY);
