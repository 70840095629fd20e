// A saved world of one region: 3 by 3 chunks of stone from y 0 to 15, under open sky or a gallery.

import { Buffer } from 'node:buffer'
import fs from 'node:fs'
import os from 'node:os'
import path from 'node:path'
import zlib from 'node:zlib'

import nbt from 'prismarine-nbt'

const SECTOR = 4096
const ZLIB = 2
const CELLS = 4096

function paletteEntry ({ name, properties = {} }) {
  const words = Object.entries(properties).map(([key, value]) => [key, nbt.string(String(value))])
  return { Name: nbt.string(`minecraft:${name}`), Properties: nbt.comp(Object.fromEntries(words)) }
}

// One state for the whole section, or one for each cell.
function section (y, states) {
  const blockStates = { palette: nbt.list(nbt.comp(states.map(paletteEntry))) }
  if (states.length > 1) {
    const [bits, perWord] = [12n, 5]
    const words = Array(Math.ceil(CELLS / perWord)).fill(0n)
    for (let i = 0; i < CELLS; i++) words[Math.floor(i / perWord)] |= BigInt(i) << bits * BigInt(i % perWord)
    blockStates.data = nbt.longArray(words.map(word => [Number(word >> 32n), Number(BigInt.asIntN(32, word))]))
  }
  return { Y: nbt.byte(y), block_states: nbt.comp(blockStates) }
}

function chunkBytes (x, z, gallery, isVoid) {
  const air = { name: 'air' }
  const sections = Array.from({ length: 24 }, (_, i) => {
    const shown = i > 4 ? gallery.slice((i - 5) * CELLS, (i - 4) * CELLS) : []
    if (shown.length > 0) return section(i - 4, Array.from({ length: CELLS }, (_, cell) => shown[cell] ?? air))
    return section(i - 4, [i === 4 && !isVoid ? { name: 'stone' } : air])
  })
  return zlib.deflateSync(nbt.writeUncompressed(nbt.comp({
    DataVersion: nbt.int(4189),
    xPos: nbt.int(x),
    yPos: nbt.int(-4),
    zPos: nbt.int(z),
    Status: nbt.string('minecraft:full'),
    sections: nbt.list(nbt.comp(sections))
  })))
}

// Returns the folder, which the caller removes. The states of `gallery` fill chunk 1, 0 from y 16 up,
// and chunk 0, 0 is then void.
export function writeFlatWorld (gallery = []) {
  const room = gallery.length > 0 ? 255 : 1
  const region = Buffer.alloc((2 + 9 * room) * SECTOR)
  for (let i = 0; i < 9; i++) {
    const [x, z, sector] = [i % 3, Math.floor(i / 3), 2 + i * room]
    const bytes = chunkBytes(x, z, i === 1 ? gallery : [], i === 0 && gallery.length > 0)
    region.writeUInt32BE(sector << 8 | room, 4 * (z * 32 + x))
    region.writeUInt32BE(bytes.length + 1, sector * SECTOR)
    region[sector * SECTOR + 4] = ZLIB
    bytes.copy(region, sector * SECTOR + 5)
  }
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'wick-serve-'))
  fs.mkdirSync(path.join(folder, 'region'))
  fs.writeFileSync(path.join(folder, 'region', 'r.0.0.mca'), region)
  return folder
}

export function readWorld (folder) {
  const regions = path.join(folder, 'region')
  return [fs.readdirSync(folder), fs.readdirSync(regions).map(name => fs.readFileSync(path.join(regions, name)))]
}
