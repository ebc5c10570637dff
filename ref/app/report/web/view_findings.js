// Lint's findings and the capture's diagnosis, with links to what they are about.
// `go` is as in diagnosis.js, and has fault(name) too; its declaration(name) finds a shader's name.
// If hasGraph(file), node(finding) goes to its node.
'use strict';

function lineLink({ file, line }, go, text = `${fileName(file)}:${line}`) {
  return link(text, () => go.line(file, line));
}

function pixelLink(pixel, go) {
  return link(`pixel ${pixel.x}, ${pixel.y}`, () => go.pixel(pixel));
}

function lintList(findings, go) {
  return [
    el('h3', {}, 'Lint'),
    findings.length === 0 && el('p', { class: 'quiet' }, 'Nothing found.'),
    findings.map((finding) => el('div', { class: 'finding' },
      el('b', {}, finding.rule),
      el('p', { class: 'links' },
        go.hasGraph(finding.file) ? link(finding.place, () => go.node(finding))
          : finding.line > 0 ? lineLink(finding, go) : el('span', {}, finding.place),
        finding.pixel && pixelLink(finding.pixel, go)),
      el('p', {}, finding.message),
      el('p', { class: 'quiet' }, finding.fix))),
  ];
}

/** `worst` is the capture's worst pixel, if any fails. */
function diagnosisBox(diagnosis, { faults, worst }, go) {
  const links = diagnosis.causes.filter(({ name }) => diagnosis.named.includes(name)).map((cause) => [
    faults.find(cause.name) && link(`try ${cause.name}`, () => go.fault(cause.name)),
    cause.line > 0 && lineLink(cause, go),
    cause.subjects?.map((name) => go.declaration(name) && lineLink(go.declaration(name), go, name)),
  ]);
  const pixel = worst && !diagnosis.answer.includes(`pixel ${worst.x},${worst.y}`) && pixelLink(worst, go);
  return [
    diagnosisAnswer(diagnosis, go, el('span', { class: 'links' }, links, pixel)),
    diagnosis.lines.length > 0 && el('details', {}, el('summary', {}, 'Evidence'), diagnosisEvidence(diagnosis, go)),
  ];
}
