import type { LightKind, SectionLight, WorldOptions } from './blocks.js';
import type { Host } from './host.js';

export interface TickReport {
  /** The sections whose light has changed, and all of a chunk that is lit for the first time. */
  sections: SectionLight[];
  /** Whether the budget left work for later ticks. */
  pending: boolean;
}

/** A live world: the host reports what changes, and each tick gives the light that follows. */
export class World {
  readonly #host: Host;
  readonly #id: number;
  readonly #handle: bigint;

  /** @internal */
  constructor(host: Host, options: WorldOptions<unknown>) {
    const world = host.addWorld(options);
    this.#host = host;
    this.#id = world[0];
    try {
      this.#handle = host.program.call('create_world', ...world).handle();
    } catch (error) {
      host.removeWorld(this.#id);
      throw error;
    }
  }

  /** The supplier must lend the chunk from now until it is unloaded. */
  loadChunk(x: number, z: number): void {
    this.#host.program.call('load_chunk', this.#handle, x, z);
  }

  unloadChunk(x: number, z: number): void {
    this.#host.program.call('unload_chunk', this.#handle, x, z);
  }

  /** Call it after the block has changed. */
  blockChanged(x: number, y: number, z: number): void {
    this.#host.program.call('block_changed', this.#handle, x, y, z);
  }

  /** Any of the chunk's blocks may have changed. */
  chunkChanged(x: number, z: number): void {
    this.#host.program.call('chunk_changed', this.#handle, x, z);
  }

  /** Works for about this long, or by default until all light is right. */
  tick(milliseconds?: number): TickReport {
    const { program } = this.#host;
    const budget = milliseconds === undefined ? 0 : Math.max(1, Math.round(milliseconds * 1e6));
    const sections = this.#host.collectLight(() =>
      program.call('tick', this.#handle, BigInt(budget)),
    );
    return { sections, pending: program.word() !== 0 };
  }

  /** The level of a block. It throws with the status `not ready` until its chunk is lit. */
  getLevel(kind: LightKind, x: number, y: number, z: number): number {
    const { program } = this.#host;
    return program.call('get_level', this.#handle, kind === 'sky' ? 1 : 0, x, y, z).word();
  }

  destroy(): void {
    this.#host.program.call('destroy_world', this.#handle);
    this.#host.removeWorld(this.#id);
  }
}
