// Each page keeps what it shows in its address, so that a reload or a copied link comes back to it.
'use strict';

/** Whatever cannot be read is left out. */
function readAddress() {
  const fields = new URLSearchParams(location.hash.slice(1));
  const pair = (name, [first, second] = 'xy') => {
    const numbers = fields.get(name)?.split(',').map(Number);
    return numbers?.length === 2 && numbers.every(Number.isFinite)
      ? { [first]: numbers[0], [second]: numbers[1] }
      : undefined;
  };
  const size = pair('size', ['width', 'height']);
  let edits = {};
  try {
    edits = JSON.parse(fields.get('edits')) ?? {};
  } catch {
    // The link was cut short.
  }
  return {
    name: fields.get('name'),
    pair: fields.get('pair'),
    fault: fields.get('fault') ?? '',
    variable: fields.get('variable') ?? '',
    switches: fields.get('switches') ?? '',
    edits,
    place: {
      layer: fields.get('layer'),
      view: fields.get('view'),
      size: size?.width > 0 && size.height > 0 ? size : undefined,
      pixel: pair('pixel'),
      zoom: Number(fields.get('zoom')),
      middle: pair('middle'),
    },
  };
}

/** Beside `place`, it takes what readAddress gives, with `edits` as JSON. */
function writeAddress({ place: { layer, view, size, pixel, zoom, middle }, name, ...others }) {
  const pair = (point) => point && Object.values(point).map((value) => rounded(value, 6)).join(',');
  const fields = {
    name,
    layer,
    view,
    pixel: pair(pixel),
    zoom: zoom && rounded(zoom),
    middle: pair(middle),
    size: (pixel || middle) && pair(size),
    ...others,
  };
  const hash = `#${new URLSearchParams(Object.entries(fields).filter(([, value]) => value))}`.replaceAll('%2C', ',');
  if (hash !== location.hash) history.replaceState(null, '', hash);
}

/** Makes a function that soon writes what `current` gives, if anything. Browsers limit how often a page may do so. */
function addressKeeper(current) {
  let timer = null;
  return () => {
    timer ??= setTimeout(() => {
      timer = null;
      const fields = current();
      if (fields) writeAddress(fields);
    }, 150);
  };
}
