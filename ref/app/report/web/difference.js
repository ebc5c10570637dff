// One side less another. paint.js says what a side is.
'use strict';

/**
 * `second` - `first`, as stored if both carry one curve and in linear light if not. Grey stands for every
 * channel of the other side.
 */
function subtract(first, second) {
  const [fewer, more] = [first, second].sort((a, b) => a.values.length - b.values.length);
  const channels = fewer.values.length === 1 ? more.channels : fewer.channels;
  const comparable = (side, c) => {
    const plane = side.values[side.values.length === 1 ? 0 : c];
    return side.srgb && first.srgb !== second.srgb ? plane.map(linearFromSrgb) : plane;
  };
  const codes = first.codes === second.codes && first.srgb === second.srgb ? first.codes : 0;
  const values = channels.map((_, c) => {
    const from = comparable(first, c);
    return comparable(second, c).map((value, i) => value - from[i]);
  });
  return { channels, values, codes };
}

function largestMagnitude(side) {
  return Math.max(...side.values.map(valueRange).flatMap(({ low, high }) => [-low, high]));
}
