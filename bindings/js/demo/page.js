import { Engine } from './index.js';

// Tiles of different letters have a wall between them.
const map = [
  'aaaaaabbbbbbbccccccc',
  'aaaaaabbbbbbbccccccc',
  'aaaaaabbbbbbbccccccc',
  'aaaaaabbbbbbbccccccc',
  'aaaaaabbbbbbbccccccc',
  'ddddddbbbbbbbccccccc',
  'ddddddbbbbbbbeeeeeee',
  'ddddddbbbbbbbeeeeeee',
  'ddddddbbbbbbbeeeeeee',
  'ddddddbbbbbbbeeeeeee',
  'ddddddbbbbbbbeeeeeee',
].map((row) => [...row].map((letter) => letter.charCodeAt(0)));
const [WIDTH, HEIGHT, CELLS, SCALE, ROCK] = [map[0].length, map.length, 12, 4, 0];

const engine = await Engine.create();
const plane = engine.createPlane({
  width: WIDTH,
  height: HEIGHT,
  cellsPerTile: CELLS,
  tileTypes: map.flat(),
});
const lights = [
  { x: 40, y: 26, radius: 90, colour: 0xffb060 },
  { x: 112, y: 40, radius: 100, colour: 0xffe8b0 },
  { x: 190, y: 38, radius: 90, colour: 0x60a0ff },
  { x: 180, y: 108, radius: 80, colour: 0xff5070 },
].map((options) => plane.addLight(options));
plane.addAmbient({ x: 0, y: HEIGHT - 1, colour: 0x2a6038 });
const viewer = { x: 116, y: 92, radius: 200 };
const doors = [
  [5, 2, 'east', 'open'],
  [5, 8, 'east', 'open'],
  [12, 3, 'east', 'open'],
  [12, 8, 'east', 'closed'],
  [16, 5, 'south', 'closed'],
];
for (const door of doors) plane.setDoor(...door);

const objects = new Set();
function paintObjects(x, y, present) {
  for (let row = y; row < Math.min(y + 3, plane.area.height); row++) {
    for (let column = x; column < Math.min(x + 3, plane.area.width); column++) {
      plane.setObject(column, row, present);
      objects[present ? 'add' : 'delete'](row * plane.area.width + column);
    }
  }
}
for (const x of [93, 132]) for (const y of [20, 56, 108]) paintObjects(x, y, true);

const form = document.forms[0];
const canvas = document.querySelector('canvas');
[canvas.width, canvas.height] = [plane.area.width * SCALE, plane.area.height * SCALE];
const context = canvas.getContext('2d');
const cells = new OffscreenCanvas(plane.area.width, plane.area.height);

function drawSide(x, y, side, colour, width) {
  const [fromX, fromY] = side === 'east' ? [x + 1, y] : [x, y + 1];
  context.strokeStyle = colour;
  context.lineWidth = width;
  context.beginPath();
  context.moveTo(fromX * CELLS, fromY * CELLS);
  context.lineTo((x + 1) * CELLS, (y + 1) * CELLS);
  context.stroke();
}

function drawTile(x, y) {
  const { type, doors } = plane.getTile(x, y);
  context.fillStyle = '#4a4d5a';
  if (type === ROCK) context.fillRect(x * CELLS, y * CELLS, CELLS, CELLS);
  for (const [side, nextX, nextY] of [
    ['east', x + 1, y],
    ['south', x, y + 1],
  ]) {
    if (nextX === WIDTH || nextY === HEIGHT) continue;
    if (doors[side] === 'closed') drawSide(x, y, side, '#d08a3c', 2);
    else if (doors[side] === 'open') drawSide(x, y, side, '#d08a3c', 0.4);
    else if (plane.getTile(nextX, nextY).type !== type) drawSide(x, y, side, '#8b90a3', 1);
  }
}

