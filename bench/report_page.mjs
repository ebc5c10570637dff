// Times the HTML report of a 500-scene check in headless Chromium. From the repository's root:
//   GROUNDTRUTH=$PWD/build/groundtruth node bench/report_page.mjs
import { copyFileSync, linkSync, mkdirSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';

import { workplace } from '../tests/app/browser/page.mjs';

const scenes = 500;
const oneFailureIn = 20;

function bytesUnder(path) {
  const file = statSync(path);
  return file.isFile() ? file.size : readdirSync(path).reduce((sum, name) => sum + bytesUnder(join(path, name)), 0);
}

/** Processor time of the page's own thread since counting began. Other load on the machine hardly moves it. */
async function pageMilliseconds() {
  const { metrics } = await browser.send('Performance.getMetrics');
  return 1000 * metrics.find(({ name }) => name === 'TaskDuration').value;
}

async function printMedians(label, runs, action) {
  const elapsed = [];
  const working = [];
  for (let run = 0; run < runs; ++run) {
    await browser.send('Performance.enable', { timeDomain: 'threadTicks' });
    const start = performance.now();
    await action(run);
    elapsed.push(performance.now() - start);
    working.push(await pageMilliseconds());
    await browser.send('Performance.disable');
  }
  const median = (times) => Math.round(times.sort((a, b) => a - b)[runs >> 1]);
  console.log(`${label}: ${median(elapsed)} ms, of which the page worked ${median(working)}`);
}

const place = await workplace();
const { browser, panel } = place;
copyFileSync('scenes/blend-on.toml', place.path('scene.toml'));
place.run(0, 'render', 'scene.toml', '--out', 'good');
place.run(0, 'render', 'scene.toml', '--out', 'bad', '--fault', 'landscape-normal-tangent');
for (const folder of ['scenes', 'captures']) mkdirSync(place.path(folder));
for (let n = 0; n < scenes; ++n) {
  linkSync(place.path('scene.toml'), place.path('scenes', `${n}.toml`));
  linkSync(place.path(n % oneFailureIn ? 'good' : 'bad', 'scene.exr'), place.path('captures', `${n}.exr`));
}
place.run(1, 'check', 'scenes', '--captures', 'captures', '--report', 'report');
place.run(1, 'check', 'scenes/0.toml', '--captures', 'captures/0.exr', '--report', 'single');
console.log(`size: ${Math.round(bytesUnder(place.path('report')) / 1e6)} MB`);

for (const [label, folder] of [['open with 1 scene', 'single'], [`open with ${scenes} scenes`, 'report']]) {
  await printMedians(label, 9, async () => {
    await browser.open(pathToFileURL(place.path(folder, 'index.html')).href);
    await panel.settle();
  });
}
await printMedians('next failure', 21, () => panel.press('j'));
await panel.press('/');
await printMedians('a key in the filter', 3, (run) => panel.press('123'[run]));
await place.close();
