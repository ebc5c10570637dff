// Where an image lies in its frame on the screen. Screen units are CSS pixels.
'use strict';

class Viewport {
  static maxZoom = 128;

  image = { width: 1, height: 1 };
  screen = { width: 1, height: 1 };
  zoom = 1;
  left = 0; // Of the image's top-left corner.
  top = 0;
  fitted = true;

  get fittingZoom() {
    const { screen, image } = this;
    return Math.min(screen.width / image.width, screen.height / image.height, Viewport.maxZoom);
  }

  resize(width, height) {
    this.left += (width - this.screen.width) / 2;
    this.top += (height - this.screen.height) / 2;
    this.screen = { width, height };
    if (this.fitted) this.fit();
  }

  fit() {
    this.zoom = this.fittingZoom;
    this.centre({ x: (this.image.width - 1) / 2, y: (this.image.height - 1) / 2 });
    this.fitted = true;
  }

  /** The pixel, perhaps a fraction of one, in the middle of the screen. */
  get middle() {
    const { screen, zoom } = this;
    return { x: (screen.width / 2 - this.left) / zoom - 0.5, y: (screen.height / 2 - this.top) / zoom - 0.5 };
  }

  /** The edge between two columns of pixels that lies nearest to `x`. */
  columnEdgeNear(x) {
    return this.left + Math.round((x - this.left) / this.zoom) * this.zoom;
  }

  centre(pixel) {
    this.left = this.screen.width / 2 - (pixel.x + 0.5) * this.zoom;
    this.top = this.screen.height / 2 - (pixel.y + 0.5) * this.zoom;
    this.fitted = false;
  }

  /** The middle of the screen never leaves the image, so the image cannot be lost. */
  pan(dx, dy) {
    const { screen, image, zoom } = this;
    this.left = clamp(this.left + dx, screen.width / 2 - image.width * zoom, screen.width / 2);
    this.top = clamp(this.top + dy, screen.height / 2 - image.height * zoom, screen.height / 2);
    this.fitted = false;
  }

  /** What lies under `point` stays there. */
  zoomAbout(point, factor) {
    const zoom = clamp(this.zoom * factor, Math.min(this.fittingZoom, 1), Viewport.maxZoom);
    const growth = zoom / this.zoom - 1;
    this.zoom = zoom;
    this.pan((this.left - point.x) * growth, (this.top - point.y) * growth);
  }

  /** Null outside the image. */
  pixelAt(point) {
    const x = Math.floor((point.x - this.left) / this.zoom);
    const y = Math.floor((point.y - this.top) / this.zoom);
    return x >= 0 && y >= 0 && x < this.image.width && y < this.image.height ? { x, y } : null;
  }

  cornerOf(pixel) {
    return { x: this.left + pixel.x * this.zoom, y: this.top + pixel.y * this.zoom };
  }

  middleOf(pixel) {
    return this.cornerOf({ x: pixel.x + 0.5, y: pixel.y + 0.5 });
  }

  shows(pixel) {
    const { x, y } = this.middleOf(pixel);
    return x >= 0 && y >= 0 && x <= this.screen.width && y <= this.screen.height;
  }

  /** Those that no edge of the screen cuts. */
  *wholePixels() {
    const slack = 1e-6; // A fitted image meets the edge, but for rounding.
    const span = (start, screen, image) => [
      Math.max(0, Math.ceil(-start / this.zoom - slack)),
      Math.min(image, Math.floor((screen - start) / this.zoom + slack)),
    ];
    const [x0, x1] = span(this.left, this.screen.width, this.image.width);
    const [y0, y1] = span(this.top, this.screen.height, this.image.height);
    for (let y = y0; y < y1; ++y) {
      for (let x = x0; x < x1; ++x) yield { x, y, index: y * this.image.width + x };
    }
  }
}
