// The viewer's list of faults, and what the frame says of the chosen one.
'use strict';

class FaultList {
  chosen;

  #faults = [];
  #causes = [];
  #onChoose;
  #buttons = el('div', { class: 'faults', role: 'group', 'aria-label': 'Faults' });

  constructor(chosen, onChoose) {
    this.chosen = chosen;
    this.#onChoose = onChoose;
    fill(byId('faults'), el('h3', {}, 'Try a fault'), this.#buttons);
  }

  /** `faults` are those that apply to the scene. */
  show(faults) {
    this.#faults = faults;
    if (!this.find(this.chosen)) this.chosen = '';
    byId('faults').hidden = faults.length === 0;
    this.rank([]);
  }

  /** A diagnosis's causes, best first, go to the top. */
  rank(causes) {
    this.#causes = causes.filter(({ name, explained }) => explained > 0 && this.find(name));
    this.#fill();
  }

  find(name) {
    return this.#faults.find((fault) => fault.name === name);
  }

  choose(name) {
    this.chosen = name;
    this.#fill();
    this.#buttons.querySelector('[aria-pressed=true]').scrollIntoView({ block: 'nearest' });
    this.#onChoose();
  }

  step(step) {
    const names = this.#names;
    const next = names[names.indexOf(this.chosen) + step];
    if (next !== undefined) this.choose(next);
  }

  get #names() {
    return ['', ...new Set([...this.#causes, ...this.#faults].map(({ name }) => name))];
  }

  #fill() {
    refillButtons(this.#buttons, this.#names.map((name) => {
      const cause = this.#causes.find((each) => each.name === name);
      const properties = { value: name, title: this.find(name)?.symptom, onclick: () => this.choose(name) };
      return choice(name === this.chosen, properties,
        el('span', {}, name || 'none'),
        cause && el('small', { title: 'Failing pixels explained, in a sample' }, percent(cause.explained)));
    }));
  }
}

/**
 * What to say of a frame with a fault on, given the frame without it: { status, word, says, fix }. Never
 * "pass", since it is the fault that was judged.
 */
function faultFit(frame, plain) {
  const { name, outside } = frame.verdict;
  const cannotTell = (why) => ({ status: 'inconclusive', word: 'cannot tell', says: `This view cannot tell: ${why}.` });
  if (!frame.captured) {
    return outside > 0
      ? { status: 'fail', word: 'fail', says: 'This view would catch this fault.', fix: true }
      : cannotTell('with this fault, no pixel leaves its bounds');
  }
  if (frame.hash === plain.hash) return cannotTell('this fault changes nothing in it');
  if (outside > 0) {
    const counts = `${counted(outside)} pixels are outside with it, and ${counted(plain.verdict.outside)} without`;
    return { status: 'neutral', word: 'no match', says: `This fault does not explain the capture: ${counts}.` };
  }
  if (plain.verdict.outside === 0) return cannotTell('the capture fits both with this fault and without it');
  if (name !== 'pass') return cannotTell('with this fault, too many pixels are undecided');
  return { status: 'fail', word: 'matches', says: 'This fault matches the capture.', fix: true };
}
