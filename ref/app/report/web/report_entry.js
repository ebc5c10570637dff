// One entry of the report: its heading, its images, and the panel of evidence beside them.
'use strict';

function figure(folder, { file, label }) {
  return el('figure', {}, el('img', { src: `${folder}/${file}`, alt: label }), el('figcaption', {}, label));
}

/** `runs` are lengths along an image's rows: outside, inside, outside, ... */
function runsHold(runs, index) {
  let end = 0;
  return runs.findIndex((length) => (end += length) > index) % 2 === 1;
}

/** The draws of a frame that touched a pixel, the last first. */
function drawsAt(links, index) {
  const items = links.filter(({ runs }) => runsHold(runs, index)).reverse().map(({ label, entry }) =>
    el('li', {}, el('a', { href: `#${new URLSearchParams({ name: entry })}` }, label)));
  return section('Draws that changed this pixel, the last first',
    items.length > 0 ? el('ul', { class: 'draws' }, items) : el('p', { class: 'quiet' }, 'None.'));
}

class EntryPage {
  #keepAddress = addressKeeper(() => this.comparer.active && byId('main').ariaBusy !== 'true'
    && { name: this.#entry.name, pair: this.#pair, place: this.comparer.place });

  comparer = new Comparer((pixel) => this.#showPixel(pixel), this.#keepAddress);
  worst = new WorstPixels(this.comparer.stage);

  #graph = new GraphChanges();
  #entry = null;
  #details = null;
  #pair = null; // "golden" while that is shown in place of the capture.
  #loads = new Latest();
  #go = { pixel: (pixel) => this.worst.goTo(pixel) };

  constructor() {
    byId('graph').before(this.comparer.element);
    byId('trace').before(this.worst.element);
  }

  /** An entry with no folder is words alone, and needs no status. `pair` and `place` are as in the address. */
  async show(entry, { pair, place }) {
    const isLatest = this.#loads.begin();
    byId('main').setAttribute('aria-busy', 'true');
    const unread = (error) => ({ problem: error.message });
    const details = entry.folder && await loadData(`${entry.folder}/entry.js`).catch(unread);
    if (!isLatest()) return;
    this.#details = {
      notes: [], facts: [], changes: [], commands: [], previews: [], worst: [], traces: [], ...details,
    };
    this.#entry = entry;
    this.#showHeading(entry);
    this.#showEvidence();
    this.#showImages(pair, place);
    this.#graph.show(this.#details.graph);
    this.#showTab('findings');
    byId('main').setAttribute('aria-busy', 'false');
  }

  #showHeading({ name, status, label, summary }) {
    const { diagnosis, problem, golden } = this.#details;
    fill(byId('heading'),
      el('h2', {}, status && badge(status, label), el('span', { id: 'name' }, name),
        diagnosis && causeNames(diagnosis)),
      el('p', { class: status === 'error' ? 'problem' : 'summary' }, summary),
      problem && el('p', { class: 'problem' }, problem),
      diagnosis && diagnosisAnswer(diagnosis, this.#go),
      golden && el('div', { id: 'pairs', class: 'views', role: 'group', 'aria-label': 'Comparison' }));
  }

  /** The images, their worst pixels and the traces of those. */
  get #shown() {
    return this.#pair ? { previews: [], traces: [], ...this.#details.golden } : this.#details;
  }

  #showImages(pair, place) {
    const { folder } = this.#entry;
    this.#pair = this.#details.golden && pair === 'golden' ? pair : null;
    if (this.#details.golden) {
      refillButtons(byId('pairs'), [[null, 'The capture'], ['golden', 'The golden']].map(([id, label]) =>
        choice(id === this.#pair, { 'data-pair': id ?? 'capture', onclick: () => this.#showImages(id, {}) }, label)));
    }
    const { frames, layer, previews, worst } = this.#shown;
    const placed = Object.values(place).some(Boolean);
    this.comparer.hide();
    byId('previews').hidden = Boolean(frames);
    fill(byId('previews'), !frames && previews.map((preview) => figure(folder, preview)));
    const loadPlane = (file) => loadData(`${folder}/${file}`).then(unpackPlane);
    if (frames) this.comparer.show(frames, loadPlane, { layer, place: placed ? place : undefined });
    this.worst.show(worst);
    if (frames && placed) this.#showPixel(this.comparer.stage.picked);
    else if (worst.length > 0) this.comparer.stage.pick(worst[0]);
    else this.#showPixel(null);
  }

  #showEvidence() {
    const { diagnosis, notes, commands, facts, changes, graph } = this.#details;
    const fact = ({ label, text }) => [el('dt', {}, label), el('dd', {}, text)];
    const change = ({ label, text }) => {
      const node = Object.keys(graph?.states ?? {}).find((name) => label === name || label.endsWith(`(${name})`));
      if (!node) return fact({ label, text });
      return [el('dt', { 'data-node': node }, link(label, () => this.#graph.goTo(node))), el('dd', {}, text)];
    };
    fill(byId('findings'),
      changes.length && section('Changes', el('dl', { class: 'changes' }, changes.map(change))),
      diagnosis?.lines.length && section('Evidence', diagnosisEvidence(diagnosis, this.#go)),
      notes.length && section('Notes', el('div', { class: 'notes' }, bullets(notes))),
      commands.length && section('Commands', commands.map(({ label, text }) => commandBox(label, text))),
      facts.length && section('Facts', el('dl', {}, facts.map(fact))));
  }

  #showTab(chosen) {
    showTab({ findings: 'Findings', pixel: 'Pixel' }, chosen);
    byId('tabs').hidden = !this.comparer.active && this.#details.worst.length === 0;
  }

  #showPixel(pixel) {
    const { inspect, layerNames, links } = this.#details;
    const { worst, traces, frames } = this.#shown;
    this.worst.mark();
    const trace = traces[worst.findIndex((each) => samePixel(each, pixel))];
    this.#showTab('pixel');
    fill(byId('trace'),
      !pixel && el('p', { class: 'quiet' }, 'Click a pixel to keep its values in sight.'),
      pixel && links && drawsAt(links, pixel.y * frames.width + pixel.x),
      pixel && inspect && commandBox('Trace this pixel', `${inspect} --pixel ${pixel.x},${pixel.y}`),
      trace && traceTable(trace, { frames, layerNames }));
  }
}
