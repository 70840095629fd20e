import assert from 'node:assert/strict';
import test from 'node:test';
import { Engine } from 'wick';
import { bySection, readWorlds } from './worlds.js';

const { registry, worlds } = readWorlds();

test('seeded worlds get the light that C gave them', async () => {
  const engine = await Engine.create({ registry });
  assert.ok(worlds.length > 0);
  for (const { options, positions, light } of worlds)
    assert.deepEqual(bySection(engine.lightChunks(options, positions)), bySection(light));
});

test('so do live worlds, however short the ticks', async () => {
  const engine = await Engine.create({ registry });
  for (const { options, positions, light } of worlds) {
    const world = engine.createWorld(options);
    const sections = [];
    for (const { x, z } of positions) {
      world.loadChunk(x, z);
      sections.push(...world.tick(0.01).sections);
    }
    sections.push(...world.tick().sections);
    assert.deepEqual(bySection(sections), bySection(light));
    world.destroy();
    assert.throws(() => world.tick(), { name: 'WickError', status: 'stale handle' });
  }
});

test("a chunk's arrays do not overlap, and outlast later calls", async () => {
  const engine = await Engine.create({ registry });
  const [{ options, positions, light }, other] = worlds;
  const sections = engine.lightChunks(options, positions);
  engine.lightChunks(other.options, other.positions);
  const expected = bySection(light);
  for (const [name, array] of bySection(sections)) {
    assert.deepEqual(array, expected.get(name));
    array.fill?.(0x5a);
  }
});

const plainWorld = (getSection) => ({
  supplier: { getChunk: (x, z) => (x === 0 && z === 0 ? {} : null), getSection },
  minY: 0,
  height: 16,
});
const lamps = { describe: (state) => ({ emission: state }) };

test('a change to a block reaches the light', async () => {
  const cells = new Uint8Array(4096);
  const engine = await Engine.create({ registry: lamps });
  const world = engine.createWorld(plainWorld(() => ({ bits: 8, data: cells })));
  world.loadChunk(0, 0);
  assert.throws(() => world.getLevel('block', 3, 8, 0), { status: 'not ready' });
  world.tick();
  cells[8 << 8] = 14;
  world.blockChanged(0, 8, 0);
  const { sections, pending } = world.tick();
  assert.deepEqual(sections.map(({ y }) => y).sort(), [-1, 0, 1]);
  assert.equal(pending, false);
  assert.equal(world.getLevel('block', 3, 8, 0), 11);
  assert.equal(world.getLevel('sky', 3, 8, 0), 15);
});

test('cells of four bits give the light of a plain array, with any palette', async () => {
  const describe = (state) => ({ emission: state >> 4, opacity: state & 15 });
  const engine = await Engine.create({ registry: { describe } });
  const light = (section) =>
    engine.lightChunks(
      plainWorld(() => section),
      [{ x: 0, z: 0 }],
    );
  let seed = 21;
  const below = (limit) => (seed = (seed * 48271) % 0x7fffffff) % limit;
  for (let round = 0; round < 150; round++) {
    const palette = Array.from({ length: 2 + (round % 15) }, (_, i) => i && below(256));
    const rarity = 1 + below(60);
    const cells = new Uint8Array(4096).map(() => (below(rarity) ? 0 : below(palette.length)));
    const pack = () => new Uint8Array(2048).map((_, i) => cells[2 * i] | (cells[2 * i + 1] << 4));
    const states = Uint16Array.from(cells, (index) => palette[index]);
    assert.deepEqual(light({ bits: 4, data: pack(), palette }), light({ bits: 16, data: states }));
    if (palette.length === 16) continue;
    cells[below(4096)] = palette.length + below(16 - palette.length);
    assert.throws(() => light({ bits: 4, data: pack(), palette }), { status: 'bad view' });
  }
});

test('what a callback throws reaches the caller, and the engine goes on', async () => {
  const engine = await Engine.create({ registry: lamps });
  const light = (getSection) => engine.lightChunks(plainWorld(getSection), [{ x: 0, z: 0 }]);
  const failure = new Error('no such section');
  const fail = () => {
    throw failure;
  };
  assert.throws(() => light(fail), failure);
  assert.throws(() => light(() => light(() => 0)), { status: 'busy' });
  assert.throws(() => light(() => ({ bits: 8, data: new Uint8Array(9) })), { status: 'bad view' });
  assert.throws(() => light(() => ({ bits: 8, data: new Uint8Array(99999) })), RangeError);
  assert.throws(() => light(() => NaN), RangeError);
  assert.equal(bySection(light(() => 7)).get('block 0 0 0'), 7);
});
