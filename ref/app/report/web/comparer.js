// The image panel of both pages: a choice of layer and of view, the stage, and the readout.
//
// It shows "frames": { width, height, labels: { expected, actual }, ranged, layers }. A layer has a name,
// perhaps a style, a label, a title and a count of `failing` pixels, and any of the sides expected, actual, outside,
// undecided, low and high. If the frames are `ranged`, low and high are cheap, and the readout always gives them.
// A side is { channels, planes, srgb, codes }, where planes name the channels' values for `loadPlane`.
'use strict';

const comparing = (layer) => Boolean(layer.expected && layer.actual);

const views = [
  { id: 'expected', possible: (layer) => layer.expected },
  { id: 'actual', possible: (layer) => layer.actual },
  { id: 'wipe', label: 'Wipe', possible: comparing },
  { id: 'flicker', label: 'Flicker', possible: comparing },
  { id: 'difference', label: 'Difference', possible: comparing, heat: true },
  { id: 'bounds', label: 'Bounds’ width', possible: (layer) => layer.low, heat: true },
];

/** The width shown as white. For colours and normals it is where `check` calls a pixel undecided. */
function wideBounds(layer, expected) {
  if (layer.kind === 'direction') return 2 * Math.sin(Math.PI / 18);
  if (layer.kind === 'distance') return largestMagnitude(expected) / 1000 || 1;
  return (layer.style === 'variable' ? largestMagnitude(expected) || 1 : 1) * (32 / 255);
}

class Comparer {
  #frames = null;
  #loadPlane = null;
  #layer = null;
  #wantedLayer = null; // It outlasts frames that lack it.
  #wantedView = 'wipe';
  #outline = true;
  #stops = { picture: 0, heat: 0 };
  #loaded = new Map(); // Promises of the current layer's sides. Other layers' are let go.
  #shown = { rows: [] };
  #hovered = null;
  #updates = new Latest();

  #layerRow = el('div', { class: 'layers', role: 'group', 'aria-label': 'Layer' });
  #viewRow = el('div', { class: 'views', role: 'group', 'aria-label': 'View' });
  #outlineButton = choice(true, { class: 'outline', onclick: () => this.toggleOutline() }, 'Marks');
  #gain = el('input', { type: 'range', min: -4, max: 10, value: 0, oninput: () => this.brighten(0) });
  #gainText = el('output');
  #zoomButton = el('button', { type: 'button', class: 'zoom', title: 'Fit (0)', onclick: () => this.stage.fit() });
  #readout = el('div', { class: 'readout scrolls', tabindex: 0 });
  #legend = el('div', { class: 'legend' });

