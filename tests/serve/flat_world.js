// A saved world of one region: 3 by 3 chunks of stone from y 0 to 15, under open sky.

import { Buffer } from 'node:buffer'
import fs from 'node:fs'
import os from 'node:os'
import path from 'node:path'
import zlib from 'node:zlib'

import nbt from 'prismarine-nbt'

const SECTOR = 4096
const ZLIB = 2

function chunkBytes (x, z) {
  const section = (y, block) => ({
    Y: nbt.byte(y),
    block_states: nbt.comp({ palette: nbt.list(nbt.comp([{ Name: nbt.string(block) }])) })
  })
  const sections = Array.from({ length: 24 }, (_, i) => section(i - 4, i === 4 ? 'minecraft:stone' : 'minecraft:air'))
  return zlib.deflateSync(nbt.writeUncompressed(nbt.comp({
    DataVersion: nbt.int(4189),
    xPos: nbt.int(x),
    yPos: nbt.int(-4),
    zPos: nbt.int(z),
    Status: nbt.string('minecraft:full'),
    sections: nbt.list(nbt.comp(sections))
  })))
}

// Returns the folder, which the caller removes.
export function writeFlatWorld () {
  const region = Buffer.alloc(11 * SECTOR)
  for (let i = 0; i < 9; i++) {
    const [x, z, sector] = [i % 3, Math.floor(i / 3), i + 2]
    const bytes = chunkBytes(x, z)
    region.writeUInt32BE(sector << 8 | 1, 4 * (z * 32 + x))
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
