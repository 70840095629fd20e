// npm's prismarine-schematic reads the Sponge files that wick-host writes, and it reads theirs.

import assert from 'node:assert/strict'
import { execFileSync } from 'node:child_process'
import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import process from 'node:process'

import nbt from 'prismarine-nbt'
import { Schematic } from 'prismarine-schematic'
import sponge from 'prismarine-schematic/lib/spongeSchematic.js'

import { writeFlatWorld } from './flat_world.js'
import { step } from './harness.js'

const folder = writeFlatWorld()
process.on('exit', () => rmSync(folder, { recursive: true }))
const host = (...words) =>
  execFileSync(process.env.WICK_HOST, [...words.map(String), '--module', process.env.WICK_MODULE], { cwd: folder, stdio: 'pipe' })

// The package knows only the layout of version 2, so it gets the tags of version 3 in that.
async function read (name) {
  const file = readFileSync(`${folder}/${name}`)
  const nested = nbt.simplify((await nbt.parse(file)).parsed).Schematic
  if (!nested) return Schematic.read(file)
  const [WEOffsetX, WEOffsetY, WEOffsetZ] = nested.Offset
  return sponge.read({ ...nested, Palette: nested.Blocks.Palette, BlockData: nested.Blocks.Data, Metadata: { WEOffsetX, WEOffsetY, WEOffsetZ } })
}

const statesOf = schematic => schematic.blocks.map(index => schematic.palette[index])

async function whatIsPastedIsCopiedBack (file) {
  const given = await Schematic.read(readFileSync(file), '1.21.4')
  const { x, y, z } = given.size
  host('paste', folder, file, 3, 100, 5)
  for (const format of ['sponge2', 'sponge3']) {
    host('copy', folder, 3, 100, 5, x + 2, y + 99, z + 4, '--origin', '1,101,10', '--out', 'out.schem', '--format', format)
    const found = await read('out.schem')
    assert.equal(found.version, '1.21.4')
    assert.deepEqual([found.size, { ...found.offset }], [given.size, { x: 2, y: -1, z: -5 }])
    assert.deepEqual(statesOf(found), statesOf(given))
  }
}

// Enough states for indices of two bytes.
const palette = Array.from({ length: 300 }, (_, i) => 1 + i * 83)
const cells = Array.from({ length: 20 * 3 * 17 }, (_, i) => i * 7 % palette.length)
writeFileSync(`${folder}/in.schem`, await new Schematic('1.21.4', { x: 20, y: 3, z: 17 }, { x: 0, y: 0, z: 0 }, palette, cells).write())

const cottage = `${process.env.WICK_DATA}/schematics/green-cottage.schem`
for (const file of [`${folder}/in.schem`, cottage].filter(existsSync)) await step(whatIsPastedIsCopiedBack, file)
