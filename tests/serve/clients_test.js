// Which clients wick-host serve drops, and that a witness plays on through all of it.

import assert from 'node:assert/strict'
import { Buffer } from 'node:buffer'
import fs from 'node:fs'
import process from 'node:process'
import { setTimeout as sleep } from 'node:timers/promises'

import { writeFlatWorld } from './flat_world.js'
import { eventually, step, withServer } from './harness.js'
import { IN, LOGIN, OUT, STATUS, connect, greeting, handshake, move, packet, play, text, varint } from './raw_client.js'

const LONGEST_PACKET = 65528
const PACKETS_IN_A_TICK = 2000
const CONNECTIONS = 256
const MALFORMED = 'it sent a malformed packet'
const OVERSIZED = 'it sent an oversized packet'
const TIMED_OUT = 'it timed out'

function expectDropped (server, client, name, reason) {
  return eventually(() => assert.ok(client.closed && server.log.includes(`dropped ${name}: ${reason}`), `${name} stays`))
}

// Gives each offence to a new connection, and checks the cause that is logged.
async function expectRefusals (server, offences) {
  for (const [reason, ...bytes] of offences) {
    const logged = server.log.length
    const client = connect(server)
    client.send(...bytes.map(part => Buffer.from(part)))
    await eventually(() => assert.ok(client.closed && server.log.includes(reason, logged), reason))
  }
}

function badFramesAreRefused (server) {
  return expectRefusals(server, [
    [MALFORMED, [0]],
    [MALFORMED, [1, 0x80]],
    [OVERSIZED, varint(LONGEST_PACKET + 1)],
    [OVERSIZED, varint(0xFFFFFFFF)],
    [OVERSIZED, [0x80, 0x80, 0x80, 0x80]]])
}

function badLoginsAreRefused (server) {
  const badName = 'a name has 1 to 16'
  return expectRefusals(server, [
    [MALFORMED, handshake(9)],
    [MALFORMED, packet(0, varint(769), [99])],
    [MALFORMED, handshake(LOGIN), packet(3)],
    [MALFORMED, handshake(STATUS), packet(0), packet(0)],
    [badName, greeting('')],
    [badName, greeting('a b')],
    [badName, greeting('x'.repeat(17))]])
}

// Each joins and offends within one tick.
function badPlayIsRefused (server) {
  return expectRefusals(server, [
    packet(IN.move, [1, 2, 3]),
    move(0, Infinity, 0),
    packet(IN.hold, [0, 9]),
    packet(IN.command, [5, 47]),
    packet(IN.command, text('x'.repeat(1024))),
    packet(IN.confirmTeleport, Array(6).fill(0x80))
  ].map(offence => [`mallory: ${MALFORMED}`, greeting('mallory'), offence]))
}

async function packetsMayComeInAnyPieces (server) {
  const client = connect(server)
  for (const byte of greeting('dripper')) {
    client.send(Buffer.of(byte))
    await sleep(1)
  }
  const longest = packet(IN.tickEnd, Buffer.alloc(LONGEST_PACKET - 1))
  client.send(longest, longest, longest)
  await client.ping()
  client.send(packet(IN.tickEnd, Buffer.alloc(LONGEST_PACKET)))
  await expectDropped(server, client, 'dripper', OVERSIZED)
}

async function aFloodIsCutOff (server) {
  const client = await play(server, 'flooder')
  const burst = count => client.send(...Array(count).fill(packet(IN.tickEnd)))
  for (let tick = 0; tick < 3; tick++) {
    burst(PACKETS_IN_A_TICK - 1)
    await client.ping()
  }
  burst(PACKETS_IN_A_TICK + 1)
  await expectDropped(server, client, 'flooder', 'it sends too many packets')
}

async function aBrokenConnectionDespawns (server, witness) {
  for (const hangUp of [socket => socket.resetAndDestroy(), socket => socket.end(Buffer.of(9, 0))]) {
    const client = await play(server, 'leaver')
    const standing = () => witness.counts[OUT.spawn] - witness.counts[OUT.despawn]
    await eventually(() => assert.equal(standing(), 1))
    hangUp(client.socket)
    await eventually(() => assert.equal(standing(), 0))
  }
}

async function aFullServerTurnsAway (server, witness) {
  const idle = []
  while (idle.length < CONNECTIONS - 1) {
    idle.push(connect(server))
    idle.at(-1).send(handshake(STATUS), packet(0))
  }
  await eventually(() => assert.ok(idle.every(client => client.counts[0] === 1)))
  const late = connect(server)
  await eventually(() => assert.ok(late.closed))
  assert.ok(idle.every(client => !client.closed))
  for (const client of idle) client.socket.end()
  await eventually(() => assert.ok(idle.every(client => client.closed)))
  await witness.ping()
  await play(server, 'later')
}

// It hops between two places, and each time is sent most of its view again.
async function aClientThatDoesNotReadIsDropped (server) {
  const client = await play(server, 'hoarder')
  client.socket.pause()
  let hops = 0
  await eventually(() => {
    client.send(move(hops++ & 4 ? 110 : 20, 16, 20))
    assert.match(server.log, /dropped hoarder: it reads too slowly/)
  })
  client.socket.resume()
  await eventually(() => assert.ok(client.closed))
}

// None of the three is silent: they only fail to do what is asked.
async function stallersTimeOut (server, witness) {
  const deaf = await play(server, 'deaf', () => undefined)
  const liar = await play(server, 'liar', () => Buffer.alloc(8))
  const dawdler = connect(server)
  dawdler.send(greeting('dawdler').subarray(0, -2))
  await eventually(() => {
    for (const client of [deaf, liar, dawdler]) client.send(packet(IN.tickEnd))
    assert.ok(deaf.closed && liar.closed && dawdler.closed)
  })
  for (const [name, client] of Object.entries({ deaf, liar, dawdler })) await expectDropped(server, client, name, TIMED_OUT)
  assert.deepEqual([deaf.counts[OUT.keepAlive], liar.counts[OUT.keepAlive]], [1, 1])
  await eventually(() => assert.ok(witness.counts[OUT.keepAlive] >= 3))
}

async function aStalledServerBlamesNobody (server) {
  server.child.kill('SIGSTOP')
  await sleep(2200)
  server.child.kill('SIGCONT')
}

async function runSteps (words, steps) {
  await withServer(words, async server => {
    const witness = await play(server, 'witness')
    for (const body of steps) {
      await step(body, server, witness)
      await witness.ping()
    }
  })
}

const world = writeFlatWorld()
process.on('exit', () => fs.rmSync(world, { recursive: true }))
await runSteps([world, '--timeout', '600'], [badFramesAreRefused, badLoginsAreRefused, badPlayIsRefused,
  packetsMayComeInAnyPieces, aFloodIsCutOff, aBrokenConnectionDespawns, aFullServerTurnsAway])
await runSteps([world, '--timeout', '600', '--view-distance', '8'], [aClientThatDoesNotReadIsDropped])
await runSteps([world, '--timeout', '2'], [stallersTimeOut, aStalledServerBlamesNobody])
process.exit(0)
