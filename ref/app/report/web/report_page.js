// Starts the report, once entries.js has listed its entries.
'use strict';

function startReport() {
  const page = new EntryPage();
  const list = new EntryList(report.entries, (entry) => {
    history.replaceState(null, '', `#${new URLSearchParams({ name: entry.name })}`);
    page.show(entry);
  });

  const bad = report.entries.filter((entry) => entry.status !== 'pass').length;
  const outcome = bad > 0 ? `${bad} of ${report.entries.length} did not pass` : `${report.entries.length} passed`;
  document.title = `${report.finished ? outcome : 'Unfinished'} · groundtruth ${report.title}`;
  byId('command').textContent = report.title;
  const notes = report.finished ? report.notes : ['This run did not finish, so entries may be missing.'];
  fill(byId('run-notes'), notes.map((note) => el('p', { class: 'note' }, note)));

  installShortcuts([
    { shown: 'j k', does: 'Next or previous entry', keys: { j: () => list.step(1), k: () => list.step(-1) } },
    { shown: '/', does: 'Filter by name', keys: { '/': () => byId('filter').focus() } },
    ...comparerShortcuts(page.comparer, page.worst),
  ]);

  const followAddress = () => list.choose(list.find(new URLSearchParams(location.hash.slice(1)).get('name')));
  addEventListener('hashchange', followAddress);
  followAddress();
}

startReport();
