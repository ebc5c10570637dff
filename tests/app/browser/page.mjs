// What the report's tests and the viewer's share: the program, and the image panel as a user sees it.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

import { Chromium } from './chromium.mjs';

export const program = process.env.GROUNDTRUTH;

/** A browser, and an empty folder to run the program in. */
export async function workplace(driver = Chromium) {
  const folder = mkdtempSync(join(tmpdir(), 'groundtruth é #'));
  const browser = await driver.start();
  return {
    browser,
    panel: new Panel(browser),
    path: (...names) => join(folder, ...names),

    /** Returns standard output. */
    run(expectedStatus, ...words) {
      const { status, stdout, stderr } = spawnSync(program, words, { cwd: folder, encoding: 'utf8' });
      assert.equal(status, expectedStatus, stdout + stderr);
      return stdout;
    },

    /** Each command that the page offers runs by itself in a shell. Returns their number. */
    async runOffered(prepare = () => {}) {
      const commands = await browser.run(() =>
        [...document.querySelectorAll('.command code')].map((code) => code.textContent));
      for (const command of commands) {
        prepare();
        const { status, stderr } = spawnSync(command, { cwd: folder, encoding: 'utf8', shell: true });
        assert.ok(status === 0 || status === 1, command + stderr);
        assert.doesNotMatch(stderr, /error|cannot/, command);
      }
      return commands.length;
    },

    async close() {
      await browser.stop();
      rmSync(folder, { recursive: true });
    },
  };
}

class Panel {
  #browser;

  constructor(browser) {
    this.#browser = browser;
  }

  /** Waits until nothing is loading and the canvas has been drawn. */
  async settle() {
    await this.#browser.until(() =>
      document.querySelector('main[aria-busy=false]') && !document.querySelector('[aria-busy=true]'));
    await this.#browser.run(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));
  }

  async press(...keys) {
    await this.#browser.press(...keys);
    await this.settle();
  }

  async click(selector) {
    await this.#browser.click(selector);
    await this.settle();
  }

  /** Where the middle of a pixel is in the window, while the image is fitted to the stage. */
  pointOf([width, height], x, y) {
    return this.#browser.run((width, height, x, y) => {
      const box = document.querySelector('.stage').getBoundingClientRect();
      const zoom = Math.min(box.width / width, box.height / height);
      return {
        x: box.x + box.width / 2 + (x + 0.5 - width / 2) * zoom,
        y: box.y + box.height / 2 + (y + 0.5 - height / 2) * zoom,
      };
    }, width, height, x, y);
  }

  async pick(size, x, y) {
    const point = await this.pointOf(size, x, y);
    await this.#browser.drag(point, point);
    await this.#browser.hover({ x: 0, y: 0 });
    await this.settle();
  }

  /** The colour on the canvas at a pixel's middle. */
  async colourAt(size, x, y) {
    return this.#browser.run((point) => {
      const canvas = document.querySelector('.stage canvas');
      const box = canvas.getBoundingClientRect();
      return [...canvas.getContext('2d').getImageData(point.x - box.x, point.y - box.y, 1, 1).data.slice(0, 3)];
    }, await this.pointOf(size, x, y));
  }

  /** How many of the canvas's pixels, within `reach` of a pixel's middle, are of the failing mark's hue. */
  async marksNear(size, x, y, reach) {
    return this.#browser.run((point, half) => {
      const canvas = document.querySelector('.stage canvas');
      const box = canvas.getBoundingClientRect();
      const corner = [point.x - box.x - half, point.y - box.y - half];
      const { data } = canvas.getContext('2d').getImageData(...corner, 2 * half, 2 * half);
      return data.filter((red, i) => i % 4 === 0 && Math.min(data[i + 1], data[i + 2]) > red + 50).length;
    }, await this.pointOf(size, x, y), reach);
  }

  /** Whether the element lies in the window, uncovered, and none of it has to be scrolled to sideways. */
  showsWhole(selector) {
    return this.#browser.run((wanted) => {
      const element = document.querySelector(wanted);
      const { left, top, right, bottom } = element.getBoundingClientRect();
      const seen = (x, y) => element.contains(document.elementFromPoint(x, y));
      return seen(left + 3, top + 3) && seen(right - 3, bottom - 3) && element.scrollWidth <= element.clientWidth;
    }, selector);
  }

  /** The readout's rows, each a list of its cells. */
  readout() {
    return this.#browser.run(() => [...document.querySelectorAll('.readout tr')]
      .map((row) => [...row.cells].map((cell) => cell.textContent)));
  }

  /** The numbers that the trace shows under a name, unrounded; the last, if there are several. */
  traced(name) {
    return this.#browser.run((wanted) => {
      const row = [...document.querySelectorAll(`#trace [data-name="${wanted}"]`)].at(-1);
      return [...row.querySelectorAll('td span')].map((number) => Number(number.title));
    }, name);
  }

  chosenLayer() {
    return this.#browser.run(() => document.querySelector('.layers [aria-pressed=true]').dataset.layer);
  }
}
