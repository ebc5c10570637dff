// The report's list of entries: failures first, narrowed by status and by name.
'use strict';

const statuses = ['fail', 'error', 'inconclusive', 'pass'];

class EntryList {
  #rows;
  #current = null;
  #onChoose;
  #status = null;

  constructor(entries, onChoose) {
    this.#onChoose = onChoose;
    this.#rows = statuses
      .flatMap((status) => entries.filter((entry) => entry.status === status))
      .sort((a, b) => Boolean(b.leads) - Boolean(a.leads))
      .map((entry) => ({ entry, element: this.#row(entry) }));
    byId('entries').append(...this.#rows.map((row) => row.element));
    byId('filter').addEventListener('input', () => this.#narrow());
    byId('filter').addEventListener('keydown', (event) => {
      if (event.key === 'Enter') this.choose(this.#visible[0]?.entry);
      if (event.key === 'Escape') this.showAll();
      if (event.key === 'Enter' || event.key === 'Escape') event.target.blur();
    });
    this.#narrow();
  }

  /** The entry of that name, if there is one. With no name, the first. */
  find(name) {
    return this.#rows.find((row) => name === null || row.entry.name === name)?.entry;
  }

  /** Shows which is open; none, if `entry` is undefined. */
  mark(entry) {
    this.#current?.element.removeAttribute('aria-current');
    this.#current = this.#rows.find((row) => row.entry === entry);
    if (!this.#current) return;
    this.#current.element.setAttribute('aria-current', 'true');
    this.#current.element.scrollIntoView({ block: 'nearest' });
  }

  showAll() {
    byId('filter').value = '';
    this.#status = null;
    this.#narrow();
  }

  choose(entry) {
    if (entry) this.#onChoose(entry);
  }

  step(step) {
    const visible = this.#visible;
    this.choose(visible[visible.indexOf(this.#current) + step]?.entry);
  }

  get #visible() {
    return this.#rows.filter((row) => !row.element.hidden);
  }

  #row(entry) {
    const thumbnail = entry.preview
      ? el('img', { loading: 'lazy', alt: '', src: `${entry.folder}/${entry.preview}` })
      : el('i');
    // Out of the tab order: j and k move along the list, which may be hundreds long.
    const properties = { type: 'button', class: `entry ${entry.status}`, tabindex: -1, title: entry.name };
    return el('button', { ...properties, onclick: () => this.choose(entry) },
      thumbnail,
      el('strong', {}, entry.name),
      el('small', {}, el('b', {}, entry.label ?? entry.status), ' ', entry.causes?.join(', ') || entry.summary));
  }

  #narrow() {
    const words = byId('filter').value.toLowerCase().split(/\s+/);
    for (const { entry, element } of this.#rows) {
      const named = words.every((word) => entry.name.toLowerCase().includes(word));
      element.hidden = !named || (this.#status !== null && entry.status !== this.#status);
    }
    byId('no-entries').hidden = this.#visible.length > 0;

    const toggle = (status) => () => {
      this.#status = this.#status === status ? null : status;
      this.#narrow();
    };
    refillButtons(byId('counts'), statuses.map((status) => {
      const count = this.#rows.filter((row) => row.entry.status === status).length;
      const properties = { class: status, onclick: toggle(status) };
      return count && choice(this.#status === status, properties, el('b', {}, counted(count)), ` ${status}`);
    }));
  }
}
