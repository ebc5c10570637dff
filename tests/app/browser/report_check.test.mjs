// The report of `check` and `diagnose`, opened from disk.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { appendFileSync, readFileSync, rmSync } from 'node:fs';
import { after, before, test } from 'node:test';
import { pathToFileURL } from 'node:url';

import { program, workplace } from './page.mjs';
import { onGround, rampShader, rockScene, sceneSize, shaderScene, write } from './scenes.mjs';

const markupName = '<img src=x onerror=1>&"';
const check = ['check', 'scenes', '--captures', 'captures', '--profile', 'llvmpipe'];
let place, browser, panel;

async function openReport(folder, name) {
  const hash = name ? `#${new URLSearchParams({ name })}` : '';
  await browser.open(pathToFileURL(place.path(folder, 'index.html')) + hash);
  await panel.settle();
}

before(async () => {
  place = await workplace();
  ({ browser, panel } = place);
  for (const name of ['correct', 'dark-base', markupName, 'unreadable']) {
    write(place.path('scenes', `${name}.toml`), rockScene());
  }
  place.run(0, 'render', 'scenes/correct.toml', '--out', 'captures');
  place.run(0, 'render', 'scenes/dark-base.toml', '--out', 'captures', '--fault', 'landscape-normal-tangent');
  place.run(0, 'render', `scenes/${markupName}.toml`, '--out', 'captures', '--fault', 'colour-pages-empty');
  write(place.path('captures', 'unreadable.exr'), '');
  write(place.path('captures', 'stray.exr'), '');
  place.run(2, ...check, '--report', 'report', '--junit', 'junit.xml');
});

after(() => place.close());

test('failures come first, and nothing is asked of the network', async () => {
  await openReport('report');
  assert.deepEqual(await browser.texts('.entry b'), ['fail', 'fail', 'error', 'pass']);
  assert.match(await browser.text('#run-notes'), /stray/);
  assert.ok(browser.requests.length > 0);
  assert.deepEqual(browser.requests.filter((url) => !/^(file|data):/.test(url)), []);
  assert.deepEqual(browser.problems, []);
});

test('a name made of markup stays text, on the page and in the XML', async () => {
  await openReport('report', markupName);
  assert.equal(await browser.text('#name'), markupName);
  assert.ok((await browser.texts('.entry strong')).includes(markupName));
  assert.ok((await browser.text('.command code')).includes(`'scenes/${markupName}.toml'`));
  assert.equal(await browser.run(() => document.querySelectorAll('[onerror], [src=x]').length), 0);
  assert.deepEqual(browser.problems, []);

  const names = await browser.run((xml) => {
    const parsed = new DOMParser().parseFromString(xml, 'application/xml');
    return [...parsed.querySelectorAll('testcase')].map((testcase) => testcase.getAttribute('name'));
  }, readFileSync(place.path('junit.xml'), 'utf8'));
  assert.ok(names.includes(markupName));
});

test('a failure opens on its first layer to differ, with its diagnosis and its worst pixel', async () => {
  await openReport('report', 'dark-base');
  assert.equal(await panel.chosenLayer(), 'normal');
  assert.equal(await browser.text('#heading h2 .cause'), 'landscape-normal-tangent');
  assert.match(await browser.text('#answer'), /Tangent to World/);
  assert.match((await panel.readout())[0][0], /fails/);
  assert.ok((await browser.texts('.command > span')).includes('Reproduce'));
  await browser.screenshot('report');

  await panel.press('w', '+', '+');
  assert.equal(await browser.text('.zoom'), '6400%');
  assert.match(await browser.text('#trace p.outside'), /First outside its bounds: normal/);
  await browser.screenshot('report-zoomed');
});

