// Light for the columns of prismarine-chunk, from Minecraft 1.14 on. Its own types leave out the
// fields that hold blocks and light, so those are declared here.

import type { ChunkPosition, Registry, Section, SectionLight, Supplier } from './blocks.js';
import type { Engine } from './index.js';

interface Property {
  name: string;
  type: string;
  num_values: number;
  values?: readonly unknown[];
}

/** prismarine-registry's registry, or minecraft-data's data of one version. */
export interface GameData {
  version: { dataVersion?: number };
  blocksByStateId: Record<number, { name: string; minStateId?: number; states?: Property[] }>;
}

/** A column of prismarine-chunk. */
export interface Column {
  setBlockLight(position: never, level: number): unknown;
}

export type ColumnGetter = (x: number, z: number) => Column | null | undefined;

interface BitArray {
  data: Uint32Array;
  bitsPerValue: number;
  /** Only where no value straddles two words. */
  valuesPerLong?: number;
  get(index: number): number;
  set(index: number, value: number): void;
}

/** From 1.18 a section has one of these. Before, it is one. */
interface PaletteContainer {
  data?: BitArray;
  palette?: number[] | null;
  value?: number;
}

type LightArrayClass = new (options: { bitsPerValue: number; capacity: number }) => BitArray;
type MaskName = `${'block' | 'sky' | 'emptyBlock' | 'emptySky'}LightMask`;

interface ColumnFields extends Partial<Record<MaskName, BitArray | number>> {
  minY?: number;
  worldHeight?: number;
  sections: (PaletteContainer | { data: PaletteContainer } | null)[];
  blockLightSections: (BitArray | null)[];
  skyLightSections: (BitArray | null)[];
  setBlockLight(position: { x: number; y: number; z: number }, level: number): void;
}

const SECTION_CELLS = 4096;

const fieldsOf = (column: Column): ColumnFields => column as unknown as ColumnFields;

/** The game numbers a block's states by counting through its properties, the last one fastest. */
function nameOf(game: GameData, state: number): string | undefined {
  const block = game.blocksByStateId[state];
  if (!block) return undefined;
  let rest = state - (block.minStateId ?? state);
  const properties = [...(block.states ?? [])].reverse().map((property) => {
    const index = rest % property.num_values;
    rest = Math.floor(rest / property.num_values);
    const named = property.values?.[index] as string | undefined;
    const value = property.type === 'bool' ? index === 0 : (named ?? index);
    return `${property.name}=${String(value)}`;
  });
  return properties.length > 0 ? `${block.name}[${properties.join(',')}]` : block.name;
}

/** The registry for `Engine.create`. */
export function registryOf(game: GameData): Registry {
  const { dataVersion } = game.version;
  if (dataVersion === undefined)
    throw new RangeError('this version of the game has no data version');
  return { dataVersion, nameOf: (state) => nameOf(game, state) };
}

function sectionOf(column: Column, y: number): Section {
  const { sections, minY = 0 } = fieldsOf(column);
  const section = sections[y - minY / 16];
  if (!section) return 0;
  const isContainer = section.data && 'bitsPerValue' in section.data && !('value' in section.data);
  const {
    data,
    palette = null,
    value = 0,
  } = (isContainer ? section : section.data) as PaletteContainer;
  if (!data) return value;
  if (data.valuesPerLong ?? 64 % data.bitsPerValue === 0)
    return { bits: data.bitsPerValue, data: data.data, palette };
  const cells = new Uint16Array(SECTION_CELLS).map((_, cell) => data.get(cell));
  return { bits: 16, data: cells, palette };
}

/** The supplier for `Engine.createWorld`. */
export function supplierOf(getColumn: ColumnGetter): Supplier<Column> {
  return { getChunk: getColumn, getSection: sectionOf };
}

const lightArrayClasses = new WeakMap<object, LightArrayClass>();

// prismarine-chunk sends a light array as big-endian longs, though the game reads bytes. So with
// its own class, either its getters or its packets mirror the cells within each eight bytes. With
// this one both are right.
function lightArrayClassOf(column: ColumnFields): LightArrayClass {
  const known = lightArrayClasses.get(column.constructor);
  if (known) return known;
  // Only a column knows the class that its version uses.
  const sample = new (column.constructor as new () => ColumnFields)();
  sample.setBlockLight({ x: 0, y: 0, z: 0 }, 1);
  const base = sample.blockLightSections.find(Boolean)?.constructor as LightArrayClass;
  class LightArray extends base {
    writeBuffer(output: { writeUInt32LE(word: number): unknown }): this {
      for (const word of this.data) output.writeUInt32LE(word);
      return this;
    }
  }
  lightArrayClasses.set(column.constructor, LightArray);
  return LightArray;
}

// A mask is a number before 1.17, and there are none then for empty sections.
function setMask(column: ColumnFields, name: MaskName, index: number, isSet: boolean): void {
  const mask = column[name];
  if (typeof mask === 'number') column[name] = (mask & ~(1 << index)) | (Number(isSet) << index);
  else mask?.set(index, Number(isSet));
}

/** Puts a section's light into its column, for both `getBlockLight` and `dumpLight`. */
export function storeLight(column: Column, { kind, y, light }: SectionLight): void {
  const fields = fieldsOf(column);
  const index = y - (fields.minY ?? 0) / 16 + 1;
  let array = null;
  if (light !== 0) {
    array = new (lightArrayClassOf(fields))({ bitsPerValue: 4, capacity: SECTION_CELLS });
    const bytes = new Uint8Array(array.data.buffer);
    if (typeof light === 'number') bytes.fill(light * 0x11);
    else bytes.set(light);
  }
  fields[`${kind}LightSections`][index] = array;
  setMask(fields, `${kind}LightMask`, index, light !== 0);
  setMask(fields, kind === 'sky' ? 'emptySkyLightMask' : 'emptyBlockLightMask', index, light === 0);
}

/**
 * Lights the columns at these positions, by their blocks and those of whichever neighbours
 * `getColumn` has. Give `{ sky: false }` in the Nether.
 */
export function lightColumns(
  engine: Engine,
  getColumn: ColumnGetter,
  positions: readonly ChunkPosition[],
  { sky = true } = {},
): void {
  const columnAt = ({ x, z }: ChunkPosition): Column => {
    const column = getColumn(x, z);
    if (!column) throw new RangeError(`there is no column at ${String(x)}, ${String(z)}`);
    return column;
  };
  const [first] = positions.map(columnAt);
  if (!first) return;
  const { minY = 0, worldHeight: height = 256 } = fieldsOf(first);
  const world = { supplier: supplierOf(getColumn), minY, height, sky };
  for (const section of engine.lightChunks(world, positions))
    storeLight(columnAt(section), section);
}