  /** `onMove` is called whenever `place` may have changed. */
  constructor(onPick, onMove = () => {}) {
    this.stage = new Stage({
      onHover: (pixel) => this.#read(pixel),
      onPick: (pixel) => {
        this.#read(null);
        onPick(pixel);
      },
      onDraw: () => {
        this.#zoomButton.textContent = `${Math.round(this.stage.viewport.zoom * 100)}%`;
        onMove();
      },
    });
    this.stage.element.append(this.#zoomButton);
    const gain = el('label', { class: 'gain' }, 'Gain', this.#gain, this.#gainText);
    this.element = el('div', { class: 'comparer', hidden: true },
      this.#layerRow,
      el('div', { class: 'tools' }, this.#viewRow, this.#outlineButton, gain),
      this.stage.element,
      el('div', { class: 'strip' }, this.#readout, this.#legend));
  }

  /** What the reader has chosen to look at. */
  get place() {
    return { layer: this.#wantedLayer, view: this.#wantedView, ...this.stage.place };
  }

  /** Goes to `place` as far as it can. `layer` is the one to show if that names none. */
  show(frames, loadPlane, { layer, place } = {}) {
    const sameSize = frames.width === this.#frames?.width && frames.height === this.#frames?.height;
    if (!place || !sameSize) {
      this.#shown = { rows: [] };
      this.#hovered = null;
      this.stage.reset(frames.width, frames.height, place);
    }
    this.#wantedLayer = place?.layer;
    this.#wantedView = place?.view ?? this.#wantedView;
    const names = [this.#wantedLayer, layer, 'lit', 'albedo'];
    const wanted = names.map((name) => frames.layers.find((each) => each.name === name)).find(Boolean);
    this.#frames = frames;
    this.#loadPlane = loadPlane;
    this.element.hidden = false;
    return this.#showLayer(wanted ?? frames.layers[0]);
  }

  hide() {
    this.#updates.begin();
    this.#frames = null;
    this.#shown = { rows: [] };
    this.element.hidden = true;
    this.element.setAttribute('aria-busy', 'false');
    this.stage.show([]);
  }

  get active() {
    return this.#frames !== null;
  }

  stepLayer(step) {
    const { layers } = this.#frames;
    this.#chooseLayer(layers.at((layers.indexOf(this.#layer) + step) % layers.length));
  }

  chooseView(id) {
    if (!views.find((view) => view.id === id).possible(this.#layer)) return;
    this.#wantedView = id;
    this.#update();
  }

  toggleOutline() {
    this.#outline = !this.#outline;
    this.#update();
  }

  brighten(stops) {
    this.#gain.value = Number(this.#gain.value) + stops;
    this.#stops[this.#view.heat ? 'heat' : 'picture'] = Number(this.#gain.value);
    this.#update();
  }

  get #view() {
    const possible = views.filter((view) => view.possible(this.#layer));
    return possible.find((view) => view.id === this.#wantedView) ?? possible[0];
  }

  get #stopsNow() {
    return this.#stops[this.#view.heat ? 'heat' : 'picture'];
  }

  #chooseLayer(layer) {
    this.#wantedLayer = layer.name;
    this.#showLayer(layer);
  }

  #showLayer(layer) {
    this.#layer = layer;
    this.#loaded = new Map();
    return this.#update();
  }

  /** Undefined if the layer lacks the side. */
  #side(role) {
    const side = this.#layer[role];
    if (side && !this.#loaded.has(role)) {
      const planes = Promise.all(side.planes.map(this.#loadPlane));
      this.#loaded.set(role, planes.then((values) => ({ ...side, values })));
    }
    return this.#loaded.get(role);
  }

  async #update() {
    const isLatest = this.#updates.begin();
    this.#showControls();
    this.element.setAttribute('aria-busy', 'true');
    try {
      const ranged = this.#frames.ranged || this.#view.id === 'bounds';
      const roles = ['expected', 'actual', 'outside', 'undecided', ...(ranged ? ['low', 'high'] : [])];
      const sides = await Promise.all(roles.map(async (role) => [role, await this.#side(role)]));
      if (isLatest()) this.#present(Object.fromEntries(sides));
    } catch (error) {
      if (!isLatest()) return;
      this.#shown = { rows: [] };
      this.stage.show([]);
      fill(this.#readout, el('p', { class: 'problem', role: 'alert' }, error.message));
    } finally {
      if (isLatest()) this.element.setAttribute('aria-busy', 'false');
    }
  }

  #showControls() {
    const { layers, labels } = this.#frames;
    refillButtons(this.#layerRow, layers.map((layer) =>
      choice(layer === this.#layer, { 'data-layer': layer.name, onclick: () => this.#chooseLayer(layer) },
        layer.title ?? layer.name,
        layer.failing > 0 && el('b', { class: 'failing', title: 'Failing pixels' }, counted(layer.failing)))));

    refillButtons(this.#viewRow, views.filter((view) => layers.some(view.possible)).map((view) =>
      choice(view === this.#view, {
        'data-view': view.id,
        title: `Key ${views.indexOf(view) + 1}`,
        disabled: !view.possible(this.#layer),
        onclick: () => this.chooseView(view.id),
      }, view.label ?? labels[view.id])));

    this.#outlineButton.hidden = !layers.some((layer) => layer.outside || layer.undecided);
    this.#outlineButton.setAttribute('aria-pressed', this.#outline);
    this.#gain.value = this.#stopsNow;
    this.#gainText.value = `×${2 ** this.#stopsNow}`;
  }

  #present({ expected, actual, outside, undecided, low, high }) {
    const { width, height, labels } = this.#frames;
    const view = this.#view;
    const gain = 2 ** this.#stopsNow;
    const pair = [
      { label: this.#layer.label ?? labels.expected, side: expected },
      { label: labels.actual, side: actual },
    ];
    const difference = { label: 'Difference', side: expected && actual && subtract(expected, actual) };
    const range = [{ label: 'Allowed from', side: low }, { label: 'Allowed up to', side: high }];
    let rows = [...pair, difference, ...range].filter(({ side }) => side);

    let pictures = { expected: [pair[0]], actual: [pair[1]], difference: [difference] }[view.id] ?? pair;
    let style = layerStyle(this.#layer, expected ?? actual, gain);
    if (view.id === 'difference') {
      style = heatStyle((largestMagnitude(difference.side) || 1) / gain);
    } else if (view.id === 'bounds') {
      pictures = [{ label: view.label, side: subtract(low, high) }];
      rows = [range[0], pair[actual ? 1 : 0], range[1]];
      style = heatStyle(wideBounds(this.#layer, expected ?? actual) / gain);
    }

    const marks = [[undecided, markKinds.undecided], [outside, markKinds.failing]]
      .filter(([side]) => side)
      .map(([side, kind]) => new PixelMarks(side.values[0], width, height, kind));
    this.stage.show(pictures.map((each) => ({ ...each, canvas: paint(width, height, each.side, style) })), {
      flicker: view.id === 'flicker',
      marks: this.#outline ? marks : [],
    });
    const finite = pictures.every(({ side }) => side.values.every((plane) => plane.every(Number.isFinite)));
    fill(this.#legend,
      legendOf(style.legend),
      !finite && legendOf({ keys: [['NaN or infinite', notFiniteColour]] }),
      this.#outline && marks.map(({ kind }) => markKey(kind)));
    this.#readout.style.setProperty('--rows', rows.length + 1);
    this.#shown = { rows, marks };
    this.#read(this.#hovered);
  }

  /** The readout follows the pointer, and rests on the picked pixel. */
  #read(hovered) {
    this.#hovered = hovered;
    const { rows, marks } = this.#shown;
    if (rows.length === 0) return;
    const at = hovered ?? this.stage.picked;
    const mark = at && marks.findLast((each) => each.has(at.x, at.y))?.kind;
    const pixel = at && { ...at, index: at.y * this.#frames.width + at.x, mark };
    fill(this.#readout, pixelReadout(rows, pixel));
  }
}
