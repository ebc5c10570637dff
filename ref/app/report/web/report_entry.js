// One entry of the report: its heading, its images, and the panel of evidence beside them.
'use strict';

class EntryPage {
  comparer = new Comparer((pixel) => this.#showPixel(pixel));
  worst = new WorstPixels(this.comparer.stage);

  #details = null;
  #loads = new Latest();

  constructor() {
    byId('main').append(this.comparer.element);
    byId('trace').before(this.worst.element);
  }

  async show(entry) {
    const isLatest = this.#loads.begin();
    byId('main').setAttribute('aria-busy', 'true');
    const details = await loadData(`${entry.folder}/entry.js`).catch((error) => ({ notes: [error.message] }));
    if (!isLatest()) return;
    this.#details = { facts: [], commands: [], previews: [], worst: [], traces: [], ...details };
    this.#showHeading(entry);
    this.#showEvidence();
    this.#showImages(entry.folder);
    this.#showTab('findings');
    byId('main').setAttribute('aria-busy', 'false');
  }

  #showHeading({ name, status, summary }) {
    const { diagnosis, notes } = this.#details;
    fill(byId('heading'),
      el('h2', {}, el('span', { class: `badge ${status}` }, status), el('span', { id: 'name' }, name)),
      el('p', { class: status === 'error' ? 'problem' : 'summary' }, summary),
      diagnosis && el('p', { id: 'answer' }, el('b', {}, diagnosis.verdict), diagnosis.answer),
      notes.map((note) => el('p', { class: 'note' }, note)));
  }

  #showImages(folder) {
    const { frames, layer, previews, worst } = this.#details;
    const figure = ({ file, label }) =>
      el('figure', {}, el('img', { src: `${folder}/${file}`, alt: label }), el('figcaption', {}, label));
    byId('previews').hidden = Boolean(frames);
    fill(byId('previews'), !frames && previews.map(figure));
    if (frames) {
      this.comparer.show(frames, (file) => loadData(`${folder}/${file}`).then(unpackPlane), { layer });
    } else {
      this.comparer.hide();
    }
    this.worst.show(worst);
    if (worst.length > 0) this.comparer.stage.pick(worst[0]);
    else this.#showPixel(null);
  }

  #showEvidence() {
    const { diagnosis, commands, facts } = this.#details;
    const fact = ({ label, text }) => [el('dt', {}, label), el('dd', {}, text)];
    fill(byId('findings'),
      diagnosis?.lines.length && section('Evidence', el('ul', {}, diagnosis.lines.map((line) => el('li', {}, line)))),
      commands.length && section('Commands', commands.map(({ label, text }) => commandBox(label, text))),
      facts.length && section('Facts', el('dl', {}, facts.map(fact))));
  }

  #showTab(chosen) {
    const tabs = Object.entries({ findings: 'Findings', pixel: 'Pixel' });
    for (const [id] of tabs) byId(id).hidden = id !== chosen;
    byId('tabs').hidden = !this.comparer.active && this.#details.worst.length === 0;
    refillButtons(byId('tabs'), tabs.map(([id, label]) =>
      choice(id === chosen, { onclick: () => this.#showTab(id) }, label)));
  }

  #showPixel(pixel) {
    const { worst, traces, inspect, frames } = this.#details;
    this.worst.mark();
    const trace = traces[worst.findIndex((each) => samePixel(each, pixel))];
    this.#showTab('pixel');
    fill(byId('trace'),
      !pixel && el('p', { class: 'quiet' }, 'Click a pixel to keep its values in sight.'),
      pixel && inspect && commandBox('Trace this pixel', `${inspect} --pixel ${pixel.x},${pixel.y}`),
      trace && traceTable(trace, frames));
  }
}
