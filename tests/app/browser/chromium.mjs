// Drives headless Chromium over its DevTools pipe, so that the tests need no npm package.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

import { Browser } from './browser.mjs';

export class Chromium extends Browser {
  /** The address of every request that the page has made. */
  requests = [];

  #process;
  #profile = mkdtempSync(join(tmpdir(), 'groundtruth-chromium-'));
  #session;
  #lastId = 0;
  #waiting = new Map();

  static async start() {
    const browser = new Chromium();
    await browser.#start();
    return browser;
  }

  async #start() {
    this.#process = spawn(process.env.TESTED_BROWSER ?? 'chromium-headless-shell', [
      '--headless', '--disable-gpu', '--disable-quic', '--no-first-run', '--disable-background-networking',
      '--disable-component-update', '--disable-sync', '--remote-debugging-pipe',
      '--no-proxy-server', '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
      `--user-data-dir=${this.#profile}`,
      ...(process.getuid?.() === 0 ? ['--no-sandbox'] : []), // Chromium will not run as root without it.
    ], { stdio: ['ignore', 'ignore', 'ignore', 'pipe', 'pipe'] });
    this.#process.on('exit', (status) => {
      for (const settle of this.#waiting.values()) settle({ error: { message: `Chromium ended (${status})` } });
    });

    let unread = '';
    this.#process.stdio[4].setEncoding('utf8').on('data', (text) => {
      const messages = (unread + text).split('\0');
      unread = messages.pop();
      for (const message of messages) this.#receive(JSON.parse(message));
    });

    const { targetId } = await this.send('Target.createTarget', { url: 'about:blank' });
    this.#session = (await this.send('Target.attachToTarget', { targetId, flatten: true })).sessionId;
    for (const domain of ['Runtime', 'Log', 'Network']) await this.send(`${domain}.enable`);
    await this.resize(1440, 900);
  }

  #receive({ id, method, params, ...reply }) {
    this.#waiting.get(id)?.(reply);
    this.#waiting.delete(id);
    if (method === 'Network.requestWillBeSent') this.requests.push(params.request.url);
    if (method === 'Runtime.exceptionThrown') this.problems.push(params.exceptionDetails.exception.description);
    if (method === 'Log.entryAdded' && params.entry.level === 'error') this.problems.push(params.entry.text);
  }

  send(method, params = {}) {
    const id = ++this.#lastId;
    this.#process.stdio[3].write(`${JSON.stringify({ id, method, params, sessionId: this.#session })}\0`);
    return new Promise((resolve, reject) => {
      this.#waiting.set(id, ({ result, error }) => (error ? reject(new Error(error.message)) : resolve(result)));
    });
  }

  async stop() {
    const ended = once(this.#process, 'exit');
    this.#session = undefined;
    await this.send('Browser.close').catch(() => {}); // It may end before it answers.
    await ended;
    // Its helper processes may write to the profile for a moment longer.
    await rm(this.#profile, { recursive: true, force: true, maxRetries: 20 });
  }

  resize(width, height) {
    return this.send('Emulation.setDeviceMetricsOverride', { width, height, deviceScaleFactor: 1, mobile: false });
  }

  async open(url) {
    await this.send('Page.navigate', { url: 'about:blank' });
    this.problems = [];
    this.requests = [];
    await this.send('Page.navigate', { url });
    await this.until(() => location.href !== 'about:blank' && document.readyState === 'complete');
  }

  /** Calls `action` in the page. Arguments and the result travel as JSON. */
  async run(action, ...args) {
    const expression = `(${action})(...${JSON.stringify(args)})`;
    const reply = await this.send('Runtime.evaluate', { expression, awaitPromise: true, returnByValue: true });
    if (reply.exceptionDetails) throw new Error(reply.exceptionDetails.exception.description);
    return reply.result.value;
  }

  mouse(type, { x, y }, more = {}) {
    return this.send('Input.dispatchMouseEvent', { type, x, y, ...more });
  }

  hover(point) {
    return this.mouse('mouseMoved', point);
  }

  /** Presses at `from` and lets go at `to`. */
  async drag(from, to) {
    await this.hover(from);
    await this.mouse('mousePressed', from, { button: 'left', clickCount: 1 });
    if (to !== from) await this.mouse('mouseMoved', to, { button: 'left', buttons: 1 });
    await this.mouse('mouseReleased', to, { button: 'left', clickCount: 1 });
  }

  async press(...keys) {
    for (const key of keys) {
      const text = key.length === 1 ? key : { Enter: '\r' }[key];
      const windowsVirtualKeyCode = { Tab: 9, Enter: 13, ArrowDown: 40 }[key]; // The browser's own actions need it.
      await this.send('Input.dispatchKeyEvent', { type: 'keyDown', key, text, windowsVirtualKeyCode });
      await this.send('Input.dispatchKeyEvent', { type: 'keyUp', key });
    }
  }

  async picture(options) {
    return (await this.send('Page.captureScreenshot', options)).data;
  }
}
