// From a layer's values to a picture of them.
//
// A "side" is one layer of one image: { channels: [name], values: [Float32Array], srgb, codes }.
// A "style" is { shade(side, pixel, rgb), legend }, where shade writes one pixel's colour into rgb.
'use strict';

function paint(width, height, side, style) {
  const image = new ImageData(width, height);
  const rgb = [0, 0, 0];
  for (let i = 0; i < width * height; ++i) {
    let sum = 0;
    for (const plane of side.values) sum += plane[i];
    if (Number.isFinite(sum)) style.shade(side, i, rgb);
    else setColour(rgb, notFiniteColour);
    image.data[4 * i] = rgb[0];
    image.data[4 * i + 1] = rgb[1];
    image.data[4 * i + 2] = rgb[2];
    image.data[4 * i + 3] = 255;
  }
  return canvasOf(image);
}

function canvasOf(image) {
  const canvas = el('canvas', { width: image.width, height: image.height });
  canvas.getContext('2d').putImageData(image, 0, 0);
  return canvas;
}

function setColour(rgb, colour, brightness = 1) {
  for (let c = 0; c < 3; ++c) rgb[c] = colour[c] * brightness;
}

/** One channel shows as grey; a missing third one as 0. */
function eachChannel(toUnit) {
  return ({ values, srgb }, i, rgb) => {
    for (let c = 0; c < 3; ++c) {
      const plane = values[values.length === 1 ? 0 : c];
      rgb[c] = plane ? 255 * toUnit(plane[i], c, srgb) : 0;
    }
  };
}

/** The least and greatest finite value, leaving out the 0 that the sky holds. */
function valueRange(plane) {
  let low = Infinity;
  let high = -Infinity;
  for (const value of plane) {
    if (value === 0 || !Number.isFinite(value)) continue;
    low = Math.min(low, value);
    high = Math.max(high, value);
  }
  return low <= high ? { low, high } : { low: 0, high: 0 };
}

function colourStyle(gain) {
  const light = (value, srgb) => gain * (srgb ? linearFromSrgb(value) : value);
  return { shade: eachChannel((value, _, srgb) => srgbFromLinear(light(value, srgb))) };
}

function normalStyle(gain, side) {
  const packed = side.codes > 0 && side.values.every((plane) => valueRange(plane).low >= 0);
  return {
    shade: eachChannel((value) => 0.5 + gain * (packed ? value - 0.5 : value / 2)),
    legend: { text: '(n + 1) / 2' },
  };
}

function rangeStyle(gain, ranges) {
  const spans = ranges.map(({ low, high }) => (high - low || 1) / gain);
  const shade = eachChannel((value, c) => (value - (ranges[c] ?? ranges[0]).low) / (spans[c] ?? spans[0]));
  if (ranges.length > 1) return { shade, legend: { text: 'each channel over its own range' } };
  const ticks = [ranges[0].low, ranges[0].low + spans[0]];
  return { shade, legend: { ramp: [[0, 0, 0], [255, 255, 255]], ticks } };
}

/** A shader's variable: as it is if it lies in 0..1, and else over the range of the channels shown. */
function variableStyle(gain, side) {
  const ranges = side.values.slice(0, 3).map(valueRange);
  const [low, high] = [Math.min(...ranges.map((range) => range.low)), Math.max(...ranges.map((range) => range.high))];
  const style = rangeStyle(gain, [low >= 0 && high <= 1 ? { low: 0, high: 1 } : { low: low < high ? low : 0, high }]);
  if (ranges.length > 1) style.legend.keys = ranges.map((_, c) => [side.channels[c], primaries[c]]);
  return style;
}

/** The square root keeps small errors visible beside the largest. */
function heatStyle(fullScale) {
  return {
    shade: ({ values }, i, rgb) => {
      let largest = 0;
      for (const plane of values) largest = Math.max(largest, Math.abs(plane[i]));
      setColour(rgb, heatRamp[Math.min(255, Math.ceil(255 * Math.sqrt(largest / fullScale)))]);
    },
    legend: { ramp: heatStops, ticks: [0, fullScale] },
  };
}

function categoryStyle(side, nameOf) {
  const present = [...new Set(side.values[0].map(Math.round))].filter((index) => index >= 0);
  const listed = present.sort((a, b) => a - b).slice(0, categoryColours.length);
  const keys = listed.map((index) => [nameOf(index), categoryColour(index)]);
  return { shade: ({ values }, i, rgb) => setColour(rgb, categoryColour(values[0][i])), legend: { keys } };
}

/** Each channel has a colour, and they mix by their values. */
function mixStyle(side, colours) {
  return {
    shade: ({ values }, i, rgb) => {
      rgb.fill(0);
      for (let k = 0; k < values.length; ++k) {
        for (let c = 0; c < 3; ++c) rgb[c] += values[k][i] * colours[k][c];
      }
    },
    legend: { keys: side.channels.map((name, k) => [name, colours[k]]) },
  };
}

function levelStyle(side) {
  return categoryStyle(side, (index) => `level ${index}`);
}

/** Column, row and level: a chequerboard in the level's colour. */
function pageStyle(side) {
  return {
    shade: ({ values: [column, row, level] }, i, rgb) =>
      setColour(rgb, categoryColour(level[i]), (column[i] + row[i]) % 2 ? 0.6 : 1),
    legend: levelStyle({ values: [side.values[2]] }).legend,
  };
}

/** `side` sets any range, so that both images of a pair can share one. */
function layerStyle(layer, side, gain) {
  switch (layer.style ?? (layer.kind === 'colour' && !layer.rgb ? 'amount' : layer.kind)) {
    case 'colour':
      return colourStyle(gain);
    case 'direction':
      return normalStyle(gain, side);
    case 'distance':
      return rangeStyle(gain, side.values.map(valueRange));
    case 'label':
      return categoryStyle(side, (index) => ['sky', 'terrain'][index] ?? `object ${index}`);
    case 'heat':
      return heatStyle(1 / gain);
    case 'variable':
      return variableStyle(gain, side);
    case 'weights':
      return mixStyle(side, categoryColours);
    case 'projection':
      return mixStyle(side, [categoryColours[3], categoryColours[2], categoryColours[0]]);
    case 'page':
      return pageStyle(side);
    case 'level':
      return levelStyle(side);
    default:
      return rangeStyle(gain, side.values.map(() => ({ low: 0, high: 1 })));
  }
}
