// The scene's Unreal materials: their graphs, with a pixel's values and lint's findings on the nodes, and their
// static switches. view/viewed_materials.hpp describes them. A node's path is its calls and its name, joined by "/".
'use strict';

function splitPath(path) {
  const cut = path.lastIndexOf('/') + 1;
  return [path.slice(0, cut), path.slice(cut)];
}

class GraphView {
  #materials = [];
  #graphs = {};
  #material = null;
  #scope = ''; // The calls down to the open function, each followed by "/".
  #cameras = new Map(); // By scope, for coming back.
  #chosen = null; // { file, path, line }: the node that the frame shows, and which of its lines.
  #values = [];
  #findings = [];
  #untouched = true; // So the first finding may be gone to.
  #onProbe;

  #canvas = new GraphCanvas({ onChoose: (name) => this.#choose(name), onOpen: (name) => this.#open(`${this.#scope}${name}/`) });
  #files = el('div', { class: 'files', role: 'group', 'aria-label': 'Material' });
  #trail = el('div', { class: 'trail' });
  #details = el('footer', { class: 'scrolls', tabindex: 0 });

  /** `onProbe` is called when `probe` has changed. */
  constructor(onProbe) {
    this.#onProbe = onProbe;
    const legend = wireLegend({ world: 'world space', tangent: 'tangent space', mixed: 'both', unused: 'not in use' });
    fill(byId('graph'), el('header', {}, this.#files, this.#trail, legend), this.#canvas.element, this.#details);
    for (const type of ['pointerdown', 'wheel']) byId('graph').addEventListener(type, () => (this.#untouched = false));
  }

  /** The chosen node as { variable, title }, if it runs. Lines move when a switch is thrown, so it is looked up anew. */
  get probe() {
    const material = this.#materials.find(({ file }) => file === this.#chosen?.file);
    const [scope, name] = splitPath(this.#chosen?.path ?? '');
    const lines = material?.scopes[scope]?.[name]?.lines ?? [];
    return lines.findLast(({ title }) => title === this.#chosen.title) ?? lines.at(-1);
  }

  has(file) {
    return this.#materials.some((material) => material.file === file);
  }

  show({ materials, graphs }) {
    this.#materials = materials;
    this.#graphs = graphs;
    const same = materials.find(({ table }) => table === this.#material?.table);
    this.#material = same ?? materials[0];
    if (this.#material) this.#open(same && this.#trailOf(this.#scope) ? this.#scope : '');
  }

  /** `story` may be null. If another material drew the pixel, that one is opened. */
  showValues(story) {
    this.#values = story?.stages.flatMap((stage) => stage.values).filter((value) => value.path) ?? [];
    const drew = (material) => this.#values.some(({ file }) => file === material?.file);
    if (!drew(this.#material) && this.#materials.some(drew)) this.#openMaterial(this.#materials.find(drew));
    else if (this.#material) this.#annotate();
  }

  showFindings(findings) {
    this.#findings = findings.map((finding) => ({ ...finding, path: this.#pathOf(finding) })).filter(({ path }) => path);
    if (!this.#material) return;
    this.#annotate();
    const first = this.#findings.find(({ file }) => file === this.#material.file) ?? this.#findings[0];
    if (first && this.#untouched && this.#values.length === 0) this.goTo(first);
  }

  /** To a finding, or to any { file, line } of a translation. */
  goTo(place) {
    const material = this.#materials.find(({ file }) => file === place.file);
    const [scope, name] = splitPath(this.#pathOf(place) ?? '');
    this.#untouched = false;
    if (material !== this.#material) this.#openMaterial(material);
    this.#open(this.#trailOf(scope) ? scope : '');
    const inputs = this.#trailOf(this.#scope).at(-1).graph.nodes.find((node) => node.name === name)?.inputs ?? [];
    this.#canvas.goTo(name, ...inputs.map(({ from }) => from));
    this.#describe(name);
  }

  #pathOf({ file, line, paths }) {
    if (paths?.length > 0) return paths[0];
    for (const [scope, nodes] of Object.entries(this.#materials.find((each) => each.file === file)?.scopes ?? {})) {
      const name = Object.keys(nodes).find((each) => nodes[each].lines?.some((other) => other.line === line));
      if (name) return scope + name;
    }
    return null;
  }

  /** The material's graph and that of each call, as { scope, graph }. Null if a call is gone. */
  #trailOf(scope) {
    const trail = [{ scope: '', graph: this.#graphs[this.#material.graph] }];
    for (const name of scope.split('/').slice(0, -1)) {
      const graph = this.#graphs[trail.at(-1).graph.nodes.find((node) => node.name === name)?.calls];
      if (!graph) return null;
      trail.push({ scope: `${trail.at(-1).scope}${name}/`, graph });
    }
    return trail;
  }

  #openMaterial(material) {
    this.#material = material;
    this.#cameras.clear();
    this.#canvas.look(null);
    this.#scope = '';
    this.#open('');
  }

  #open(scope) {
    this.#cameras.set(this.#scope, this.#canvas.camera);
    this.#scope = scope;
    const trail = this.#trailOf(scope);
    const live = this.#material.scopes[scope] ?? {};
    refillButtons(this.#files, this.#materials.map((each) =>
      choice(each === this.#material, { title: each.file, onclick: () => this.#openMaterial(each) }, each.name)));
    this.#files.hidden = this.#materials.length === 1;
    fill(this.#trail, trail.map((step, n) => [
      n > 0 && '›',
      n === trail.length - 1 ? el('b', {}, step.graph.name) : link(step.graph.name, () => this.#open(step.scope)),
    ]));
    this.#canvas.show(trail.at(-1).graph, {
      node: ({ name }) => (live[name] ? '' : 'unused'),
      wire: ({ name }, { pin }) => live[name]?.wires?.[pin] ?? 'unused',
    });
    this.#canvas.look(this.#cameras.get(scope) ?? null);
    this.#annotate();
    this.#describe(null);
  }

  /** Those on a node, or inside the function that it calls. */
  #findingsAt(name) {
    const path = this.#scope + name;
    return this.#findings.filter((each) => each.file === this.#material.file && `${each.path}/`.startsWith(`${path}/`));
  }

  #annotate() {
    const here = new Map();
    for (const value of this.#values.filter(({ file }) => file === this.#material.file))
      here.set(value.path, (here.get(value.path) ?? new Map()).set(value.title, value));
    this.#canvas.mark('faulty', (name) => this.#findingsAt(name).length > 0);
    this.#canvas.annotate(({ name, title, kind, setting }) => {
      const values = kind === 'reroute' ? [] : [...here.get(this.#scope + name)?.values() ?? []];
      return [
        [...new Set(this.#findingsAt(name).map(({ rule }) => rule))].map((rule) => el('div', { class: 'rule' }, rule)),
        values.map((value) => el('button', { type: 'button', class: 'value', onclick: () => this.#choose(name, value.title) },
          value.title.startsWith(`${title}: `) && `${value.title.slice(title.length + 2)} `,
          value.value.map((number) => traceNumber(number, 3)).join(', '))),
        values.length === 0 && setting && el('div', { class: 'setting' }, this.#material.settings[title] ?? setting),
      ];
    });
  }

  #choose(name, title) {
    this.#chosen = { file: this.#material.file, path: this.#scope + name, title };
    this.#describe(name);
    if (this.probe) this.#onProbe();
  }

  #describe(name) {
    const node = this.#trailOf(this.#scope).at(-1).graph.nodes.find((each) => each.name === name);
    this.#canvas.mark('chosen', (each) => each === name);
    fill(this.#details, node ? [
      el('p', {}, el('b', {}, node.title), ` ${node.name}`,
        !this.#material.scopes[this.#scope]?.[name] && el('span', { class: 'quiet' }, ' is not in use, with these switches')),
      this.#findingsAt(name).map(({ rule, message, fix }) => el('p', { class: 'note' }, `${rule}: ${message}. Fix: ${fix}.`)),
      el('p', {}, node.values.map(([key, value]) => el('code', {}, `${key} = ${value}`))),
    ] : el('p', { class: 'quiet' }, 'Click a pixel for each node’s value, or a node to see it over the whole frame. Drag to pan, and scroll to zoom.'));
  }
}

/** Throwing a static switch makes another shader, so the program reads the scene again with it. */
class SwitchList {
  #edits = {}; // By table, the switches that differ from the scene's.
  #problem = '';
  #onThrow;

  /** `edits` is as `text` gave it. */
  constructor(edits, onThrow) {
    try {
      this.#edits = { ...JSON.parse(edits) };
    } catch {
      // None, or the link was cut short.
    }
    this.#onThrow = onThrow;
  }

  get text() {
    return Object.keys(this.#edits).length > 0 ? JSON.stringify(this.#edits) : '';
  }

  /** Back to the scene's own, saying why. */
  reset(problem) {
    this.#edits = {};
    this.#problem = problem;
  }

  show(materials) {
    const owners = materials.filter(({ switches }) => switches.length > 0);
    const focused = byId('switches').contains(document.activeElement) && document.activeElement.name;
    const toml = owners.filter(({ table }) => this.#edits[table]).flatMap(({ table }) => [
      `[${table.split('.')[0]}.shader.uniforms]`,
      ...Object.entries(this.#edits[table]).map(([name, on]) => `${JSON.stringify(name)} = ${on}`),
    ]).join('\n');
    fill(byId('switches'), this.#problem && el('p', { class: 'problem', role: 'alert' }, this.#problem), owners.map(({ table, name: owner, switches }) => [
      el('h3', {}, `Switches of ${owner}`),
      switches.map(({ name, on }) => el('label', { class: `switch ${name in (this.#edits[table] ?? {}) ? 'edited' : ''}` },
        el('input', { type: 'checkbox', name, checked: on, onchange: (event) => this.#throw(table, name, event.target.checked) }),
        name)),
    ]), toml && commandBox('As TOML', toml));
    [...byId('switches').querySelectorAll('input')].find(({ name }) => name === focused)?.focus();
  }

  #throw(table, name, on) {
    const edits = { ...this.#edits[table] };
    if (edits[name] === !on) delete edits[name];
    else edits[name] = on;
    this.#edits[table] = edits;
    this.#problem = '';
    if (Object.keys(edits).length === 0) delete this.#edits[table];
    this.#onThrow();
  }
}
