// The shaders' source, with a pixel's values and any compile errors and lint findings on their lines.
'use strict';

/** Each line's pieces. Names can be clicked, and comments are dimmed. */
function sourceLines(text) {
  const lines = [[]];
  text.split(/(\/\/.*|\/\*[^]*?(?:\*\/|$)|\b[A-Za-z_]\w*)/).forEach((token, n) => {
    const kind = n % 2 === 1 && (token.startsWith('/') ? 'comment' : 'word');
    token.split('\n').forEach((piece, k) => {
      if (k > 0) lines.push([]);
      lines.at(-1).push(kind && piece ? el('span', { class: kind }, piece) : piece);
    });
  });
  return text.endsWith('\n') ? lines.slice(0, -1) : lines;
}

/** The parts of an error that start with "FILE:LINE:", for a file among `sources`. */
function placedErrors(error, sources) {
  return error.split('\n').flatMap((text) => sources.flatMap(({ name: file }) => {
    const [, line, message] = text.split(file)[1]?.match(/^:(\d+):\s*(.*)/) ?? [];
    return line ? [{ file, line: Number(line), message }] : [];
  }));
}

/** The line of `after` that line `line` of `before` has become. It still has `word`, unless none does. */
function movedLine(before, after, line, word) {
  const [old, now] = [before.split('\n'), after.split('\n')];
  const likeness = (n) => {
    const run = (step) => {
      let length = 0;
      for (let k = step; old[line - 1 + k] !== undefined && old[line - 1 + k] === now[n + k]; k += step) length += 1;
      return length;
    };
    return (now[n].trim() === old[line - 1].trim() ? old.length : 0) + run(-1) + run(1);
  };
  const candidates = now.flatMap((text, n) => (text.includes(word) ? { line: n + 1, likeness: likeness(n) } : []));
  candidates.sort((a, b) => b.likeness - a.likeness || Math.abs(a.line - line) - Math.abs(b.line - line));
  return candidates[0]?.line ?? line;
}

/** NAME:LINE, after the sources have been edited. */
function movedVariable(variable, before, after) {
  const [, name, line] = variable.match(/^(.*):(\d+)$/) ?? [];
  if (!name) return variable;
  const [word] = name.match(/\w+/);
  const source = before.find(({ text }) => text.split('\n')[line - 1]?.includes(word)) ?? before[0];
  const edited = after.find((each) => each.name === source?.name);
  const text = source?.text.split('\n')[line - 1];
  if (!edited || text === undefined) return variable;
  return `${name}:${movedLine(source.text, edited.text, Number(line), text.includes(word) ? word : text.trim())}`;
}

class SourceView {
  #sources = [];
  #source = null;
  #values = [];
  #remarks = { problem: [], note: [] };
  #variable = '';
  #pixel = '';
  #onVariable;

  #files = el('div', { class: 'files', role: 'group', 'aria-label': 'File' });
  #heading = el('div', { class: 'story' });
  #fold = choice(false, { hidden: true, onclick: () => this.#toggleFold() }, 'Only lines with values');
  #lines = el('div', { class: 'lines scrolls', tabindex: 0, onclick: (event) => this.#clickWord(event.target) });