test('the values under the pointer are the frame’s own 32-bit floats', async () => {
  await openReport('report', 'dark-base');
  await panel.pick(sceneSize, ...onGround);
  const story = JSON.parse(place.run(0, 'inspect', 'scenes/dark-base.toml', '--pixel', `${onGround}`, '--json'));
  const normal = story.stages.at(-1).values.find(({ name }) => name === 'normal').value;

  const [heading, reference] = await panel.readout();
  assert.deepEqual(heading, [onGround.join(', '), 'X', 'Y', 'Z']);
  assert.deepEqual(reference.slice(1).map(Math.fround), normal.map(Math.fround));
  assert.match(await browser.text('#trace code'), new RegExp(`inspect .* --pixel ${onGround}$`));
});

test('any pixel has its allowed range', async () => {
  await openReport('report', 'dark-base');
  await panel.pick(sceneSize, ...onGround);
  const inspect = ['inspect', 'scenes/dark-base.toml', '--capture', 'captures/dark-base.exr', '--profile', 'llvmpipe'];
  const story = JSON.parse(place.run(0, ...inspect, '--pixel', `${onGround}`, '--json'));
  const { low, high } = story.layers.find(({ layer }) => layer === 'normal');
  const shown = (await panel.readout()).slice(-2).map((row) => row.slice(1).map(Math.fround));
  assert.deepEqual(shown, [low.map(Math.fround), high.map(Math.fround)]);
});

test('a narrow window shows whole values, and its panels scroll by keyboard', async () => {
  await browser.resize(800, 600);
  await openReport('report', 'dark-base');
  await browser.screenshot('report-small');
  assert.ok(await panel.showsWhole('.readout'));
  assert.ok(await panel.showsWhole('.readout tr:last-child td:last-child'));
  await browser.run(() => document.querySelector('.readout').focus());
  await panel.press('Tab', 'ArrowDown');
  await browser.until(() => document.querySelector('aside').scrollTop > 0);
  await browser.resize(1440, 900);
});

test('a link to no entry says so, and Back returns', async () => {
  await openReport('report', 'gone');
  assert.match(await browser.text('#heading'), /No entry is named “gone”/);
  assert.deepEqual(await browser.texts('.stage, [aria-current]'), []);
  await panel.click('.entry.pass');
  await panel.click('.entry.error');
  await browser.run(() => history.back());
  await browser.untilText('#name', /^correct$/);
});

test('the keyboard moves through entries and narrows the list', async () => {
  await openReport('report', 'dark-base');
  await panel.press('j');
  assert.match(await browser.text('#heading .problem'), /unreadable\.exr/);
  await panel.press('j');
  assert.equal(await browser.text('#name'), 'correct');
  await browser.until(() => document.querySelector('#previews img').naturalWidth === 96);
  await browser.screenshot('report-pass');

  await panel.press('/', ...'DARK', 'Enter');
  assert.deepEqual(await browser.texts('.entry strong'), ['dark-base']);
  assert.equal(await browser.text('#name'), 'dark-base');
  await panel.press('?');
  assert.ok(await browser.run(() => document.querySelector('dialog').open));
  await browser.screenshot('report-keys');
});

test('a changed golden shows beside the new frame, with the command to approve it', async () => {
  write(place.path('changed.toml'), rockScene());
  place.run(0, 'approve', 'changed.toml', '--golden', 'golden');
  write(place.path('changed.toml'), rockScene({ fadeRange: 100 }));
  place.run(1, 'check', 'changed.toml', '--golden', 'golden', '--report', 'golden-report');
  await openReport('golden-report');
  assert.deepEqual(await browser.texts('.stage .tag'), ['Golden', 'Reference']);
  assert.match(await browser.text('.command code'), /approve changed\.toml --golden golden/);
  await browser.screenshot('report-golden');

  const capture = ['--captures', 'captures/dark-base.exr'];
  place.run(1, 'check', 'changed.toml', '--golden', 'golden', ...capture, '--report', 'golden-report');
  await openReport('golden-report');
  assert.deepEqual(await browser.texts('.stage .tag'), ['Reference', 'Capture']);
  await panel.click('[data-pair=golden]');
  assert.deepEqual(await browser.texts('.stage .tag'), ['Golden', 'Reference']);
  assert.match((await panel.readout())[0][0], /fails/);
  await browser.screenshot('report-both');
  assert.equal(await place.runOffered(), 5);
  place.run(0, 'check', 'changed.toml', '--golden', 'golden'); // One of them approved it.
});

