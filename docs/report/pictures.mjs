// Makes the pictures in this folder: PATH=$PWD/build:$PATH GROUNDTRUTH=groundtruth node docs/report/pictures.mjs
import { cpSync, writeFileSync } from 'node:fs';
import { pathToFileURL } from 'node:url';

import { workplace } from '../../tests/app/browser/page.mjs';
import { startViewer } from '../../tests/app/browser/viewer.mjs';

const here = (name) => new URL(name, import.meta.url);
const place = await workplace();
const { browser, panel } = place;

async function picture(name, url, prepare) {
  await browser.open(url.href);
  await panel.settle();
  await prepare();
  await browser.hover({ x: 0, y: 0 });
  await browser.run(() => document.activeElement.blur());
  await panel.settle();
  writeFileSync(here(`${name}.jpg`), await browser.picture({ format: 'jpeg', quality: 55 }), 'base64');
}

async function viewerPicture(name, words, prepare) {
  const viewer = await startViewer(place.path(), ...words);
  await picture(name, viewer.url, prepare).finally(viewer.stop);
}

cpSync(here('../../examples/shaders'), place.path('scenes'), { recursive: true });
cpSync(here('../dark-base/slope.toml'), place.path('scenes', 'slope.toml'));
place.run(0, 'capture', 'scenes/canyon.toml', 'scenes/height-fade.toml', '--out', 'captures');
place.run(0, 'capture', 'scenes/slope.toml', '--out', 'captures', '--fault', 'landscape-normal-tangent');
const filters = ['canyon', 'height-fade', 'slope'].flatMap((name) => ['--filter', name]);
place.run(1, 'check', 'scenes', ...filters, '--captures', 'captures', '--report', 'report');

await browser.resize(1440, 780);
await picture('report', pathToFileURL(place.path('report', 'index.html')), () => panel.click('[data-layer=lit]'));
await viewerPicture('viewer', ['scenes/slope.toml', '--capture', 'captures/slope.exr'], async () => {
  await panel.click('[data-layer=lit]');
  await panel.pick([480, 270], 270, 205);
  await browser.untilText('#trace h4', /^270, 205 /);
});
await viewerPicture('debugger', ['scenes/height-fade.toml'], async () => {
  await panel.pick([256, 144], 130, 105);
  await browser.untilText('#source h4', /^130, 105 /);
  await browser.untilText('#lint h3', /Lint/);
  await browser.run(() => document.querySelector('[data-line="105"]').scrollIntoView());
});
cpSync(here('../../examples/unreal/dark-base'), place.path('game'), { recursive: true });
await viewerPicture('graph', ['game/Content/MI_Cliff.uasset'], () => browser.untilText('.node .rule', /page-normal/));
await place.close();
