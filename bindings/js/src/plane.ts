// Light and sight on a flat map. x runs east and y south. A tile is a square of cells, a wall lies
// between two tiles of different types, and an object is a cell that rays do not pass.

import type { Program } from './program.js';

const sides = ['east', 'south', 'west', 'north'] as const;
const doors = ['none', 'closed', 'open'] as const;

export type Side = (typeof sides)[number];
export type Door = (typeof doors)[number];

export interface PlaneOptions {
  /** In tiles. */
  width: number;
  height: number;
  /** Along each side. Default: 6. */
  cellsPerTile?: number;
  /** Row after row. Default: all 0. */
  tileTypes?: ArrayLike<number>;
}

export interface Point {
  x: number;
  y: number;
}

/** A rectangle of cells. */
export interface Area extends Point {
  width: number;
  height: number;
}

/** One pixel for each cell of an area, as `new ImageData(data, width)` takes them. */
export interface Picture extends Area {
  data: Uint8ClampedArray<ArrayBuffer>;
}

/** At a cell. The radius is in cells, up to 255. */
export interface Viewer extends Point {
  radius: number;
}

/** The colour is 0xRRGGBB. */
export interface LightOptions extends Viewer {
  colour: number;
}

/** At a tile. */
export interface AmbientOptions extends Point {
  colour: number;
}

export interface Tile {
  type: number;
  /** Equal for the tiles of one room, until the next edit of a tile or door. */
  room: number;
  doors: Record<Side, Door>;
}

function indexIn<T extends string>(names: readonly T[], name: T): number {
  if (!names.includes(name)) throw new RangeError(`${name} is not one of ${names.join(', ')}`);
  return names.indexOf(name);
}

function copyPixels(program: Program, address: number, area: Area): Picture {
  const { x, y, width, height } = area;
  const { buffer } = program.bytes.slice(address, address + 4 * width * height);
  return { x, y, width, height, data: new Uint8ClampedArray(buffer) };
}

function draw(program: Program, area: Area, name: string, ...first: (number | bigint)[]): Picture {
  const bytes = 4 * area.width * area.height;
  return program.withMemory(bytes, (pixels) => {
    program.call(name, ...first, area.x, area.y, area.width, area.height, pixels, bytes);
    return copyPixels(program, pixels, area);
  });
}

/** What a light or an ambient needs of its plane. */
interface Owner {
  program: Program;
  area: Area;
  emitters: Map<bigint, Light | Ambient>;
}

/** A point source, which fades with distance. */
export class Light {
  /** @internal */
  constructor(
    private readonly owner: Owner,
    private readonly handle: bigint,
    private current: LightOptions,
  ) {
    owner.emitters.set(handle, this);
  }

  get options(): Readonly<LightOptions> {
    return this.current;
  }

  /** Changes the options that are given, and keeps the others. */
  set(changes: Partial<LightOptions>): void {
    const { x, y, radius, colour } = { ...this.current, ...changes };
    this.owner.program.call('set_light', this.handle, x, y, radius, colour);
    this.current = { x, y, radius, colour };
  }

  /** This light alone, in the square around it, which may reach beyond the plane. */
  canvas(): Picture {
    const program = this.owner.program.call('light_canvas', this.handle);
    const side = program.word(2);
    const area = { x: program.word(0) | 0, y: program.word(1) | 0, width: side, height: side };
    return copyPixels(program, program.word(3), area);
  }

  remove(): void {
    this.owner.program.call('remove_light', this.handle);
    this.owner.emitters.delete(this.handle);
  }
}

/** An even light that fills whichever room its tile is in. */
export class Ambient {
  /** @internal */
  constructor(
    private readonly owner: Owner,
    private readonly handle: bigint,
    private current: AmbientOptions,
  ) {
    owner.emitters.set(handle, this);
  }

  get options(): Readonly<AmbientOptions> {
    return this.current;
  }

  /** Changes the options that are given, and keeps the others. */
  set(changes: Partial<AmbientOptions>): void {
    const { x, y, colour } = { ...this.current, ...changes };
    this.owner.program.call('set_ambient', this.handle, x, y, colour);
    this.current = { x, y, colour };
  }

