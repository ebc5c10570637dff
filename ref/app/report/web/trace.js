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
  const cell = (value, marked) => el('td', { title: value, class: marked && 'outside' }, traceNumber(value, digitsFor(value)));
  return layer.expected.map((expected, c) => {
    const captured = layer.captured?.[c];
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
      : el('p', { class: 'quiet' }, 'Every layer is inside its bounds.'),
    el('div', { class: 'bounds' },
      el('table', {},
        el('tr', {}, headings.map((heading) => el('th', {}, heading))),
        layers.map((layer) => boundsRows(layer, layer.layer === first)))),
  ];
}

function valueRow({ name, value, space }, toScreen) {
  const isColour = space === 'colour' && value.length >= 3 && !name.startsWith('stored_'); // Those are codes.
  const colour = isColour && value.slice(0, 3).map((c) => 255 * toScreen(c));
  return el('tr', { 'data-name': name },
    el('th', {}, name, colour ? swatch(colour) : space && el('small', {}, space)),
    el('td', {}, value.map((number) => el('span', { title: number }, traceNumber(number, 4)))));
}

function stageDetails({ stage, values }, toScreen) {
  const ontoggle = ({ target }) => (target.open ? foldedStages.delete(stage) : foldedStages.add(stage));
  return el('details', { open: !foldedStages.has(stage), ontoggle },
    el('summary', {}, stage),
    el('table', {}, values.map((value) => valueRow(value, toScreen))));
}

/** `frames` is what the comparer shows, if anything. */
function traceTable(story, frames) {
  const labels = frames?.labels ?? { expected: 'Reference', actual: 'Capture' };
  const toScreen = frames?.layers.some((layer) => layer.expected?.srgb) ? (value) => value : srgbFromLinear;
  return el('div', { class: 'story' },
    el('h4', {}, `${story.pixel.join(', ')} · ${story.subject}`),
    story.layers && boundsTable(story, labels),
    story.stages.map((stage) => stageDetails(stage, toScreen)));
}
