// oxlint-disable jest/no-standalone-expect -- the rule does not know a test that is skipped on a condition
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { describe, expect } from '@jest/globals';
import { buildSync } from 'esbuild';
import { projectRoot } from '../support/run-bundle.js';
import { cleanEnv, tempDir } from '../support/temp-dir.js';
import { testWith } from '../support/tools.js';
import { TOOLS_OF, openTestShell } from './open-test-shell.js';

/** Each descendant holds a lock for as long as it lives: a plain one, one with no variables, and one in a new session. */
const LOCKS = ['plain', 'bare', 'session'];
const DESCENDANTS = `
hold='touch "$0.held"; exec sleep 300'
flock plain sh -c "$hold" plain >/dev/null 2>&1 &
env -i PATH="$PATH" flock bare sh -c "$hold" bare &
(setsid flock session sh -c "$hold" session &)
until [ -e plain.held ] && [ -e bare.held ] && [ -e session.held ]; do sleep 0.02; done
echo ready`;

const survivors = (dir) =>
  LOCKS.filter((lock) => spawnSync('flock', ['-w', '20', join(dir, lock), 'true']).status !== 0);

function bundleRunner() {
  const contents = `
    import { chooseIsolation } from './src/sandbox/isolation/choose-isolation.js';
    const [kind, workspace, buildDir, scratchDir, script] = process.argv.slice(2);
    const { signal } = new AbortController();
    const isolation = await chooseIsolation(kind, process.env, signal);
    const shell = await isolation.shell({ workspace, buildDir, scratchDir, readable: [], env: {} });
    await shell.exec(['bash', '-c', script], { signal, log: (text) => process.stdout.write(text) });`;
  const outfile = join(tempDir(), 'runner.mjs');
  buildSync({ stdin: { contents, resolveDir: projectRoot }, bundle: true, platform: 'node', format: 'esm', outfile });
  return outfile;
}

describe.each(['none', 'bubblewrap'])('%s: no descendant survives', (kind) => {
  const check = testWith(...TOOLS_OF[kind], 'flock', 'setsid');

  check("the command's exit", async () => {
    const { sh, workspace } = await openTestShell(kind);
    expect(await sh(DESCENDANTS)).toMatchObject({ code: 0, stdout: 'ready\n' });
    expect(survivors(workspace)).toEqual([]);
  });

  check('an abort', async () => {
    const { sh, workspace } = await openTestShell(kind);
    const controller = new AbortController();
    const reason = new Error('Out of time');
    const options = { signal: controller.signal, log: () => controller.abort(reason) };
    await expect(sh(`trap '' TERM INT HUP; ${DESCENDANTS}; sleep 300`, options)).rejects.toBe(reason);
    expect(survivors(workspace)).toEqual([]);
  });

  check('an abort while the sandbox starts', async () => {
    const { sh } = await openTestShell(kind);
    for (let ms = 0; ms < 30; ms += 2) {
      const deadline = AbortSignal.timeout(ms);
      await expect(sh('sleep 300', { signal: deadline })).rejects.toMatchObject({ name: 'TimeoutError' });
    }
  });

  check("the runner's SIGKILL", async () => {
    const workspace = tempDir();
    const args = [bundleRunner(), kind, workspace, tempDir(), tempDir(), `${DESCENDANTS}; sleep 300`];
    const runner = spawn(process.execPath, args, { env: cleanEnv(), stdio: ['ignore', 'pipe', 'inherit'] });
    expect(String(await once(runner.stdout, 'data'))).toBe('ready\n');
    runner.kill('SIGKILL');
    await once(runner, 'exit');
    expect(survivors(workspace)).toEqual([]);
  });
});
