// Runs `groundtruth view`.
import { spawn } from 'node:child_process';
import { once } from 'node:events';

import { program } from './page.mjs';

export async function startViewer(folder, ...words) {
  const child = spawn(program, ['view', ...words, '--json'], { cwd: folder, stdio: ['ignore', 'pipe', 'inherit'] });
  const ended = once(child, 'exit');
  const failed = ended.then(([status]) => Promise.reject(new Error(`The viewer ended with status ${status}`)));
  const [line] = await Promise.race([once(child.stdout, 'data'), failed]);
  return {
    url: new URL(JSON.parse(line).url),
    signal: (name) => child.kill(name),
    stop() {
      child.kill('SIGKILL'); // It may be suspended.
      return ended;
    },
  };
}
