// The viewer: asks the program that served it for frames and traces, and follows edits to the scene.
'use strict';

async function ask(route, parameters) {
  const response = await fetch(`api/${route}?${new URLSearchParams(parameters)}`).catch(() => {
    throw new Error('The viewer has stopped. Start it again with the same --port to go on here.');
  });
  if (!response.ok) throw new Error(await response.text());
  return response;
}

async function askJson(route, parameters) {
  return (await ask(route, parameters)).json();
}

/** Makes a function that never runs twice at once. Calls that come while it runs become one more run. */
function oneAtATime(work) {
  let running = false;
  let again = false;
  return async () => {
    again = true;
    if (running) return;
    running = true;
    while (again) {
      again = false;
      await work();
    }
    running = false;
  };
}

class ViewPage {
  static pollMilliseconds = 400;

  comparer = new Comparer(() => this.#trace());
  worst = new WorstPixels(this.comparer.stage);

  #state = { faults: [] };
  #fault = '';
  #shownFault = ''; // Behind #fault while a frame is being rendered.
  #frames = null;
  #problems = { scene: '', frame: '' };

  // The program answers one request at a time, so a held key must not queue up renders.
  #render = oneAtATime(() => this.#showFrame());
  #trace = oneAtATime(() => this.#showTrace());

  constructor() {
    byId('main').append(this.comparer.element);
    byId('trace').before(this.worst.element);
  }

  async poll() {
    try {
      const before = this.#state.revision;
      this.#state = await askJson('state');
      this.#report({ scene: this.#state.error && `${this.#state.error}\nShowing the last good scene.` });
      if (this.#state.revision !== before) this.#showScene();
    } catch (error) {
      this.#report({ scene: error.message });
    }
    setTimeout(() => this.poll(), ViewPage.pollMilliseconds);
  }

  stepFault(step) {
    const inputs = [...byId('faults').querySelectorAll('input')];
    const next = inputs[inputs.findIndex((input) => input.checked) + step];
    next?.click();
    next?.scrollIntoView({ block: 'nearest' });
  }

  #report(problems) {
    Object.assign(this.#problems, problems);
    const text = this.#problems.scene || this.#problems.frame;
    if (byId('error').textContent !== text) byId('error').textContent = text; // Or a selection would be lost.
    byId('error').hidden = !text;
  }

  #showScene() {
    const { name, notes, faults } = this.#state;
    document.title = `${name} · groundtruth view`;
    fill(byId('notes'), notes.map((note) => el('p', { class: 'note' }, note)));
    const option = (value, text, title) => {
      const onchange = () => this.#chooseFault(value);
      const input = el('input', { type: 'radio', name: 'fault', value, checked: value === this.#fault, onchange });
      return el('label', { title }, input, text);
    };
    if (!faults.some((fault) => fault.name === this.#fault)) this.#fault = '';
    fill(byId('faults'), option('', 'none'), faults.map((fault) => option(fault.name, fault.name, fault.symptom)));
    this.#chooseFault(this.#fault);
  }

  #chooseFault(name) {
    this.#fault = name;
    const fault = this.#state.faults.find((each) => each.name === name);
    fill(byId('advice'), fault && [
      el('p', {}, el('b', {}, 'Symptom: '), fault.symptom, '.'),
      el('p', {}, el('b', {}, 'Fix: '), fault.fix, '.'),
    ]);
    this.#render();
  }

  async #showFrame() {
    const fault = this.#fault;
    byId('main').setAttribute('aria-busy', 'true');
    try {
      const { frames, verdict } = await askJson('frame', { fault });
      const loadPlane = async (name) => new Float32Array(await (await ask('plane', { fault, name })).arrayBuffer());
      this.#shownFault = fault;
      this.#frames = frames;
      await this.comparer.show(frames, loadPlane, { layer: verdict?.layer, keepPlace: true });
      this.#showVerdict(frames, verdict);
      this.#report({ frame: '' });
      await this.#trace();
    } catch (error) {
      this.#report({ frame: error.message });
    }
    byId('main').setAttribute('aria-busy', 'false');
  }

  #showVerdict({ width, height }, verdict) {
    const { name, capture, profile } = this.#state;
    const fault = this.#shownFault;
    let judged = `${fault} against the correct scene`;
    if (capture) judged = fault ? `${capture} against the scene with ${fault}` : capture;
    fill(byId('heading'),
      verdict && el('span', { class: `badge ${verdict.name}` }, verdict.name),
      el('span', { id: 'name' }, name));
    byId('summary').textContent = [
      verdict && `${judged}: ${counted(verdict.outside)} outside, ${(100 * verdict.undecided_under_test).toFixed(1)}% undecided`,
      `${width} × ${height}`,
      `${profile} profile`,
    ].filter(Boolean).join(' · ');
    this.worst.show(verdict?.worst ?? []);
  }

  async #showTrace() {
    const pixel = this.comparer.stage.picked;
    this.worst.mark();
    if (!pixel) {
      fill(byId('trace'), el('p', { class: 'quiet' }, 'Click a pixel to see every value behind it.'));
      return;
    }
    try {
      const story = await askJson('trace', { fault: this.#shownFault, x: pixel.x, y: pixel.y });
      fill(byId('trace'), traceTable(story, this.#frames));
    } catch (error) {
      fill(byId('trace'), el('p', { class: 'problem' }, error.message));
    }
  }
}

function startViewer() {
  const page = new ViewPage();
  installShortcuts([
    { shown: 'j k', does: 'Next or previous fault', keys: { j: () => page.stepFault(1), k: () => page.stepFault(-1) } },
    ...comparerShortcuts(page.comparer, page.worst),
  ]);
  page.poll();
}

startViewer();
