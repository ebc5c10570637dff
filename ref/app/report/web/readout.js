// The strip under the image: one pixel's exact values, and the key to the picture's colours.
'use strict';

/** `rows` is a list of { label, side }; `pixel` is { x, y, index, mark }, or null. */
function pixelReadout(rows, pixel) {
  if (!pixel) return el('p', { class: 'quiet' }, 'Point at a pixel for its values. Scroll to zoom, drag to pan.');
  const cell = (side, plane) => {
    const value = plane[pixel.index];
    const text = side.values.length > 4 ? share(value) : asCode(value, side.codes) ?? exactFloat(value);
    return el('td', { title: exactFloat(value) }, text);
  };
  const { channels } = rows.reduce((a, b) => (b.side.channels.length > a.side.channels.length ? b : a)).side;
  const { x, y, mark } = pixel;
  const place = el('th', {}, `${x}, ${y}`, mark && el('b', { class: mark.name }, ` ${mark.says}`));
  return el('table', { class: channels.length > 4 && 'many' },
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

function markKey({ name }) {
  return el('span', { class: name }, el('i', { class: 'swatch hatched' }), name);
}

function rampKey(ramp, ticks) {
  const bar = el('i', { class: 'ramp' });
  bar.style.background = `linear-gradient(to right, ${ramp.map(cssColour).join(', ')})`;
  return el('span', {}, rounded(ticks[0], 3), bar, rounded(ticks[1], 3));
}

/** A legend has any of `text`, `keys` as [name, colour], and a `ramp` of colours between two `ticks`. */
function legendOf({ text, keys = [], ramp, ticks } = {}) {
  return [text, keys.map(([name, colour]) => el('span', {}, swatch(colour), name)), ramp && rampKey(ramp, ticks)];
}