  /** This ambient alone. */
  canvas(area = this.owner.area): Picture {
    return draw(this.owner.program, area, 'ambient_canvas', this.handle);
  }

  remove(): void {
    this.owner.program.call('remove_ambient', this.handle);
    this.owner.emitters.delete(this.handle);
  }
}

export class Plane {
  /** All of its cells. */
  readonly area: Readonly<Area>;
  readonly #program: Program;
  readonly #handle: bigint;
  readonly #owner: Owner;

  /** @internal */
  constructor(program: Program, { width, height, cellsPerTile = 6, tileTypes }: PlaneOptions) {
    if (!(width > 0 && height > 0 && cellsPerTile > 0))
      throw new RangeError('width, height and cellsPerTile must be above 0');
    if (tileTypes && tileTypes.length !== width * height)
      throw new RangeError(`tileTypes must have ${String(width * height)} entries`);
    this.#program = program;
    this.#handle = program.withWords(tileTypes ?? [], (types) =>
      program.call('create_plane', width, height, cellsPerTile, tileTypes ? types : 0).handle(),
    );
    this.area = { x: 0, y: 0, width: width * cellsPerTile, height: height * cellsPerTile };
    this.#owner = { program, area: this.area, emitters: new Map() };
  }

  setTile(x: number, y: number, type: number): void {
    this.#program.call('set_tile', this.#handle, x, y, type);
  }

  /** A door takes the place of whatever lies between this tile and the one on that side. */
  setDoor(x: number, y: number, side: Side, door: Door): void {
    this.#program.call('set_door', this.#handle, x, y, indexIn(sides, side), indexIn(doors, door));
  }

  getTile(x: number, y: number): Tile {
    const program = this.#program.call('get_tile', this.#handle, x, y);
    const entries = sides.map((side, i) => [side, doors[program.word(2 + i)]]);
    const bySide = Object.fromEntries(entries) as Tile['doors'];
    return { type: program.word(0), room: program.word(1), doors: bySide };
  }

  /** At a cell. */
  setObject(x: number, y: number, present = true): void {
    this.#program.call('set_object', this.#handle, x, y, Number(present));
  }

  hasObject(x: number, y: number): boolean {
    return this.#program.call('get_object', this.#handle, x, y).word() !== 0;
  }

  clearObjects({ x, y, width, height } = this.area): void {
    this.#program.call('clear_objects', this.#handle, x, y, width, height);
  }

  addLight({ x, y, radius, colour }: LightOptions): Light {
    const handle = this.#program.call('add_light', this.#handle, x, y, radius, colour).handle();
    return new Light(this.#owner, handle, { x, y, radius, colour });
  }

  addAmbient({ x, y, colour }: AmbientOptions): Ambient {
    const handle = this.#program.call('add_ambient', this.#handle, x, y, colour).handle();
    return new Ambient(this.#owner, handle, { x, y, colour });
  }

  /** The sum of all lights and ambients. */
  compose(area = this.area): Picture {
    return draw(this.#program, area, 'compose', this.#handle);
  }

  /** Opaque white where any of the viewers sees, and transparent elsewhere. */
  view(viewers: readonly Viewer[], area = this.area): Picture {
    const words = viewers.flatMap(({ x, y, radius }) => [x, y, radius]);
    return this.#program.withWords(words, (address) =>
      draw(this.#program, area, 'view_canvas', this.#handle, address, viewers.length),
    );
  }

  /** Between two cells, at any distance. */
  lineOfSight(from: Point, to: Point): boolean {
    const program = this.#program.call('line_of_sight', this.#handle, from.x, from.y, to.x, to.y);
    return program.word() !== 0;
  }

  /** The lights and ambients whose canvas has changed since the last poll. */
  poll(): (Light | Ambient)[] {
    const changed = [];
    for (;;) {
      const handle = this.#program.call('poll_plane', this.#handle).handle();
      const emitter = this.#owner.emitters.get(handle);
      if (!emitter) return changed;
      changed.push(emitter);
    }
  }

  /** Drops the plane with its lights and ambients. */
  destroy(): void {
    this.#program.call('destroy_plane', this.#handle);
  }
}
