// A server on a free port of loopback, and clients that keep the light they are sent.

import assert from 'node:assert/strict'
import { Buffer } from 'node:buffer'
import { spawn } from 'node:child_process'
import console from 'node:console'
import { once } from 'node:events'
import net from 'node:net'
import process from 'node:process'
import { setTimeout as sleep } from 'node:timers/promises'

import mineflayer from 'mineflayer'

export const HOST = '127.0.0.1'
export const VERSION = '1.21.4'
// Only ends a test that would hang.
const PATIENCE_MS = Number(process.env.WICK_PATIENCE_MS ?? 120_000)

// Waits until `check` no longer throws, and throws its last error if it never stops.
export async function eventually (check) {
  for (const end = Date.now() + PATIENCE_MS; ; await sleep(20)) {
    try {
      return check()
    } catch (error) {
      if (Date.now() > end) throw error
    }
  }
}

// Prints cmocka's markers, so that each step counts as a test.
export async function step (body, ...given) {
  console.log(`[ RUN      ] ${body.name}`)
  await body(...given)
  console.log(`[       OK ] ${body.name}`)
}

export function startHost (...words) {
  const child = spawn(process.env.WICK_HOST, ['serve', '--module', process.env.WICK_MODULE, ...words])
  const host = { child, out: '', log: '', ended: once(child, 'close') }
  child.stdout.on('data', text => { host.out += text })
  child.stderr.on('data', text => { host.log += text })
  process.on('exit', () => child.kill('SIGKILL'))
  return host
}

// Runs `body` against a new server, which must then stop cleanly: that is where sanitizers report.
export async function withServer (words, body) {
  const distance = words.includes('--view-distance') ? [] : ['--view-distance', '2']
  const server = startHost('--json', '--port', '0', ...distance, ...words)
  try {
    const { address, port } = await eventually(() => JSON.parse(server.out))
    assert.equal(address, HOST)
    server.port = port
    await body(server)
    server.child.kill('SIGTERM')
    assert.deepEqual(await server.ended, [0, null])
  } catch (error) {
    process.stderr.write(`the server said:\n${server.out}${server.log}`)
    throw error
  }
}

// From the packets themselves, as the client's chunk library mirrors light along x.
function keepLight (sections, x, z, packet) {
  const has = (mask, bit) => (mask[bit >> 6]?.[bit & 32 ? 0 : 1] ?? 0) >>> (bit & 31) & 1
  for (const [kind, empty] of [['sky', packet.emptySkyLightMask], ['block', packet.emptyBlockLightMask]]) {
    const arrays = [...packet[`${kind}Light`]]
    for (let bit = 0; bit < 64 * Math.max(empty.length, packet[`${kind}LightMask`].length); bit++) {
      if (has(packet[`${kind}LightMask`], bit)) sections.set(`${kind} ${x} ${bit} ${z}`, arrays.shift())
      if (has(empty, bit)) sections.set(`${kind} ${x} ${bit} ${z}`, Buffer.alloc(2048))
    }
  }
}

// Resolves once the player has spawned and holds the 13 chunks of its view.
export async function join (server, username) {
  const bot = mineflayer.createBot({
    host: HOST, port: server.port, username, version: VERSION, auth: 'offline', checkTimeoutInterval: PATIENCE_MS
  })
  const sections = new Map()
  const player = { bot, spawned: false, faults: [], chunks: [], heard: [] }
  bot.on('spawn', () => { player.spawned = true })
  bot.on('error', error => player.faults.push(error))
  bot.on('end', reason => player.faults.push(reason))
  bot.on('messagestr', text => player.heard.push(text))
  bot._client.on('tags', packet => { player.tags = packet.tags })
  bot._client.on('update_light', packet => keepLight(sections, packet.chunkX, packet.chunkZ, packet))
  bot._client.on('map_chunk', packet => {
    player.chunks.push(`${packet.x} ${packet.z}`)
    keepLight(sections, packet.x, packet.z, packet)
  })

  player.point = (x, y, z) => bot.entity.position.clone().set(x, y, z)
  player.block = (x, y, z) => bot.blockAt(player.point(x, y, z))
  player.sees = name => Object.values(bot.entities).find(entity => entity !== bot.entity && entity.username === name)
  player.light = (kind, x, y, z) => {
    const array = sections.get(`${kind} ${x >> 4} ${((y - bot.game.minY) >> 4) + 1} ${z >> 4}`)
    const cell = (y & 15) << 8 | (z & 15) << 4 | x & 15
    return array[cell >> 1] >> (cell & 1) * 4 & 15
  }
  player.command = async line => {
    const before = player.heard.length
    bot.chat(line)
    await eventually(() => assert.ok(player.heard.length > before, `no answer to ${line}`))
    return player.heard[before]
  }
  await eventually(() => assert.deepEqual([player.faults, player.spawned, player.chunks.length], [[], true, 13]))
  return player
}

// Sends bytes, and resolves with the answer once the server has closed the connection.
export function sendRaw (server, bytes) {
  const socket = net.connect(server.port, HOST)
  let answer = ''
  socket.on('data', text => { answer += text })
  socket.on('error', () => {})
  socket.write(Buffer.from(bytes))
  return new Promise(resolve => socket.on('close', () => resolve(answer)))
}
