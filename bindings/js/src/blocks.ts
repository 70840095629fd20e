// What a host tells the engine about its blocks, and the light that it gets back.

/** What a block state does to light. */
export interface BlockInfo {
  /** 0 to 15. */
  emission?: number;
  /** 0 to 15. A step into the block costs this, and at least 1. */
  opacity?: number;
  /**
   * What a block that is not full covers of its faces: 16 rows of 16 bits for each of down, up,
   * north, south, west and east.
   */
  faces?: ArrayLike<number>;
}

/** The host's block states, which are integers of its choosing. Each is asked for once. */
export interface Registry {
  /** The data version of the host's Minecraft. With `nameOf`, vanilla blocks need no `describe`. */
  dataVersion?: number;
  /** Such as `oak_slab[type=top]`. */
  nameOf?(state: number): string | undefined;
  /** Describes a block of the host's own, or changes some facts of a vanilla one. */
  describe?(state: number): BlockInfo | undefined;
}

/**
 * 4,096 cells in the order y, z, x, as the game packs them since 1.16: as many as fit in each
 * little-endian word of 64 bits. With 8, 16 or 32 bits that is a plain array.
 */
export interface PackedSection {
  bits: number;
  data: ArrayBufferView;
  /** The state of each index, up to 4,096 of them. Without it, the cells are states. */
  palette?: ArrayLike<number> | null;
}

/** The blocks of one section. A number is the state of all its cells. */
export type Section = number | PackedSection;

/** Lends the host's chunks. Its functions must not call the engine. */
export interface Supplier<Chunk> {
  /** No light enters or leaves a chunk that is not there. */
  getChunk(x: number, z: number): Chunk | null | undefined;
  /** The section whose lowest y is 16 * `y`. It is copied at once. */
  getSection(chunk: Chunk, y: number): Section;
}

export interface WorldOptions<Chunk> {
  supplier: Supplier<Chunk>;
  /** Both are multiples of 16. */
  minY: number;
  height: number;
  /** False for no sky light, as in the Nether. */
  sky?: boolean;
}

export interface ChunkPosition {
  x: number;
  z: number;
}

export type LightKind = 'block' | 'sky';

/** The light of one section, which may be the one just below or above the world. */
export interface SectionLight {
  kind: LightKind;
  x: number;
  y: number;
  z: number;
  /**
   * The level of all cells, or the game's 2,048 bytes, which are the host's to keep. From
   * `lightChunks`, the arrays of one chunk lie side by side in one `ArrayBuffer`.
   */
  light: number | Uint8Array;
}
