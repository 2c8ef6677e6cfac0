import { runAction } from '../../action/workflow-run.js';
import { TOKENS, startGitHub } from '../../support/github-server.js';
import { callCli } from '../../support/in-process.js';
import { createRepo } from '../../support/repo.js';

/** `author`'s commits in a bare remote behind the loopback GitHub. Every `action` and `cli` starts in a fresh clone. */
export async function host(author, defaults: any = {}) {
  const remote = author.clone('--bare');
  const github = await startGitHub({ repo: remote });
  return {
    remote,
    github,
    action: (
      given = {},
      { event = 'workflow_dispatch', env = {}, inputs = {}, clone = remote.clone(), via }: any = {},
    ) =>
      runAction(github, {
        event,
        payload: { inputs: given },
        inputs: { mode: 'drive', model: '', ...defaults.inputs, ...inputs },
        env: { GITHUB_ACTOR: 'bob', ...defaults.env, ...env },
        cwd: clone.dir,
        via,
      }),
    cli: async (args, { clone = remote.clone(), env = {} } = {}) => {
      const all = { ...github.env, GITHUB_REPOSITORY: github.name, GITHUB_TOKEN: TOKENS.user, ...env };
      const result = await callCli(['drive', ...args, '--format', 'json'], { cwd: clone.dir, env: all });
      return { ...result, report: result.stdout ? JSON.parse(result.stdout) : null };
    },
    moveBase: (files) => {
      const commit = author.commit('Move on', files);
      author.git('push', '--quiet', remote.url, 'main');
      return commit;
    },
    runRefs: () => remote.git('for-each-ref', '--format=%(refname)', 'refs/review-swarm').split('\n').filter(Boolean),
    journal: (id) =>
      remote
        .git('show', `refs/review-swarm/runs/${id}:journal.jsonl`)
        .split('\n')
        .map((line) => JSON.parse(line)),
    issues: () => [...github.issues.values()].filter(({ isPull }) => !isPull),
    pulls: () => [...github.issues.values()].filter(({ isPull }) => isPull),
  };
}

/** A hosted repository whose `drive.yaml` has these steps, one after another. */
export function hostSteps(steps, { sandbox = {}, files = {}, ...file }: any = {}) {
  const chained = steps.map((step, i) => ({ ...step, dependsOn: i > 0 ? [steps[i - 1].name] : [] }));
  const workflow = {
    version: '1.0',
    name: 'test',
    sandbox: { isolation: 'none', ...sandbox },
    ...file,
    workflows: [{ name: 'tick', steps: chained }],
  };
  const author = createRepo({ 'drive.yaml': JSON.stringify(workflow, null, 2), ...files });
  return host(author, { inputs: { workflow: 'drive.yaml' } });
}

export const ask = (name, question = 'Go on?') => ({ name, type: 'ask', question });
export const DELIVER = { name: 'deliver', type: 'deliver' };
