// Numbers as text.
'use strict';

/** The shortest decimal that reads back as the same 32-bit float. */
function exactFloat(value) {
  if (!Number.isFinite(value)) return String(value);
  for (let digits = 1; digits < 9; ++digits) {
    const short = Number(value.toPrecision(digits));
    if (Math.fround(short) === Math.fround(value)) return String(short);
  }
  return String(Number(value.toPrecision(9)));
}

function rounded(value, digits = 4) {
  if (!Number.isFinite(value) || Number.isInteger(value)) return String(value);
  if (Math.abs(value) < 1e-4) return value.toExponential(1);
  return String(Number(value.toPrecision(Math.max(digits, Math.ceil(Math.log10(Math.abs(value))) + 1))));
}

/** "128/255" for a value that an integer format stored, if `codes` is its largest code; else null. */
function asCode(value, codes) {
  const code = Math.round(value * codes);
  const floatRounding = 2 ** -23; // Of two values up to 1, and of their difference.
  return codes && Math.abs(code / codes - value) <= floatRounding ? `${code}/${codes}` : null;
}

/** A weight or another share of 1, in a fixed width. */
function share(value) {
  return Number.isFinite(value) ? value.toFixed(3) : String(value);
}

/** Only the whole is 100%. */
function percent(part) {
  return `${Math.min(Math.round(100 * part), part < 1 ? 99 : 100)}%`;
}

function counted(count) {
  return count.toLocaleString('en-US');
}

function clamp(value, low, high) {
  return Math.min(Math.max(value, low), high);
}
