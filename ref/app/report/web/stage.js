// The canvas: one picture, or two under a wipe or a flicker, with pan, zoom and a picked pixel.
// A picture is { label, canvas, side }.
'use strict';

class Stage {
  static flickerMilliseconds = 450;

  viewport = new Viewport();
  picked = null;

  /** If set, it gets drag(dx, dy, event) in shares of the stage's height, zoom(factor) and release(). */
  steering = null;

  #events;
  #pictures = [];
  #marks = [];
  #sketch = null;
  #wipe = 0.5;
  #flicker = null;
  #turn = 0;
  #drawPending = false;

  #canvas = el('canvas', { tabindex: 0, role: 'img', 'aria-label': 'Image. Arrow keys pick a pixel.' });
  #tags = [el('span', { class: 'tag' }), el('span', { class: 'tag second' })];
  #handle = el('div', { class: 'wipe', role: 'slider', tabindex: 0, 'aria-label': 'Wipe', hidden: true });
  element = el('div', { class: 'stage' }, this.#canvas, this.#handle, this.#tags);

  /** `events` has onHover(pixel or null), onPick(pixel) and onDraw(). */
  constructor(events) {
    this.#events = events;
    this.#listenToCanvas();
    this.#listenToHandle();
    new ResizeObserver(([{ contentRect }]) => {
      if (contentRect.width === 0 || contentRect.height === 0) return;
      this.viewport.resize(contentRect.width, contentRect.height);
      this.#draw();
    }).observe(this.element);
  }

  /** What `reset` takes. It has no zoom while the image is fitted. */
  get place() {
    const { image, fitted, zoom, middle } = this.viewport;
    return { size: image, pixel: this.picked, ...(!fitted && { zoom, middle }) };
  }

  /** A place in an image of another size is scaled, so that it shows the same things. */
  reset(width, height, { size = { width, height }, pixel, zoom, middle } = {}) {
    const { viewport } = this;
    const scaled = ({ x, y }, round = (value) => value) => ({
      x: clamp(round(((x + 0.5) * width) / size.width - 0.5), 0, width - 1),
      y: clamp(round(((y + 0.5) * height) / size.height - 0.5), 0, height - 1),
    });
    viewport.image = { width, height };
    this.picked = pixel ? scaled(pixel, Math.round) : null;
    viewport.fit();
    if (zoom > 0 && middle) {
      viewport.zoom = Math.min((zoom * size.width) / width, Viewport.maxZoom);
      viewport.centre(scaled(middle));
    }
    this.show([]);
  }

  /** A rough picture stands in for the others until the next `show`. */
  sketch(image) {
    this.#sketch = { label: 'Preview', canvas: image };
    this.#redraw();
  }

  /** Two pictures are wiped unless `flicker` is set. `marks` are drawn over them. */
  show(pictures, { flicker = false, marks = [] } = {}) {
    this.#pictures = pictures;
    this.#marks = marks;
    this.#sketch = null;
    this.#turn = 0;
    clearInterval(this.#flicker);
    this.#flicker = flicker ? setInterval(() => this.#nextTurn(), Stage.flickerMilliseconds) : null;
    this.#draw();
  }

  fit() {
    this.viewport.fit();
    this.#redraw();
  }

  /** About the picked pixel, if it is in sight. */
  zoomBy(factor) {
    const { viewport, picked } = this;
    const middle = { x: viewport.screen.width / 2, y: viewport.screen.height / 2 };
    viewport.zoomAbout(picked && viewport.shows(picked) ? viewport.middleOf(picked) : middle, factor);
    this.#redraw();
  }

  pick(pixel, { zoom } = {}) {
    this.picked = pixel;
    if (zoom) this.viewport.zoom = Math.max(this.viewport.zoom, zoom);
    if (zoom || !this.viewport.shows(pixel)) this.viewport.centre(pixel);
    this.#redraw();
    this.#events.onPick(pixel);
  }

  /** Moves the picked pixel; the first step picks the one in the middle of the screen. */
  step(dx, dy) {
    const { image, screen } = this.viewport;
    if (!this.picked) {
      this.pick(this.viewport.pixelAt({ x: screen.width / 2, y: screen.height / 2 }) ?? { x: 0, y: 0 });
      return;
    }
    const { x, y } = this.picked;
    this.pick({ x: clamp(x + dx, 0, image.width - 1), y: clamp(y + dy, 0, image.height - 1) });
  }

  #nextTurn() {
    this.#turn = 1 - this.#turn;
    this.#redraw();
  }

  #pointOf(event) {
    const box = this.element.getBoundingClientRect();
    return { x: event.clientX - box.left, y: event.clientY - box.top };
  }

