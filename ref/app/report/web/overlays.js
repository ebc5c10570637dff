// What is drawn over a picture: pixel values and the picked pixel.
'use strict';

function drawImage(context, viewport, picture) {
  const { left, top, zoom, image } = viewport;
  context.imageSmoothingEnabled = zoom * devicePixelRatio < 1 || picture.width < image.width;
  context.drawImage(picture, left, top, image.width * zoom, image.height * zoom);
}

const valueLineHeight = 13;

function valuesFit(viewport, side) {
  return viewport.zoom >= Math.max(60, (side.values.length + 1) * valueLineHeight);
}

/** Writes each pixel's values on it, once they fit. A value with its sign cut off would be another value. */
function drawValues(context, viewport, side) {
  if (!valuesFit(viewport, side)) return;
  Object.assign(context, {
    font: '11px ui-monospace, Consolas, monospace',
    textAlign: 'center',
    textBaseline: 'middle',
    lineJoin: 'round',
    lineWidth: 3,
    strokeStyle: 'rgb(0 0 0 / 65%)',
    fillStyle: 'white',
  });
  for (const pixel of viewport.wholePixels()) {
    const middle = viewport.middleOf(pixel);
    side.values.forEach((plane, c) => {
      const text = asCode(plane[pixel.index], side.codes)?.split('/')[0] ?? rounded(plane[pixel.index]);
      const y = middle.y + (c - (side.values.length - 1) / 2) * valueLineHeight;
      context.strokeText(text, middle.x, y, viewport.zoom - 6);
      context.fillText(text, middle.x, y, viewport.zoom - 6);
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
