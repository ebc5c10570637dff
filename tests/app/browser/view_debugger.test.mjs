// The viewer on a shader scene. At pixel (31, 20), world.x is 31.5.
import assert from 'node:assert/strict';
import { after, afterEach, before, test } from 'node:test';

import { workplace } from './page.mjs';
import { rampShader, sceneSize, shaderScene, write, writeDrawScene } from './scenes.mjs';
import { startViewer } from './viewer.mjs';

let place, browser, panel, viewer;

async function view({ scene = shaderScene, line7, words = [] } = {}) {
  write(place.path('ramp.toml'), scene);
  write(place.path('ramp.frag'), rampShader(line7));
  await open('ramp.toml', ...words);
}

async function open(...words) {
  viewer = await startViewer(place.path(), ...words);
  await browser.open(viewer.url.href);
  await panel.settle();
  await panel.pick(sceneSize, 31, 20);
  await browser.untilText('#source h4', /^31, 20 /);
}

const valuesOn = (line) => browser.texts(`[data-line="${line}"] .value`);

/** What `inspect` gives for a scene that TOML has been pasted into. */
function inspected(scene, name) {
  write(place.path('pasted.toml'), scene);
  const { stages } = JSON.parse(place.run(0, 'inspect', 'pasted.toml', '--pixel', '31,20', '--json'));
  return stages.at(-1).values.find((value) => value.name === name).value;
}

before(async () => {
  place = await workplace();
  ({ browser, panel } = place);
});

afterEach(() => viewer.stop());

after(() => place.close());

test('each line shows its values, and the source stays text', async () => {
  await view();
  assert.equal(`${await browser.text('.lines code')}\n`, rampShader());
  assert.equal(await browser.run(() => document.querySelectorAll('img').length), 0);
  assert.deepEqual(await valuesOn(7), ['across 0.2461']);
  assert.deepEqual(await valuesOn(8), ['across 0.123']);
  assert.deepEqual(await valuesOn(9), ['colour 0.123, 0.25, 0.125, 1']);
  assert.deepEqual(browser.problems, []);
});

test('a clicked variable fills the frame, as it was on that line, and has bounds', async () => {
  await view();
  await panel.click('[data-line="7"] .word:nth-child(2)');
  assert.equal(await panel.chosenLayer(), 'variable across:7');
  assert.equal(Math.fround((await panel.readout())[1][1]), 31.5 / 128);
  assert.deepEqual((await panel.readout())[0], ['31, 20', 'value']);
  assert.deepEqual(await panel.colourAt(sceneSize, 80, 40), [160, 160, 160]); // 255 × 80.5 / 128.

  await panel.click('[data-line="8"] .value');
  await panel.click('[data-view=bounds]');
  const [low, value, high] = (await panel.readout()).slice(1).map((row) => Math.fround(row[1]));
  assert.equal(value, 31.5 / 256);
  assert.ok(low < value && value < high && high - low < 0.01);

  await panel.click('[data-line="7"] .word:nth-child(3)');
  assert.equal(await panel.chosenLayer(), 'variable world');
  await panel.click('[data-line="8"] .word:nth-child(2)');
  assert.equal(await browser.run(() => document.activeElement.name), 'gain');

  await panel.click('[data-line="6"] .word');
  assert.match(await browser.text('#error'), /no variable named void/);
  assert.deepEqual(browser.problems, []);
});