  #listenToCanvas() {
    const canvas = this.#canvas;
    let press = null;
    canvas.addEventListener('pointerdown', (event) => {
      if (event.button > 1 && !this.steering) return;
      canvas.setPointerCapture(event.pointerId);
      press = { last: this.#pointOf(event), dragged: false };
    });
    canvas.addEventListener('pointermove', (event) => {
      const point = this.#pointOf(event);
      if (press && (press.dragged || Math.hypot(point.x - press.last.x, point.y - press.last.y) > 3)) {
        const [dx, dy] = [point.x - press.last.x, point.y - press.last.y];
        const { height } = this.viewport.screen;
        if (this.steering) this.steering.drag(dx / height, dy / height, event);
        else this.viewport.pan(dx, dy);
        press = { last: point, dragged: true };
        this.#redraw();
      }
      this.#events.onHover(this.viewport.pixelAt(point));
    });
    canvas.addEventListener('pointerup', (event) => {
      const pixel = this.viewport.pixelAt(this.#pointOf(event));
      if (press && !press.dragged && pixel) this.pick(pixel);
    });
    canvas.addEventListener('lostpointercapture', () => {
      if (press?.dragged) this.steering?.release();
      press = null;
    });
    canvas.addEventListener('contextmenu', (event) => this.steering && event.preventDefault());
    canvas.addEventListener('pointerleave', () => this.#events.onHover(null));
    canvas.addEventListener('wheel', (event) => {
      event.preventDefault();
      const factor = 2 ** clamp(-event.deltaY / 240, -1, 1);
      if (this.steering) this.steering.zoom(factor);
      else this.viewport.zoomAbout(this.#pointOf(event), factor);
      this.#redraw();
    }, { passive: false });
  }

  #listenToHandle() {
    const handle = this.#handle;
    const moveTo = (share) => {
      this.#wipe = clamp(share, 0, 1);
      this.#redraw();
    };
    handle.addEventListener('pointerdown', (event) => handle.setPointerCapture(event.pointerId));
    handle.addEventListener('pointermove', (event) => {
      if (handle.hasPointerCapture(event.pointerId)) moveTo(this.#pointOf(event).x / this.viewport.screen.width);
    });
    handle.addEventListener('keydown', (event) => {
      const direction = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
      if (!direction) return;
      event.preventDefault();
      moveTo(this.#wipe + direction * 0.02);
    });
  }

  #redraw() {
    if (this.#drawPending) return;
    this.#drawPending = true;
    requestAnimationFrame(() => {
      this.#drawPending = false;
      this.#draw();
    });
  }

  #draw() {
    const { viewport } = this;
    const { width, height } = viewport.screen;
    this.#canvas.width = Math.round(width * devicePixelRatio);
    this.#canvas.height = Math.round(height * devicePixelRatio);
    const context = this.#canvas.getContext('2d');
    context.scale(devicePixelRatio, devicePixelRatio);

    let shown = this.#flicker ? [this.#pictures[this.#turn]] : this.#pictures;
    if (this.#sketch) shown = [this.#sketch];
    let wipe = this.#wipe * width;
    // Through a pixel, the wipe would join the digits of two values into a false one.
    if (shown.some(({ side }) => side && valuesFit(viewport, side))) wipe = viewport.columnEdgeNear(wipe);
    const edges = shown.length === 2 ? [0, clamp(Math.round(wipe), 0, width), width] : [0, width];
    const eachPart = (draw) => shown.forEach((picture, n) => {
      context.save();
      context.beginPath();
      context.rect(edges[n], 0, edges[n + 1] - edges[n], height);
      context.clip();
      draw(picture);
      context.restore();
    });
    eachPart(({ canvas }) => drawImage(context, viewport, canvas));
    if (!this.#sketch) for (const marks of this.#marks) marks.draw(context, viewport);
    eachPart(({ side }) => side && drawValues(context, viewport, side));
    if (this.picked) drawPicked(context, viewport, this.picked);

    this.#tags.forEach((tag, n) => (tag.textContent = shown[n]?.label ?? ''));
    this.#handle.hidden = shown.length !== 2;
    this.#handle.style.left = `${Math.min(edges[1], width - 1)}px`;
    this.#handle.setAttribute('aria-valuenow', Math.round(this.#wipe * 100));
    this.#events.onDraw();
  }
}
