// Answers the module's callbacks from the host's registry and suppliers.

import type { Registry, SectionLight, Supplier, WorldOptions } from './blocks.js';
import { ABSENT, type Callbacks, OK, Program, checkInteger } from './program.js';

const [SECTION_CELLS, LIGHT_BYTES, FACE_ROWS, LEVEL_MIXED] = [4096, 2048, 96, 16];
/** The words of a lit_section in native/exports.c. */
const SECTION_WORDS = 5;

export class Host {
  readonly program = new Program();
  readonly #suppliers = new Map<number, Supplier<unknown>>();
  #lastId = 0;
  #supplier: Supplier<unknown> | undefined;
  #chunk: unknown;
  #sections: SectionLight[] = [];

  constructor(private readonly registry: Registry) {}

  /** Gives the arguments by which the program knows a world. The first is for `removeWorld`. */
  addWorld(options: WorldOptions<unknown>): [id: number, flags: number, y: number, height: number] {
    this.#suppliers.set(++this.#lastId, options.supplier);
    return [this.#lastId, options.sky === false ? 1 : 0, options.minY, options.height];
  }

  removeWorld(id: number): void {
    this.#suppliers.delete(id);
  }

  /** The light that the program delivers during `work`. */
  collectLight(work: () => unknown): SectionLight[] {
    const outer = this.#sections;
    const sections = (this.#sections = []);
    try {
      work();
      return sections;
    } finally {
      this.#sections = outer;
    }
  }

  // An address arrives as a signed number, hence each `>>>`.
  readonly callbacks: Callbacks = {
    describe: (state, emission, opacity, faces) => {
      const info = this.registry.describe?.(state >>> 0);
      if (!info) return ABSENT;
      const { words } = this.program;
      if (info.emission !== undefined) words[emission >>> 2] = checkInteger(info.emission);
      if (info.opacity !== undefined) words[opacity >>> 2] = checkInteger(info.opacity);
      if (info.faces && info.faces.length !== FACE_ROWS)
        throw new RangeError(`the faces of state ${String(state)} are not 96 rows`);
      if (info.faces) new Uint16Array(words.buffer, faces >>> 0).set(info.faces);
      return OK;
    },

    name_of: (state, name, capacity, length) => {
      const text = this.registry.nameOf?.(state >>> 0);
      if (text === undefined) return ABSENT;
      const encoded = new TextEncoder().encode(text);
      this.program.words[length >>> 2] = encoded.length;
      this.program.bytes.set(encoded.subarray(0, capacity), name >>> 0);
      return OK;
    },

    acquire: (id, x, z) => {
      this.#supplier = this.#suppliers.get(id);
      this.#chunk = this.#supplier?.getChunk(x, z);
      return this.#chunk === undefined || this.#chunk === null ? ABSENT : OK;
    },

    view: (y, bits, paletteCount, palette, dataBytes, data) => {
      const section = (this.#supplier as Supplier<unknown>).getSection(this.#chunk, y);
      const { words } = this.program;
      if (typeof section === 'number') {
        words[paletteCount >>> 2] = 1;
        words[palette >>> 2] = checkInteger(section);
        return OK;
      }
      const { buffer, byteOffset, byteLength } = section.data;
      if (byteLength === 0 || byteLength > 4 * SECTION_CELLS)
        throw new RangeError(`section ${String(y)} has ${String(byteLength)} bytes of cells`);
      const entries = section.palette?.length;
      if (entries === 0 || (entries ?? 0) > SECTION_CELLS)
        throw new RangeError(`section ${String(y)} has ${String(entries)} palette entries`);
      words[bits >>> 2] = checkInteger(section.bits);
      words[paletteCount >>> 2] = entries ?? 0;
      if (section.palette) words.set(section.palette, palette >>> 2);
      words[dataBytes >>> 2] = byteLength;
      this.program.bytes.set(new Uint8Array(buffer, byteOffset, byteLength), data >>> 0);
      return OK;
    },

    take_light: (first, count, arrays, arrayBytes) => {
      const { words, bytes } = this.program;
      const buffer = arrayBytes && bytes.slice(arrays >>> 0, (arrays >>> 0) + arrayBytes).buffer;
      const word = (index: number) => (words[index] ?? 0) | 0;
      for (let i = 0, at = first >>> 2, offset = 0; i < count; i++, at += SECTION_WORDS) {
        let light: SectionLight['light'] = word(at + 4);
        if (buffer && light === LEVEL_MIXED) {
          light = new Uint8Array(buffer, offset, LIGHT_BYTES);
          offset += LIGHT_BYTES;
        }
        const kind = word(at) ? 'sky' : 'block';
        this.#sections.push({ kind, x: word(at + 1), y: word(at + 2), z: word(at + 3), light });
      }
      return OK;
    },
  };
}
