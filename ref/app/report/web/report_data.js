// Reads a report's folder. A page opened from disk may not fetch files or read an image's pixels, but it may
// run scripts, so every data file is a script that calls one of the functions here.
'use strict';

const report = { title: '', entries: [], notes: [], missing: [], finished: false };

// entries.js calls these three.
function beginReport({ title }) {
  report.title = title;
}

function addEntry(entry) {
  report.entries.push({ ...entry, folder: `entries/${report.entries.length}` });
}

function finishReport({ notes, missing = [] }) {
  Object.assign(report, { notes, missing, finished: true });
}

// Each file of an entry's folder calls this one.
function deliver(data) {
  document.currentScript.delivered = data;
}

function loadData(path) {
  return new Promise((resolve, reject) => {
    const script = el('script', { src: path, onload: finish, onerror: finish });
    function finish() {
      script.remove();
      if (script.delivered) resolve(script.delivered);
      else reject(new Error(`Cannot read ${path}. Unpack or copy the report’s whole folder, then open it.`));
    }
    document.head.append(script);
  });
}

async function inflate(base64) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; ++i) bytes[i] = text.charCodeAt(i);
  const stream = new Response(bytes).body.pipeThrough(new DecompressionStream('deflate'));
  return new Uint8Array(await new Response(stream).arrayBuffer());
}

/** Undoes pack_plane, which report/plane_packing.hpp describes. */
async function unpackPlane({ codes, bytes }) {
  const steps = await inflate(bytes);
  const count = steps.length / 4;
  const words = new Uint32Array(count);
  for (let place = 0; place < 4; ++place) {
    let byte = 0;
    for (let i = 0; i < count; ++i) {
      byte = (byte + steps[place * count + i]) & 255;
      words[i] |= byte << (8 * place);
    }
  }
  const values = new Float32Array(words.buffer);
  if (codes) words.forEach((code, i) => (values[i] = code / codes));
  return values;
}