test('a click brings values into sight, in an included file too, and a member can be watched', async () => {
  write(place.path('slope.glsl'), `struct Slope { float rise; };
float slope(float x) {
    Slope s;
    s.rise = x / 128.0;
    return s.rise;
}
`);
  const include = `#extension GL_GOOGLE_include_directive : require\n#include "slope.glsl"${'\n'.repeat(300)}uniform`;
  write(place.path('ramp.toml'), shaderScene);
  write(place.path('ramp.frag'), rampShader('float across = slope(world.x);').replace('uniform', include));
  await open('ramp.toml');
  assert.ok(await panel.showsWhole('[data-line="308"] .values'));
  await panel.click('#source header > button');
  const rows = await browser.run(() => [...document.querySelectorAll('[data-line]')]
    .filter((row) => row.offsetHeight > 0).map((row) => row.dataset.line));
  assert.deepEqual(rows, ['308', '309', '310']);

  await panel.click('.files [title$="slope.glsl"]');
  assert.deepEqual(await valuesOn(4), ['s.rise 0.2461']);
  await panel.click('[data-line="5"] .word:nth-child(3)');
  assert.equal(await panel.chosenLayer(), 'variable s.rise:4');
  assert.equal(Math.fround((await panel.readout())[1][1]), 31.5 / 128);
});

test('saving the shader redraws, and an error stands on its line of the new text', async () => {
  await view();
  write(place.path('ramp.frag'), rampShader('\n\nfloat across = wrold.x;'));
  await browser.untilText('[data-line="9"] .problem', /wrold/);
  assert.equal(await browser.text('[data-line="9"] code'), 'float across = wrold.x;');
  assert.deepEqual(await browser.texts('.lines .value'), []);
  await browser.screenshot('debugger-error');

  write(place.path('ramp.frag'), rampShader('float across = 0.75;'));
  await browser.untilText('[data-line="8"] .value', /^across 0\.375$/);
  assert.deepEqual(await browser.texts('.remark, #error'), []);
});

test('edited uniforms draw what their TOML draws, and outlast a reload', async () => {
  await view();
  await browser.enter('[name=gain]', 'x');
  assert.equal(await browser.text('#uniforms .problem'), 'Give 1 number.');
  await browser.enter('[name=gain]', '2');
  await browser.enter('[name=turn]', '1 2 0 1');
  await browser.untilText('[data-line="9"] .value', /^colour 0\.4922, 0\.5, 0\.125, 1$/);
  const toml = await browser.text('#uniforms code');
  assert.equal(toml.split('\n').sort().join(' '), '[terrain.shader.uniforms] gain = 2 turn = [[1, 2], [0, 1]]');
  assert.deepEqual(await panel.traced('lit'), inspected(shaderScene.split(toml.split('\n')[0])[0] + toml, 'lit'));

  await browser.until(() => decodeURIComponent(location.hash).includes('turn'));
  await browser.open(await browser.run(() => location.href));
  await browser.untilText('[data-line="9"] .value', /^colour 0\.4922, 0\.5, /);
  write(place.path('ramp.toml'), shaderScene.replace('gain = 0.5', 'gain = 1'));
  await browser.untilText('[data-line="9"] .value', /^colour 0\.2461, 0\.5, /);
});

test('an imported draw has no camera, and its uniforms copy back under its own table', async () => {
  writeDrawScene(place.path('draw.toml'), 'uniforms = { gain = 0.5 }');
  await open('draw.toml');
  assert.deepEqual(await browser.texts('#camera button'), []);
  await browser.enter('[name=gain]', '0.25');
  await browser.untilText('[data-line="4"] .value', /^colour 0\.25,/);
  writeDrawScene(place.path('draw.toml'), await browser.text('#uniforms code'));
  assert.match(place.run(0, 'inspect', 'draw.toml', '--pixel', '31,20'), /colour +0\.25 /);
  assert.deepEqual(browser.problems, []);
});

