// The image panel, in a report of `diff` on pictures whose every pixel is known.
import assert from 'node:assert/strict';
import { after, before, test } from 'node:test';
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

async function openPair() {
  await openReport('report');
  await panel.press('o'); // Marks would tint the colours.
}

before(async () => {
  place = await workplace();
  ({ browser, panel } = place);
  write(place.path('a.tga'), tga(size, first));
  write(place.path('b.tga'), tga(size, second));
  place.run(1, 'diff', 'a.tga', 'b.tga', '--flip', '--report', 'report');
});

after(() => place.close());

/** Off the pixel's middle, where its values are written. */
const colourOf = (x, y) => panel.colourAt(size, x + 0.25, y + 0.42);

test('each image shows in its own colours', async () => {
  await openPair();
  await panel.press('1');
  assert.deepEqual(await colourOf(5, 2), first(5, 2));
  await panel.click('[data-view=actual]');
  assert.deepEqual(await colourOf(5, 2), second(5, 2));
  assert.deepEqual(browser.problems, []);
});

test('the wipe has the first image on its left, and can be dragged', async () => {
  await openPair();
  assert.deepEqual(await colourOf(5, 2), first(5, 2));
  assert.deepEqual(await colourOf(10, 2), second(10, 2));
  const grip = await browser.run(() => {
    const box = document.querySelector('.wipe').getBoundingClientRect();
    return { x: box.x, y: box.bottom - 54 };
  });
  await browser.drag(grip, await panel.pointOf(size, 13, 7));
  await panel.settle();
  assert.deepEqual(await colourOf(10, 2), first(10, 2));
  assert.deepEqual(await colourOf(14, 2), second(14, 2));
});

test('flicker shows both images by turns', async () => {
  await openPair();
  await panel.press('4');
  const blues = new Set();
  for (let look = 0; look < 1000 && blues.size < 2; ++look) {
    blues.add((await colourOf(5, 2))[2]);
    await panel.settle();
  }
  assert.deepEqual(blues, new Set([40, 142]));
});

test('the difference is black where the images agree', async () => {
  await openPair();
  await panel.press('5');
  assert.deepEqual(await colourOf(5, 5), [0, 0, 0]);
  assert.deepEqual(await colourOf(5, 2), [252, 250, 190]);
  assert.equal(await browser.text('.legend'), '00.4');
  await browser.screenshot('diff');
});

test('the readout gives stored codes, and follows the arrow keys', async () => {
  await openPair();
  await panel.pick(size, 3, 1);
  await panel.press('ArrowDown', 'ArrowRight');
  const [heading, a, b, difference] = await panel.readout();
  assert.deepEqual(heading, ['4, 2 fails', 'R', 'G', 'B']);
  assert.deepEqual(a.slice(1), ['40/255', '40/255', '40/255']);
  assert.deepEqual(b.slice(1), ['40/255', '40/255', '142/255']);
  assert.deepEqual(difference.slice(1), ['0/255', '0/255', '102/255']);
});

test('failing pixels are counted and outlined', async () => {
  await openPair();
  assert.equal(await browser.text('.layers .failing'), '16');
  const onEdge = () => panel.colourAt(size, 5, 2.48);
  assert.ok((await onEdge())[1] <= 60);
  await panel.press('o');
  assert.ok((await onEdge())[1] > 120);
});

test('where most pixels fail, it is they that are hatched', async () => {
  write(place.path('black.tga'), tga(size, () => [0, 0, 0]));
  write(place.path('most.tga'), tga(size, (x, y) => (x === 3 && y === 3 ? [0, 0, 0] : [9, 0, 0])));
  place.run(1, 'diff', 'black.tga', 'most.tga', '--report', 'most');
  await openReport('most');
  assert.ok(await panel.marksNear(size, 11, 5, 12) > 0);
  assert.equal(await panel.marksNear(size, 3, 3, 12), 0);
});

test('failing pixels, each alone, show on a 1080p frame at any zoom', async () => {
  const large = [1920, 1080];
  const black = Buffer.concat([tga([1, 1], () => [0, 0, 0]).subarray(0, 18), Buffer.alloc(3 * 1920 * 1080)]);
  large.forEach((side, n) => black.writeUInt16LE(side, 12 + 2 * n));
  write(place.path('large-a.tga'), black);
  const columns = Array.from({ length: 60 }, (_, n) => 50 + 31 * n); // Too many for a ring round each.
  for (const x of columns) black[18 + 3 * (501 * 1920 + x)] = 1;
  write(place.path('large-b.tga'), black);
  place.run(1, 'diff', 'large-a.tga', 'large-b.tga', '--report', 'large');
  await openReport('large');
  await panel.press('1');
  await panel.pick(large, 10, 10);
  for (const x of columns.slice(0, 12)) assert.ok(await panel.marksNear(large, x, 501, 4) > 0, `at ${x}`);

  await panel.press('w');
  await panel.press('+', '+', '+');
  for (let zoom = 128; zoom >= 0.5; zoom /= 4) {
    assert.equal(await browser.text('.zoom'), `${100 * zoom}%`);
    const reach = Math.ceil(zoom / 2) + 4;
    assert.ok(await panel.marksNear(large, 959.5, 539.5, reach) > 0, `at zoom ${zoom}`); // The stage's middle.
    await panel.press('-', '-');
  }
});

test('once values are written on the pixels, the wipe runs between two of them', async () => {
  await openPair();
  await panel.pick(size, 5, 2);
  await panel.press('+');
  const [wipe, column] = await browser.run(() => {
    const canvas = document.querySelector('.stage canvas');
    const { data } = canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height);
    const x = parseInt(document.querySelector('.wipe').style.left);
    const red = (dx) => data[4 * (Math.floor(canvas.height / 2) * canvas.width + x + dx)];
    return [x, [red(-2), red(1)]];
  });
  assert.equal(column[1] - column[0], 10, `at ${wipe}`); // Red rises by 10 a column, in both images.
  await browser.screenshot('diff-wipe');

  const written = await browser.run(() => new Promise((done) => {
    const places = [];
    const canvas = document.querySelector('.stage canvas');
    canvas.getContext('2d').fillText = (text, x) => places.push(x);
    document.querySelector('[data-view=expected]').click();
    setTimeout(() => done({ places, width: canvas.width }));
  }));
  const half = (parseInt(await browser.text('.zoom')) - 1) / 200; // The zoom is shown rounded.
  assert.ok(written.places.length > 0);
  assert.deepEqual(written.places.filter((x) => x < half || x > written.width - half), []); // None is cut at an edge.
});

test('files of two sizes, and a file on one side only, are shown', async () => {
  write(place.path('left', 'sizes.tga'), tga(size, first));
  write(place.path('right', 'sizes.tga'), tga([4, 4], first));
  write(place.path('right', 'added.tga'), tga(size, second));
  place.run(1, 'diff', 'left', 'right', '--report', 'uneven');
  await openReport('uneven');
  assert.deepEqual(await browser.texts('figcaption'), ['A, 16 × 8', 'B, 4 × 4']);
  await browser.until(() => [...document.querySelectorAll('#previews img')].every((image) => image.naturalWidth > 0));
  await browser.screenshot('diff-sizes');
  await panel.press('j');
  assert.deepEqual(await browser.texts('.stage .tag'), ['B', '']);
  assert.deepEqual(await colourOf(5, 2), second(5, 2));
});

test('FLIP’s heat map is a layer', async () => {
  await openPair();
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
