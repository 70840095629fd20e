// The translation of block states between every two versions of the game in npm's minecraft-data.

import assert from 'node:assert/strict'
import { execFileSync } from 'node:child_process'
import console from 'node:console'
import process from 'node:process'

import minecraftData from 'minecraft-data'

const VERSIONS = ['1.14.4', '1.15.2', '1.16.1', '1.16.5', '1.17.1', '1.18.2', '1.19.2', '1.19.3', '1.19.4', '1.20.1',
  '1.20.2', '1.20.4', '1.20.6', '1.21.1', '1.21.3', '1.21.4', '1.21.5', '1.21.8', '1.21.9', '1.21.11', '26.1']
const SAME_BLOCK = [['grass', 'short_grass'], ['grass_path', 'dirt_path'], ['chain', 'iron_chain'],
  ['cauldron', 'water_cauldron'], ['torchflower_crop', 'torchflower']]

const spell = (name, pairs) =>
  `minecraft:${name}${pairs.length ? `[${pairs.map(pair => pair.join('=')).join(',')}]` : ''}`

function parse (state) {
  const [name, properties] = state.replace(/^minecraft:|]$/g, '').split('[')
  return { name, properties: Object.fromEntries(properties?.split(',').map(pair => pair.split('=')) ?? []) }
}

// By block, its properties in alphabetical order, each with its values.
function blocksOf (version) {
  const valuesOf = ({ type, values, num_values: count }) =>
    values ?? (type === 'bool' ? ['true', 'false'] : Array.from({ length: count }, (_, i) => String(i)))
  return new Map(minecraftData(version).blocksArray.map(block => [block.name,
    (block.states ?? []).map(state => [state.name, valuesOf(state)]).sort(([a], [b]) => a < b ? -1 : 1)]))
}

function everyState ([name, properties]) {
  const extend = (states, [key, values]) => states.flatMap(pairs => values.map(value => [...pairs, [key, value]]))
  return properties.reduce(extend, [[]]).map(pairs => spell(name, pairs))
}

// Enough states to have every value of every property.
function someStates ([name, properties]) {
  const count = Math.max(1, ...properties.map(([, values]) => values.length))
  return Array.from({ length: count }, (_, i) =>
    spell(name, properties.map(([key, values]) => [key, values[i % values.length]])))
}

function check (version, blocks, given, found) {
  const [from, context] = [parse(given), `${given} in ${version} is ${found}`]
  const names = SAME_BLOCK.find(pair => pair.includes(from.name)) ?? [from.name]
  if (!names.some(name => blocks.has(name))) return assert.equal(found, '-', context)
  const to = parse(found)
  assert.ok(names.includes(to.name), context)
  for (const [key, values] of blocks.get(to.name)) {
    if (values.includes(from.properties[key])) assert.equal(to.properties[key], from.properties[key], context)
  }
}

const games = VERSIONS.map(version => [version, blocksOf(version)])
const names = [...new Set(games.flatMap(([, blocks]) => [...blocks].flatMap(someStates)))]
for (const [version, blocks] of games) {
  const states = new Set([...blocks].flatMap(everyState))
  const dataVersion = minecraftData.versionsByMinecraftVersion.pc[version].dataVersion
  const input = [...states, '', ...names].join('\n')
  const found = execFileSync(process.env.WICK_DRIVER, ['names', dataVersion], { input, encoding: 'utf8' }).split('\n')
  names.forEach((given, i) => states.has(given) ? assert.equal(found[i], given) : check(version, blocks, given, found[i]))
}
console.log(`${names.length} states in each of ${games.length} versions`)
