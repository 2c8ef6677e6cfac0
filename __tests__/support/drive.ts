import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { callCli } from './in-process.js';
import { createRepo } from './repo.js';
import { runCli } from './run-bundle.js';
import { tempDir } from './temp-dir.js';

export const command = (name, text, more = {}) => ({ name, type: 'deterministic', command: text, ...more });

/**
 * A repository with `drive.yaml`, which has these steps and no isolation unless `file.sandbox` says so. Steps get
 * `$OUTSIDE`, a folder in which they can leave word for the test and for each other. `drive` runs in this process;
 * `spawnDrive` runs the bundle, and its promise also carries the `child`.
 */
export function driveProject(steps, { files = {}, sandbox = {}, ...file }: any = {}) {
  const outside = tempDir();
  const workflow = {
    version: '1.0',
    name: 'test',
    sandbox: { isolation: 'none', env: { OUTSIDE: outside }, ...sandbox },
    ...file,
    workflows: [{ name: 'tick', steps }],
  };
  const repo = createRepo({ 'README.md': '# Test\n', 'drive.yaml': JSON.stringify(workflow, null, 2), ...files });
  const text = (args, env = {}) => callCli(['drive', ...args], { cwd: repo.dir, env });
  const driveVia =
    (via) =>
    (args = ['run', 'drive.yaml'], env = {}) => {
      const running = via(['drive', ...args, '--format', 'json'], { cwd: repo.dir, env });
      const ended = running.then((result) => {
        const report = result.stdout.endsWith('}\n') ? JSON.parse(result.stdout) : null;
        const steps = Object.fromEntries(report?.steps?.map((step) => [step.name, step]) ?? []);
        const statuses = report?.steps?.map(({ status }) => status);
        return { ...result, report, steps, statuses, file: (path) => repo.git('show', `${report.result}:${path}`) };
      });
      return Object.assign(ended, { child: running.child });
    };
  const word = (name) => (existsSync(join(outside, name)) ? readFileSync(join(outside, name), 'utf8') : null);
  const until = async (name) => {
    while (word(name) === null) await sleep(20);
  };
  return { repo, outside, drive: driveVia(callCli), spawnDrive: driveVia(runCli), text, word, until };
}

/** Bash that waits for another step, or the test, to leave word. */
export const waitFor = (name) => `until [ -e "$OUTSIDE/${name}" ]; do sleep 0.02; done`;
