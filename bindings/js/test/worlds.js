// Reads the worlds that tests/bindings/export_worlds.c wrote, with the light that C gave them.

import { readFileSync } from 'node:fs';

export function readWorlds(path = process.env.WICK_WORLDS) {
  const file = new Int32Array(new Uint8Array(readFileSync(path)).buffer);
  let at = 0;
  const word = () => file[at++];
  const words = (count) => file.slice(at, (at += count));
  const list = (length, make) => Array.from({ length }, (_, i) => make(i));

  const states = list(word(), () => ({
    emission: word(),
    opacity: word(),
    faces: new Uint16Array(words(48).buffer),
  }));
  const worlds = list(word(), () => {
    const [flags, minY, height, firstX, firstZ, width, depth] = words(7);
    const positions = list(width * depth, (i) => ({
      x: firstX + (i % width),
      z: firstZ + Math.floor(i / width),
    }));
    const chunks = positions.map(() =>
      list(height / 16, () => {
        const section = { bits: word(), palette: words(word()), data: words(word()) };
        return section.bits === 0 ? section.palette[0] : section;
      }),
    );
    const sky = flags === 0;
    const light = positions.flatMap(({ x, z }) =>
      ['block', 'sky'].flatMap((kind) => {
        const sections = list(height / 16 + 2, (i) => {
          const level = word();
          const light = level === 16 ? new Uint8Array(words(512).buffer) : level;
          return { kind, x, y: minY / 16 - 1 + i, z, light };
        });
        return kind === 'block' || sky ? sections : [];
      }),
    );
    const supplier = {
      getChunk: (x, z) =>
        x >= firstX && x < firstX + width ? chunks[(z - firstZ) * width + x - firstX] : undefined,
      getSection: (chunk, y) => chunk[y - minY / 16],
    };
    return { options: { supplier, minY, height, sky }, positions, light };
  });
  return { registry: { describe: (state) => states[state] }, worlds };
}

/** Light by section, in which a later entry replaces an earlier one. */
export const bySection = (sections) =>
  new Map(sections.map(({ kind, x, y, z, light }) => [`${kind} ${x} ${y} ${z}`, light]));
