// One pixel's story, from the JSON that `groundtruth inspect` prints.
'use strict';

/** Stages that the reader has folded stay so from one pixel to the next. */
const foldedStages = new Set();

/** NaN and infinity come as words. */
function traceNumber(value, digits) {
  return typeof value === 'number' ? rounded(value, digits) : value;
}

function boundsRows(layer, isFirstDifference) {
  const names = layer.channels.map((name) => name.split('.').pop());
  const digitsFor = (value) => (Math.abs(value) < 0.01 ? 3 : Math.abs(value) < 0.1 ? 4 : 5); // To fit the column.
  const cell = (value, marked) =>
    el('td', { title: value, class: marked && 'outside' }, traceNumber(value, digitsFor(value)));
  return layer.expected.map((expected, c) => {
    const captured = layer.captured[c];
    const bound = (value) => ({ inf: Infinity, '-inf': -Infinity })[value] ?? value;
    const inside = captured >= bound(layer.low[c]) && captured <= bound(layer.high[c]);
    return el('tr', { class: isFirstDifference && 'first' },
      el('th', {}, layer.expected.length > 1 ? `${layer.layer}.${names[c]}` : layer.layer),
      cell(expected), cell(layer.low[c]), cell(layer.high[c]), cell(captured, layer.outside && !inside));
  });
}

function boundsTable({ layers, first_difference: first }, labels) {
  const headings = ['', labels.expected, 'Low', 'High', labels.actual];
  return [
    first
      ? el('p', { class: 'outside' }, 'First outside its bounds: ', el('b', {}, first))
      : el('p', { class: 'quiet' }, 'Every layer compared here is inside its bounds.'),
    el('div', { class: 'bounds scrolls', tabindex: 0 },
      el('table', {},
        el('tr', {}, headings.map((heading) => el('th', {}, heading))),
        layers.filter((layer) => layer.captured?.length).map((layer) => boundsRows(layer, layer.layer === first)))),
  ];
}

/** These of the built-in kernels' values have a number for each layer, and perhaps zeros after those. */
function isPerLayer({ name, value, file }, layerNames) {
  const named = /^((mask_|raised_|normal_)?weight|height|score)$/.test(name);
  return !file && named && layerNames.length > 0 && value.length >= Math.max(layerNames.length, 2);
}

/** The heaviest first, each in its colour in the picture of the weights. */
function weightBars(weights, layerNames) {
  const layers = layerNames.map((name, n) => ({ name, weight: weights[n], colour: categoryColour(n) }));
  return el('div', { class: 'bars' }, layers.sort((a, b) => b.weight - a.weight).map(({ name, weight, colour }) => {
    const bar = el('i');
    Object.assign(bar.style, { width: `${100 * clamp(weight, 0, 1)}%`, background: cssColour(colour) });
    return [el('b', {}, swatch(colour), name), el('div', {}, bar), el('span', { title: weight }, share(weight))];
  }));
}

function valueCells(traced, layerNames) {
  const { name, value, file } = traced;
  if (isPerLayer(traced, layerNames)) return weightBars(value, layerNames);
  if (!file && name === 'projection_axis') return el('span', {}, 'xyz'[value[0]]);
  const label = (n) => !file && name === 'projection_weight' && `${'xyz'[n]} `;
  return value.map((number, n) => el('span', { title: number }, label(n), traceNumber(number, 4)));
}

function valueRow(traced, { toScreen, layerNames, showLine }) {
  const { name, value, space, file, line } = traced;
  const isColour = space === 'colour' && value.length >= 3 && !name.startsWith('stored_'); // Those are codes.
  const colour = isColour && value.slice(0, 3).map((c) => 255 * toScreen(c));
  return el('tr', { 'data-name': name },
    el('th', {}, name, colour ? swatch(colour) : space && el('small', {}, space),
      line > 0 && el('small', { title: file }, showLine ? link(`:${line}`, () => showLine(file, line)) : `:${line}`)),
    el('td', {}, valueCells(traced, layerNames)));
}

function stageDetails({ stage, values }, context) {
  const ontoggle = ({ target }) => (target.open ? foldedStages.delete(stage) : foldedStages.add(stage));
  return el('details', { open: !foldedStages.has(stage), ontoggle },
    el('summary', {}, stage),
    el('table', {}, values.map((value) => valueRow(value, context))));
}

/** Stratum2 and Stratum3 alone are projected from the side. The threshold is probe_layers.cpp's. */
const usesProjections = (weights) => weights[3] + weights[4] >= 1e-6;

function storyHeading(story) {
  return el('h4', {}, `${story.pixel.join(', ')} · ${story.subject}`);
}

/** `frames` is what the comparer shows, if anything. `showLine(file, line)` is optional. */
function traceTable(story, { frames, layerNames = [], showLine }) {
  const labels = frames?.labels ?? { expected: 'Reference', actual: 'Capture' };
  const toScreen = frames?.layers.some((layer) => layer.expected?.srgb) ? (value) => value : srgbFromLinear;
  const values = story.stages.flatMap((stage) => stage.values);
  const weights = values.findLast((value) => value.name === 'weight' && isPerLayer(value, layerNames))?.value;
  const stages = story.stages.filter(({ stage }) => stage !== 'projections' || !weights || usesProjections(weights));
  return el('div', { class: 'story' },
    storyHeading(story),
    weights && el('div', { class: 'winners' }, weightBars(weights, layerNames)),
    story.layers && boundsTable(story, labels),
    stages.map((stage) => stageDetails(stage, { toScreen, layerNames, showLine })));
}
