// The page of `bench --report`.
import assert from 'node:assert/strict';
import { after, before, test } from 'node:test';
import { pathToFileURL } from 'node:url';

import { workplace } from './page.mjs';
import { rampShader, shaderScene, write } from './scenes.mjs';

let place, browser;

before(async () => {
  place = await workplace();
  ({ browser } = place);
  write(place.path('ramp.toml'), shaderScene);
  write(place.path('ramp.frag'), rampShader());
  write(place.path('capped.frag'), rampShader('float across = min(world.x, 64.0) / 128.0;'));
  place.run(0, 'bench', 'ramp.toml', '--shader', 'ramp.frag', '--shader', 'capped.frag', '--counts-only', '--report', 'page');
  await browser.open(pathToFileURL(place.path('page', 'index.html')).href);
  await browser.until(() => document.images.length > 0 && [...document.images].every((image) => image.naturalWidth > 0));
});

after(() => place.close());

test('each column is explained', async () => {
  const headings = await browser.texts('th');
  assert.ok(headings.includes('FLIP'));
  assert.deepEqual(await browser.texts('dt'), headings);
});

test('each heat map has a scale, which is the same for every shader', async () => {
  const scales = await browser.run(() => [...document.querySelectorAll('figure')].map((figure) =>
    [figure.querySelector('figcaption').textContent, figure.querySelector('.scale :last-child')?.textContent]));
  assert.deepEqual(scales.filter(([, most]) => !most).map(([caption]) => caption), ['The picture', 'The picture']);
  const operations = scales.filter(([caption]) => caption === 'Operations').map(([, most]) => most);
  const counted = (await browser.texts('tr:last-child td'))[(await browser.texts('th')).indexOf('Operations')];
  assert.deepEqual(operations, [counted, counted]);
  assert.match(await browser.run(() => getComputedStyle(document.querySelector('.scale i')).backgroundImage), /gradient/);
});

test('every shader but the first has a picture of its difference', async () => {
  const captions = await browser.run(() => [...document.querySelectorAll('section')].map((section) =>
    section.querySelector('img[src$="difference.png"]')?.alt ?? ''));
  assert.deepEqual(captions, ['', 'Difference from the first, as FLIP']);
  await browser.screenshot('bench');
});
