import { runAgent } from '../../../src/drive/agents/run-agent.js';
import { AttemptMeter } from '../../../src/drive/runner/budget/attempt-meter.js';
import { Budget } from '../../../src/models/index.js';
import { openTestShell, signal } from '../../sandbox/open-test-shell.js';
import { createRepo } from '../../support/repo.js';
import { cleanEnv } from '../../support/temp-dir.js';

/** What `runAgent` takes, in a new repository. `logged` fills as it runs. */
export async function agentRun(model, { kind = 'none', files, env = {}, ...rest }: any = {}) {
  const repo = createRepo(files);
  const shell = await openTestShell(kind, { workspace: repo.dir, runnerEnv: cleanEnv(env) });
  const logged = [];
  const agent = { name: 'builder', model, role: 'You build.' };
  const step = { cwd: '.', stepEnv: {}, network: true, startDir: repo.dir, actions: [], signal };
  return {
    agent,
    task: 'Do the work.',
    shell,
    meter: new AttemptMeter({ tokens: new Budget(Infinity), record: async () => undefined }, 'build', signal),
    env: cleanEnv(env),
    log: (text) => logged.push(text),
    logged,
    repo,
    ...step,
    ...rest,
  };
}

export async function runTestAgent(model, options?) {
  const run = await agentRun(model, options);
  return { ...(await runAgent(run)), repo: run.repo, shell: run.shell, log: run.logged.join('') };
}
