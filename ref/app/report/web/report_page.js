// Starts the report, once entries.js has listed its entries.
'use strict';

/** What the run should hold and does not is listed as failures, so that the rest cannot look green. */
function absences() {
  const failure = (name, summary) => ({ name, summary, status: 'fail' });
  if (!report.finished) return [failure('Unfinished run', 'It stopped early, so entries may be missing.')];
  return report.missing.map((name) => failure(`${name} is missing`, 'Its scenes were not checked, so the run fails.'));
}

function outcome(entries) {
  const whole = entries.filter((entry) => entry.leads).length;
  const bad = entries.filter((entry) => entry.status !== 'pass' && !entry.leads).length;
  if (entries.length > report.entries.length) return report.finished ? 'Failed: shards are missing' : 'Unfinished';
  if (entries.length === 0) return 'Nothing was checked';
  return bad > 0 ? `${bad} of ${entries.length - whole} did not pass` : `${entries.length - whole} passed`;
}

function startReport() {
  const page = new EntryPage();
  const entries = [...absences(), ...report.entries];
  const list = new EntryList(entries, (entry) => {
    const hash = `#${new URLSearchParams({ name: entry.name })}`;
    if (readAddress().name !== entry.name) history.pushState(null, '', hash);
    followAddress();
  });

  function followAddress() {
    const { name, ...wanted } = readAddress();
    const entry = list.find(name);
    list.mark(entry);
    page.show(entry ?? (name === null
      ? { name: 'Nothing was checked', summary: 'The run finished, and had no entries.' }
      : { name: 'Not in this report', summary: `No entry is named “${name}”. Choose one from the list.` }), wanted);
  }

  document.title = `${outcome(entries)} · groundtruth ${report.title}`;
  byId('command').textContent = report.title;
  const notes = report.finished ? report.notes : ['This run did not finish, so entries may be missing.'];
  fill(byId('run-notes'), notes.map((note) => el('p', { class: 'note' }, note)));

  installShortcuts([
    { shown: 'j k', does: 'Next or previous entry', keys: { j: () => list.step(1), k: () => list.step(-1) } },
    { shown: '/', does: 'Filter by name', keys: { '/': () => byId('filter').focus() } },
    {
      shown: 'Esc',
      does: 'Show the whole list',
      keys: { Escape: () => list.showAll() },
      when: () => !document.querySelector('dialog[open]'),
    },
    ...comparerShortcuts(page.comparer, page.worst),
  ]);

  addEventListener('hashchange', followAddress);
  followAddress();
}

startReport();
