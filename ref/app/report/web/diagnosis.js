// A headline's verdict and diagnosis. report/page_json.hpp says what a diagnosis holds.
'use strict';

function badge(status, text = status) {
  return el('span', { class: `badge ${status}` }, text);
}

function causeNames({ verdict, named }) {
  return named.length > 0 && el('span', { class: 'cause' }, named.join(verdict === 'ambiguous' ? ' or ' : ' and '));
}

/**
 * A sentence of the program's, where each "pixel X,Y" and "FILE:LINE" is a link. `go` has pixel({ x, y }), and
 * line(file, line) if it has `files`.
 */
function withLinks(text, go) {
  const files = go.files ?? [];
  const starts = ['(?:--)?pixel \\d+,', ...files.map((file) => `${fileName(file).replace(/\W/g, '\\$&')}:`)];
  const follow = (place) => {
    const [, name, line] = place.match(/(.*):(\d+)$/) ?? [];
    if (name) return go.line(files.find((file) => fileName(file) === name), Number(line));
    const [x, y] = place.match(/\d+/g).map(Number);
    return go.pixel({ x, y });
  };
  return text.split(new RegExp(`((?:${starts.join('|')})\\d+)`))
    .map((piece, n) => (n % 2 === 1 ? link(piece, () => follow(piece)) : piece));
}

function diagnosisAnswer({ verdict, answer }, go, ...more) {
  return el('p', { id: 'answer' }, el('b', {}, verdict), withLinks(answer, go), ' ', more);
}

function diagnosisEvidence({ lines }, go) {
  return bullets(lines.map((line) => withLinks(line, go)));
}
