// One running copy of the WebAssembly program: its memory, and calls that throw where they fail.

/** The statuses of the ABI, by their number. */
const statuses = [
  'ok',
  'invalid',
  'no memory',
  'absent',
  'bad view',
  'host failed',
  'unsupported',
  'limit',
  'stale handle',
  'busy',
  'not ready',
  'damaged',
  'system',
] as const;

export type Status = (typeof statuses)[number];

export const [OK, ABSENT, HOST_FAILED] = [0, 3, 5];

/** A call that the module refused. Its message names the cause. */
export class WickError extends Error {
  override readonly name = 'WickError';

  constructor(
    readonly status: Status,
    message: string,
  ) {
    super(message);
  }
}

type Exported = (...values: (number | bigint)[]) => number;

/** Functions that the program calls, each of which gives a status. */
export type Callbacks = Record<string, (...values: number[]) => number>;

/** WebAssembly would take 1.5 for 1, and NaN or 2 ** 32 for 0. */
export function checkInteger(value: number): number {
  if ((value | 0) !== value && value >>> 0 !== value)
    throw new RangeError(`${String(value)} is not an integer of 32 bits`);
  return value;
}

export class Program {
  #exports!: Record<string, Exported>;
  #memory!: WebAssembly.Memory;
  #bytes = new Uint8Array(0);
  #words = new Uint32Array(0);
  #result = 0;
  /** What a callback threw. It must not unwind through the module, so it waits here. */
  #thrown: { error: unknown } | undefined;

  async start(module: WebAssembly.Module, callbacks: Callbacks): Promise<void> {
    const host = Object.fromEntries(
      Object.entries(callbacks).map(([name, callback]) => [name, this.#guard(callback)]),
    );
    const { exports } = await WebAssembly.instantiate(module, {
      host,
      wasi_snapshot_preview1: this.#system(module),
    });
    this.#memory = exports.memory as WebAssembly.Memory;
    this.#exports = exports as Record<string, Exported>;
    this.#run('_initialize');
    this.#result = this.#run('result_address');
  }

  /** All of the memory. A view ends when the memory grows, so take a new one after each call. */
  get bytes(): Uint8Array {
    if (this.#bytes.length === 0) this.#bytes = new Uint8Array(this.#memory.buffer);
    return this.#bytes;
  }

  get words(): Uint32Array {
    if (this.#words.length === 0) this.#words = new Uint32Array(this.#memory.buffer);
    return this.#words;
  }

  /** Runs one of native/exports.c. */
  call(name: string, ...values: (number | bigint)[]): this {
    for (const value of values) if (typeof value !== 'bigint') checkInteger(value);
    const status = this.#run(name, ...values);
    const thrown = this.#thrown;
    this.#thrown = undefined;
    if (thrown) throw thrown.error;
    if (status === OK) return this;
    const start = this.#run('error_message');
    const message = this.bytes.subarray(start, this.bytes.indexOf(0, start));
    throw new WickError(statuses[status] ?? 'system', new TextDecoder().decode(message));
  }

  /** A word of the last call's result. */
  word(index = 0): number {
    return this.words[this.#result / 4 + index] ?? 0;
  }

  /** The last call's result as a handle. */
  handle(): bigint {
    return (BigInt(this.word(1)) << 32n) | BigInt(this.word(0));
  }

  /** Lends `use` some of the program's memory. */
  withMemory<T>(bytes: number, use: (address: number) => T): T {
    const address = bytes >= 0 && bytes < 2 ** 31 ? this.#run('allocate', bytes) : 0;
    if (address === 0) throw new WickError('no memory', `no room for ${String(bytes)} bytes`);
    try {
      return use(address);
    } finally {
      this.#run('deallocate', address);
    }
  }

  /** Lends `use` a copy of these integers. */
  withWords<T>(words: ArrayLike<number>, use: (address: number) => T): T {
    const checked = Array.from(words, checkInteger);
    return this.withMemory(4 * checked.length, (address) => {
      this.words.set(checked, address / 4);
      return use(address);
    });
  }

  #run(name: string, ...values: (number | bigint)[]): number {
    return (this.#exports[name] as Exported)(...values) >>> 0;
  }

  // Six parameters by name, since a rest parameter would make an array for every section.
  #guard(callback: Callbacks[string]): Callbacks[string] {
    return (a, b, c, d, e, f) => {
      try {
        return callback(a, b, c, d, e, f);
      } catch (error) {
        this.#thrown ??= { error };
        return HOST_FAILED;
      }
    };
  }

  /** The module asks the system only for the time and for its environment, which is empty. */
  #system(module: WebAssembly.Module): WebAssembly.ModuleImports {
    const NOT_SUPPORTED = 58;
    const refused = WebAssembly.Module.imports(module).map(({ name }) => [
      name,
      () => NOT_SUPPORTED,
    ]);
    return {
      ...(Object.fromEntries(refused) as WebAssembly.ModuleImports),
      clock_time_get: (_clock: number, _precision: bigint, time: number) => {
        const nanoseconds = BigInt(Math.round(performance.now() * 1e6));
        new DataView(this.#memory.buffer).setBigUint64(time >>> 0, nanoseconds, true);
        return 0;
      },
      environ_sizes_get: (count: number, size: number) => {
        this.words[count >>> 2] = this.words[size >>> 2] = 0;
        return 0;
      },
    };
  }
}
