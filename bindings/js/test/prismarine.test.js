import assert from 'node:assert/strict';
import test from 'node:test';
import loadBlock from 'prismarine-block';
import loadColumn from 'prismarine-chunk';
import loadRegistry from 'prismarine-registry';
import { Engine } from 'wick';
import { lightColumns, registryOf, storeLight, supplierOf } from 'wick/prismarine';

/** The arrays of block light that a column would send, from the lowest. */
function sentBlockLight(column) {
  const sent = column.dumpLight();
  if (sent.blockLight) return sent.blockLight;
  const arrays = [];
  for (let at = 2; at < sent.length; at += 2050) arrays.push(sent.subarray(at, at + 2048));
  return arrays.slice(column.skyLightSections.filter(Boolean).length);
}

for (const version of ['1.14.4', '1.15.2', '1.16.5', '1.17.1', '1.18.2', '1.20.4', '1.21.4']) {
  test(`columns of ${version} are lit, for their getters and their packets`, async () => {
    const game = loadRegistry(version);
    const [Column, Block] = [loadColumn(game), loadBlock(game)];
    const stateOf = (name) => game.blocksByName[name].defaultState;
    const columns = [new Column(), new Column()];
    const getColumn = (x, z) => (z === 0 ? columns[x] : undefined);
    // A floor of so many kinds of block that indices take five bits, and one with no palette.
    const kinds = Object.keys(game.blocksByName).filter((name) => /_(wool|concrete)$/.test(name));
    for (let i = 0; i < 256; i++) {
      const [x, z] = [i % 16, i >> 4];
      columns[0].setBlockStateId({ x, y: 20, z }, stateOf(kinds[i % 20]));
      for (const y of [16, 17])
        columns[1].setBlockStateId(
          { x, y, z },
          game.blocksByName.note_block.minStateId + i + 256 * (y - 16),
        );
    }
    const lamp = (lit) => Block.fromProperties('redstone_lamp', { lit }, 0).stateId;
    columns[0].setBlockStateId({ x: 14, y: 21, z: 3 }, lamp(true));
    columns[0].setBlockStateId({ x: 0, y: 21, z: 15 }, lamp(false));

    const engine = await Engine.create({ registry: registryOf(game) });
    lightColumns(
      engine,
      getColumn,
      [0, 1].map((x) => ({ x, z: 0 })),
    );
    assert.equal(columns[1].getBlockLight({ x: 1, y: 21, z: 3 }), 12);
    assert.equal(columns[0].getBlockLight({ x: 0, y: 22, z: 15 }), 0);
    assert.equal(columns[0].getSkyLight({ x: 5, y: 200, z: 5 }), 15);
    assert.equal(columns[0].getSkyLight({ x: 13, y: 19, z: 5 }), 12);
    assert.equal(columns[1].getSkyLight({ x: 5, y: 15, z: 5 }), 5);
    const [array] = sentBlockLight(columns[1]).slice(-2);
    const row = (5 * 256 + 3 * 16) / 2;
    assert.deepEqual([...array.subarray(row, row + 3)], [0xcd, 0xab, 0x89]);

    const { minY = 0, worldHeight: height = 256 } = columns[0];
    const world = engine.createWorld({ supplier: supplierOf(getColumn), minY, height });
    for (const x of [0, 1]) world.loadChunk(x, 0);
    world.tick();
    columns[0].setBlockStateId({ x: 14, y: 21, z: 3 }, 0);
    world.blockChanged(14, 21, 3);
    for (const section of world.tick().sections)
      storeLight(getColumn(section.x, section.z), section);
    assert.equal(columns[1].getBlockLight({ x: 1, y: 21, z: 3 }), 0);
    assert.deepEqual(sentBlockLight(columns[1]), []);
  });

  test(`every state of ${version} is named as prismarine-block names it`, () => {
    const game = loadRegistry(version);
    const [Block, registry] = [loadBlock(game), registryOf(game)];
    for (const state of Object.keys(game.blocksByStateId).map(Number)) {
      const block = Block.fromStateId(state, 0);
      const [name, ...properties] = registry
        .nameOf(state)
        .split(/[[,\]]/)
        .filter(Boolean);
      const expected = Object.entries(block.getProperties()).map((pair) => pair.join('='));
      assert.deepEqual([name, properties.sort()], [block.name, expected.sort()]);
    }
  });
}
