// wick-host serve against two mineflayer clients.

import assert from 'node:assert/strict'
import fs from 'node:fs'
import process from 'node:process'

import loadBlock from 'prismarine-block'

import { readWorld, writeFlatWorld } from './flat_world.js'
import { VERSION, eventually, join, sendRaw, startHost, step, withServer } from './harness.js'

const GROUND = 16 // the lowest y of air
const [STONE_SLOT, TORCH_SLOT] = [0, 1]
const SPECTATOR = 3

// Compares every cell above the ground of four chunks, up to y 31, for each player.
function expectLight (players, kind, levelAt) {
  return eventually(() => {
    for (const player of players) {
      for (let i = 0; i < 32 * 32 * 16; i++) {
        const [x, y, z] = [i & 31, GROUND + (i >> 10), i >> 5 & 31]
        const [found, wanted] = [player.light(kind, x, y, z), levelAt(x, y, z)]
        if (found !== wanted) assert.fail(`${kind} light at ${x} ${y} ${z} is ${found}, not ${wanted}`)
      }
    }
  })
}

function expectBlock (players, [x, y, z], name) {
  return eventually(() => players.forEach(player => assert.equal(player.block(x, y, z).name, name)))
}

function torchAt (tx, ty, tz) {
  return (x, y, z) => Math.max(0, 14 - Math.abs(x - tx) - Math.abs(y - ty) - Math.abs(z - tz))
}

async function playersSeeEachOther ({ alice, bob }) {
  await eventually(() => assert.ok(alice.sees('bob') && bob.sees('alice')))
  alice.bot.entity.position.set(12.5, GROUND, 12.5)
  await eventually(() => assert.equal(bob.sees('alice').position.x, 12.5))
}

async function aCarriedTorchGivesLight ({ alice, both }) {
  alice.bot.setQuickBarSlot(TORCH_SLOT)
  await expectLight(both, 'block', torchAt(12, GROUND + 1, 12))
  alice.bot.entity.position.x = 13.5
  await expectLight(both, 'block', torchAt(13, GROUND + 1, 12))
}

async function aTorchLightsAcrossChunkBorders ({ alice, both }) {
  await alice.bot.placeBlock(alice.block(15, GROUND - 1, 15), alice.point(0, 1, 0))
  alice.bot.setQuickBarSlot(STONE_SLOT)
  await expectBlock(both, [15, GROUND, 15], 'torch')
  await expectLight(both, 'block', torchAt(15, GROUND, 15))
}

// The client is told of the second block only after the first has been dealt with.
async function anOccupiedCellIsNotOverwritten ({ alice, both }) {
  const placeOn = (x, y, z) => alice.bot._client.write('block_place', {
    hand: 0, location: { x, y, z }, direction: 1, cursorX: 0, cursorY: 0, cursorZ: 0, insideBlock: false, worldBorderHit: false, sequence: 0
  })
  assert.equal(await alice.command('/fill 2 17 14 2 17 14 water'), 'filled')
  placeOn(15, GROUND - 1, 15)
  placeOn(2, GROUND, 14)
  await expectBlock(both, [2, GROUND + 1, 14], 'stone')
  await expectBlock(both, [15, GROUND, 15], 'torch')
  alice.bot._client.write('block_dig', { status: 0, location: { x: 2, y: GROUND + 1, z: 14 }, face: 1, sequence: 0 })
  await expectBlock(both, [2, GROUND + 1, 14], 'air')
  assert.equal(await alice.command('/undo'), 'undone')
}

// A roof at y 24, from 10 to 20 on both axes.
function skyUnderRoof (x, y, z) {
  const inside = Math.min(x - 9, 21 - x, z - 9, 21 - z)
  return inside <= 0 || y > 24 ? 15 : y === 24 ? 0 : 15 - inside
}

async function aFillCastsItsShadow ({ alice, both }) {
  assert.equal(await alice.command('/fill 20 24 20 10 24 10 stone'), 'filled')
  await expectBlock(both, [20, 24, 10], 'stone')
  await expectBlock(both, [10, 24, 21], 'air')
  await expectLight(both, 'sky', skyUnderRoof)
}

