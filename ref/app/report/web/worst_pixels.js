// A row of buttons that take the stage to the worst pixels.
'use strict';

function samePixel(a, b) {
  return a.x === b?.x && a.y === b?.y;
}

class WorstPixels {
  static zoom = 16;

  element = el('div', { class: 'worst', role: 'group', 'aria-label': 'Worst pixels' });

  #stage;
  #pixels = [];

  constructor(stage) {
    this.#stage = stage;
  }

  show(pixels) {
    this.#pixels = pixels;
    this.mark();
  }

  /** Shows which of them, if any, is the picked pixel. */
  mark() {
    refillButtons(this.element, this.#pixels.map((pixel) =>
      choice(samePixel(pixel, this.#stage.picked), { onclick: () => this.goTo(pixel) }, `${pixel.x}, ${pixel.y}`)));
  }

  /** Stays on the picked one if it has not been looked at closely yet. */
  next() {
    if (this.#pixels.length === 0) return;
    const now = this.#pixels.findIndex((pixel) => samePixel(pixel, this.#stage.picked));
    const stay = now >= 0 && this.#stage.viewport.zoom < WorstPixels.zoom;
    this.goTo(this.#pixels[(stay ? now : now + 1) % this.#pixels.length]);
  }

  /** Picks any pixel, and looks at it closely. */
  goTo(pixel) {
    this.#stage.pick(pixel, { zoom: WorstPixels.zoom });
  }
}
