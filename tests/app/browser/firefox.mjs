// Drives headless Firefox over Marionette, which needs only a TCP socket. Its commands are WebDriver's.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { connect } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';

import { Browser, patienceMilliseconds } from './browser.mjs';

const preferences = {
  'marionette.port': 0, // Any that is free, which it writes into the profile.
  'browser.dom.window.dump.enabled': true, // Prints the page's exceptions.

  // With no proxy and no way to resolve a name, it reaches only the 127.0.0.1 that a test gives it.
  'network.proxy.type': 0,
  'network.dns.disabled': true,
  'network.trr.mode': 5,
  'network.captive-portal-service.enabled': false,
  'network.connectivity-service.enabled': false,
  'dom.ipc.processPrelaunch.enabled': false,
};

const keyCodes = { Enter: '\uE007', ArrowDown: '\uE015' };

export class Firefox extends Browser {
  #process;
  #profile = mkdtempSync(join(tmpdir(), 'groundtruth-firefox-'));
  #socket;
  #lastId = 0;
  #waiting = new Map();

  static async start() {
    const browser = new Firefox();
    await browser.#start();
    return browser;
  }

  async #start() {
    const lines = Object.entries(preferences).map(([name, value]) => `user_pref("${name}", ${value});\n`);
    writeFileSync(join(this.#profile, 'user.js'), lines.join(''));
    const words = ['--headless', '--marionette', '--no-remote', '--profile', this.#profile];
    const stdio = ['ignore', 'ignore', 'pipe'];
    const env = { ...process.env, HOME: this.#profile };
    this.#process = spawn(process.env.TESTED_BROWSER ?? 'firefox-esr', words, { stdio, env });
    createInterface(this.#process.stderr).on('line', (line) => {
      if (/^JavaScript error: (file|http):/.test(line)) this.problems.push(line);
    });
    this.#socket = connect(await this.#port(), '127.0.0.1');
    this.#socket.on('error', () => {}).on('close', () => {
      for (const settle of this.#waiting.values()) settle({ message: 'Firefox ended' });
    });

    // Each message is its length in bytes, a colon, and JSON.
    let unread = Buffer.alloc(0);
    this.#socket.on('data', (bytes) => {
      unread = Buffer.concat([unread, bytes]);
      for (let start = unread.indexOf(':') + 1; start > 0; start = unread.indexOf(':') + 1) {
        const end = start + parseInt(unread.toString('ascii', 0, start));
        if (unread.length < end) return;
        const message = JSON.parse(unread.subarray(start, end));
        unread = unread.subarray(end);
        this.#waiting.get(message[1])?.(message[2], message[3]);
        this.#waiting.delete(message[1]);
      }
    });
    await once(this.#socket, 'data'); // Its greeting.
    await this.send('NewSession');
    await this.resize(1440, 900);
  }

  async #port() {
    const file = join(this.#profile, 'MarionetteActivePort');
    for (const deadline = Date.now() + 3 * patienceMilliseconds; Date.now() < deadline; await sleep(50)) {
      const port = existsSync(file) && Number(readFileSync(file, 'utf8'));
      if (port) return port;
      if (this.#process.exitCode !== null) break;
    }
    this.#process.kill();
    throw new Error('Firefox did not start');
  }

  send(command, parameters = {}) {
    const id = ++this.#lastId;
    const text = JSON.stringify([0, id, `WebDriver:${command}`, parameters]);
    this.#socket.write(`${Buffer.byteLength(text)}:${text}`);
    return new Promise((resolve, reject) => {
      this.#waiting.set(id, (error, result) => (error ? reject(new Error(error.message)) : resolve(result?.value)));
    });
  }

  async stop() {
    const ended = once(this.#process, 'exit');
    this.#process.kill();
    await ended;
    await rm(this.#profile, { recursive: true, force: true, maxRetries: 20 });
  }

  resize(width, height) {
    return this.send('SetWindowRect', { width, height });
  }

  async open(url) {
    await this.send('Navigate', { url: 'about:blank' });
    this.problems = [];
    await this.send('Navigate', { url });
  }

  run(action, ...args) {
    return this.send('ExecuteScript', { script: `return (${action})(...${JSON.stringify(args)});`, args: [] });
  }

  #point(...actions) {
    return this.send('PerformActions', { actions: [{ type: 'pointer', id: 'mouse', actions }] });
  }

  #moveTo({ x, y }) {
    return { type: 'pointerMove', x: Math.round(x), y: Math.round(y) };
  }

  hover(point) {
    return this.#point(this.#moveTo(point));
  }

  drag(from, to) {
    const button = (type) => ({ type, button: 0 });
    return this.#point(this.#moveTo(from), button('pointerDown'), this.#moveTo(to), button('pointerUp'));
  }

  press(...keys) {
    const actions = keys.flatMap((key) => ['keyDown', 'keyUp'].map((type) => ({ type, value: keyCodes[key] ?? key })));
    return this.send('PerformActions', { actions: [{ type: 'key', id: 'keys', actions }] });
  }

  picture() {
    return this.send('TakeScreenshot', { full: false });
  }
}
