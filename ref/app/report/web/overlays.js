// What is drawn over a picture: failing pixels, pixel values and the picked pixel.
'use strict';

const outlineColour = [40, 240, 255]; // Not in the heat ramp, and rare in terrain.

function drawImage(context, viewport, canvas) {
  const { left, top, zoom } = viewport;
  context.imageSmoothingEnabled = zoom * devicePixelRatio < 1;
  context.drawImage(canvas, left, top, canvas.width * zoom, canvas.height * zoom);
}

/** Outlines the failing pixels. A fill would hide the very thing to look at. */
class FailingPixels {
  static ringedAtMost = 40; // So few would be missed without a ring round each.
  static strokedFromZoom = 6;

  #plane;
  #width;
  #outline;
  #few = [];

  constructor(plane, width, height) {
    this.#plane = plane;
    this.#width = width;
    const image = new ImageData(width, height);
    for (let y = 0; y < height; ++y) {
      for (let x = 0; x < width; ++x) {
        const at = 4 * (y * width + x);
        const neighbours = this.has(x - 1, y) + this.has(x + 1, y) + this.has(x, y - 1) + this.has(x, y + 1);
        if (!this.has(x, y)) {
          if (neighbours > 0) image.data[at + 3] = 120; // A dark edge, since normals can be cyan too.
          continue;
        }
        if (neighbours < 4) image.data.set([...outlineColour, 220], at);
        if (this.#few.length <= FailingPixels.ringedAtMost) this.#few.push({ x, y });
      }
    }
    if (this.#few.length > FailingPixels.ringedAtMost) this.#few = [];
    this.#outline = canvasOf(image);
  }

  has(x, y) {
    return x >= 0 && x < this.#width && this.#plane[y * this.#width + x] > 0;
  }

  draw(context, viewport) {
    context.beginPath();
    if (viewport.zoom >= FailingPixels.strokedFromZoom) {
      for (const pixel of viewport.visiblePixels()) this.#traceEdges(context, viewport, pixel);
    } else {
      drawImage(context, viewport, this.#outline);
      for (const { x, y } of this.#few.map((pixel) => viewport.middleOf(pixel))) {
        context.moveTo(x + 9, y);
        context.arc(x, y, 9, 0, 2 * Math.PI);
      }
    }
    for (const [strokeStyle, lineWidth] of [['rgb(0 0 0 / 70%)', 3.5], [cssColour(outlineColour), 1.5]]) {
      Object.assign(context, { strokeStyle, lineWidth });
      context.stroke();
    }
  }

  #traceEdges(context, viewport, { x, y }) {
    if (!this.has(x, y)) return;
    const corner = viewport.cornerOf({ x, y });
    const size = viewport.zoom;
    if (!this.has(x - 1, y)) context.rect(corner.x, corner.y, 0, size);
    if (!this.has(x + 1, y)) context.rect(corner.x + size, corner.y, 0, size);
    if (!this.has(x, y - 1)) context.rect(corner.x, corner.y, size, 0);
    if (!this.has(x, y + 1)) context.rect(corner.x, corner.y + size, size, 0);
  }
}

/** Writes each pixel's values on it, once they fit. */
function drawValues(context, viewport, side) {
  const lineHeight = 13;
  if (viewport.zoom < Math.max(60, (side.values.length + 1) * lineHeight)) return;
  Object.assign(context, {
    font: '11px ui-monospace, Consolas, monospace',
    textAlign: 'center',
    textBaseline: 'middle',
    lineJoin: 'round',
    lineWidth: 3,
    strokeStyle: 'rgb(0 0 0 / 65%)',
    fillStyle: 'white',
  });
  for (const pixel of viewport.visiblePixels()) {
    const middle = viewport.middleOf(pixel);
    side.values.forEach((plane, c) => {
      const text = asCode(plane[pixel.index], side.codes)?.split('/')[0] ?? rounded(plane[pixel.index]);
      const y = middle.y + (c - (side.values.length - 1) / 2) * lineHeight;
      context.strokeText(text, middle.x, y);
      context.fillText(text, middle.x, y);
    });
  }
}

function drawPicked(context, viewport, pixel) {
  const { x, y } = viewport.middleOf(pixel);
  const size = Math.max(viewport.zoom, 11);
  for (const [strokeStyle, lineWidth] of [['black', 4], ['white', 2]]) {
    Object.assign(context, { strokeStyle, lineWidth });
    context.strokeRect(x - size / 2, y - size / 2, size, size);
  }
}
