// For every state in npm's minecraft-data, the turned state has the turned collision shape.

import assert from 'node:assert/strict'
import { execFileSync } from 'node:child_process'
import process from 'node:process'

import minecraftData from 'minecraft-data'

import { step } from './harness.js'

// These are lopsided, and have no property that could turn them.
const FIXED = /^(bamboo|cake|pointed_dripstone|(sniffer|turtle)_egg|(\w+_)?candle)$/

// In the order of the driver's columns: a turn, and the mirrors x and z.
const MOVES = [
  ([x, y, z, x2, y2, z2]) => [1 - z2, y, x, 1 - z, y2, x2],
  ([x, y, z, x2, y2, z2]) => [1 - x2, y, z, 1 - x, y2, z2],
  ([x, y, z, x2, y2, z2]) => [x, y, 1 - z2, x2, y2, 1 - z]]

// In the game's order, where the last property runs fastest.
function statesOf (block) {
  const valuesOf = ({ type, values, num_values: count }) =>
    values ?? (type === 'bool' ? ['true', 'false'] : Array.from({ length: count }, (_, i) => String(i)))
  return (block.states ?? [])
    .reduce((all, property) => all.flatMap(pairs => valuesOf(property).map(value => [...pairs, `${property.name}=${value}`])), [[]])
    .map(pairs => `minecraft:${block.name}${pairs.length ? `[${pairs.sort().join(',')}]` : ''}`)
}

// The same solid can be cut into boxes in many ways, so this tries a point between all their faces.
function isSameSolid (one, other) {
  const between = axis => {
    const cuts = [...new Set([...one, ...other].flatMap(box => [box[axis], box[axis + 3]]))].sort((a, b) => a - b)
    return cuts.slice(1).flatMap((cut, i) => cut - cuts[i] > 1e-5 ? [(cut + cuts[i]) / 2] : [])
  }
  const holds = (boxes, point) => boxes.some(box => point.every((at, axis) => box[axis] < at && at < box[axis + 3]))
  const [xs, ys, zs] = [0, 1, 2].map(between)
  return xs.every(x => ys.every(y => zs.every(z => holds(one, [x, y, z]) === holds(other, [x, y, z]))))
}

function shapesFollowTheirStates (version) {
  const { blocksArray, blockCollisionShapes: { blocks, shapes } } = minecraftData(version)
  const states = blocksArray.flatMap(block => statesOf(block).map((name, i) =>
    ({ name, block: block.name, shape: blocks[block.name][i] ?? blocks[block.name] })))
  const dataVersion = minecraftData.versionsByMinecraftVersion.pc[version].dataVersion
  const input = states.map(state => state.name).join('\n')
  const rows = execFileSync(process.env.WICK_DRIVER, ['turns', dataVersion], { input, encoding: 'utf8' }).trim().split('\n')
  assert.equal(rows.length, states.length)
  const [known, wrong] = [new Map(), new Set()]
  rows.forEach((row, i) => row.split(' ').forEach((number, move) => {
    const [before, after] = [states[i], states[number]]
    const key = `${before.shape} ${move} ${after.shape}`
    if (!known.has(key)) known.set(key, isSameSolid(shapes[before.shape].map(MOVES[move]), shapes[after.shape]))
    if (!known.get(key)) wrong.add(before === after && !before.name.includes('facing') ? before.block : `${before.name}, move ${move}`)
  }))
  assert.deepEqual([...wrong].filter(name => !FIXED.test(name)), [], version)
}

for (const version of ['1.14.4', '1.20.4', '26.1']) await step(shapesFollowTheirStates, version)
