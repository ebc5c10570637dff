// Asks the program that served the viewer, and shows whether it is busy or has stopped.
'use strict';

class Stopped extends Error {}

class Server {
  /** The static switches that every answer is to be for, as JSON. */
  switches = '';

  #waiting = 0;

  /** With `quiet`, the wait is not shown. */
  async ask(route, parameters = {}, { quiet = false } = {}) {
    this.#count(quiet ? 0 : 1);
    try {
      const response = await fetch(`api/${route}?${new URLSearchParams({ ...parameters, ...(this.switches && { switches: this.switches }) })}`);
      const body = await response.blob();
      document.body.classList.remove('stopped');
      if (response.ok) return body;
      throw new Error(await body.text());
    } catch (error) {
      if (!(error instanceof TypeError)) throw error; // That is how fetch says that nothing answered.
      document.body.classList.add('stopped');
      throw new Stopped('The viewer has stopped. Start it again with the same --port to go on here.');
    } finally {
      this.#count(quiet ? 0 : -1);
    }
  }

  async json(...request) {
    return JSON.parse(await (await this.ask(...request)).text());
  }

  async plane(parameters) {
    return new Float32Array(await (await this.ask('plane', parameters)).arrayBuffer());
  }

  #count(change) {
    this.#waiting += change;
    document.body.classList.toggle('waiting', this.#waiting > 0);
    const text = document.body.classList.contains('stopped') ? 'Disconnected' : this.#waiting > 0 ? 'Working…' : '';
    if (byId('connection').textContent !== text) byId('connection').textContent = text;
  }
}

/** Makes a function that never runs twice at once. Calls that come while it runs become one more run. */
function oneAtATime(work) {
  let running = false;
  let again = false;
  return async () => {
    again = true;
    if (running) return;
    running = true;
    try {
      while (again) {
        again = false;
        await work();
      }
    } finally {
      running = false;
    }
  };
}