test('the camera orbits, pans and zooms, with a preview, and its TOML gives the same view', async () => {
  await view({ scene: shaderScene.replace('top_down = true', 'position = [48, 40, 70]\nlook_at = [48, 0, 27]') });
  await panel.press('c');
  const [from, to] = [await panel.pointOf(sceneSize, 48, 27), await panel.pointOf(sceneSize, 53, 30)];
  const held = { button: 'left', buttons: 1 };
  const poses = new Set();
  const rest = async () => {
    const isNew = (seen) => !seen.includes(document.querySelector('#camera code')?.textContent ?? '');
    await browser.until(isNew, ['', ...poses]);
    await panel.settle();
    poses.add(await browser.text('#camera code'));
    return [...poses].at(-1).match(/position = (.*)\nlook_at = (.*)/).slice(1).map((text) => JSON.parse(text));
  };
  const drag = async (modifiers) => {
    await browser.mouse('mousePressed', from, { ...held, modifiers });
    await browser.mouse('mouseMoved', to, { ...held, modifiers });
    await browser.untilText('.stage .tag', /Preview/);
    await browser.mouse('mouseReleased', to, { button: 'left', modifiers });
    return rest();
  };
  const distance = ([position, target]) => Math.hypot(...position.map((value, c) => value - target[c]));

  const orbited = await drag(0);
  assert.ok(orbited[0][0] < 48 && orbited[0][1] > 40); // Dragging right and down takes the eye left and up.
  const panned = await drag(8); // Shift.
  assert.ok(panned[1][0] < orbited[1][0] && Math.abs(distance(panned) - distance(orbited)) < 0.01);
  await browser.mouse('mouseWheel', from, { deltaX: 0, deltaY: -240 });
  assert.ok(distance(await rest()) < 0.9 * distance(panned));

  const pasted = shaderScene.replace(/\[camera\][^]*?\n\n/, `${[...poses].at(-1)}\n\n`);
  assert.deepEqual(await panel.traced('position'), inspected(pasted, 'position'));
  assert.deepEqual(await browser.texts('.stage .tag'), ['Reference', '']);
});

test('a lint finding leads to its line and to a pixel that shows it', async () => {
  await view({ line7: 'float across = sqrt(60.0 - world.x);' });
  await browser.untilText('#lint .link', /^ramp\.frag:7$/);
  assert.notEqual(await browser.text('[data-line="7"] .note'), '');
  await panel.click('#lint .link');
  assert.match(await browser.text('.lines [aria-current] code'), /sqrt/);
  await panel.click('#lint .link + .link');
  await browser.untilText('[data-line="7"] .value', /^across -?nan$/);
  assert.equal(await browser.text('.legend'), 'NaN or infinite');
  await browser.screenshot('debugger-lint');
});

test('a diagnosis leads to its uniform and its pixel, and an edit that fits is no pass', async () => {
  write(place.path('ramp.toml'), shaderScene);
  write(place.path('ramp.frag'), rampShader());
  place.run(0, 'render', 'ramp.toml', '--out', 'strong', '--set', 'terrain.shader.uniforms.gain=0.75');
  await open('ramp.toml', '--capture', 'strong/ramp.exr');
  assert.equal(await browser.text('#heading .cause'), 'uniform-mistyped');
  await panel.click('#answer .link');
  assert.match(await browser.text('.lines [aria-current] code'), /^uniform float gain/);
  const pixel = (await browser.text('#answer .link:last-child')).replace('pixel ', '');
  await panel.click('#answer .link:last-child');
  await browser.untilText('#source h4', new RegExp(`^${pixel} `));
  await browser.screenshot('debugger-diagnosis');

  await browser.enter('[name=gain]', '0.75');
  await browser.untilText('#heading .badge', /^matches your edits$/);
});

test('a line and a pixel that the diagnosis mentions are links', async () => {
  const branch = (right) => `float across = 0.25;\nif (world.x > 60.0) across = ${right};`;
  write(place.path('ramp.toml'), shaderScene);
  write(place.path('ramp.frag'), rampShader(branch('world.y * world.y / 3000.0')));
  place.run(0, 'render', 'ramp.toml', '--out', 'other');
  await view({ line7: branch('1.5'), words: ['--capture', 'other/ramp.exr'] });
  const [line, pixel] = await browser.texts('#answer > .link');
  assert.equal(line, 'ramp.frag:8');
  await panel.click('#answer > .link');
  assert.match(await browser.text('.lines [aria-current] code'), /^if /);
  await panel.click('#answer > .link + .link');
  assert.equal((await panel.readout())[0][0], `${pixel.match(/\d+/g).join(', ')} fails`);
});

