// The shaders' uniforms, to edit in place and copy back as TOML. view/scene_edits.cpp describes each.
'use strict';

/** As the scene file would have it: one value, or lists of them by element, row and column. */
function uniformText({ shape, flag, whole }, numbers) {
  const one = (number) => (flag ? String(number !== 0) : whole ? String(number) : exactFloat(number));
  let items = numbers.map(one);
  for (const length of [...shape].reverse().filter((each) => each > 1)) {
    const flat = items;
    items = Array.from({ length: flat.length / length }, (_, n) =>
      `[${flat.slice(n * length, (n + 1) * length).join(', ')}]`);
  }
  return items.join(', ');
}

function uniformTakes({ numbers, whole }, given) {
  const fits = (number) => (whole ? Number.isInteger(number) : Number.isFinite(Math.fround(number)));
  return Array.isArray(given) && given.length === numbers.length && given.every(fits);
}

function uniformsToml(uniforms, edits) {
  let heading;
  return uniforms.filter(({ id }) => edits[id]).flatMap((uniform) => {
    const { id, name, table, mesh, passes } = uniform;
    const about = [mesh !== null && JSON.stringify(mesh), passes.length > 0 && `pass ${JSON.stringify(passes)}`];
    const comment = about.filter(Boolean).join(', ');
    const before = heading;
    heading = `${comment && `# ${comment}\n`}[${table}.shader.uniforms]`;
    const line = `${/^\w+$/.test(name) ? name : JSON.stringify(name)} = ${uniformText(uniform, edits[id])}`;
    return heading === before ? [line] : [heading, line];
  }).join('\n');
}

class UniformEditor {
  /** By id, the numbers that differ from the scene's. */
  edits;

  #uniforms = [];
  #onEdit;
  #copy = el('div', { class: 'edits' });

  constructor(edits, onEdit) {
    this.edits = edits ?? {};
    this.#onEdit = onEdit;
  }

  /** An edit ends when its uniform goes, or the file gives it a new value: the latest word counts. */
  show(uniforms) {
    const same = (a, b) => String(a.map(Math.fround)) === String(b.map(Math.fround));
    const lasts = (uniform) => {
      const before = this.#uniforms.find(({ id }) => id === uniform.id) ?? uniform;
      return uniformTakes(uniform, this.edits[uniform.id]) && same(before.numbers, uniform.numbers);
    };
    this.edits = Object.fromEntries(uniforms.filter(lasts).map(({ id }) => [id, this.edits[id]]));
    this.#uniforms = uniforms;
    byId('uniforms').hidden = uniforms.length === 0;
    fill(byId('uniforms'), el('h3', {}, 'Uniforms'), uniforms.map((uniform) => this.#field(uniform)), this.#copy);
    this.#showCopy();
  }

  /** False if no field has that name. */
  focus(name) {
    const input = [...byId('uniforms').querySelectorAll('input')].find((each) => each.name === name);
    input?.focus();
    return Boolean(input);
  }

  #field(uniform) {
    const { id, name, mesh, passes, numbers } = uniform;
    const value = uniformText(uniform, this.edits[id] ?? numbers);
    const input = el('input', { type: 'text', name, value, spellcheck: 'false', class: id in this.edits && 'edited' });
    const complaint = el('p', { class: 'problem', role: 'alert', hidden: true },
      `Give ${numbers.length} ${uniform.whole ? 'whole ' : ''}number${numbers.length > 1 ? 's' : ''}.`);
    input.addEventListener('change', () => {
      const words = input.value.split(/[\s,[\]]+/).filter(Boolean);
      const given = words.map((word) => ({ true: 1, false: 0 })[word] ?? Number(word));
      complaint.hidden = uniformTakes(uniform, given);
      if (!complaint.hidden) return;
      input.value = uniformText(uniform, given);
      this.edits[id] = given;
      if (input.value === uniformText(uniform, numbers)) delete this.edits[id];
      input.classList.toggle('edited', id in this.edits);
      this.#showCopy();
      this.#onEdit();
    });
    const repeated = this.#uniforms.some((other) => other !== uniform && other.name === name);
    const owner = repeated && el('small', {}, ` ${[mesh ?? 'terrain', ...passes].join(', ')}`);
    return el('label', { class: 'uniform' }, el('span', {}, name, owner), input, complaint);
  }

  #showCopy() {
    const toml = uniformsToml(this.#uniforms, this.edits);
    const reset = () => {
      this.edits = {};
      this.show(this.#uniforms);
      this.#onEdit();
    };
    fill(this.#copy, toml && [commandBox('As TOML', toml), link('Back to the file’s values', reset)]);
  }
}
