// The strip under the image: one pixel's exact values, and the key to the picture's colours.
'use strict';

/** `rows` is a list of { label, side }; `pixel` is { x, y, index, failing }, or null. */
function pixelReadout(rows, pixel) {
  if (!pixel) return el('p', { class: 'quiet' }, 'Point at a pixel for its values. Scroll to zoom, drag to pan.');
  const cell = (side, plane) => {
    const value = plane[pixel.index];
    return el('td', { title: exactFloat(value) }, asCode(value, side.codes) ?? exactFloat(value));
  };
  const { channels } = rows.reduce((a, b) => (b.side.channels.length > a.side.channels.length ? b : a)).side;
  const place = el('th', {}, `${pixel.x}, ${pixel.y}`, pixel.failing && el('b', { class: 'failing' }, ' fails'));
  return el('table', {},
    el('tr', {}, place, channels.map((name) => el('th', {}, name))),
    rows.map(({ label, side }) =>
      el('tr', {},
        el('th', { title: label }, label, side.srgb && ' (sRGB)'),
        side.values.map((plane) => cell(side, plane)))));
}

function swatch(colour) {
  const element = el('i', { class: 'swatch' });
  element.style.background = cssColour(colour);
  return element;
}

/** A legend has `text`, or `keys` as [name, colour], or a `ramp` of colours between two `ticks`. */
function legendOf({ text, keys, ramp, ticks } = {}) {
  if (keys) return keys.map(([name, colour]) => el('span', {}, swatch(colour), name));
  if (!ramp) return text;
  const bar = el('i', { class: 'ramp' });
  bar.style.background = `linear-gradient(to right, ${ramp.map(cssColour).join(', ')})`;
  return el('span', {}, rounded(ticks[0], 3), bar, rounded(ticks[1], 3));
}