test('Copy, pressed straight after typing, copies what was typed', async () => {
  await view();
  await browser.run(() => {
    navigator.clipboard.writeText = async (text) => (window.copied = text);
  });
  await browser.enter('[name=gain]', '2');
  await browser.run(() => document.querySelector('[name=gain]').select());
  await browser.press('3');
  await panel.click('#uniforms .command button');
  assert.match(await browser.run(() => window.copied), /^gain = 3$/m);
  await browser.untilText('[data-line="8"] .value', /^across 0\.7383$/);
});

test('the TOML of uniforms takes the place of an inline table, and keeps its other values', async () => {
  const inline = 'uniforms = { gain = 0.5, turn = [[0, 1], [1, 0]] }';
  const scene = shaderScene.replace(/\[terrain.shader.uniforms\][^]*/, inline);
  await view({ scene });
  await browser.enter('[name=gain]', '2');
  await browser.untilText('[data-line="9"] .value', /^colour 0\.4922, 0\.125, 0\.25, 1$/);
  assert.deepEqual(await panel.traced('lit'), inspected(scene.replace(inline, await browser.text('#uniforms code')), 'lit'));
});

test('a watched variable follows its line as the file is edited', async () => {
  await view();
  await panel.click('[data-line="8"] .value');
  write(place.path('ramp.frag'), rampShader('float across = world.x / 64.0;\n    across *= 0.25;\n'));
  await browser.untilText('.layers [aria-pressed=true]', /^variable across:10$/);
  await panel.settle();
  assert.equal(Math.fround((await panel.readout())[1][1]), 31.5 / 512);
});

test('a look_at that is saved after the camera was moved is shown', async () => {
  const aimed = (target) => shaderScene.replace('top_down = true', `position = [48, 40, 70]\nlook_at = ${target}`);
  await view({ scene: aimed('[48, 0, 27]') });
  await panel.press('c');
  await browser.drag(await panel.pointOf(sceneSize, 48, 27), await panel.pointOf(sceneSize, 53, 30));
  await browser.untilText('#camera code', /look_at/);
  write(place.path('ramp.toml'), aimed('[40, 0, 30]'));
  await browser.until(() => !document.querySelector('#camera code'));
  await panel.settle();
  assert.deepEqual(await panel.traced('position'), inspected(aimed('[40, 0, 30]'), 'position'));
});

test('an endless loop leaves its error alone, until it is mended', async () => {
  await view({ line7: 'float across = sqrt(60.0 - world.x);' });
  await browser.untilText('#lint .link', /^ramp\.frag:7$/);
  write(place.path('ramp.frag'), rampShader('float across = world.x; while (across > 0.0) across += 1.0;'));
  await browser.untilText('[data-line="7"] .problem', /loop/);
  assert.match(await browser.text('#error'), /loop/);
  assert.deepEqual(await browser.texts('#lint .finding, .remark.note, .lines .value'), []);
  await browser.screenshot('debugger-endless');

  write(place.path('ramp.frag'), rampShader());
  await browser.untilText('[data-line="7"] .value', /^across 0\.2461$/);
  assert.deepEqual(await browser.texts('.remark, #error'), []);
});

test('a window of 1100 by 750 has room for both the source and the picture', async (t) => {
  t.after(() => browser.resize(1440, 900));
  await browser.resize(1100, 750);
  await view();
  await browser.screenshot('debugger-small');
  const [stage, lines] = await browser.run(() => ['.stage', '.lines']
    .map((selector) => document.querySelector(selector).getBoundingClientRect().toJSON()));
  assert.ok(stage.width >= 520 && stage.height >= 270, JSON.stringify(stage));
  assert.ok(lines.width >= 480 && lines.height >= 30 * 18, JSON.stringify(lines));
  assert.ok(await panel.showsWhole('[name=gain]'));
});
