import { host } from '../drive/handover/hosted.js';
import { KEYS } from '../support/model-server.js';
import { createRepo } from '../support/repo.js';
import { answer, calls, lensOf, modelServer } from '../support/review.js';
import { runAction } from './workflow-run.js';

export const json = (value) => ({ text: JSON.stringify(value) });
const write = (path, content) => calls(['write', { path, content }]);
const plan = (title) =>
  `---\ntitle: ${title}\nscope: [greeting.txt]\ndone: [grep -i bonjour greeting.txt]\n---\nGreet.\n`;

const ROLES = { clarifier: 'You find out', planner: 'You plan', critic: 'You review a plan', builder: 'You implement' };
const roleOf = ({ text }) => Object.keys(ROLES).find((role) => text.includes(ROLES[role]));

const TEAM = {
  clarifier: ({ text }) =>
    json(text.includes('French') ? { clear: true } : { clear: false, questions: ['Which language?'] }),
  planner: ({ text }) => write('ops/NEXT.md', plan(text.includes('Say so in the title') ? 'Greet in French' : 'Greet')),
  critic: () => ({ text: 'PLAN_APPROVED' }),
  builder: ({ text }) => write('greeting.txt', text.includes('needs a capital') ? 'Bonjour\n' : 'bonjour\n'),
};

/** A repository whose team.yaml is `shipped:team` with no isolation, and a model that plays every role. */
export async function teamRepo({ roles = {}, steps = [] }: any = {}) {
  const model = await modelServer((request) => {
    if (lensOf(request)) return answer();
    return request.turn > 0 ? { text: 'Done.' } : { ...TEAM, ...roles }[roleOf(request)](request);
  });
  const author = createRepo({
    'greeting.txt': 'hello\n',
    '.review-swarm/config.yaml': 'verify: [test -s greeting.txt]\n',
    'team.yaml': JSON.stringify({
      extends: 'shipped:team',
      sandbox: { workspace: 'per-step', isolation: 'none' },
      workflows: [{ name: 'team', steps }],
    }),
  });
  const urls = { ANTHROPIC_BASE_URL: model.url, OPENAI_BASE_URL: `${model.url}/v1` };
  /** What each agent of a role was first told, oldest first. */
  const told = (role) => model.requests.filter((request) => request.turn === 0 && roleOf(request) === role);
  return {
    author,
    model,
    told,
    urls,
    env: { ...urls, ANTHROPIC_API_KEY: KEYS.anthropic, OPENAI_API_KEY: KEYS.openai },
  };
}

/** The same on GitHub, where mallory has opened issue 7. `label` runs the Action for a label that was just added. */
export async function hostedTeam({ inputs: more = {}, ...options }: any = {}) {
  const team = await teamRepo(options);
  const inputs = { workflow: 'team.yaml', 'anthropic-api-key': KEYS.anthropic, 'openai-api-key': KEYS.openai, ...more };
  const hosted = await host(team.author, { inputs, env: { ...team.urls, GITHUB_ACTOR: 'alice' } });
  const { github, remote } = hosted;
  const issue = github.addIssue(7, { title: 'Greet people', body: 'Be polite.', author: 'mallory', labels: ['team'] });
  const label = (payload = {}) =>
    runAction(github, {
      event: 'issues',
      payload: {
        action: 'labeled',
        label: { name: 'team' },
        sender: { login: 'alice', type: 'User' },
        issue,
        ...payload,
      },
      inputs: { mode: 'drive', model: '', ...inputs },
      env: team.urls,
      cwd: remote.clone().dir,
    });
  const said = () =>
    github.comments.filter(({ number, user }) => number === 7 && user.login !== 'mallory').map(({ body }) => body);
  return { ...team, ...hosted, issue, label, said };
}
