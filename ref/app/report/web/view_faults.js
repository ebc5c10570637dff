// The viewer's list of faults, and what the frame says of the chosen one.
'use strict';

/** A choice is one fault's name, or several with commas between them. */
function faultWords(chosen) {
  return chosen.replaceAll(',', ' and ');
}

class FaultList {
  chosen;

  #faults = [];
  #causes = [];
  #together = []; // The names of causes that were found together.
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
    this.rank();
  }

  /** A diagnosis's causes, best first, go to the top. Those found together have one figure, and so one row. */
  rank({ verdict, named = [], causes = [] } = {}) {
    this.#together = verdict === 'fault' && named.length > 1 ? named : [];
    const joint = { name: this.#together.join(), explained: causes[0]?.explained };
    const others = causes.filter(({ name, explained }) => explained > 0 && !this.#together.includes(name));
    this.#causes = [joint, ...this.#together.map((name) => ({ name })), ...others].filter(({ name }) => this.find(name));
    this.#fill();
  }

  find(name) {
    const faults = name.split(',').map((each) => this.#faults.find((fault) => fault.name === each));
    if (!faults.every(Boolean)) return undefined;
    const all = (key) => faults.map((fault) => fault[key]).join('; and ');
    return { symptom: all('symptom'), fix: all('fix') };
  }

  /** The causes that were found along with this one. */
  partners(name) {
    return this.#together.includes(name) ? this.#together.filter((other) => other !== name) : [];
  }

  choose(name) {
    this.chosen = name;
    this.#fill();
    this.#buttons.querySelector('[aria-pressed=true]')?.scrollIntoView({ block: 'nearest' });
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
        el('span', {}, faultWords(name) || 'none'),
        cause && el('small', { title: 'Failing pixels explained, in a sample' },
          cause.explained ? percent(cause.explained) : 'in part'));
    }));
  }
}

/**
 * What to say of a frame with a fault on, given the frame without it: { status, word, says, fix }. Never
 * "pass", since it is the fault that was judged.
 */
function faultFit(frame, plain, partners) {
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
    if (partners.length > 0) {
      const says = `This fault explains the capture together with ${partners.join(' and ')}: ${counts}.`;
      return { status: 'fail', word: 'in part', says, fix: true };
    }
    return { status: 'neutral', word: 'no match', says: `This fault does not explain the capture: ${counts}.` };
  }
  if (plain.verdict.outside === 0) return cannotTell('the capture fits both with this fault and without it');
  if (name !== 'pass') return cannotTell('with this fault, too many pixels are undecided');
  return { status: 'fail', word: 'matches', says: 'This fault matches the capture.', fix: true };
}
