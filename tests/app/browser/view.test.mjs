// The viewer's page.
import assert from 'node:assert/strict';
import { after, afterEach, before, test } from 'node:test';

import { workplace } from './page.mjs';
import { onGround, onRockFoot, rockScene, sceneSize, write } from './scenes.mjs';
import { startViewer } from './viewer.mjs';

let place, browser, panel, viewer;

async function view(...words) {
  viewer = await startViewer(place.path(), ...words);
  await browser.open(viewer.url.href);
  await panel.settle();
}

async function pick(pixel) {
  await panel.pick(sceneSize, ...pixel);
  await browser.until((text) => document.querySelector('#trace h4')?.textContent.startsWith(text), `${pixel.join(', ')} `);
}

function inspected(name, ...words) {
  const story = JSON.parse(place.run(0, 'inspect', ...words, '--json'));
  return story.stages.at(-1).values.find((value) => value.name === name).value;
}

before(async () => {
  place = await workplace();
  ({ browser, panel } = place);
  write(place.path('rock.toml'), rockScene());
});

afterEach(() => viewer.stop());

after(() => place.close());

test('clicking a pixel shows the trace that inspect gives', async () => {
  await view('rock.toml');
  await pick(onRockFoot);
  assert.match(await browser.text('#trace h4'), /mesh/);
  assert.deepEqual(await panel.traced('normal'), inspected('normal', 'rock.toml', '--pixel', `${onRockFoot}`));
  await browser.screenshot('view');
  await pick(onGround);
  assert.match(await browser.text('#trace h4'), /terrain/);
  assert.deepEqual(browser.requests.filter((url) => !url.startsWith(viewer.url) && !url.startsWith('data:')), []);
  assert.deepEqual(browser.problems, []);
});

test('weights, pages and the bounds’ width are there to look at', async () => {
  await view('rock.toml');
  await pick(onGround);
  await panel.click('[data-layer="weight 1"]');
  assert.equal((await panel.readout())[1][1], '0.25');
  assert.deepEqual(await panel.colourAt(sceneSize, onGround[0] + 3, onGround[1]), [64, 64, 64]);

  await pick(onRockFoot);
  await panel.click('[data-layer=page]');
  const page = [...await panel.traced('page'), ...await panel.traced('page_level')];
  assert.deepEqual((await panel.readout())[1].slice(1).map(Number), page);
  await browser.screenshot('view-page');

  await panel.click('[data-layer=fade]');
  await panel.click('[data-view=bounds]');
  const [low, fade, high] = (await panel.readout()).slice(1).map((row) => Number(row[1]));
  assert.ok(low < fade && fade < high);
  await browser.screenshot('view-bounds');
  assert.deepEqual(browser.problems, []);
});

test('a biplanar terrain offers its projections', async () => {
  write(place.path('flat.toml'), `camera = { size = [${sceneSize}], top_down = true }
terrain = { technique = "Terrain400T", heightmap = 0, extent = [96, 54], layer = [{}, {}, {}, {}, {}] }`);
  await view('flat.toml');
  await pick(onGround);
  await panel.click('[data-layer=projection]');
  assert.deepEqual((await panel.readout())[1].slice(1), ['0', '1', '0']);
});

test('switching a fault on previews it beside the correct frame', async () => {
  await view('rock.toml');
  await pick(onRockFoot);
  await panel.click('[data-layer=albedo]');
  await panel.click('[value=colour-pages-empty]');
  assert.deepEqual(await browser.texts('.stage .tag'), ['Reference', 'With fault']);
  assert.equal(await browser.text('#heading .badge'), 'fail');
  const [, correct, faulty] = await panel.readout();
  assert.ok(Number(faulty[1]) < Number(correct[1]));
  await browser.until(() => document.querySelector('#trace p.outside b')?.textContent === 'albedo');
  assert.equal(Math.fround((await panel.traced('albedo'))[0]), Math.fround(faulty[1]));
  await browser.screenshot('view-fault');

  await panel.click('#faults [value=""]');
  assert.deepEqual(await browser.texts('.stage .tag'), ['Reference', '']);
});

test('the fault that a capture really has leaves no pixel outside', async () => {
  place.run(0, 'render', 'rock.toml', '--out', 'captures', '--fault', 'landscape-normal-tangent');
  await view('rock.toml', '--capture', 'captures/rock.exr', '--profile', 'llvmpipe');
  assert.equal(await browser.text('#heading .badge'), 'fail');
  assert.equal(await panel.chosenLayer(), 'normal');
  await panel.press('w');
  await browser.until(() => document.querySelector('#trace p.outside b')?.textContent === 'normal');
  await browser.screenshot('view-capture');

  await panel.click('[value=landscape-normal-tangent]');
  assert.match(await browser.text('#summary'), /: 0 outside/);
});

test('editing the scene refreshes the page, and a broken edit shows its error', async () => {
  const edit = (text) => write(place.path('edited.toml'), text);
  const fadeBecomes = (value) => browser.until(
    (wanted) => Math.fround(document.querySelector('.readout td')?.textContent) === Math.fround(wanted), value);
  const fadeNow = () => inspected('fade', 'edited.toml', '--pixel', `${onRockFoot}`)[0];

  edit(rockScene());
  await view('edited.toml');
  await pick(onRockFoot);
  await panel.click('[data-layer=fade]');
  const original = fadeNow();
  await fadeBecomes(original);

  edit(rockScene({ fadeRange: 1000 }));
  const edited = fadeNow();
  assert.notEqual(edited, original);
  await fadeBecomes(edited);

  edit(rockScene().replace('fade_range', 'fade_rnage'));
  await browser.until(() => !document.querySelector('#error').hidden);
  assert.match(await browser.text('#error'), /edited\.toml:\d+.*fade_range/);
  await fadeBecomes(edited);
  await browser.screenshot('view-broken');

  edit(rockScene());
  await fadeBecomes(original);
  assert.equal(await browser.text('#error'), '');

  await viewer.stop();
  await browser.until(() => document.querySelector('#error').textContent.includes('has stopped'));
});
