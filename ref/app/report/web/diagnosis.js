// A headline's verdict and diagnosis. report/page_json.hpp says what a diagnosis holds.
'use strict';

function badge(status, text = status) {
  return el('span', { class: `badge ${status}` }, text);
}

function causeNames({ verdict, named }) {
  return named.length > 0 && el('span', { class: 'cause' }, named.join(verdict === 'ambiguous' ? ' or ' : ' and '));
}

function diagnosisAnswer({ verdict, answer }, ...more) {
  return el('p', { id: 'answer' }, el('b', {}, verdict), answer, more);
}