  /** `onVariable` gets NAME or NAME:LINE. */
  constructor(onVariable) {
    this.#onVariable = onVariable;
    fill(byId('source'), el('header', {}, this.#files, this.#heading, this.#fold), this.#lines);
  }

  /** A source is { name, text, stale }. */
  show(sources) {
    this.#sources = sources;
    if (sources.length > 0) this.#open(sources.find(({ name }) => name === this.#source?.name) ?? sources[0]);
  }

  /** `story` may be null. If it never enters the open file, one that it does enter is opened. */
  showValues(story) {
    this.#values = story?.stages.flatMap((stage) => stage.values).filter((value) => value.file) ?? [];
    fill(this.#heading,
      story && storyHeading(story),
      story?.first_difference && el('p', { class: 'outside' }, `First outside its bounds: ${story.first_difference}`),
      el('p', { class: 'quiet' }, story
        ? this.#values.length === 0 && 'No shader of yours runs at this pixel.'
        : 'Click a pixel for the values on each line, or a variable to see it over the whole frame.'));
    const entered = (source) => this.#values.some(({ file }) => file === source?.name);
    if (!entered(this.#source) && this.#sources.some(entered)) this.#open(this.#sources.find(entered));
    else this.#annotate();
    if (String(story?.pixel) !== this.#pixel) this.#revealValues();
    this.#pixel = String(story?.pixel);
  }

  /** `kind` is "problem" or "note", and a remark is { file, line, message }. */
  showRemarks(kind, remarks) {
    this.#remarks[kind] = remarks;
    this.#annotate();
  }

  markVariable(variable) {
    this.#variable = variable;
    this.#annotate();
  }

  goTo(file, line) {
    const source = this.#sources.find(({ name }) => name === file);
    if (!source) return;
    if (source !== this.#source) this.#open(source);
    this.#lines.querySelector('[aria-current]')?.removeAttribute('aria-current');
    this.#lines.children[line - 1]?.setAttribute('aria-current', 'true');
    this.#lines.children[line - 1]?.scrollIntoView({ block: 'center' });
  }

  /** The first line that has the name outside a comment, as { file, line }. */
  declaration(name) {
    for (const { name: file, text } of this.#sources) {
      const line = text.split('\n').findIndex((each) => each.split('//')[0].split(/\W+/).includes(name)) + 1;
      if (line > 0) return { file, line };
    }
    return null;
  }

  #toggleFold() {
    this.#fold.setAttribute('aria-pressed', this.#lines.classList.toggle('folded'));
    this.#revealValues();
  }

  /** If none is in sight, goes to the first computed: an engine's shader may start a thousand lines down. */
  #revealValues() {
    const { top, bottom } = this.#lines.getBoundingClientRect();
    const lines = new Set(this.#valuesHere.map(({ line }) => line));
    const boxes = [...lines].flatMap((line) => this.#lines.children[line - 1]?.getBoundingClientRect() ?? []);
    if (boxes.length === 0 || boxes.some((box) => box.top >= top && box.bottom <= bottom)) return;
    this.#lines.scrollTop += boxes[0].top - top - (bottom - top) / 8;
  }

  #open(source) {
    const scrolled = source.name === this.#source?.name ? this.#lines.scrollTop : 0;
    this.#source = source;
    refillButtons(this.#files, this.#sources.map((each) =>
      choice(each === source, { title: each.name, onclick: () => this.#open(each) }, fileName(each.name))));
    this.#lines.replaceChildren();
    sourceLines(source.text).forEach((pieces, n) =>
      this.#lines.append(el('div', { 'data-line': n + 1 }, el('code', {}, pieces))));
    this.#annotate();
    this.#lines.scrollTop = scrolled;
  }

  /** Those of the open file, unless it has been saved since they were computed. */
  get #valuesHere() {
    return this.#source?.stale ? [] : this.#values.filter(({ file }) => file === this.#source?.name);
  }

  #annotate() {
    if (!this.#source) return;
    const focused = this.#lines.contains(document.activeElement) && document.activeElement.dataset.variable;
    for (const old of this.#lines.querySelectorAll('.values, .remark')) old.remove();
    const rows = this.#lines.children;
    const rowOf = (line) => rows[clamp(line, 1, rows.length) - 1];

    const runs = new Map(); // A line in a loop, or in a function, may run many times.
    for (const value of this.#valuesHere.filter(({ line }) => line > 0)) {
      const variable = `${value.name}:${value.line}`;
      if (!runs.has(variable)) runs.set(variable, []);
      runs.get(variable).push(value);
    }
    for (const [variable, values] of runs) {
      const button = this.#valueButton(variable, values);
      const row = rowOf(values[0].line);
      (row.querySelector('.values') ?? row.appendChild(el('div', { class: 'values' }))).append(button);
      if (variable === focused) button.focus({ preventScroll: true });
    }
    this.#fold.hidden = runs.size === 0;
    for (const [kind, remarks] of Object.entries(this.#remarks)) {
      for (const { file, line, message } of kind === 'note' && this.#source.stale ? [] : remarks) {
        if (file === this.#source.name) rowOf(line).append(el('p', { class: `remark ${kind}` }, message));
      }
    }
  }

  /** It gives the last run, as the picture of the variable does. The trace has them all. */
  #valueButton(variable, runs) {
    const { name, value, kind } = runs.at(-1);
    const title = runs.slice(-8).map((run) => run.value.join(', ')).join('\n');
    const text = name === 'branch' && kind === 'branch'
      ? String(value[0] !== 0)
      : value.map((number) => traceNumber(number, 4)).join(', ');
    const properties = { class: `value ${kind}`, 'data-variable': variable, title };
    return choice(variable === this.#variable, { ...properties, onclick: () => this.#onVariable(variable) },
      el('b', {}, name), ` ${text}`, runs.length > 1 && el('small', {}, ` last of ${runs.length}`));
  }

  /** A name means what was last written to it, at that line or above. A member's name includes its owner's. */
  #clickWord(word) {
    if (!word.matches('.word') || !getSelection().isCollapsed) return;
    const here = Number(word.closest('[data-line]').dataset.line);
    const before = new Range();
    before.setStart(word.parentElement, 0);
    before.setEndAfter(word);
    const [name] = String(before).match(/(?:[A-Za-z_]\w*\.)*\w+$/);
    const written = this.#valuesHere.findLast((value) => value.name === name && value.line <= here);
    const assigned = /^\s*[-+*/]?=(?!=)/.test(word.nextSibling?.textContent ?? '');
    const line = assigned ? here : written?.line;
    this.#onVariable(line ? `${name}:${line}` : name);
  }
}
