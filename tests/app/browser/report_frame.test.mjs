// The report of `check FRAME.rdc`.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { test } from 'node:test';
import { fileURLToPath, pathToFileURL } from 'node:url';

import { workplace } from './page.mjs';

const size = [24, 24];
const skip = spawnSync('/usr/bin/python3', ['-c', 'import renderdoc']).status !== 0 && 'this test needs python3-renderdoc.';

test('the report opens on the frame, and a pixel leads to the draws that changed it', { skip }, async (t) => {
  const place = await workplace();
  t.after(() => place.close());
  const { browser, panel } = place;
  const recorder = fileURLToPath(new URL('../renderdoc/run', import.meta.url));
  assert.equal(spawnSync(recorder, ['record_only', place.path('frame.rdc')]).status, 0);
  const { scenes, not_judged: [line] } = JSON.parse(place.run(1, 'check', 'frame.rdc', '--report', 'report', '--json'));
  const passed = (...places) => places.map((n) => `draw ${scenes[n].draws[0]}: pass`);

  await browser.open(pathToFileURL(place.path('report', 'index.html')).href);
  await panel.settle();
  assert.equal(await browser.text('#name'), 'The frame');
  assert.match(await browser.text('#heading'), /7 draws passed, 1 could not be judged/);
  assert.ok((await browser.texts('.entry strong')).includes(`draw-${line.draw}`));

  // The copy, which turns the picture over, and under it the decal and the ground. The stencil keeps the lights out.
  await panel.pick(size, 17, 17);
  assert.deepEqual((await browser.texts('.draws a')).slice(0, 3), passed(6, 5, 3));
  await browser.screenshot('report-frame');

  await panel.click('.draws li:nth-child(3) a');
  await browser.until(() => document.querySelector('#name').textContent !== 'The frame');
  assert.equal(await browser.text('#name'), scenes[3].name);
  assert.deepEqual(browser.problems, []);
});
