// Keyboard shortcuts, and the list of them that "?" opens.
// A shortcut is { shown, does, keys: { key: action }, when }.
'use strict';

function comparerShortcuts(comparer, worstPixels) {
  const { stage } = comparer;
  const step = (dx, dy) => (event) => stage.step(...[dx, dy].map((d) => (event.shiftKey ? 10 * d : d)));
  return [
    { shown: 'w', does: 'Go to the next of the worst pixels', keys: { w: () => worstPixels.next() } },
    {
      shown: '[ ]',
      does: 'Previous or next layer',
      keys: { '[': () => comparer.stepLayer(-1), ']': () => comparer.stepLayer(1) },
    },
    {
      shown: '1 2 3 4 5 6',
      does: 'First image, second image, wipe, flicker, difference, bounds’ width',
      keys: Object.fromEntries(views.map((view, n) => [n + 1, () => comparer.chooseView(view.id)])),
    },
    { shown: 'o', does: 'Mark the failing and the undecided pixels', keys: { o: () => comparer.toggleOutline() } },
    {
      shown: '+ - 0',
      does: 'Zoom in, zoom out, fit',
      keys: {
        '+': () => stage.zoomBy(2),
        '=': () => stage.zoomBy(2),
        '-': () => stage.zoomBy(0.5),
        0: () => stage.fit(),
      },
    },
    {
      shown: 'e E',
      does: 'Double or halve the gain',
      keys: { e: () => comparer.brighten(1), E: () => comparer.brighten(-1) },
    },
    {
      shown: '← ↑ → ↓',
      does: 'Move the picked pixel; with Shift, by ten. In a panel that Tab has reached, scroll it',
      keys: { ArrowLeft: step(-1, 0), ArrowUp: step(0, -1), ArrowRight: step(1, 0), ArrowDown: step(0, 1) },
    },
  ].map((shortcut) => ({ ...shortcut, when: () => comparer.active }));
}

/** Whether the key means something to the control that has the focus, or to the browser. */
function keyIsTaken(event) {
  const altGraph = event.getModifierState('AltGraph'); // Many layouts need it for [ and ].
  if (event.defaultPrevented || event.metaKey || (!altGraph && (event.ctrlKey || event.altKey))) return true;
  if (event.target.matches('input:not([type=range])')) return true;
  return event.key.startsWith('Arrow') && event.target.matches('input, .scrolls');
}

function installShortcuts(shortcuts) {
  const help = el('dialog', { 'aria-label': 'Keys', onclick: () => help.close() },
    el('h2', {}, 'Keys'),
    el('dl', {}, shortcuts.map(({ shown, does }) => [
      el('dt', {}, shown.split(' ').map((key) => el('kbd', {}, key))),
      el('dd', {}, does),
    ])));
  document.body.append(help);
  byId('help').addEventListener('click', () => help.showModal());

  const all = [...shortcuts, { keys: { '?': () => (help.open ? help.close() : help.showModal()) } }];
  document.addEventListener('keydown', (event) => {
    const shortcut = all.find(({ keys, when }) => Object.hasOwn(keys, event.key) && (when?.() ?? true));
    if (!shortcut || keyIsTaken(event)) return;
    event.preventDefault();
    shortcut.keys[event.key](event);
  });
}
