// Draws every icon file in assets/ from assets/icon.svg. They are committed, so that packing needs no image tool.
import { Resvg } from '@resvg/resvg-js';
import { readFileSync, writeFileSync } from 'node:fs';
import png2icons from 'png2icons';

const LINUX_SIZES = [16, 24, 32, 48, 64, 128, 256, 512];

/** Each file's path and bytes. */
export function drawIcons() {
  const source = readFileSync('assets/icon.svg', 'utf8');
  // The source has the margin that macOS expects around a tile. Elsewhere an icon fills its square.
  const filling = source.replace(/viewBox="[^"]+"/, 'viewBox="100 100 824 824"');
  const png = (svg, size) =>
    new Resvg(svg, { fitTo: { mode: 'width', value: size }, font: { loadSystemFonts: false } }).render().asPng();
  return [
    ['assets/icon.icns', png2icons.createICNS(png(source, 1024), png2icons.BICUBIC, 0)],
    ['assets/icon.ico', png2icons.createICO(png(filling, 512), png2icons.BICUBIC, 0, false, true)],
    ...LINUX_SIZES.map((size) => [`assets/icons/${size}x${size}.png`, png(filling, size)]),
  ];
}

if (import.meta.main) for (const [path, bytes] of drawIcons()) writeFileSync(path, bytes);
