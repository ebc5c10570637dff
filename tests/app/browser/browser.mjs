// What the tests do with any browser. A driver adds start, stop, open, resize, run, hover, drag, press and picture.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

export const patienceMilliseconds = 60_000; // Only a failing test waits this long.

export class Browser {
  /** Exceptions and errors that the page has logged. */
  problems = [];

  async until(condition, ...args) {
    for (const deadline = Date.now() + patienceMilliseconds; Date.now() < deadline; await sleep(20)) {
      if (await this.run(condition, ...args)) return;
    }
    throw new Error(`Never true: ${condition} with ${JSON.stringify(args)}. Page errors: ${this.problems}`);
  }

  untilText(selector, pattern) {
    return this.until((wanted, source) => [...document.querySelectorAll(wanted)]
      .some((element) => new RegExp(source).test(element.textContent)), selector, pattern.source);
  }

  async click(selector) {
    const point = await this.run((wanted) => {
      const element = document.querySelector(wanted);
      element.scrollIntoView({ block: 'nearest' });
      const box = element.getBoundingClientRect();
      return { x: box.x + box.width / 2, y: box.y + box.height / 2 };
    }, selector);
    await this.drag(point, point);
  }

  /** Replaces a field's text. */
  async enter(selector, text) {
    await this.click(selector);
    await this.run((wanted) => document.querySelector(wanted).select(), selector);
    await this.press(...text, 'Enter');
  }

  /** Of every visible element that matches. */
  texts(selector) {
    return this.run((wanted) => [...document.querySelectorAll(wanted)]
      .filter((element) => !element.closest('[hidden]'))
      .map((element) => element.textContent), selector);
  }

  async text(selector) {
    return (await this.texts(selector)).join('\n');
  }

  /** Kept only if SCREENSHOTS names a folder. */
  async screenshot(name) {
    if (!process.env.SCREENSHOTS) return;
    mkdirSync(process.env.SCREENSHOTS, { recursive: true });
    writeFileSync(join(process.env.SCREENSHOTS, `${name}.png`), await this.picture(), 'base64');
  }
}
