// The viewer: asks the program that served it for frames and traces, and follows edits to the scene's files.
'use strict';

class ViewPage {
  static pollMilliseconds = 400;

  #address = readAddress();
  #server = new Server();
  #keepAddress = addressKeeper(() =>
    this.#shown && { ...this.#variant, variable: this.#variable, switches: this.#server.switches, place: this.comparer.place });

  comparer = new Comparer(() => this.#trace(), () => this.#keepAddress());
  worst = new WorstPixels(this.comparer.stage);
  faults = new FaultList(this.#address.fault, () => this.#render());
  camera = new CameraControl(this.#address.edits.camera, this.comparer.stage, {
    onMove: () => {
      this.#moving = true;
      this.#sketch();
    },
    onRest: () => {
      this.#moving = false;
      this.#render();
    },
  });

  #uniforms = new UniformEditor(this.#address.edits.uniforms, () => this.#render());
  #source = new SourceView((variable) => this.#watch(variable));
  #graph = new GraphView(() => this.#watch(this.#graph.probe.variable));
  #switches = new SwitchList(this.#address.switches, () => {
    this.#server.switches = this.#switches.text;
    byId('main').setAttribute('aria-busy', 'true');
  });

  #tabs = { source: 'Source', pixel: 'Trace' };
  #firstTab = 'pixel';
  #state = {};
  #scene = { sources: [] };
  #drawnSources = []; // As they last compiled.
  #findings = null;
  #variable = this.#address.variable;
  #wantsVariable = false; // It has been clicked, and is not shown yet.
  #moving = false;
  #shown = null; // { variant, frame }: behind the controls while a frame is being rendered.
  #lastPlace = this.#address.place; // For when no frame is shown.
  #problems = { scene: '', frame: '' };

  // The program draws one frame at a time, so a held key must not queue up renders.
  #render = oneAtATime(() => this.#showFrame());
  #trace = oneAtATime(() => this.#showTrace());
  #sketch = oneAtATime(() => this.#showSketch());
  #find = oneAtATime(() => this.#fetchFindings());

  #go = {
    files: [],
    line: (file, line) => {
      if (this.#graph.has(file)) return this.#go.node({ file, line });
      showTab(this.#tabs, 'source');
      this.#source.goTo(file, line);
    },
    hasGraph: (file) => this.#graph.has(file),
    node: (place) => {
      showTab(this.#tabs, 'graph');
      this.#graph.goTo(place);
    },
    pixel: (pixel) => this.worst.goTo(pixel),
    fault: (name) => this.faults.choose(name),
    declaration: (name) => this.#source.declaration(name),
  };

  constructor() {
    byId('main').append(this.comparer.element);
    byId('tabs').after(this.worst.element);
    this.#server.switches = this.#switches.text;
  }

  async poll() {
    try {
      const state = await this.#server.json('state');
      const changed = (key) => state[key] !== this.#state[key];
      if (['revision', 'saves', 'error'].some(changed))
        this.#showScene(state, ...await Promise.all(['scene', 'materials'].map((route) => this.#server.json(route))));
      this.#report({ scene: state.error && `${state.error}\nShowing the last good scene.` });
    } catch (error) {
      this.#report({ scene: error.message });
      if (this.#server.switches && !(error instanceof Stopped)) this.#dropSwitches(error.message);
    }
    setTimeout(() => this.poll(), ViewPage.pollMilliseconds);
  }

  /** They name a switch that is gone, or make a material that cannot be drawn. */
  #dropSwitches(message) {
    this.#switches.reset(message);
    this.#server.switches = '';
    this.#state = {};
  }

  /** What to ask for. Each request says it in full. */
  get #variant() {
    const uniforms = Object.keys(this.#uniforms.edits).length > 0 ? this.#uniforms.edits : undefined;
    const camera = this.camera.pose;
    return { fault: this.faults.chosen, edits: uniforms || camera ? JSON.stringify({ uniforms, camera }) : '' };
  }

  #report(problems) {
    Object.assign(this.#problems, problems);
    const text = this.#problems.scene || this.#problems.frame;
    if (byId('error').textContent !== text) byId('error').textContent = text; // Or a selection would be lost.
    byId('error').hidden = !text;
  }

  /** A node that the frame shows stays there, though its line has moved. */
  #showMaterials({ materials, graphs }) {
    const showsNode = this.#variable === this.#graph.probe?.variable;
    this.#graph.show({ materials, graphs });
    this.#switches.show(materials);
    if (!showsNode) return false;
    this.#wantsVariable = this.comparer.place.layer === `variable ${this.#variable}` && Boolean(this.#graph.probe);
    this.#variable = this.#graph.probe?.variable ?? '';
    return true;
  }

  #showTabs(hasSource, materials) {
    const hasGraph = materials.length > 0;
    const first = hasGraph ? 'graph' : hasSource ? 'source' : 'pixel';
    document.body.classList.toggle('debugger', first !== 'pixel');
    document.body.classList.toggle('graphing', hasGraph);
    byId('tabs').hidden = first === 'pixel';
    if (first === this.#firstTab) return;
    this.#firstTab = first;
    this.#tabs = { ...(hasGraph && { graph: 'Graph' }), source: 'Source', pixel: 'Trace' };
    byId('graph').hidden = true;
    showTab(this.#tabs, first);
  }

  #showScene(state, scene, unreal) {
    const isNew = state.revision !== this.#state.revision;
    this.#showTabs(scene.sources.length > 0, unreal.materials);
    if (isNew) {
      if (!this.#showMaterials(unreal)) this.#variable = movedVariable(this.#variable, this.#drawnSources, scene.sources);
      this.#drawnSources = scene.sources;
    }
    this.#state = state;
    this.#scene = scene;
    this.#source.show(scene.sources);
    this.#go.files = scene.sources.map(({ name }) => name);
    this.#showErrors(state.error);
    this.#showFindings();
    if (!isNew) return;

    document.title = `${state.name} · groundtruth view`;
    fill(byId('notes'), state.notes.length > 0 && [el('h3', {}, 'Notes'), bullets(state.notes)]);
    this.faults.show(state.faults);
    const isOurs = ({ name }) => unreal.materials.length > 0 && name.startsWith('scene_'); // A translation's own.
    this.#uniforms.show(scene.uniforms.filter((uniform) => !isOurs(uniform)), scene.uniform_tables);
    this.camera.show(scene.camera, scene.up_axis);
    this.#findings = null;
    this.#showFindings();
    this.#render().then(this.#find);
  }

  #showErrors(error) {
    const placed = placedErrors(error, this.#scene.sources);
    this.#source.showRemarks('problem', placed);
    if (placed.length > 0) this.#go.line(placed[0].file, placed[0].line);
  }

  #watch(variable) {
    if (this.#uniforms.focus(variable)) return;
    this.#variable = variable;
    this.#wantsVariable = true;
    this.#render();
  }

  async #showFrame() {
    const [variant, variable] = [this.#variant, this.#variable];
    byId('main').setAttribute('aria-busy', 'true');
    try {
      const plain = variant.fault && this.#state.capture && await this.#server.json('frame', { ...variant, fault: '' });
      const frame = await this.#server.json('frame', { ...variant, variable });
      const place = this.#shown ? this.comparer.place : this.#lastPlace;
      const watched = frame.frames.layers.find(({ style }) => style === 'variable');
      if (watched) watched.name = `variable ${variable}`; // It may be named as a layer is.
      if (watched && variable === this.#graph.probe?.variable) watched.title = watched.label = this.#graph.probe.title;
      const clicked = this.#wantsVariable && variable === this.#variable;
      if (clicked) this.#wantsVariable = false;
      const moved = watched && place.layer?.startsWith('variable '); // Its line, and so its name, may have changed.
      if ((clicked && watched) || moved) place.layer = watched.name;
      this.#shown = { variant, frame };
      this.#showVerdict(frame, variant, plain);
      this.#showFindings();
      this.#source.markVariable(variable);
      const loadPlane = (name) => this.#server.plane({ ...variant, name });
      await this.comparer.show(frame.frames, loadPlane, { layer: frame.verdict?.layer, place });
      this.#showErrors(this.#state.error);
      this.#report({ frame: clicked && !watched ? `The shader writes no variable named ${variable}.` : '' });
      await this.#trace();
    } catch (error) {
      if (!(error instanceof Stopped)) this.#showFailure(error.message);
    }
    byId('main').setAttribute('aria-busy', 'false');
  }

  /** A frame that cannot be drawn leaves nothing of the last one, which would pass for its own. */
  #showFailure(message) {
    if (this.#shown) this.#lastPlace = this.comparer.place;
    this.#shown = null;
    this.comparer.hide();
    this.worst.show([]);
    fill(byId('heading'), badge('error'), el('span', { id: 'name' }, this.#state.name));
    for (const id of ['summary', 'advice', 'diagnosis', 'trace']) fill(byId(id));
    this.#showValues(null);
    this.#showFindings();
    this.#showErrors(message);
    this.#report({ frame: message });
  }

  async #showSketch() {
    try {
      const image = await createImageBitmap(await this.#server.ask('preview', this.#variant, { quiet: true }));
      if (this.#moving) this.comparer.stage.sketch(image);
    } catch (error) {
      this.#report({ frame: error.message });
    }
  }

  #showVerdict(frame, { fault, edits }, plain) {
    const { name, capture, profile } = this.#state;
    const { verdict, captured, frames } = frame;
    const fit = fault && faultFit(frame, plain, this.faults.partners(fault));
    const changes = [faultWords(fault), edits && 'your edits'].filter(Boolean).join(' and ');
    let judged = `${faultWords(fault)} against the correct scene`;
    if (captured) judged = changes ? `${capture} against the scene with ${changes}` : capture;

    let shownBadge = fit ? badge(fit.status, fit.word) : verdict && badge(verdict.name);
    if (!fit && edits && verdict?.name === 'pass') shownBadge = badge('neutral', 'matches your edits');
    fill(byId('heading'), shownBadge, el('span', { id: 'name' }, name), el('span', { id: 'causes' }));
    const undecided = 100 * verdict?.undecided_under_test;
    byId('summary').textContent = [
      verdict && `${judged}: ${counted(verdict.outside)} outside, ${undecided.toFixed(1)}% undecided`,
      `${frames.width} × ${frames.height}`,
      `${profile} profile`,
    ].filter(Boolean).join(' · ');

    const advice = this.faults.find(fault);
    fill(byId('advice'),
      capture && !captured && el('p', { class: 'note' }, 'The camera has moved, so the capture is not shown.'),
      fit && el('p', {}, el('b', { id: 'fit' }, fit.says),
        ` Symptom: ${advice.symptom}.`, fit.fix && ` Fix: ${advice.fix}.`));
    this.worst.show(verdict?.worst ?? []);
  }

  async #fetchFindings() {
    const { revision, capture } = this.#state;
    if (!this.#shown) return;
    if (capture) fill(byId('diagnosis'), el('p', { class: 'quiet', 'aria-busy': 'true' }, 'Diagnosing…'));
    try {
      const findings = await this.#server.json('findings', {}, { quiet: true });
      if (revision !== this.#state.revision) return;
      this.#findings = findings;
      this.faults.rank(findings.diagnosis);
      this.#showFindings();
    } catch (error) {
      fill(byId('diagnosis'), !(error instanceof Stopped) && el('p', { class: 'problem' }, error.message));
    }
  }

  /** They are about the files as saved. A moved camera has other pixels, and no capture. */
  #showFindings() {
    const findings = this.#shown && !this.#state.error ? this.#findings : null;
    const { lint = [], diagnosis } = findings ?? {};
    const placed = this.camera.pose ? lint.map((finding) => ({ ...finding, pixel: null })) : lint;
    fill(byId('lint'), findings && lintList(placed, this.#go));
    this.#source.showRemarks('note', lint.map((each) => ({ ...each, message: `${each.rule}: ${each.message}` })));
    this.#graph.showFindings(lint);
    if (!findings) {
      for (const id of ['diagnosis', 'causes']) if (byId(id)) fill(byId(id));
      return;
    }
    const { frame, variant } = this.#shown;
    const applies = diagnosis && frame.captured;
    const about = { faults: this.faults, worst: frame.verdict?.worst[0] };
    fill(byId('diagnosis'), applies && !variant.fault && diagnosisBox(diagnosis, about, this.#go));
    fill(byId('causes'), applies && !variant.fault && causeNames(diagnosis));
  }

  #showValues(story) {
    this.#source.showValues(story);
    this.#graph.showValues(story);
  }

  async #showTrace() {
    if (!this.#shown) return;
    const pixel = this.comparer.stage.picked;
    this.worst.mark();
    if (!pixel) {
      fill(byId('trace'), el('p', { class: 'quiet' }, 'Click a pixel to see every value behind it.'));
      this.#showValues(null);
      return;
    }
    try {
      const { variant, frame } = this.#shown;
      const story = await this.#server.json('trace', { ...variant, ...pixel });
      const context = { frames: frame.frames, layerNames: this.#scene.layer_names, showLine: this.#go.line };
      fill(byId('trace'), traceTable(story, context));
      this.#showValues(story);
    } catch (error) {
      fill(byId('trace'), el('p', { class: 'problem' }, error.message));
      this.#showValues(null);
    }
  }
}

function startViewer() {
  const page = new ViewPage();
  const { faults, camera } = page;
  installShortcuts([
    { shown: 'j k', does: 'Next or previous fault', keys: { j: () => faults.step(1), k: () => faults.step(-1) } },
    { shown: 'c', does: 'Drag and scroll move the camera, or the picture', keys: { c: () => camera.toggle() } },
    ...comparerShortcuts(page.comparer, page.worst),
  ]);
  addEventListener('hashchange', () => location.reload()); // Only the reader's own changes raise it.
  page.poll();
}

startViewer();
