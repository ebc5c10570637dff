// One entry of the report: its heading, its images, and the panel of evidence beside them.
'use strict';

function figure(folder, { file, label }) {
  return el('figure', {}, el('img', { src: `${folder}/${file}`, alt: label }), el('figcaption', {}, label));
}

class EntryPage {
  comparer = new Comparer((pixel) => this.#showPixel(pixel));
  worst = new WorstPixels(this.comparer.stage);

  #details = null;
  #loads = new Latest();
  #go = { pixel: (pixel) => this.worst.goTo(pixel) };

  constructor() {
    byId('main').append(this.comparer.element);
    byId('trace').before(this.worst.element);
  }

  /** An entry with no folder is words alone, and needs no status. */
  async show(entry) {
    const isLatest = this.#loads.begin();
    byId('main').setAttribute('aria-busy', 'true');
    const unread = (error) => ({ problem: error.message });
    const details = entry.folder && await loadData(`${entry.folder}/entry.js`).catch(unread);
    if (!isLatest()) return;
    this.#details = {
      notes: [], facts: [], changes: [], commands: [], previews: [], also: [], worst: [], traces: [], ...details,
    };
    this.#showHeading(entry);
    this.#showEvidence(entry.folder);
    this.#showImages(entry.folder);
    this.#showTab('findings');
    byId('main').setAttribute('aria-busy', 'false');
  }

  #showHeading({ name, status, label, summary }) {
    const { diagnosis, problem } = this.#details;
    fill(byId('heading'),
      el('h2', {}, status && badge(status, label), el('span', { id: 'name' }, name),
        diagnosis && causeNames(diagnosis)),
      el('p', { class: status === 'error' ? 'problem' : 'summary' }, summary),
      problem && el('p', { class: 'problem' }, problem),
      diagnosis && diagnosisAnswer(diagnosis, this.#go));
  }

  #showImages(folder) {
    const { frames, layer, previews, worst } = this.#details;
    byId('previews').hidden = Boolean(frames);
    fill(byId('previews'), !frames && previews.map((preview) => figure(folder, preview)));
    if (frames) {
      this.comparer.show(frames, (file) => loadData(`${folder}/${file}`).then(unpackPlane), { layer });
    } else {
      this.comparer.hide();
    }
    this.worst.show(worst);
    if (worst.length > 0) this.comparer.stage.pick(worst[0]);
    else this.#showPixel(null);
  }

  #showEvidence(folder) {
    const { diagnosis, notes, also, commands, facts, changes } = this.#details;
    const fact = ({ label, text }) => [el('dt', {}, label), el('dd', {}, text)];
    fill(byId('findings'),
      changes.length && section('Changes', el('dl', { class: 'changes' }, changes.map(fact))),
      diagnosis?.lines.length && section('Evidence', diagnosisEvidence(diagnosis, this.#go)),
      notes.length && section('Notes', el('div', { class: 'notes' }, bullets(notes))),
      also.length && section('The golden has changed too', also.map((preview) => figure(folder, preview))),
      commands.length && section('Commands', commands.map(({ label, text }) => commandBox(label, text))),
      facts.length && section('Facts', el('dl', {}, facts.map(fact))));
  }

  #showTab(chosen) {
    showTab({ findings: 'Findings', pixel: 'Pixel' }, chosen);
    byId('tabs').hidden = !this.comparer.active && this.#details.worst.length === 0;
  }

  #showPixel(pixel) {
    const { worst, traces, inspect, frames, layerNames } = this.#details;
    this.worst.mark();
    const trace = traces[worst.findIndex((each) => samePixel(each, pixel))];
    this.#showTab('pixel');
    fill(byId('trace'),
      !pixel && el('p', { class: 'quiet' }, 'Click a pixel to keep its values in sight.'),
      pixel && inspect && commandBox('Trace this pixel', `${inspect} --pixel ${pixel.x},${pixel.y}`),
      trace && traceTable(trace, { frames, layerNames }));
  }
}
