// Colour scales. Colours are [r, g, b] in 0..255, sRGB.
'use strict';

const notFiniteColour = [255, 0, 255];
const primaries = [[255, 0, 0], [0, 255, 0], [0, 0, 255]];

/** For objects, terrain layers and page levels. Neighbours differ in lightness as well as in hue. */
const categoryColours = [
  [86, 132, 196], [232, 168, 72], [72, 160, 120], [226, 106, 92],
  [168, 212, 236], [140, 100, 184], [236, 226, 130], [150, 112, 84],
];

const heatStops = [[0, 0, 0], [72, 20, 112], [184, 56, 96], [246, 140, 40], [252, 250, 190]];

/** 256 colours, from black through purple and orange to pale yellow. */
const heatRamp = Array.from({ length: 256 }, (_, step) => {
  const place = (step / 255) * (heatStops.length - 1);
  const stop = Math.min(Math.floor(place), heatStops.length - 2);
  return heatStops[stop].map((from, c) => from + (heatStops[stop + 1][c] - from) * (place - stop));
});

/** A negative index means "none". */
function categoryColour(index) {
  return index < 0 ? [40, 40, 40] : categoryColours[Math.round(index) % categoryColours.length];
}

function cssColour(colour) {
  return `rgb(${colour.map(Math.round).join(' ')})`;
}

// IEC 61966-2-1.
function srgbFromLinear(value) {
  return value <= 0.0031308 ? 12.92 * value : 1.055 * value ** (1 / 2.4) - 0.055;
}

function linearFromSrgb(value) {
  return value <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4;
}
