// The report of `check` and `diagnose`, opened from disk.
import assert from 'node:assert/strict';
import { appendFileSync, readFileSync, rmSync } from 'node:fs';
import { after, before, test } from 'node:test';
import { pathToFileURL } from 'node:url';

import { workplace } from './page.mjs';
import { onGround, rockScene, sceneSize, write } from './scenes.mjs';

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
  assert.match(await browser.text('#heading'), /Cannot read entries\/0\/entry\.js/);
});