async function theSpectatorIsInvisible ({ alice, bob }) {
  bob.bot.chat('/spectate')
  await eventually(() => assert.ok(!alice.sees('bob') && !alice.bot.players.bob))
  await eventually(() => assert.equal(bob.bot.players.bob.gamemode, SPECTATOR))
  alice.bot.entity.position.z = 13.5
  await eventually(() => assert.equal(bob.sees('alice').position.z, 13.5))
}

async function aSwapDisconnectsNobody ({ server, alice, bob }) {
  server.child.kill('SIGHUP')
  await eventually(() => assert.match(server.log, /swapped the engine/))
  alice.bot.entity.position.z = 14.5
  await eventually(() => assert.equal(bob.sees('alice').position.z, 14.5))
  assert.ok(!alice.sees('bob'))
  bob.bot.chat('/spectate')
  await eventually(() => assert.ok(alice.sees('bob')))
}

async function undoBringsBackTheLight ({ alice, both }) {
  assert.equal(await alice.command('/undo'), 'undone')
  await expectBlock(both, [20, 24, 10], 'air')
  await expectLight(both, 'sky', () => 15)
  await expectLight(both, 'block', torchAt(15, GROUND, 15))
}

async function aBrokenTorchGoesDark ({ alice, both }) {
  await alice.bot.dig(alice.block(15, GROUND, 15))
  await expectBlock(both, [15, GROUND, 15], 'air')
  await expectLight(both, 'block', () => 0)
}

async function badCommandsAreExplained ({ alice }) {
  assert.match(await alice.command('/undo'), /nothing to undo/)
  assert.match(await alice.command('/fly'), /the commands are/)
  assert.match(await alice.command('/fill 0 0 0'), /usage/)
  assert.match(await alice.command('/fill 0 0 0 1 x 1 stone'), /'x' is not a coordinate/)
  assert.match(await alice.command('/fill 0 0 0 1 1 1 stoen'), /stoen/)
  assert.match(await alice.command('/fill 0 0 0 999 99 999 stone'), /at most/)
  assert.match(await alice.command('/fill 0 0 0 999 0 0 stone'), /not loaded/)
  assert.match(await alice.command('/fill 0 0 0 0 999 0 stone'), /outside|world/)
}

async function newerBlocksHaveStandIns ({ alice }) {
  for (const [state, shown] of [['sulfur', 'stone'], ['copper_torch', 'torch'], ['leaf_litter', 'air']]) {
    assert.equal(await alice.command(`/fill 1 40 2 1 40 2 ${state}`), 'filled')
    await expectBlock([alice], [1, 40, 2], shown)
  }
}

async function badClientsAreDroppedAlone ({ server, alice }) {
  const handshake = (version, intent) => [7, 0, ...version, 0, 0, 0, intent]
  const current = [0x81, 0x06]
  await sendRaw(server, [0xFF, 0xFF, 0x7F])
  await sendRaw(server, [2, 0, 0xFF])
  assert.match(await sendRaw(server, handshake([0x80, 0x06], 2)), /only 1\.21\.4/)
  assert.match(await sendRaw(server, [...handshake(current, 2), 5, 0, 3, 98, 111, 98]), /in use/)
  assert.match(await sendRaw(server, [...handshake(current, 1), 1, 0, 9, 1, ...Array(8).fill(0)]), /"online":2/)
  await eventually(() => assert.match(server.log, /oversized[^]*malformed/))

  const carol = await join(server, 'carol')
  await eventually(() => assert.ok(alice.sees('carol')))
  carol.bot._client.write('position', { x: NaN, y: 0, z: 0, flags: {} })
  await eventually(() => assert.ok(carol.faults.length > 0 && !alice.sees('carol')))
}

