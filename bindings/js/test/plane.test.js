import assert from 'node:assert/strict';
import test from 'node:test';
import { Engine } from 'wick';

const engine = await Engine.create();
const twoRooms = () =>
  engine.createPlane({ width: 2, height: 1, cellsPerTile: 5, tileTypes: [1, 2] });
function pixel(picture, x, y) {
  const at = 4 * ((y - picture.y) * picture.width + x - picture.x);
  return [...picture.data.subarray(at, at + 4)];
}

test('light passes an open door, and neither a closed one nor an object', () => {
  const plane = twoRooms();
  const light = plane.addLight({ x: 2, y: 2, radius: 9, colour: 0xff0000 });
  assert.deepEqual(plane.poll(), [light]);
  assert.deepEqual(pixel(plane.compose(), 7, 2), [0, 0, 0, 255]);
  plane.setDoor(0, 0, 'east', 'open');
  assert.equal(plane.getTile(1, 0).doors.west, 'open');
  assert.deepEqual(plane.poll(), [light]);
  assert.deepEqual(pixel(light.canvas(), 7, 2), [255, 0, 0, 128]);
  assert.deepEqual(
    pixel(plane.compose({ x: 6, y: 1, width: 2, height: 2 }), 7, 2),
    [128, 0, 0, 255],
  );
  plane.setObject(6, 2);
  assert.equal(plane.lineOfSight({ x: 2, y: 2 }, { x: 7, y: 2 }), false);
  plane.clearObjects();
  assert.equal(plane.hasObject(6, 2), false);
  light.set({ colour: 0x0000ff });
  assert.deepEqual(pixel(plane.compose(), 7, 2), [0, 0, 128, 255]);
  light.remove();
  assert.deepEqual(plane.poll(), []);
});

test('an ambient fills its room, and a viewer sees no further', () => {
  const plane = twoRooms();
  const ambient = plane.addAmbient({ x: 0, y: 0, colour: 0x102030 });
  const alphas = (picture) => [4, 5].map((x) => pixel(picture, x, 0)[3]);
  assert.deepEqual(alphas(ambient.canvas()), [255, 0]);
  assert.deepEqual(alphas(plane.view([{ x: 8, y: 2, radius: 20 }])), [0, 255]);
  ambient.set({ x: 1 });
  assert.deepEqual(pixel(plane.compose(), 5, 0), [16, 32, 48, 255]);
  plane.setTile(1, 0, 1);
  assert.deepEqual(alphas(ambient.canvas()), [255, 255]);
  ambient.remove();
  assert.deepEqual(pixel(plane.compose(), 5, 0), [0, 0, 0, 255]);
});

test('a picture outlasts the growth of the memory', () => {
  const plane = twoRooms();
  const picture = plane.addLight({ x: 2, y: 2, radius: 3, colour: 0xffffff }).canvas();
  assert.equal(
    engine.createPlane({ width: 400, height: 400 }).compose().data.length,
    4 * 2400 ** 2,
  );
  assert.deepEqual(pixel(picture, 2, 2), [255, 255, 255, 255]);
  assert.deepEqual(pixel(plane.compose(), 2, 2), [255, 255, 255, 255]);
});

test('mistakes are named', () => {
  const plane = twoRooms();
  assert.throws(() => plane.setTile(2, 0, 1), { status: 'invalid', message: /outside/ });
  assert.throws(() => plane.setObject(1.5, 0), /1.5 is not an integer/);
  assert.throws(() => plane.setDoor(0, 0, 'up', 'open'), /up is not one of east/);
  assert.throws(() => engine.createPlane({ width: 2, height: 2, tileTypes: [1] }), /4 entries/);
  assert.throws(() => plane.compose({ x: 0, y: 0, width: 1e6, height: 1e6 }), /no room/);
  plane.destroy();
  assert.throws(() => plane.compose(), { status: 'stale handle' });
});
