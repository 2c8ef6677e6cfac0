import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { defaultPolicy } from '../../../src/drive/actions/policy.js';
import { openSandboxes } from '../../../src/drive/workspace/open-sandboxes.js';
import { findClone } from '../../../src/git/clone.js';
import { chooseIsolation } from '../../../src/sandbox/isolation/choose-isolation.js';
import { cleanEnv, tempDir } from '../../support/temp-dir.js';

const signal = new AbortController().signal;

/** `command` or `action` stands for `work`. */
export function preparation(name, { command, action, ...rest }: any) {
  const work = command === undefined ? { action } : { command };
  return { name, work, inputs: [], produces: [], exports: {}, env: {}, network: true, timeoutMs: null, ...rest };
}

/** The sandboxes of a run on `repo`'s HEAD. `again` opens them as a resume does, with nothing closed first. */
export async function startRun(repo, options: any = {}) {
  const { workspace = 'per-step', prepare = [], runId = 'run1', values = {}, variables = {} } = options;
  const env = options.env ?? cleanEnv({ XDG_CACHE_HOME: tempDir() });
  const clone = await findClone(repo.dir, env, signal);
  const stateDir = join(clone.commonDir, 'review-swarm');
  const base = repo.git('rev-parse', 'HEAD');
  const sandbox = { workspace, isolation: 'none', env: variables, readable: [] };
  const sandboxes = await openSandboxes({
    clone,
    stateDir,
    runId,
    base,
    workflow: { sandbox, prepare, policy: defaultPolicy, vars: values } as any,
    isolation: await chooseIsolation('none', env, signal),
    images: { all: () => [], record: () => Promise.resolve() },
    env,
  });
  let logged = '';
  const log = (text) => void (logged += text);

  async function open(start = base, request = {}) {
    const names = prepare.map(({ name }) => name);
    const box = await sandboxes.open({ name: 'step', start, from: start, prepare: names, log, signal, ...request });
    const sh = async (script) => {
      const { code, stdout, stderr } = await box.exec(['bash', '--norc', '-ec', script], { signal });
      if (code !== 0) throw new Error(`${script} failed: ${stderr}`);
      return stdout.trimEnd();
    };
    return { ...box, sh, refresh: (until = signal) => box.refresh(log, until) };
  }

  /** Runs one whole step, and resolves to its commit. */
  async function step(script, start = base) {
    const box = await open(start);
    await box.sh(script);
    const commit = await box.snapshot('step');
    await box.close();
    return commit;
  }

  return {
    sandboxes,
    clone,
    stateDir,
    env,
    base,
    open,
    step,
    again: () => startRun(repo, { ...options, env }),
    /** What was logged of preparations since the last call. */
    events() {
      const lines = logged.split('\n').filter((line) => line.startsWith('prepare '));
      logged = '';
      return lines.map((line) => line.slice('prepare '.length));
    },
    changes: (commit) => repo.git('diff', '--no-renames', '--name-status', base, commit).split('\n').filter(Boolean),
    modeOf: (commit, path) => repo.git('ls-tree', commit, path).slice(0, 6),
    read: (commit, path) =>
      execFileSync('git', ['cat-file', 'blob', `${commit}:${path}`], { cwd: repo.dir, env, encoding: 'utf8' }),
  };
}