async function playOnSavedWorld (server) {
  const both = [await join(server, 'alice'), await join(server, 'bob')]
  const game = { server, both, alice: both[0], bob: both[1] }
  for (const body of [playersSeeEachOther, aCarriedTorchGivesLight, aTorchLightsAcrossChunkBorders,
    anOccupiedCellIsNotOverwritten,
    aFillCastsItsShadow, theSpectatorIsInvisible, aSwapDisconnectsNobody, undoBringsBackTheLight,
    aBrokenTorchGoesDark, badCommandsAreExplained, newerBlocksHaveStandIns, badClientsAreDroppedAlone]) {
    await step(body, game)
    assert.deepEqual(both.flatMap(player => player.faults), [])
  }
  for (const player of both) assert.equal(player.chunks.length, 13, 'a chunk came twice')
}

async function aGeneratedWorldFollowsThePlayer (server) {
  const alice = await join(server, 'alice')
  alice.bot.physicsEnabled = false
  assert.notEqual(alice.block(8, 1, 8).name, 'air')
  assert.equal(alice.light('sky', 8, alice.bot.game.height - 1, 8), 15)
  assert.equal(await alice.command('/fill 8 90 8 8 90 8 glowstone'), 'filled')
  const walkTo = x => alice.bot._client.write('position', { x, y: 92, z: 8, flags: {} })
  alice.bot.entity.position.set(100, 92, 8)
  walkTo(100)
  await eventually(() => assert.ok(alice.block(100, 1, 8) && !alice.block(8, 1, 8)))
  alice.bot.entity.position.set(8, 92, 8)
  walkTo(8)
  await expectBlock([alice], [8, 90, 8], 'glowstone')
  assert.equal(alice.light('block', 8, 91, 8), 14)
}

// Every state that the client knows, by its number.
function everyState () {
  const Block = loadBlock(VERSION)
  const states = []
  for (let block; (block = Block.fromStateId(states.length, 0)).name;) {
    states.push({ name: block.name, properties: block.getProperties() })
  }
  return states
}

async function everyStateHasTheGamesNumber () {
  const states = everyState()
  assert.equal(states.length, 27_866)
  const gallery = writeFlatWorld(states)
  process.on('exit', () => fs.rmSync(gallery, { recursive: true }))
  await withServer([gallery, '--timeout', '600'], async server => {
    const alice = await join(server, 'alice')
    assert.equal(alice.bot.entity.position.x, 24.5, 'the player began in the void')
    states.forEach((state, i) => {
      const found = alice.bot.world.getBlockStateId(alice.point(16 + (i & 15), GROUND + (i >> 8), i >> 4 & 15))
      if (found !== i) assert.fail(`${JSON.stringify(state)} is ${found}, not ${i}`)
    })
    assert.deepEqual(alice.tags, [{
      tagType: 'minecraft:fluid',
      tags: [{ tagName: 'minecraft:water', entries: [2, 1] }, { tagName: 'minecraft:lava', entries: [4, 3] }]
    }])
  })
}

async function aSilentClientIsDropped (server) {
  await sendRaw(server, [7, 0])
  await eventually(() => assert.match(server.log, /timed out/))
}

async function badArgumentsAreRefused (server) {
  for (const [words, cause] of [
    [['--port', String(server.port)], /already in use/],
    [['--bind', 'here'], /IPv4 or IPv6/],
    [['--port', '0', 'no-such-world'], /no-such-world/]]) {
    const host = startHost(...words)
    assert.deepEqual(await host.ended, [2, null])
    assert.match(host.log, cause)
  }
}

const world = writeFlatWorld()
process.on('exit', () => fs.rmSync(world, { recursive: true }))
const saved = readWorld(world)
await withServer([world, '--timeout', '600'], playOnSavedWorld)
assert.deepEqual(readWorld(world), saved)
await withServer(['--timeout', '600'], server => step(aGeneratedWorldFollowsThePlayer, server))
await step(everyStateHasTheGamesNumber)
await withServer([world, '--timeout', '1'], async server => {
  await step(aSilentClientIsDropped, server)
  await step(badArgumentsAreRefused, server)
})
process.exit(0)
