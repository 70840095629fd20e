// With WICK_PICTURE set to a file, this also takes the picture that the docs show.

import assert from 'node:assert/strict';
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import test from 'node:test';
import { chromium } from 'playwright-core';

test('the page responds to each of its tools', async (t) => {
  const server = spawn(process.execPath, ['demo/serve.js', '0']);
  t.after(() => server.kill());
  const [url] = /http\S+/.exec(await once(server.stdout, 'data'));
  const executablePath = execFileSync('which', ['chromium'], { encoding: 'utf8' }).trim();
  const browser = await chromium.launch({ executablePath });
  t.after(() => browser.close());
  const page = await browser.newPage({ viewport: { width: 1000, height: 640 } });
  const errors = [];
  page.on('pageerror', (error) => errors.push(error));
  await page.goto(url);
  await page.getByText(/^Frame [\d.]+ ms, of which Wick [\d.]+ ms$/).waitFor();

  // Positions are in cells.
  const box = await page.locator('canvas').boundingBox();
  const moveTo = ([x, y]) =>
    page.mouse.move(box.x + ((x + 0.5) * box.width) / 240, box.y + ((y + 0.5) * box.height) / 132);
  async function drag(...path) {
    await moveTo(path[0]);
    await page.mouse.down();
    for (const cell of path.slice(1)) await moveTo(cell);
    await page.mouse.up();
  }
  const colourAt = (cell) =>
    page.evaluate(([x, y]) => {
      const context = document.querySelector('canvas').getContext('2d');
      return [...context.getImageData(4 * x + 2, 4 * y + 2, 1, 1).data.subarray(0, 3)];
    }, cell);
  const redAt = async (cell) => (await colourAt(cell))[0];

  const dimmed = await redAt([30, 26]);
  await drag([116, 92], [50, 40]);
  assert.ok((await redAt([30, 26])) > 2 * dimmed, 'the viewer sees the room that it enters');
  await drag([50, 40], [116, 92]);
  if (process.env.WICK_PICTURE) await page.screenshot({ path: process.env.WICK_PICTURE });

  await page.getByLabel('Dim what').uncheck();
  const behindDoor = await redAt([150, 100]);
  await drag([156, 102]);
  assert.ok((await redAt([150, 100])) > behindDoor + 100, 'an open door lets light out');

  assert.equal(await redAt([10, 120]), 0x2a);
  await drag([40, 26], [30, 60], [20, 110]);
  assert.ok((await redAt([10, 120])) > 200, 'a light follows the pointer');

  const blue = async () => (await colourAt([230, 38]))[2];
  for (const tool of ['Paint walls', 'Paint objects']) {
    await page.getByLabel(tool).check();
    assert.ok((await blue()) > 100);
    await drag([210, 14], [210, 58]);
    assert.equal(await blue(), 0, `${tool} casts a shadow from the middle of a quick stroke`);
    await drag([210, 14], [210, 58]);
  }
  assert.ok((await blue()) > 100);
  assert.deepEqual(errors, []);
});
