// The `chunk` case of wick-bench, whose path is the first argument, against the same work here.
// Each side is timed in turn, three times, and its best is kept.

import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { Engine } from 'wick';
import { bySection, readWorlds } from '../test/worlds.js';

const { registry, worlds } = readWorlds();
const [{ options, positions, light }] = worlds;
const engine = await Engine.create({ registry });
assert.deepEqual(bySection(engine.lightChunks(options, positions)), bySection(light));

// The mean, since a median would leave out the garbage collector.
function timeHere() {
  const started = performance.now();
  let chunks = 0;
  for (; performance.now() < started + 1000; chunks += positions.length)
    engine.lightChunks(options, positions);
  return ((performance.now() - started) * 1000) / chunks;
}

function timeNative() {
  const output = execFileSync(process.argv[2], ['chunk', '--row', 'baseline', '--json']);
  return JSON.parse(output.toString()).wick;
}

const rounds = [1, 2, 3].map(() => [timeHere(), timeNative()]);
const [here, native] = [0, 1].map((side) => Math.min(...rounds.map((round) => round[side])));
console.log(`WebAssembly ${here.toFixed(1)} us/chunk`);
console.log(`native, baseline CPU path ${native.toFixed(1)} us/chunk`);
console.log(`${(here / native).toFixed(2)} times as long`);
