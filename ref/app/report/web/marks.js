// Marks a set of pixels, such as those that fail: tinted and hatched, so that there is no doubt which side of the
// outline is meant. A solid fill would hide the very thing to look at.
'use strict';

const markKinds = {
  failing: { name: 'failing', says: 'fails', colour: [40, 240, 255], slope: -1, ringed: true }, // Rare in terrain.
  undecided: { name: 'undecided', says: 'undecided', colour: [236, 192, 96], slope: 1 },
};

function blankContext({ width, height }) {
  return el('canvas', { width: Math.ceil(width), height: Math.ceil(height) }).getContext('2d');
}

class PixelMarks {
  static ringedAtMost = 40; // So few would be missed without a ring round each.
  static ringRadius = 9;
  static leastCell = 2; // On the screen. Smaller pixels are marked in groups, so that none is lost.
  static hatchSpacing = 10;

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
    return this.#plane[y * this.#width + x] > 0;
  }

  /** The area is filled, and then all but its rim is changed for hatching. So a lone pixel is a solid dot. */
  draw(context, viewport) {
    const { left, top, zoom, screen } = viewport;
    const cell = 2 ** Math.max(0, Math.ceil(Math.log2(PixelMarks.leastCell / zoom)));
    if (!this.#levels.has(cell)) this.#levels.set(cell, this.#level(cell));
    const { area, few } = this.#levels.get(cell);

    const thickness = cell * zoom > 3 ? 2 : 1;
    const padded = { width: screen.width + 2 * thickness, height: screen.height + 2 * thickness }; // No rim there.
    const [rim, inside] = [blankContext(padded), blankContext(padded)];
    rim.imageSmoothingEnabled = false;
    rim.drawImage(area, left + thickness, top + thickness, area.width * cell * zoom, area.height * cell * zoom);
    for (const [dx, dy] of [[-1, 0], [1, 0], [0, -1], [0, 1]]) {
      inside.drawImage(rim.canvas, dx * thickness, dy * thickness);
      inside.globalCompositeOperation = 'destination-in';
    }
    rim.globalCompositeOperation = 'destination-out';
    rim.drawImage(inside.canvas, 0, 0);
    inside.globalCompositeOperation = 'source-in';
    inside.fillStyle = inside.createPattern(this.#hatching(), 'repeat');
    inside.fillRect(0, 0, padded.width, padded.height);

    context.save();
    context.drawImage(inside.canvas, -thickness, -thickness);
    Object.assign(context, { shadowColor: 'rgb(0 0 0 / 70%)', shadowOffsetX: 1, shadowOffsetY: 1 });
    context.drawImage(rim.canvas, -thickness, -thickness);
    context.restore();
    if (zoom < PixelMarks.ringRadius) this.#ring(context, few.map((pixel) => viewport.middleOf(pixel)));
  }

  /** The marks in squares of `cell` pixels a side. A square is marked if any of its pixels is. */
  #level(cell) {
    const area = new ImageData(...[this.#width, this.#height].map((side) => Math.ceil(side / cell)));
    const opaque = [...this.kind.colour, 255];
    const few = [];
    for (let y = 0; y < this.#height; ++y) {
      for (let x = 0; x < this.#width; ++x) {
        if (!this.has(x, y)) continue;
        const at = 4 * (Math.floor(y / cell) * area.width + Math.floor(x / cell));
        if (area.data[at + 3] > 0) continue;
        area.data.set(opaque, at);
        if (few.length <= PixelMarks.ringedAtMost) few.push({ x, y });
      }
    }
    return { area: canvasOf(area), few: this.kind.ringed && few.length <= PixelMarks.ringedAtMost ? few : [] };
  }

  /** One tile: a bright diagonal beside a dark one, which shows on any ground, and a faint tint between. */
  #hatching() {
    const side = PixelMarks.hatchSpacing;
    const tile = new ImageData(side, side);
    const stripes = [[...this.kind.colour, 210], [0, 0, 0, 140]];
    for (let y = 0; y < side; ++y) {
      for (let x = 0; x < side; ++x) {
        const stripe = stripes[(x - this.kind.slope * y + side) % side];
        tile.data.set(stripe ?? [...this.kind.colour, 24], 4 * (y * side + x));
      }
    }
    return canvasOf(tile);
  }

  #ring(context, points) {
    context.beginPath();
    for (const { x, y } of points) {
      context.moveTo(x + PixelMarks.ringRadius, y);
      context.arc(x, y, PixelMarks.ringRadius, 0, 2 * Math.PI);
    }
    for (const [strokeStyle, lineWidth] of [['rgb(0 0 0 / 60%)', 3], [cssColour(this.kind.colour), 1.5]]) {
      Object.assign(context, { strokeStyle, lineWidth });
      context.stroke();
    }
  }
}
