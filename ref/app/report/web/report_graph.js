// What changed in a material's graph: the new one, with what it lost laid over it.
'use strict';

/** Each node has a `state`, and so has each wire that is on one side only. */
function mergedGraph({ before, after, states }) {
  const sameWire = (a, b) => a.label === b.label && a.from === b.from && a.output === b.output;
  const only = (inputs, others, state) =>
    inputs.map((input) => (others.some((other) => sameWire(input, other)) ? input : { ...input, state }));
  const [old, latest] = [before, after].map(({ nodes }) => new Map(nodes.map((node) => [node.name, node])));
  const nodes = [...new Map([...old, ...latest]).values()].map((node) => {
    const [was, is] = [old, latest].map((side) => side.get(node.name)?.inputs ?? []);
    const inputs = [...only(is, was, 'added'), ...only(was, is, 'removed').filter(({ state }) => state)];
    const earlier = old.get(node.name)?.setting;
    const setting = earlier && earlier !== node.setting ? `${earlier} → ${node.setting}` : node.setting;
    return { ...node, inputs, setting, state: states[node.name] ?? '' };
  });
  return { nodes, comments: after.comments };
}

class GraphChanges {
  #canvas = new GraphCanvas({ onChoose: (name) => this.#choose(name) });

  constructor() {
    fill(byId('graph'), el('header', {}, wireLegend({ added: 'added', removed: 'removed', changed: 'changed node' })),
      this.#canvas.element);
  }

  /** `changes` is as report/graph_json.hpp gives it, or undefined. */
  show(changes) {
    byId('graph').hidden = !changes;
    if (!changes) return;
    const graph = mergedGraph(changes);
    this.#canvas.show(graph, { node: ({ state }) => state, wire: (_, { state }) => state ?? '' });
    this.#canvas.annotate(({ setting }) => setting && el('div', { class: 'setting' }, setting));
    const changed = graph.nodes.filter(({ state }) => state);
    this.#canvas.goTo(...changed.map(({ name }) => name),
      ...changed.flatMap(({ inputs }) => inputs.filter(({ state }) => state).map(({ from }) => from)));
  }

  goTo(name) {
    this.#canvas.goTo(name);
    this.#choose(name);
  }

  #choose(name) {
    this.#canvas.mark('chosen', (each) => each === name);
    [...document.querySelectorAll('.changes dt')].find(({ dataset }) => dataset.node === name)?.scrollIntoView({ block: 'start' });
  }
}