test('the undecided area is marked', async () => {
  write(place.path('loose.toml'), shaderScene);
  write(place.path('ramp.frag'), rampShader('float across = world.x < 48.0 ? fract(sin(world.x) * 4e7) : 0.5;'));
  place.run(0, 'render', 'loose.toml', '--out', 'loose');
  place.run(1, 'check', 'loose.toml', '--captures', 'loose/loose.exr', '--report', 'loose-report');
  await openReport('loose-report');
  assert.equal(await browser.text('.legend .undecided'), 'undecided');
  await panel.pick(sceneSize, 20, 20);
  assert.equal((await panel.readout())[0][0], '20, 20 undecided');
  await panel.pick(sceneSize, 70, 20);
  assert.equal((await panel.readout())[0][0], '70, 20');
  await panel.press('1');
  const marked = await Promise.all([panel.colourAt(sceneSize, 20, 40), panel.colourAt(sceneSize, 70, 40)]);
  await panel.press('o');
  assert.notDeepEqual(await panel.colourAt(sceneSize, 20, 40), marked[0]);
  assert.deepEqual(await panel.colourAt(sceneSize, 70, 40), marked[1]);
  await panel.press('o');
  await browser.screenshot('report-undecided');
});

test('after check --shader, each command runs by itself', async (t) => {
  write(place.path('ramp.toml'), shaderScene);
  write(place.path('ramp.frag'), rampShader());
  write(place.path('new.frag'), rampShader('float across = world.x / 100.0;'));
  const options = { cwd: place.path(), encoding: 'utf8' };
  const words = ['check', 'ramp.toml', '--shader', 'new.frag', '--report', 'new'];
  const { status, stderr } = spawnSync(program, words, options);
  if (status === 3) return t.skip(stderr); // There is no device.
  assert.equal(status, 1, stderr);
  await openReport('new');
  await panel.pick(sceneSize, 70, 20);
  const removeCaptures = () => rmSync(place.path('shader-captures'), { recursive: true, force: true });
  assert.equal(await place.runOffered(removeCaptures), 5);
});

test('a merged report that lacks a shard is a failure, and an empty one says so', async () => {
  const passing = [...check, '--filter', 'correct'];
  place.run(0, ...passing, '--shard', '1/2', '--report', 'half');
  place.run(1, 'report', 'half', '--report', 'lacking');
  await openReport('lacking');
  assert.deepEqual(await browser.texts('#heading h2 > *'), ['fail', 'Shard 2/2 is missing']);
  assert.deepEqual(await browser.texts('#counts button'), ['1 fail', '1 pass']);
  assert.match(await browser.run(() => document.title), /^Failed/);
  await browser.screenshot('report-lacking');

  place.run(0, ...passing, '--shard', '2/2', '--report', 'half');
  await openReport('half');
  assert.equal(await browser.text('#name'), 'Nothing was checked');
});

test('merged shards keep their pixels', async () => {
  const failing = [...check, '--filter', 'dark-base', '--filter', 'img'];
  for (const k of [1, 2]) place.run(1, ...failing, '--shard', `${k}/2`, '--report', `shard${k}`);
  place.run(1, 'report', 'shard1', 'shard2', '--report', 'merged');
  await openReport('merged');
  assert.equal(await panel.chosenLayer(), 'albedo');
  await panel.press('j');
  assert.equal(await panel.chosenLayer(), 'normal');
  assert.match((await panel.readout())[0][0], /fails/);
});