function drawMarker({ x, y }, fill, outline) {
  [context.fillStyle, context.strokeStyle, context.lineWidth] = [fill, outline, 0.8];
  context.beginPath();
  context.arc(x + 0.5, y + 0.5, 2.4, 0, 2 * Math.PI);
  context.fill();
  context.stroke();
}

function draw() {
  const started = performance.now();
  const { data, width } = plane.compose();
  const seen = plane.view([viewer]).data;
  const lit = performance.now();
  if (form.fog.checked) for (let i = 3; i < data.length; i += 4) data[i] = seen[i] || 110;
  cells.getContext('2d').putImageData(new ImageData(data, width), 0, 0);
  context.setTransform(SCALE, 0, 0, SCALE, 0, 0);
  context.fillStyle = '#000';
  context.fillRect(0, 0, width, plane.area.height);
  context.drawImage(cells, 0, 0);
  context.fillStyle = '#8b90a3';
  for (const cell of objects) context.fillRect(cell % width, Math.floor(cell / width), 1, 1);
  for (let y = 0; y < HEIGHT; y++) for (let x = 0; x < WIDTH; x++) drawTile(x, y);
  for (const { options } of lights)
    drawMarker(options, `#${options.colour.toString(16).padStart(6, '0')}`, '#000');
  drawMarker(viewer, '#000', '#fff');
  const [frame, wick] = [performance.now() - started, lit - started];
  form.time.value = `Frame ${frame.toFixed(1)} ms, of which Wick ${wick.toFixed(1)} ms`;
}

function cellAt(event) {
  const box = canvas.getBoundingClientRect();
  const along = (part, count) => Math.max(0, Math.min(count - 1, Math.floor(part * count)));
  return {
    x: along((event.clientX - box.left) / box.width, plane.area.width),
    y: along((event.clientY - box.top) / box.height, plane.area.height),
  };
}

const tileOf = (cell) => [Math.floor(cell.x / CELLS), Math.floor(cell.y / CELLS)];

// Each acts on the cell that is pressed, and may return what a drag from there does.
const tools = {
  move(start) {
    const isNear = ({ x, y }, reach) => Math.hypot(x - start.x, y - start.y) <= reach;
    if (isNear(viewer, 5)) return (cell) => Object.assign(viewer, cell);
    const light = lights.find(({ options }) => isNear(options, 5));
    if (light) return (cell) => light.set(cell);
    for (const [x, y, side] of doors) {
      const [dx, dy] = side === 'east' ? [1, 0.5] : [0.5, 1];
      if (isNear({ x: (x + dx) * CELLS, y: (y + dy) * CELLS }, CELLS / 2))
        plane.setDoor(x, y, side, plane.getTile(x, y).doors[side] === 'open' ? 'closed' : 'open');
    }
  },
  wall(start) {
    const erases = plane.getTile(...tileOf(start)).type === ROCK;
    return (cell) => {
      const [x, y] = tileOf(cell);
      plane.setTile(x, y, erases ? map[y][x] : ROCK);
    };
  },
  object(start) {
    const present = !plane.hasObject(start.x, start.y);
    return ({ x, y }) => paintObjects(Math.max(0, x - 1), Math.max(0, y - 1), present);
  },
};

let drag, last;
canvas.onpointerdown = (event) => {
  canvas.setPointerCapture(event.pointerId);
  last = cellAt(event);
  drag = tools[form.tool.value](last);
  drag?.(last);
  draw();
};
// It visits each cell on the way, or a quick stroke would leave gaps.
canvas.onpointermove = (event) => {
  if (!drag) return;
  const next = cellAt(event);
  const [dx, dy] = [next.x - last.x, next.y - last.y];
  for (let i = 1, steps = Math.max(Math.abs(dx), Math.abs(dy)); i <= steps; i++)
    drag({ x: last.x + Math.round((dx * i) / steps), y: last.y + Math.round((dy * i) / steps) });
  last = next;
  draw();
};
canvas.onlostpointercapture = () => (drag = undefined);
form.onchange = draw;
draw();
