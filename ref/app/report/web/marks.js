// Marks a set of pixels, such as those that fail: hatched inside, so that there is no doubt which side is meant,
// and outlined. A solid fill would hide the very thing to look at.
'use strict';

const markKinds = {
  failing: { name: 'failing', says: 'fails', colour: [40, 240, 255], slope: -1, ringed: true }, // Rare in terrain.
  undecided: { name: 'undecided', says: 'undecided', colour: [236, 192, 96], slope: 1 },
};

function strokeOnAnyGround(context, colour, width) {
  for (const [strokeStyle, lineWidth] of [['rgb(0 0 0 / 60%)', width + 1.5], [cssColour(colour), width]]) {
    Object.assign(context, { strokeStyle, lineWidth });
    context.stroke();
  }
}

class PixelMarks {
  static ringedAtMost = 40; // So few would be missed without a ring round each.
  static leastCell = 2; // On the screen. Smaller pixels are marked in groups, so that none is lost.
  static strokedFromZoom = 6;
  static hatchSpacing = 9;

  #plane;
  #width;
  #height;
  #levels = new Map();

  constructor(plane, width, height, kind) {
    this.#plane = plane;
    this.#width = width;
    this.#height = height;
    this.kind = kind;
  }

  has(x, y) {
    return x >= 0 && x < this.#width && this.#plane[y * this.#width + x] > 0;
  }

  draw(context, viewport) {
    const { left, top, zoom } = viewport;
    const cell = 2 ** Math.max(0, Math.ceil(Math.log2(PixelMarks.leastCell / zoom)));
    if (!this.#levels.has(cell)) this.#levels.set(cell, this.#level(cell));
    const { area, edge, few } = this.#levels.get(cell);
    const place = (target, canvas) => {
      target.imageSmoothingEnabled = false;
      target.drawImage(canvas, left, top, canvas.width * cell * zoom, canvas.height * cell * zoom);
    };

    const hatching = this.#hatching(viewport.screen);
    hatching.globalCompositeOperation = 'destination-in';
    place(hatching, area);
    context.drawImage(hatching.canvas, 0, 0);

    context.beginPath();
    if (zoom >= PixelMarks.strokedFromZoom) {
      for (const pixel of viewport.visiblePixels()) this.#traceEdges(context, viewport, pixel);
    } else {
      place(context, edge);
      for (const { x, y } of few.map((pixel) => viewport.middleOf(pixel))) {
        context.moveTo(x + 9, y);
        context.arc(x, y, 9, 0, 2 * Math.PI);
      }
    }
    strokeOnAnyGround(context, this.kind.colour, 1.5);
  }

  /** The marks in squares of `cell` pixels a side. A square is marked if any of its pixels is. */
  #level(cell) {
    const [width, height] = [this.#width, this.#height].map((side) => Math.ceil(side / cell));
    const [area, edge] = [new ImageData(width, height), new ImageData(width, height)];
    const alphaOf = (x, y) => 4 * (y * width + x) + 3;
    const few = [];
    for (let y = 0; y < this.#height; ++y) {
      for (let x = 0; x < this.#width; ++x) {
        if (!this.has(x, y)) continue;
        const at = alphaOf(Math.floor(x / cell), Math.floor(y / cell));
        if (area.data[at] === 0 && few.length <= PixelMarks.ringedAtMost) few.push({ x, y });
        area.data[at] = 255;
      }
    }
    const marked = (x, y) => x >= 0 && x < width && area.data[alphaOf(x, y)] > 0;
    for (let y = 0; y < height; ++y) {
      for (let x = 0; x < width; ++x) {
        const onEdge = marked(x, y) && !(marked(x - 1, y) && marked(x + 1, y) && marked(x, y - 1) && marked(x, y + 1));
        if (onEdge) edge.data.set([...this.kind.colour, 220], alphaOf(x, y) - 3);
      }
    }
    const ringed = this.kind.ringed && few.length <= PixelMarks.ringedAtMost;
    return { area: canvasOf(area), edge: canvasOf(edge), few: ringed ? few : [] };
  }

  #hatching({ width, height }) {
    const context = el('canvas', { width: Math.ceil(width), height: Math.ceil(height) }).getContext('2d');
    for (let x = -height; x < width + height; x += PixelMarks.hatchSpacing) {
      context.moveTo(x, 0);
      context.lineTo(x + this.kind.slope * height, height);
    }
    context.globalAlpha = 0.55;
    strokeOnAnyGround(context, this.kind.colour, 1);
    context.globalAlpha = 1;
    return context;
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
