// Draws a material graph at the editor's own positions. report/graph_json.hpp describes a graph.
// Wires are placed from the sizes here, so no node has to be measured.
'use strict';

const nodeSizes = { title: 24, row: 18, letter: 7.2, least: 96, most: 248, reroute: 14 };

function svg(tag, attributes) {
  const element = document.createElementNS('http://www.w3.org/2000/svg', tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  return element;
}

/** By name, each node with its outputs in use and its size. */
function laidOut(nodes) {
  const boxes = new Map(nodes.map((node) => [node.name, { ...node, outputs: [] }]));
  for (const { from, output, order } of nodes.flatMap((node) => node.inputs)) {
    const outputs = boxes.get(from)?.outputs;
    if (outputs && !outputs.some(({ label }) => label === output)) outputs.push({ label: output, order });
  }
  for (const box of boxes.values()) {
    box.outputs.sort((a, b) => a.order - b.order);
    box.rows = [...new Set(box.inputs.filter(({ hidden }) => !hidden).map(({ label }) => label))];
    const longest = (labels) => Math.max(0, ...labels.map((label) => label.length));
    const letters = Math.max(box.title.length + (box.calls ? 6 : 0),
      longest(box.rows) + longest(box.outputs.map(({ label }) => label)) + 1);
    const isDot = box.kind === 'reroute';
    box.width = isDot ? nodeSizes.reroute : clamp(letters * nodeSizes.letter + 20, nodeSizes.least, nodeSizes.most);
    box.height = isDot ? nodeSizes.reroute : nodeSizes.title + nodeSizes.row * Math.max(box.rows.length, box.outputs.length, 1) + 4;
  }
  return boxes;
}

function pinHeight(box, row) {
  return box.y + (box.kind === 'reroute' ? box.height / 2 : nodeSizes.title + nodeSizes.row * (row + 0.5));
}

function wirePath(source, target, { label, output }) {
  const [x0, y0] = [source.x + source.width, pinHeight(source, source.outputs.findIndex((each) => each.label === output))];
  const [x1, y1] = [target.x, pinHeight(target, target.rows.indexOf(label))];
  const reach = clamp(Math.abs(x1 - x0) / 2, 24, 240);
  return `M${x0} ${y0}C${x0 + reach} ${y0} ${x1 - reach} ${y1} ${x1} ${y1}`;
}

function placed(element, { x, y, width, height }) {
  Object.assign(element.style, { left: `${x}px`, top: `${y}px`, width: `${width}px`, height: `${height}px` });
  return element;
}

/** `kinds` gives the words for each class of wire. */
function wireLegend(kinds) {
  return el('div', { class: 'legend' }, Object.entries(kinds).map(([kind, words]) =>
    el('span', {}, el('i', { class: `stroke ${kind}` }), words)));
}

class GraphCanvas {
  #boxes = new Map();
  #elements = new Map();
  #comments = [];
  #camera = null; // { x, y, zoom }: the point in the middle. Null fits the whole graph.
  #dragged = false;
  #handlers;

  #plane = el('div', { class: 'plane' });
  #zoom = el('button', { type: 'button', class: 'zoom', title: 'Fit the graph', onclick: () => this.look(null) });
  element = el('div', { class: 'graph', role: 'group', 'aria-label': 'Graph' }, this.#plane, this.#zoom);

  /** `handlers` has onChoose(name) and perhaps onOpen(name), for a call of a function. */
  constructor(handlers) {
    this.#handlers = handlers;
    this.element.addEventListener('pointerdown', (event) => this.#drag(event));
    this.element.addEventListener('wheel', (event) => this.#wheel(event), { passive: false });
    this.element.addEventListener('click', (event) => this.#dragged && event.detail > 0 && event.stopPropagation(), true);
    new ResizeObserver(() => this.#move()).observe(this.element);
  }

  /** `style` has node(node) and wire(node, input), which give classes. */
  show({ nodes, comments }, style) {
    this.#boxes = laidOut(nodes);
    this.#comments = comments;
    const wires = svg('svg', { class: 'wires' });
    this.#elements.clear();
    for (const box of this.#boxes.values()) {
      for (const input of box.inputs.filter(({ from, hidden }) => !hidden && this.#boxes.has(from))) {
        const d = wirePath(this.#boxes.get(input.from), box, input);
        wires.append(svg('path', { d, class: style.wire(box, input), 'data-to': box.name, 'data-pin': input.label }));
      }
      this.#elements.set(box.name, this.#node(box, style.node(box)));
    }
    fill(this.#plane, comments.map((comment) => placed(el('div', { class: 'box' }, comment.text), comment)), wires);
    for (const element of this.#elements.values()) this.#plane.append(element);
    this.#move();
  }

  /** `footer(node)` gives what hangs under each node. */
  annotate(footer) {
    for (const [name, element] of this.#elements) fill(element.lastChild, footer(this.#boxes.get(name)));
  }

  mark(className, isMarked) {
    for (const [name, element] of this.#elements) element.classList.toggle(className, isMarked(name));
  }

  get camera() {
    return this.#camera;
  }

  look(camera) {
    this.#camera = camera;
    this.#move();
  }

  /** Near enough to read, with as many of the nodes in sight as that allows. The first always is. */
  goTo(...names) {
    const boxes = names.flatMap((name) => this.#boxes.get(name) ?? []);
    if (boxes.length === 0) return this.look(null);
    const all = this.#around(boxes);
    this.look(all.zoom >= 0.7 ? { ...all, zoom: Math.min(all.zoom, 0.9) } : this.#withInputsOf(boxes[0]));
  }

  /** Wires come from the left, so that is where the room is. */
  #withInputsOf({ x, y, width, height }) {
    const zoom = 0.7;
    const room = Math.max(this.element.clientWidth / zoom - width, 0);
    return { x: x + width / 2 - room / 4, y: y + height / 2, zoom };
  }

  #node(box, classes) {
    const { name, title, calls, kind, rows, outputs } = box;
    const { onChoose, onOpen } = this.#handlers;
    const opens = calls && onOpen;
    const column = (labels) => el('div', {}, labels.map((label) => el('span', {}, label)));
    const reveal = ({ target }) => target.matches(':focus-visible') && this.goTo(name);
    return placed(el('div', { class: `node ${kind} ${classes}`, 'data-node': name, onfocusin: reveal },
      el('button', {
        type: 'button', class: 'body', title: `${title}\n${name}`, 'aria-label': title,
        onclick: () => onChoose(name), ondblclick: () => opens && onOpen(name),
      }, kind !== 'reroute' && [el('b', {}, title), column(rows), column(outputs.map(({ label }) => label))]),
      opens && el('button', { type: 'button', class: 'open', 'aria-label': `Open ${title}`, onclick: () => onOpen(name) }, 'open'),
      el('div', { class: 'footer' })), box);
  }

  #around(boxes) {
    const span = (start, size) => boxes.reduce(([low, high], box) =>
      [Math.min(low, box[start] - 40), Math.max(high, box[start] + box[size] + 60)], [Infinity, -Infinity]);
    const [[left, right], [top, bottom]] = [span('x', 'width'), span('y', 'height')];
    const zoom = Math.min(this.element.clientWidth / (right - left), this.element.clientHeight / (bottom - top), 1);
    return boxes.length > 0 ? { x: (left + right) / 2, y: (top + bottom) / 2, zoom } : { x: 0, y: 0, zoom: 1 };
  }

  get #view() {
    return this.#camera ?? this.#around([...this.#boxes.values(), ...this.#comments]);
  }

  #move() {
    const { x, y, zoom } = this.#view;
    const { clientWidth, clientHeight } = this.element;
    this.#plane.style.transform = `translate(${clientWidth / 2 - x * zoom}px, ${clientHeight / 2 - y * zoom}px) scale(${zoom})`;
    this.#plane.style.setProperty('--hair', `${Math.max(1, 0.7 / (zoom || 1))}px`);
    this.#zoom.textContent = `${Math.round(100 * zoom)}%`;
  }

  #drag(down) {
    const { x, y, zoom } = this.#view;
    const ended = new AbortController();
    this.#dragged = false;
    addEventListener('pointermove', (event) => {
      const [dx, dy] = [event.clientX - down.clientX, event.clientY - down.clientY];
      this.#dragged ||= Math.hypot(dx, dy) > 4;
      if (this.#dragged) this.look({ x: x - dx / zoom, y: y - dy / zoom, zoom });
    }, { signal: ended.signal });
    for (const end of ['pointerup', 'pointercancel']) addEventListener(end, () => ended.abort(), { signal: ended.signal });
  }

  /** The point under the pointer stays there. */
  #wheel(event) {
    event.preventDefault();
    const { x, y, zoom } = this.#view;
    const box = this.element.getBoundingClientRect();
    const next = clamp(zoom * 2 ** (-event.deltaY / (event.deltaMode === 0 ? 400 : 12)), 0.02, 2);
    const shift = 1 / zoom - 1 / next;
    this.look({
      x: x + (event.clientX - box.x - box.width / 2) * shift,
      y: y + (event.clientY - box.y - box.height / 2) * shift,
      zoom: next,
    });
  }
}
