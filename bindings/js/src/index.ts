import type { ChunkPosition, Registry, SectionLight, WorldOptions } from './blocks.js';
import { Host } from './host.js';
import { Plane, type PlaneOptions } from './plane.js';
import { World } from './world.js';

export type * from './blocks.js';
export { Ambient, Light, Plane } from './plane.js';
export type { AmbientOptions, Area, Door, LightOptions, Picture } from './plane.js';
export type { PlaneOptions, Point, Side, Tile, Viewer } from './plane.js';
export { type Status, WickError } from './program.js';
export { type TickReport, World } from './world.js';

export interface EngineOptions {
  /** Planes need none. */
  registry?: Registry;
  /** The budget for the cache of live worlds. Default: 256 MiB. */
  keptBytes?: number;
  /** The program, compiled from `wick/wick.wasm`, where a bundler has moved that file. */
  module?: WebAssembly.Module;
}

let compiled: WebAssembly.Module | undefined;

async function compile(): Promise<WebAssembly.Module> {
  const url = new URL('./wick.wasm', import.meta.url);
  if (url.protocol === 'file:') {
    // Through a variable, so that a bundler for browsers does not look for it.
    const name = 'node:fs/promises';
    const files = (await import(/* webpackIgnore: true */ /* @vite-ignore */ name)) as {
      readFile(file: URL): Promise<BufferSource>;
    };
    return WebAssembly.compile(await files.readFile(url));
  }
  const response = await fetch(url);
  if (!response.ok) throw new Error(`${url.href}: status ${String(response.status)}`);
  return WebAssembly.compile(await response.arrayBuffer());
}

/** An engine has memory of its own, which the garbage collector frees with it. */
export class Engine {
  private constructor(private readonly host: Host) {}

  static async create(options: EngineOptions = {}): Promise<Engine> {
    const { registry = {}, keptBytes = 256 << 20 } = options;
    const host = new Host(registry);
    await host.program.start(options.module ?? (compiled ??= await compile()), host.callbacks);
    host.program.call('create_engine', keptBytes, registry.dataVersion ?? 0);
    return new Engine(host);
  }

  createPlane(options: PlaneOptions): Plane {
    return new Plane(this.host.program, options);
  }

  createWorld<Chunk>(options: WorldOptions<Chunk>): World {
    return new World(this.host, options);
  }

  /**
   * Lights these chunks from their blocks and those of their neighbours, and keeps nothing. Many
   * chunks in one call cost far less each than one at a time.
   */
  lightChunks<Chunk>(
    options: WorldOptions<Chunk>,
    chunks: readonly ChunkPosition[],
  ): SectionLight[] {
    const { host } = this;
    const positions = chunks.flatMap(({ x, z }) => [x, z]);
    const world = host.addWorld(options);
    try {
      return host.program.withWords(positions, (address) =>
        host.collectLight(() =>
          host.program.call('light_chunks', ...world, address, chunks.length),
        ),
      );
    } finally {
      host.removeWorld(world[0]);
    }
  }
}
