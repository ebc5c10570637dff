// What the viewer refuses. Every request goes to the viewer that this test starts.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { existsSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { request } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { after, before, test } from 'node:test';

import { program } from './page.mjs';
import { rockScene, write } from './scenes.mjs';
import { startViewer } from './viewer.mjs';

const folder = mkdtempSync(join(tmpdir(), 'groundtruth-'));
let viewer;

function send(path, { host = viewer.url.host, method = 'GET', headers } = {}) {
  return new Promise((resolve, reject) => {
    const options = { host: viewer.url.hostname, port: viewer.url.port, path, method, headers: { host, ...headers } };
    request(options, async (reply) => resolve({ status: reply.statusCode, body: await text(reply) }))
      .on('error', reject)
      .end();
  });
}

const statusOf = async (...args) => (await send(...args)).status;

before(async () => {
  write(join(folder, 'rock.toml'), rockScene());
  write(join(folder, 'private.txt'), 'not for the page');
  viewer = await startViewer(folder, 'rock.toml');
});

after(async () => {
  await viewer.stop();
  rmSync(folder, { recursive: true });
});

test('it listens on loopback only', { skip: !existsSync('/proc/net/tcp') }, () => {
  const port = Number(viewer.url.port).toString(16).toUpperCase().padStart(4, '0');
  const listening = readFileSync('/proc/net/tcp', 'utf8').matchAll(new RegExp(`(\\w+):${port} \\S+ 0A `, 'g'));
  assert.deepEqual([...listening].map(([, address]) => address), ['0100007F']);
});

test('it refuses a foreign Host header', async () => {
  for (const host of ['localhost', 'LOCALHOST:8080', '127.0.0.1:1', '[::1]:80']) {
    assert.equal(await statusOf('/', { host }), 200, host);
  }
  for (const host of ['example.test', `example.test:${viewer.url.port}`, 'localhost.example.test', '127.0.0.10']) {
    for (const path of ['/', '/api/state']) assert.equal(await statusOf(path, { host }), 403, host);
  }
});

test('it serves no file but its page', async () => {
  assert.equal(await statusOf('/page/dom.js'), 200);
  for (const path of ['/private.txt', '/rock.toml', '/page/../private.txt', '/page/%2e%2e/private.txt', '/page/',
    join(folder, 'private.txt')]) {
    assert.equal(await statusOf(path), 404, path);
  }
  assert.equal(await statusOf('/api/plane?name=../private.txt'), 400);
  assert.equal(await statusOf('/api/state', { method: 'DELETE' }), 405);
});

test('an edit holds numbers for a uniform or the camera, and nothing else', async () => {
  const edits = [[], { uniforms: { 'terrain.heightmap': 'private.txt' } }, { camera: { position: 'private.txt' } }];
  for (const each of edits) {
    assert.equal(await statusOf(`/api/frame?${new URLSearchParams({ edits: JSON.stringify(each) })}`), 400);
  }
  assert.deepEqual(JSON.parse((await send('/api/scene?file=private.txt')).body).sources, []);
});

test('two tabs that ask by turns each get their own frame', async () => {
  const albedo = (fault) => send(`/api/plane?name=${fault ? 'actual' : 'expected'}/albedo.R&fault=${fault}`);
  const [correct, faulty] = [await albedo(''), await albedo('colour-pages-empty')];
  assert.deepEqual([correct.status, faulty.status], [200, 200]);
  assert.notEqual(correct.body, faulty.body);
  assert.deepEqual(await Promise.all([albedo(''), albedo('colour-pages-empty')]), [correct, faulty]);
});

test('a bad request gets its reason, and the viewer goes on', async () => {
  assert.match((await send('/api/trace?x=1.5&y=0')).body, /whole number/);
  assert.match((await send('/api/frame?fault=lod-bais')).body, /lod-bias/);
  assert.equal(await statusOf('/api/trace?x=96&y=0'), 400);
  assert.equal(await statusOf('/api/trace?x=95&y=0'), 200);
});

test('a port in use, or a scene that cannot be read, ends it with status 2', () => {
  const view = (...words) => spawnSync(program, ['view', ...words], { cwd: folder, encoding: 'utf8', timeout: 60_000 });
  const second = view('rock.toml', '--port', viewer.url.port);
  assert.equal(second.status, 2);
  assert.match(second.stderr, /cannot listen/);
  assert.equal(view('missing.toml').status, 2);
});

test('it refuses what another page has the browser ask for', async () => {
  const own = viewer.url.origin;
  const foreign = [{ origin: 'http://example.test' }, { origin: 'null' }, { origin: `${own}0` },
    { referer: 'http://127.0.0.1:1/' }, { 'sec-fetch-site': 'cross-site' }, { 'sec-fetch-site': 'same-site' }];
  for (const headers of foreign) {
    for (const path of ['/', '/api/frame']) assert.equal(await statusOf(path, { headers }), 403, JSON.stringify(headers));
  }
  for (const headers of [{ origin: own }, { referer: `${own}/`, 'sec-fetch-site': 'same-origin' }]) {
    assert.equal(await statusOf('/api/state', { headers }), 200);
  }
  const link = { 'sec-fetch-site': 'cross-site', 'sec-fetch-user': '?1' };
  assert.deepEqual([await statusOf('/', { headers: link }), await statusOf('/api/frame', { headers: link })], [200, 403]);
});
