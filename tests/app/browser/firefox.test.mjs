// The main paths of both pages, in Firefox.
import assert from 'node:assert/strict';
import { after, before, test } from 'node:test';
import { pathToFileURL } from 'node:url';

import { Firefox } from './firefox.mjs';
import { workplace } from './page.mjs';
import { rampShader, sceneSize, shaderScene, write } from './scenes.mjs';
import { startViewer } from './viewer.mjs';

let place, browser, panel;

before(async () => {
  place = await workplace(Firefox);
  ({ browser, panel } = place);
  write(place.path('ramp.toml'), shaderScene);
  write(place.path('ramp.frag'), rampShader());
});

after(() => place.close());

test('a report opens from disk, with its marks and exact values', async () => {
  place.run(0, 'render', 'ramp.toml', '--out', 'captures', '--set', 'terrain.shader.uniforms.gain=1');
  place.run(1, 'check', 'ramp.toml', '--captures', 'captures/ramp.exr', '--report', 'report');
  await browser.open(pathToFileURL(place.path('report', 'index.html')).href);
  await panel.settle();
  assert.ok(await panel.marksNear(sceneSize, 10, 40, 12) > 0);
  await panel.pick(sceneSize, 31, 20);
  await panel.press('ArrowDown');
  const [heading, reference, capture] = await panel.readout();
  assert.equal(heading[0], '31, 21 fails');
  assert.deepEqual([reference[1], capture[1]].map(Math.fround), [31.5 / 256, 31.5 / 128]);
  await browser.screenshot('firefox-report');

  assert.equal(await browser.text('#heading .cause'), 'uniform-mistyped');
  await panel.press('o');
  const [left, right] = [await panel.colourAt(sceneSize, 40, 5), await panel.colourAt(sceneSize, 56, 5)];
  assert.ok(right[0] > 2 * left[0]); // The wipe: the capture has twice the gain.
  await panel.press('5');
  assert.deepEqual(await browser.texts('.stage .tag'), ['Difference', '']);
  assert.deepEqual(browser.problems, []);
});

test('the debugger shows values, a variable, an edit, a moved camera and an error', async (t) => {
  const viewer = await startViewer(place.path(), 'ramp.toml');
  t.after(() => viewer.stop());
  await browser.open(viewer.url.href);
  await panel.settle();
  await panel.pick(sceneSize, 31, 20);
  await browser.untilText('[data-line="8"] .value', /^across 0\.123$/);
  await panel.click('[data-line="7"] .value');
  assert.equal(await panel.chosenLayer(), 'variable across:7');
  await browser.enter('[name=gain]', '2');
  await browser.untilText('[data-line="8"] .value', /^across 0\.4922$/);
  await panel.settle();

  await panel.click('#camera button');
  await browser.drag(await panel.pointOf(sceneSize, 48, 40), await panel.pointOf(sceneSize, 55, 20));
  await browser.untilText('#camera code', /look_at = /);
  write(place.path('ramp.frag'), rampShader('float across = wrold.x;'));
  await browser.untilText('[data-line="7"] .problem', /wrold/);
  await browser.screenshot('firefox-debugger');

  await browser.until(() => location.hash.includes('look_at'));
  await browser.open(await browser.run(() => location.href));
  await browser.untilText('#camera code', /look_at = /);
  await panel.settle();
  assert.equal(await panel.chosenLayer(), 'variable across:7');
  assert.deepEqual(browser.problems, []);
  await viewer.stop();
  await browser.untilText('#connection', /Disconnected/);
});
