// Material graphs, in the viewer and in a diff's report. The assets are those of examples/unreal.
import assert from 'node:assert/strict';
import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { after, afterEach, before, beforeEach, test } from 'node:test';
import { pathToFileURL } from 'node:url';

import { workplace } from './page.mjs';
import { startViewer } from './viewer.mjs';

const size = [96, 54];
const small = ['--set', `camera.size=[${size}]`];
const onFoot = [48, 36];
const onGround = [8, 48];

let place, browser, panel, viewer;

const node = (name) => `[data-node=MaterialExpression${name}]`;
const wireInto = (name, pin) => browser.run((to, label) =>
  document.querySelector(`path[data-to=${to}][data-pin=${label}]`).getAttribute('class'), name, pin);

async function view(file, ...words) {
  viewer = await startViewer(place.path(), file, ...words);
  await browser.open(viewer.url.href);
  await panel.settle();
  await browser.untilText('#lint h3', /Lint/);
}

async function pick(pixel) {
  await panel.pick(size, ...pixel);
  await browser.untilText('#source h4', new RegExp(`^${pixel.join(', ')} `));
}

before(async () => {
  place = await workplace();
  ({ browser, panel } = place);
});

beforeEach(() => cpSync(new URL('../../../examples/unreal', import.meta.url), place.path(), { recursive: true }));

afterEach(async () => {
  await viewer?.stop();
  viewer = null;
});

after(() => place.close());

test('it opens at the finding, with wires coloured by space, and follows a save that mends it', async () => {
  await view('dark-base/Content/MI_Cliff.uasset', ...small);
  await browser.untilText(`${node('RuntimeVirtualTextureOutput_0')} .rule`, /page-normal-tangent/);
  assert.ok(await panel.showsWhole(`${node('RuntimeVirtualTextureOutput_0')} .body`));
  assert.match(await browser.text('#graph > footer'), /Fix: put a TransformVector \(Tangent to World\)/);
  assert.equal(await wireInto('MaterialExpressionRuntimeVirtualTextureOutput_0', 'Normal'), 'tangent');
  assert.equal(await wireInto('MaterialExpressionTransform_0', 'Input'), 'unused');
  assert.deepEqual(await browser.run((wanted) => {
    const { left, top } = document.querySelector(wanted).style;
    return [left, top];
  }, node('RuntimeVirtualTextureOutput_0')), ['0px', '288px']);
  await browser.screenshot('graph-finding');

  cpSync(place.path('sound/Content/M_Landscape.uasset'), place.path('dark-base/Content/M_Landscape.uasset'));
  await browser.until(() => !document.querySelector('.node .rule'));
  await panel.settle();
  assert.equal(await wireInto('MaterialExpressionRuntimeVirtualTextureOutput_0', 'Normal'), 'world');
  assert.deepEqual(browser.problems, []);
});

test('a pixel gives each node its value, a function opens in place, and a node fills the frame', async () => {
  await view('sound/Content/MI_Cliff.uasset', ...small);
  await pick(onFoot);
  await panel.click(`${node('MaterialFunctionCall_0')} .open`);
  assert.equal(await browser.text('.trail'), 'M_Cliff›MF_HeightFade');
  const valueOf = async (name) => Number(await browser.text(`${node(name)} .value`));
  assert.equal(await valueOf('ScalarParameter_1'), 200);
  const rock = await valueOf('Saturate_0');
  assert.ok(rock > 0 && rock < 1, 'the pixel is in the fade');
  assert.ok(Math.abs(await valueOf('OneMinus_0') - (1 - rock)) < 1e-3); // Three digits are shown.

  await panel.click(`${node('OneMinus_0')} .body`);
  assert.equal(await browser.text('.layers [aria-pressed=true]'), '1-x');
  assert.ok(Math.abs((await panel.readout())[1][1] - (1 - rock)) < 1e-3);
  await browser.screenshot('graph-values');

  await panel.click('.trail .link');
  assert.equal(await browser.text('.trail'), 'M_Cliff');
  await pick(onGround);
  assert.equal(await browser.text('.trail'), 'M_Landscape');
  assert.deepEqual(browser.problems, []);
});

test('a thrown switch changes the frame and the wires in use, and outlasts a reload', async () => {
  await view('sound/Content/MI_Cliff.uasset', ...small);
  const blended = await panel.colourAt(size, ...onFoot);
  assert.equal(await wireInto('MaterialExpressionNormalize_1', 'VectorInput'), 'world');
  await panel.click('#switches [name=bUseLandscapeBlend]');
  assert.equal(await wireInto('MaterialExpressionNormalize_1', 'VectorInput'), 'unused');
  assert.notDeepEqual(await panel.colourAt(size, ...onFoot), blended);
  assert.equal(await browser.text('#switches code'), '[mesh.shader.uniforms]\n"bUseLandscapeBlend" = false');

  await browser.until(() => location.hash.includes('switches='));
  const address = await browser.run(() => location.href);
  await browser.open(address);
  await panel.settle();
  await panel.click('#switches [name=bUseLandscapeBlend]');
  assert.deepEqual(await panel.colourAt(size, ...onFoot), blended);

  const asked = await fetch(new URL(`api/state?switches=${encodeURIComponent('{"camera":{"size":true}}')}`, viewer.url));
  assert.equal(asked.status, 400);
});

test('a function can be viewed alone and dragged, and its names stay text', async () => {
  const file = place.path('sound/Content/MF_HeightFade.uasset');
  writeFileSync(file, readFileSync(file, 'latin1').replace('RVT_FadeStart', '<img src=x>..'), 'latin1');
  await view('sound/Content/MF_HeightFade.uasset', ...small);
  assert.equal(await browser.text(`${node('ScalarParameter_0')} b`), '<img src=x>..');
  const corner = () => browser.run((wanted) => {
    const { x, y } = document.querySelector(wanted).getBoundingClientRect();
    return { x: Math.round(x) + 4, y: Math.round(y) + 4 };
  }, node('Add_0'));
  const from = await corner();
  await browser.drag(from, { x: from.x - 40, y: from.y + 30 });
  assert.deepEqual(await corner(), { x: from.x - 40, y: from.y + 30 });
  assert.deepEqual(await browser.texts('.node.chosen'), []);
  await browser.screenshot('graph-function');
  assert.deepEqual(browser.problems, []);
});

test('a diff’s report marks the changed node and both wires, under the two pictures', async () => {
  place.run(0, 'init', 'slope', '--shader', 'sound/Content/MI_Cliff.uasset');
  const files = ['sound', 'dark-base'].map((folder) => `${folder}/Content/M_Landscape.uasset`);
  assert.match(place.run(1, 'diff', ...files, '--scene', 'slope/scene.toml', '--report', 'report', ...small),
    /^In all, [1-9][\d,]* of 5,184 pixels changed/m);
  await browser.open(pathToFileURL(place.path('report', 'index.html')).href);
  await panel.settle();
  assert.deepEqual(await browser.texts('.node.changed b'), ['Runtime Virtual Texture Output']);
  assert.deepEqual(await browser.run(() => [...document.querySelectorAll('path:is(.added, .removed)')]
    .map((wire) => `${wire.getAttribute('class')} ${wire.dataset.pin}`)), ['added Normal', 'removed Normal']);
  assert.match(await browser.text('.tools .views'), /Old\s*New/);
  await browser.screenshot('graph-diff');
  await panel.click('.changes .link');
  assert.deepEqual(await browser.texts('.node.chosen b'), ['Runtime Virtual Texture Output']);
  assert.deepEqual(browser.problems, []);
});
