// A client that speaks the protocol byte by byte, and so can break any rule of it.

import assert from 'node:assert/strict'
import { Buffer } from 'node:buffer'
import net from 'node:net'

import { HOST, eventually } from './harness.js'

export const IN = { confirmTeleport: 0x00, command: 0x05, tickEnd: 0x0B, keepAlive: 0x1A, move: 0x1C, hold: 0x33 }
export const OUT = { spawn: 0x01, keepAlive: 0x27, teleport: 0x42, despawn: 0x47, chat: 0x73 }
export const [STATUS, LOGIN] = [1, 2]

export function varint (number) {
  return number < 0x80 ? [number] : [number & 0x7F | 0x80, ...varint(number >>> 7)]
}

export function text (string) {
  return [...varint(string.length), ...Buffer.from(string)]
}

export function packet (id, ...fields) {
  const body = Buffer.concat([[id], ...fields].map(field => Buffer.from(field)))
  return Buffer.concat([Buffer.from(varint(body.length)), body])
}

export function handshake (intent, version = 769) {
  return packet(0, varint(version), text('here'), [0, 0, intent])
}

export function move (...position) {
  const bytes = Buffer.alloc(25)
  position.forEach((coordinate, i) => bytes.writeDoubleBE(coordinate, 8 * i))
  return packet(IN.move, bytes)
}

// All that a client says before play. The server does not need it to wait for the answers.
export function greeting (name) {
  return Buffer.concat([handshake(LOGIN), packet(0, text(name)), packet(3), packet(7, [0]), packet(3)])
}

// Returns the first packet's id and fields and the bytes after it, or nothing if it is incomplete.
function firstPacket (bytes) {
  const lengthBytes = bytes.findIndex(byte => byte < 0x80) + 1
  const end = lengthBytes + bytes.subarray(0, lengthBytes).reduceRight((sum, byte) => sum << 7 | byte & 0x7F, 0)
  if (lengthBytes === 0 || end > bytes.length) return undefined
  return { id: bytes[lengthBytes], fields: bytes.subarray(lengthBytes + 1, end), rest: bytes.subarray(end) }
}

// It counts the packets of each id, and replies to keep-alives with `answer` of their number.
export function connect (server, answer = number => number) {
  const socket = net.connect({ port: server.port, host: HOST, noDelay: true })
  const counts = Array(0x80).fill(0)
  const client = { socket, counts, closed: false, send: (...parts) => socket.write(Buffer.concat(parts)) }
  let unread = Buffer.alloc(0)
  socket.on('data', bytes => {
    unread = Buffer.concat([unread, bytes])
    for (let next; (next = firstPacket(unread)); unread = next.rest) {
      counts[next.id]++
      const reply = next.id === OUT.keepAlive && answer(next.fields)
      if (reply) client.send(packet(IN.keepAlive, reply))
    }
  })
  socket.on('error', () => {})
  socket.on('close', () => { client.closed = true })

  // Resolves once the server has read all that was sent before, and has ticked.
  client.ping = () => {
    const before = counts[OUT.chat]
    client.send(packet(IN.command, text('undo')))
    return eventually(() => client.closed || assert.ok(counts[OUT.chat] > before))
      .then(() => assert.ok(!client.closed, 'the client was dropped'))
  }
  return client
}

export async function play (server, name, answer) {
  const client = connect(server, answer)
  client.send(greeting(name), packet(IN.confirmTeleport, [1]))
  await client.ping()
  return client
}
