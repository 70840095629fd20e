// npm's minecraft-protocol decodes the light that wick.minecraft/1 encodes, in each of its forms.

import assert from 'node:assert/strict'
import { Buffer } from 'node:buffer'
import { execFileSync } from 'node:child_process'
import process from 'node:process'

import minecraftData from 'minecraft-data'
import protocol from 'minecraft-protocol'

import { step } from './harness.js'

// The first and last of each form that it knows.
const VERSIONS = ['1.14.4', '1.15.2', '1.16.1', '1.16.5', '1.17.1', '1.18.2', '1.19.4', '1.20.1', '1.21.4']
const MASKS = ['skyLightMask', 'blockLightMask', 'emptySkyLightMask', 'emptyBlockLightMask']
const numberOf = version => minecraftData(version).version.version

function encode (minY, height, protocols) {
  const lines = execFileSync(process.env.WICK_DRIVER, ['light', minY, height, ...protocols],
    { encoding: 'utf8', maxBuffer: 1 << 28 }).split('\n')
  return protocols.map((_, i) => ({ whole: lines[2 * i], inChunk: lines[2 * i + 1], update: lines[2 * protocols.length + i] }))
}

// The packet must take up every byte.
function decode (version, bytes) {
  const { data, metadata } = protocol.createDeserializer({ state: 'play', version }).parsePacketBuffer(bytes)
  assert.equal(metadata.size, bytes.length)
  return data.params
}

function decodeUpdate (version, hex) {
  const ids = minecraftData(version).protocol.play.toClient.types.packet[1][0].type[1].mappings
  const id = Number(Object.keys(ids).find(key => ids[key] === 'update_light'))
  const packet = decode(version, Buffer.concat([Buffer.from([id]), Buffer.from(hex, 'hex')]))
  assert.deepEqual([packet.chunkX, packet.chunkZ, packet.trustEdges ?? true], [-3, 200, true])
  return packet
}

// The library writes a chunk's packet with no light, whose end is then replaced by ours.
function decodeInChunk (version, hex) {
  const params = {
    x: 0, z: 0, heightmaps: { type: 'compound', name: '', value: {} }, chunkData: Buffer.alloc(0), blockEntities: [], trustEdges: true,
    ...Object.fromEntries([...MASKS, 'skyLight', 'blockLight'].map(name => [name, []]))
  }
  const dark = protocol.createSerializer({ state: 'play', isServer: true, version }).createPacketBuffer({ name: 'map_chunk', params })
  const lightBytes = 'trustEdges' in decode(version, dark) ? 7 : 6
  return decode(version, Buffer.concat([dark.subarray(0, -lightBytes), Buffer.from(hex, 'hex')]))
}

function bitsOf (mask) {
  const words = typeof mask === 'number' ? [[0, mask]] : mask
  return Array.from({ length: 64 * words.length }, (_, bit) => bit).filter(bit => words[bit >> 6][bit & 32 ? 0 : 1] >>> (bit & 31) & 1)
}

// Before 1.17 the library leaves the arrays as bytes, each after its length.
function arraysOf (packet) {
  if (!packet.data) return [...packet.skyLight, ...packet.blockLight].map(array => Buffer.from(array))
  return Array.from({ length: packet.data.length / 2050 }, (_, i) => {
    assert.equal(packet.data.readUInt16BE(2050 * i), 0x8010)
    return packet.data.subarray(2050 * i + 2, 2050 * (i + 1))
  })
}

function arrayOf (section, levelAt) {
  const level = cell => levelAt(cell & 15, 16 * section + (cell >> 8), cell >> 4 & 15)
  return Buffer.from(Array.from({ length: 2048 }, (_, i) => level(2 * i) | level(2 * i + 1) << 4))
}

const underRoof = (x, y) => y > 100 ? 15 : 0
const nearTorch = (x, y, z) => Math.max(0, 14 - Math.abs(x - 8) - Math.abs(y - 40) - Math.abs(z - 8))
const range = (first, last) => Array.from({ length: last - first + 1 }, (_, i) => first + i)

// `sections` are by mask, and bit 0 stands for the section `lowest`.
function expectLight (packet, lowest, sections) {
  assert.deepEqual(MASKS.map(name => bitsOf(packet[name]).map(bit => bit + lowest)), sections)
  assert.deepEqual(arraysOf(packet),
    [...sections[0].map(y => arrayOf(y, underRoof)), ...sections[1].map(y => arrayOf(y, nearTorch))])
}

function eachProtocolIsDecoded (minY, height) {
  encode(minY, height, VERSIONS.map(numberOf)).forEach(({ whole, inChunk, update }, i) => {
    const version = VERSIONS[i]
    const [lowest, highest] = numberOf(version) < numberOf('1.17.1') ? [-1, 16] : [minY / 16 - 1, (minY + height) / 16]
    const all = [range(6, highest), [], range(lowest, 5), range(lowest, highest)]
    expectLight(decodeUpdate(version, whole), lowest, all)
    expectLight(decodeUpdate(version, update), lowest, [[], [1, 2, 3], [], []])
    if (numberOf(version) >= numberOf('1.18.2')) expectLight(decodeInChunk(version, inChunk), lowest, all)
    else assert.match(inChunk, /a chunk's packet has no light/)
  })
}

// No release of the library reads 26.3. Its masks are those of 26.2, as BitSet.toByteArray gives them.
function masksAreBytesFrom26Point3 () {
  const [before, after] = encode(-64, 384, [776, 777])
  const position = 'fdffffff0fc801'
  const expectMasks = (hex, longs, bytes, other) => {
    assert.ok(hex.startsWith(position + longs))
    assert.equal(other, position + bytes + hex.slice((position + longs).length))
  }
  expectMasks(before.update, '00' + '0100000000000001c0' + '00' + '00', '00' + '02c001' + '00' + '00', after.update)
  expectMasks(before.whole, '010000000003fff800' + '00' + '0100000000000007ff' + '010000000003ffffff',
    '0400f8ff03' + '00' + '02ff07' + '04ffffff03', after.whole)
}

await step(eachProtocolIsDecoded, 0, 256)
await step(eachProtocolIsDecoded, -1024, 1200 + 256)
await step(masksAreBytesFrom26Point3)
