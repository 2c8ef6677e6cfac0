import { at, codex, overrides, textAt } from '../../../models/index.js';
import type { AgentKind } from '../agent-kind.js';
import { cliAgent, inHome, readLogin } from './cli-agent.js';

const LOGIN_FILE = 'auth.json';
// A login shell would reset PATH.
const ARGS = ['--sandbox=danger-full-access', ...overrides('approval_policy="never"', 'allow_login_shell=false')];

export const codexAgent: AgentKind = cliAgent({
  // `grant` sees only these. Without the endpoint, a gateway's key and the prompt would go to OpenAI.
  cli: { ...codex, variables: (...args) => new RegExp(`${codex.variables(...args).source}|^OPENAI_BASE_URL$`) },
  family: 'openai',
  credentials: () => ['OPENAI_API_KEY'],
  folderVariable: 'CODEX_HOME',

  grant(env) {
    const key = env.CODEX_API_KEY ?? env.OPENAI_API_KEY;
    const withKey = key ? { env: { CODEX_API_KEY: key } } : null;
    if (env.OPENAI_BASE_URL) return { args: [...ARGS, ...endpoint(env.OPENAI_BASE_URL, Boolean(key))], ...withKey };
    const content = env.CODEX_API_KEY ? null : readLogin(env.CODEX_HOME ?? inHome(env, '.codex'), LOGIN_FILE);
    if (content) return { args: ARGS, login: { file: LOGIN_FILE, content } };
    return withKey && { args: ARGS, ...withKey };
  },

  describe(event) {
    const kind = `${textAt(event, 'type')} ${textAt(event, 'item.type')}`;
    if (kind === 'item.started command_execution') return [`→ run ${textAt(event, 'item.command')}`];
    if (kind === 'item.completed file_change') return [`→ edit ${JSON.stringify(at(event, 'item.changes'))}`];
    return [kind === 'item.completed agent_message' ? textAt(event, 'item.text') : textAt(event, 'message')];
  },
});

/** It takes another endpoint only from its settings, and the user's are not in the sandbox. */
function endpoint(url: string, hasKey: boolean): string[] {
  const fields = [
    'name="review-swarm"',
    `base_url=${JSON.stringify(url)}`,
    ...(hasKey ? ['env_key="CODEX_API_KEY"'] : []),
  ];
  // Only OpenAI's own endpoint knows the kinds of tool that these two add.
  const plain = ['web_search="disabled"', 'features.multi_agent=false'];
  return overrides(...plain, 'model_provider="review-swarm"', `model_providers.review-swarm={${fields.join(',')}}`);
}