test('diagnose writes a report, with a scene or without one', async () => {
  const capture = ['--capture', 'captures/dark-base.exr', '--report', 'diagnosis'];
  place.run(1, 'diagnose', 'scenes/dark-base.toml', ...capture);
  await openReport('diagnosis');
  assert.match(await browser.text('#answer'), /Tangent to World/);
  await panel.click('#tabs :last-child');
  assert.match(await browser.text('#trace p.outside'), /normal/);

  place.run(1, 'diagnose', ...capture);
  await openReport('diagnosis');
  assert.deepEqual(await browser.texts('.stage .tag'), ['Capture', '']);
  assert.deepEqual(browser.problems, []);
});

test('an unfinished or incomplete report says so', async () => {
  write(place.path('diagnosis', 'entries.js'), 'beginReport({"format":1,"title":"check"});\n');
  appendFileSync(place.path('diagnosis', 'entries.js'), 'addEntry({"name":"a","status":"pass","summary":""});\n');
  rmSync(place.path('diagnosis', 'entries'), { recursive: true });
  await openReport('diagnosis');
  assert.match(await browser.text('#run-notes'), /did not finish/);
  assert.equal(await browser.text('#heading .badge'), 'fail');
  await panel.press('j');
  assert.match(await browser.text('#heading'), /Cannot read entries\/0\/entry\.js/);
});

test('Escape brings back the whole list, from the field or after it', async () => {
  await openReport('report');
  for (const keys of [['Escape'], ['Enter', 'Escape']]) {
    await panel.press('/', ...'dark');
    assert.equal((await browser.texts('.entry strong')).length, 1);
    await panel.press(...keys);
    assert.equal((await browser.texts('.entry strong')).length, 4);
  }
});

test('the wipe’s grip can be taken again wherever it is left', async () => {
  await openReport('report', 'dark-base');
  const grip = () => browser.run(() => {
    const wipe = document.querySelector('.wipe');
    const { x, bottom } = wipe.getBoundingClientRect();
    const y = bottom - parseFloat(getComputedStyle(wipe, '::after').bottom) - 13;
    return { x, y, free: document.elementFromPoint(x, y) === wipe };
  });
  const { x } = await browser.run(() => document.querySelector('.zoom').getBoundingClientRect().toJSON());
  const start = await grip();
  await browser.drag(start, { x: x + 30, y: start.y });
  await panel.settle();
  const end = await grip();
  assert.ok(Math.abs(end.x - x - 30) < 2 && end.free);
});

test('the address opens on the same layer, view and pixel', async () => {
  await openReport('report', 'dark-base');
  await panel.click('[data-layer=lit]');
  await panel.click('[data-view=difference]');
  await panel.pick(sceneSize, ...onGround);
  const before = await panel.readout();
  await browser.until((pixel) => location.hash.includes(`pixel=${pixel}`), onGround);
  const address = await browser.run(() => location.href);
  await openReport('report', 'correct');
  await browser.open(address);
  await panel.settle();
  assert.equal(await panel.chosenLayer(), 'lit');
  assert.deepEqual(await browser.texts('.tools .views [aria-pressed=true]'), ['Difference']);
  assert.deepEqual(await panel.readout(), before);
});

test('after check --shader, the report names the line that was changed', async (t) => {
  write(place.path('ramp.toml'), shaderScene);
  write(place.path('ramp.frag'), rampShader());
  write(place.path('bent.frag'), rampShader('float across = world.x * world.y / 6000.0;'));
  const words = ['check', 'ramp.toml', '--shader', 'bent.frag', '--report', 'bent'];
  const { status, stderr } = spawnSync(program, words, { cwd: place.path(), encoding: 'utf8' });
  if (status === 3) return t.skip(stderr); // There is no device.
  await openReport('bent');
  assert.match(await browser.text('#answer'), /bent\.frag:7/);
});
