// The viewer's page.
import assert from 'node:assert/strict';
import { after, afterEach, before, test } from 'node:test';

import { workplace } from './page.mjs';
import { onGround, onRockFoot, rockScene, sceneSize, strataScene, write } from './scenes.mjs';
import { startViewer } from './viewer.mjs';

let place, browser, panel, viewer;

async function view(...words) {
  viewer = await startViewer(place.path(), ...words);
  await browser.open(viewer.url.href);
  await panel.settle();
}

async function pick(pixel) {
  await panel.pick(sceneSize, ...pixel);
  await browser.untilText('#trace h4', new RegExp(`^${pixel.join(', ')} `));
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

afterEach(async () => {
  await viewer.stop();
  await browser.resize(1440, 900);
});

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
  await panel.click('[data-layer="layer 1"]');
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

test('a pixel’s layers are named, the winner first, and projections show only where they act', async () => {
  write(place.path('flat.toml'), strataScene([0, 0, 1, 0]));
  await view('flat.toml');
  await pick(onGround);
  assert.equal((await browser.texts('.winners b'))[0], 'Stratum2');
  assert.equal((await browser.texts('.winners span')).join(), '1.000,0.000,0.000,0.000,0.000');
  assert.equal((await browser.texts('[data-name=mask_weight] b'))[0], 'Stratum2');
  assert.equal((await browser.texts('[data-name=projection_axis] td'))[0], 'y');
  await panel.click('[data-layer=weights]');
  assert.deepEqual(await browser.texts('.legend span'), ['Lower', 'Stratum0', 'Stratum1', 'Stratum2', 'Stratum3']);
  await browser.screenshot('view-weights');
  await panel.click('[data-layer=projection]');
  assert.deepEqual((await panel.readout()).map((row) => row.slice(1)), [['x', 'y', 'z'], ['0', '1', '0']]);

  write(place.path('flat.toml'), strataScene([1, 0, 0, 0]));
  await browser.untilText('.winners b:first-child', /Stratum0/);
  assert.deepEqual(await browser.texts('[data-layer=projection], [data-name=projection_weight]'), []);
});

test('in a narrow window, a click’s trace is in sight', async () => {
  await view('rock.toml');
  for (const width of [1100, 800]) {
    await browser.resize(width, 700);
    await panel.settle();
    await pick(onGround);
    for (const part of ['.stage', '#trace h4', '.winners']) assert.ok(await panel.showsWhole(part), part);
  }
});

test('the layer, zoom and pixel outlast a reload and a change of size', async () => {
  write(place.path('kept.toml'), rockScene());
  await view('kept.toml');
  await pick(onRockFoot);
  await panel.click('[data-layer=fade]');
  await panel.press('+');
  const zoom = parseInt(await browser.text('.zoom'));
  await browser.until(() => location.hash.includes('zoom='));
  await browser.open(await browser.run(() => location.href));
  await panel.settle();
  assert.equal(await panel.chosenLayer(), 'fade');
  assert.ok(Math.abs(parseInt(await browser.text('.zoom')) - zoom) <= 1); // The address has four digits of it.
  assert.match(await browser.text('#trace h4'), /^48, 33 /);

  write(place.path('kept.toml'), rockScene({ size: sceneSize.map((side) => 3 * side) }));
  await browser.untilText('#trace h4', /^145, 100 /);
  await panel.settle();
  assert.equal(await panel.chosenLayer(), 'fade');
  assert.ok(Math.abs(parseInt(await browser.text('.zoom')) - zoom / 3) <= 1);
});

test('a wait is shown, and so is an override', async () => {
  await view('rock.toml', '--set', 'mesh.0.blend.fade_range=50');
  assert.match(await browser.text('#notes'), /--set mesh.0.blend.fade_range=50 overrides the file/);
  const signBecomes = (visibility) => browser.until(
    (wanted) => getComputedStyle(document.querySelector('#connection')).visibility === wanted, visibility);
  viewer.signal('SIGSTOP'); // A render that takes for ever.
  await browser.click('[value=colour-pages-empty]');
  await signBecomes('visible');
  assert.equal(await browser.text('#connection'), 'Working…');
  viewer.signal('SIGCONT');
  await browser.untilText('#fit', /would catch/);
  await signBecomes('hidden');
});

test('two pages keep their own faults, pixels and traces', async (t) => {
  await view('rock.toml');
  const other = await workplace();
  t.after(() => other.close());
  await other.browser.open(`${viewer.url}#fault=colour-pages-empty&layer=albedo`);
  await other.panel.settle();
  await panel.click('[data-layer=albedo]');
  for (const x of [48, 50]) {
    const albedos = [];
    for (const page of [place, other]) {
      await page.panel.pick(sceneSize, x, 33);
      await page.browser.untilText('#trace h4', new RegExp(`^${x}, 33 `));
      albedos.push(await page.panel.traced('albedo'));
    }
    assert.deepEqual(albedos[0], inspected('albedo', 'rock.toml', '--pixel', `${x},33`));
    assert.ok(albedos[1][0] < albedos[0][0]);
    assert.equal(Math.fround((await other.panel.readout())[2][1]), Math.fround(albedos[1][0]));
  }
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
  assert.ok(await panel.marksNear(sceneSize, ...onRockFoot, 12) > 0);
  assert.equal(await panel.marksNear(sceneSize, ...onGround, 12), 0);
  await browser.screenshot('view-fault');

  await panel.press('ArrowDown');
  await browser.untilText('#trace h4', /^48, 34 /);
  assert.deepEqual(await browser.texts('#faults [aria-pressed=true]'), ['colour-pages-empty']);

  await panel.click('[value=normal-green-flipped]'); // This rock has no normal map.
  assert.equal(await browser.text('#heading .badge'), 'cannot tell');
  assert.doesNotMatch(await browser.text('#advice'), /Fix:/);

  await panel.click('#faults [value=""]');
  assert.deepEqual(await browser.texts('.stage .tag'), ['Reference', '']);
});

test('a capture’s fault is named, ranked first, and said to match', async () => {
  place.run(0, 'render', 'rock.toml', '--out', 'captures', '--fault', 'landscape-normal-tangent');
  await view('rock.toml', '--capture', 'captures/rock.exr', '--profile', 'llvmpipe');
  assert.equal(await browser.text('#heading .badge'), 'fail');
  assert.equal(await panel.chosenLayer(), 'normal');
  await panel.press('w');
  await browser.until(() => document.querySelector('#trace p.outside b')?.textContent === 'normal');
  assert.equal(await browser.text('#heading .cause'), 'landscape-normal-tangent');
  assert.match(await browser.text('#answer'), /Tangent to World/);
  assert.equal((await browser.texts('#faults button'))[1], 'landscape-normal-tangent100%');
  await browser.screenshot('view-capture');

  await panel.click('#answer .link');
  assert.match(await browser.text('#summary'), /: 0 outside/);
  assert.equal(await browser.text('#fit'), 'This fault matches the capture.');
  assert.deepEqual(await browser.texts('.badge.pass'), []);
  await panel.click('[value=colour-pages-empty]');
  assert.match(await browser.text('#fit'), /does not explain/);
  await panel.click('[value=normal-green-flipped]');
  assert.match(await browser.text('#fit'), /This view cannot tell/);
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
  assert.equal(await browser.text('#connection'), 'Disconnected');

  edit(rockScene({ fadeRange: 1000 }));
  viewer = await startViewer(place.path(), 'edited.toml', '--port', viewer.url.port);
  await fadeBecomes(edited);
  assert.equal(await browser.text('#error'), '');
});

test('of a capture with two causes, the heading and the list of faults say the same', async () => {
  const faults = ['landscape-normal-tangent', 'colour-srgb-twice'];
  write(place.path('two.toml'), rockScene());
  place.run(0, 'render', 'two.toml', '--out', 'two', ...faults.flatMap((name) => ['--fault', name]));
  await view('two.toml', '--capture', 'two/two.exr', '--profile', 'llvmpipe');
  await browser.untilText('#heading .cause', / and /);
  const heading = await browser.text('#heading .cause');
  assert.deepEqual(heading.split(' and ').sort(), faults.sort());
  assert.deepEqual((await browser.texts('#faults button')).slice(1, 4),
    [`${heading}100%`, ...heading.split(' and ').map((name) => `${name}in part`)]);

  await panel.click(`#faults [value=${faults[0]}]`);
  assert.match(await browser.text('#fit'), new RegExp(`together with ${faults[1]}`));
  await browser.screenshot('view-two-causes');
  await panel.click('#faults [value*=","]');
  assert.equal(await browser.text('#heading .badge'), 'matches');
});
