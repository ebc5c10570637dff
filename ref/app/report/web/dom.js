// Building the page. These files are classic scripts, because browsers refuse modules on file:// pages.
'use strict';

/** Makes an element. Children that are strings become text, never markup; empty ones are left out. */
function el(tag, properties = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(properties)) {
    if (name.startsWith('on')) element.addEventListener(name.slice(2), value);
    else if (value !== undefined && value !== false) element.setAttribute(name, value === true ? '' : value);
  }
  return fill(element, ...children);
}

function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter(Boolean));
  return element;
}

function byId(id) {
  return document.getElementById(id);
}

function section(title, ...children) {
  return el('section', {}, el('h3', {}, title), children);
}

function bullets(items) {
  return el('ul', {}, items.map((item) => el('li', {}, item)));
}

function fileName(path) {
  return path.split(/[/\\]/).pop();
}

/** A button that shows whether it is chosen. */
function choice(chosen, properties, ...children) {
  return el('button', { type: 'button', 'aria-pressed': String(chosen), ...properties }, children);
}

/** A button that takes the reader somewhere. */
function link(text, onclick) {
  return el('button', { type: 'button', class: 'link', onclick }, text);
}

/** Shows the element whose id is `chosen` and hides the others. `tabs` gives a label for each id. */
function showTab(tabs, chosen) {
  for (const id of Object.keys(tabs)) byId(id).hidden = id !== chosen;
  refillButtons(byId('tabs'), Object.entries(tabs).map(([id, label]) =>
    choice(id === chosen, { 'data-tab': id, onclick: () => showTab(tabs, id) }, label)));
}

/** Replaces a row of buttons, keeping the keyboard's place in it. */
function refillButtons(row, buttons) {
  const focused = [...row.children].indexOf(document.activeElement);
  fill(row, buttons);
  row.children[focused]?.focus();
}

/** A shell command, or other text, with a button that copies it. */
function commandBox(label, command) {
  const words = command.split(/( )/).map((word) => (word.startsWith('--') ? el('span', {}, word) : word));
  const code = el('code', {}, words);
  const button = el('button', { type: 'button', 'aria-label': `Copy: ${label}`, onclick: copy }, 'Copy');
  async function copy() {
    getSelection().selectAllChildren(code);
    try {
      await navigator.clipboard.writeText(command);
      button.textContent = 'Copied';
    } catch {
      button.textContent = 'Press Ctrl+C'; // Pages on plain HTTP have no clipboard.
    }
    setTimeout(() => (button.textContent = 'Copy'), 2000);
  }
  return el('div', { class: 'command' }, el('span', {}, label), button, code);
}

/** Tells the answer to the latest request from the answers to earlier ones, which may come after it. */
class Latest {
  #count = 0;

  /** Returns a function that is true until the next call. */
  begin() {
    const mine = ++this.#count;
    return () => mine === this.#count;
  }
}
