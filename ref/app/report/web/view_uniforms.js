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

/** Each table with an edit, whole and in the form that the file gives it, so that it can take that one's place. */
function uniformsToml(uniforms, tables, edits) {
  const edited = new Map();
  for (const uniform of uniforms.filter(({ id }) => edits[id])) {
    const key = `${uniform.table}/${uniform.entry}`;
    edited.set(key, [...edited.get(key) ?? [], uniform]);
  }
  const written = (value) => (Array.isArray(value) ? `[${value.map(written).join(', ')}]` : JSON.stringify(value));
  return [...edited.values()].map((changed) => {
    const { table, entry, mesh } = changed[0];
    const { braces, values = {} } = tables[table]?.[entry] ?? {};
    const kept = Object.entries(values).filter(([key]) => !changed.some(({ name }) => key.startsWith(`${name}[`)));
    const texts = new Map([
      ...kept.map(([name, value]) => [name, written(value)]),
      ...changed.map((uniform) => [uniform.name, uniformText(uniform, edits[uniform.id])]),
    ]);
    const lines = [...texts].map(([name, text]) => `${/^\w+$/.test(name) ? name : JSON.stringify(name)} = ${text}`);
    const comment = edited.size > 1 ? `# ${mesh === null ? 'The terrain' : JSON.stringify(mesh)}\n` : '';
    return comment + (braces ? `uniforms = { ${lines.join(', ')} }` : [`[${table}.shader.uniforms]`, ...lines].join('\n'));
  }).join('\n');
}

class UniformEditor {
  /** By id, the numbers that differ from the scene's. */
  edits;

  #uniforms = [];
  #tables = {};
  #toml = '';
  #onEdit;
  #copy = el('div', { class: 'edits' });

  constructor(edits, onEdit) {
    this.edits = edits ?? {};
    this.#onEdit = onEdit;
  }

  /** An edit ends when its uniform goes, or the file gives it a new value: the latest word counts. */
  show(uniforms, tables) {
    const same = (a, b) => String(a.map(Math.fround)) === String(b.map(Math.fround));
    const lasts = (uniform) => {
      const before = this.#uniforms.find(({ id }) => id === uniform.id) ?? uniform;
      return uniformTakes(uniform, this.edits[uniform.id]) && same(before.numbers, uniform.numbers);
    };
    this.edits = Object.fromEntries(uniforms.filter(lasts).map(({ id }) => [id, this.edits[id]]));
    this.#uniforms = uniforms;
    this.#tables = tables;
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
    // The TOML follows each key, since a click on Copy may come before the field has been left.
    const read = () => {
      const words = input.value.split(/[\s,[\]]+/).filter(Boolean);
      const given = words.map((word) => ({ true: 1, false: 0 })[word] ?? Number(word));
      if (!uniformTakes(uniform, given)) return null;
      this.edits[id] = given;
      if (uniformText(uniform, given) === uniformText(uniform, numbers)) delete this.edits[id];
      input.classList.toggle('edited', id in this.edits);
      this.#showCopy();
      return given;
    };
    let entered = this.edits[id];
    input.addEventListener('input', read);
    input.addEventListener('change', () => {
      const given = read();
      complaint.hidden = Boolean(given);
      if (!given) {
        if (entered) this.edits[id] = entered;
        else delete this.edits[id];
        this.#showCopy();
        return;
      }
      entered = this.edits[id];
      input.value = uniformText(uniform, given);
      this.#onEdit();
    });
    const repeated = this.#uniforms.some((other) => other !== uniform && other.name === name);
    const owner = repeated && el('small', {}, ` ${[mesh ?? 'terrain', ...passes].join(', ')}`);
    return el('label', { class: 'uniform' }, el('span', {}, name, owner), input, complaint);
  }

  #showCopy() {
    const toml = uniformsToml(this.#uniforms, this.#tables, this.edits);
    if (toml === this.#toml) return; // A new button would lose a click that has begun on the old one.
    this.#toml = toml;
    const reset = () => {
      this.edits = {};
      this.show(this.#uniforms, this.#tables);
      this.#onEdit();
    };
    fill(this.#copy, toml && [commandBox('In place of the file’s uniforms', toml), link('Back to the file’s values', reset)]);
  }
}
