// The image panel, in a report of `diff` on pictures whose every pixel is known.
import assert from 'node:assert/strict';
import { after, before, beforeEach, test } from 'node:test';
import { pathToFileURL } from 'node:url';

import { workplace } from './page.mjs';
import { tga, write } from './scenes.mjs';

const size = [16, 8];
const first = (x, y) => [10 * x, 20 * y, 40];
const second = (x, y) => [10 * x, 20 * y, y === 2 ? 142 : 40]; // Row 2 is bluer by 0.4.
let place, browser, panel;

async function openReport(folder) {
  await browser.open(pathToFileURL(place.path(folder, 'index.html')).href);
  await panel.settle();
}

before(async () => {
  place = await workplace();
  ({ browser, panel } = place);
  write(place.path('a.tga'), tga(size, first));
  write(place.path('b.tga'), tga(size, second));
  place.run(1, 'diff', 'a.tga', 'b.tga', '--flip', '--report', 'report');
});

beforeEach(() => openReport('report'));

after(() => place.close());

/** Off the pixel's middle, where its values are written. */
const colourOf = (x, y) => panel.colourAt(size, x + 0.25, y + 0.42);

test('each image shows in its own colours', async () => {
  await panel.press('1');
  assert.deepEqual(await colourOf(5, 2), first(5, 2));
  await panel.click('[data-view=actual]');
  assert.deepEqual(await colourOf(5, 2), second(5, 2));
  assert.deepEqual(browser.problems, []);
});

test('the wipe has the first image on its left, and can be dragged', async () => {
  assert.deepEqual(await colourOf(5, 2), first(5, 2));
  assert.deepEqual(await colourOf(10, 2), second(10, 2));
  const grip = await browser.run(() => {
    const box = document.querySelector('.wipe').getBoundingClientRect();
    return { x: box.x, y: box.bottom - 22 };
  });
  await browser.drag(grip, await panel.pointOf(size, 13, 7));
  await panel.settle();
  assert.deepEqual(await colourOf(10, 2), first(10, 2));
  assert.deepEqual(await colourOf(14, 2), second(14, 2));
});

test('flicker shows both images by turns', async () => {
  await panel.press('4');
  const blues = new Set();
  for (let look = 0; look < 1000 && blues.size < 2; ++look) {
    blues.add((await colourOf(5, 2))[2]);
    await panel.settle();
  }
  assert.deepEqual(blues, new Set([40, 142]));
});

test('the difference is black where the images agree', async () => {
  await panel.press('5');
  assert.deepEqual(await colourOf(5, 5), [0, 0, 0]);
  assert.deepEqual(await colourOf(5, 2), [252, 250, 190]);
  assert.equal(await browser.text('.legend'), '00.4');
  await browser.screenshot('diff');
});

test('the readout gives stored codes, and follows the arrow keys', async () => {
  await panel.pick(size, 3, 1);
  await panel.press('ArrowDown', 'ArrowRight');
  const [heading, a, b, difference] = await panel.readout();
  assert.deepEqual(heading, ['4, 2 fails', 'R', 'G', 'B']);
  assert.deepEqual(a.slice(1), ['40/255', '40/255', '40/255']);
  assert.deepEqual(b.slice(1), ['40/255', '40/255', '142/255']);
  assert.deepEqual(difference.slice(1), ['0/255', '0/255', '102/255']);
});

test('failing pixels are counted and outlined', async () => {
  assert.equal(await browser.text('.layers .failing'), '16');
  const onEdge = () => panel.colourAt(size, 5, 2.5);
  assert.ok((await onEdge())[1] > 120);
  await panel.press('o');
  assert.ok((await onEdge())[1] <= 60);
});

test('FLIP’s heat map is a layer', async () => {
  await panel.press(']');
  assert.equal(await panel.chosenLayer(), 'FLIP');
  assert.ok(Number((await panel.readout())[1][1]) > 0);
});

test('with 500 entries, only the one shown is loaded', async () => {
  for (let n = 0; n < 500; ++n) {
    write(place.path('golden', `${n}.tga`), tga(size, first));
    write(place.path('new', `${n}.tga`), tga(size, n % 100 === 99 ? second : first));
  }
  place.run(1, 'diff', 'golden', 'new', '--report', 'many');
  await openReport('many');
  assert.deepEqual(await browser.texts('#counts button'), ['5 fail', '495 pass']);
  const loaded = (pattern) => browser.requests.filter((url) => pattern.test(url)).length;
  assert.equal(loaded(/\/entry\.js$/), 1);
  assert.ok(loaded(/\.jpg$/) < 100);

  await panel.click('#counts .fail');
  assert.equal((await browser.texts('.entry')).length, 5);
});
