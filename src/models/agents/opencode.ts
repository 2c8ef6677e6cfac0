import { delimiter } from 'node:path';
import { findProgramIn, join, parseJson } from '../../system/index.js';
import { ModelError } from '../model.js';
import type { Access, Agent, AgentCli } from './agent-cli.js';
import { at, ofType, sumAt, textAt } from './events.js';

const OWN = 'OPENCODE_(API_KEY|AUTH_CONTENT|CONFIG|CONFIG_CONTENT|CONFIG_DIR)';

/** Its models are named `PROVIDER/MODEL`. */
const providerOf = (model: string): string => /^([\w-]+)\//.exec(model)?.[1] ?? 'opencode';

const PROFILE = 'review-swarm';

export const opencode: AgentCli = {
  program: 'opencode',
  npmPackage: 'opencode-ai',
  login: 'Run `opencode auth login`, or name the model as opencode:PROVIDER/MODEL and set PROVIDER_API_KEY.',
  family: providerOf,
  variables(model) {
    const prefix = providerOf(model).toUpperCase().replaceAll('-', '_');
    return new RegExp(`^(${OWN}|${prefix}_((GENERATIVE_AI_)?API_KEY|BASE_URL))$`);
  },
  quiet: {
    OPENCODE_DISABLE_AUTOUPDATE: '1',
    OPENCODE_DISABLE_MODELS_FETCH: '1',
    OPENCODE_DISABLE_LSP_DOWNLOAD: '1',
    // It installs its plugin library from npm at every start.
    npm_config_offline: 'true',
    // Keeps no session, and lets several run at once.
    OPENCODE_DB: ':memory:',
  },
  // Without a title, it asks a model for one.
  args: (model) => ['run', '--format', 'json', '--title', 'review-swarm', ...(model ? [`--model=${model}`] : [])],
  readOnly,
  // It takes the whole of a repository above it for its project.
  inherits: ['.opencode', '.git'],

  read(events) {
    const steps = ofType(events, 'step_finish');
    const lastStep = events.slice(events.findLastIndex((event) => at(event, 'type') === 'step_start') + 1);
    const failure = ofType(events, 'error').at(-1);
    const status = sumAt([failure], 'error.data.statusCode');
    const said = [textAt(failure, 'error.name'), status, textAt(failure, 'error.data.message')];
    const usage = {
      requests: steps.length,
      inputTokens: sumAt(steps, 'part.tokens.input', 'part.tokens.cache.read', 'part.tokens.cache.write'),
      cachedTokens: sumAt(steps, 'part.tokens.cache.read'),
      outputTokens: sumAt(steps, 'part.tokens.output', 'part.tokens.reasoning'),
    };
    return {
      text: ofType(lastStep, 'text')
        .map((event) => textAt(event, 'part.text'))
        .join('\n'),
      usage: steps.length > 0 ? usage : null,
      error: failure ? said.filter(Boolean).join(': ') : null,
      finished: textAt(ofType(lastStep, 'step_finish').at(-1), 'part.reason') === 'stop',
    };
  },
};

/** An agent's own permissions come after the user's, and the last rule that matches wins. */
async function readOnly({ name, env }: Agent): Promise<Access> {
  const own = parseJson(env.OPENCODE_CONFIG_CONTENT ?? '{}');
  if (!own || typeof own !== 'object')
    throw new ModelError(`${name} adds to OPENCODE_CONFIG_CONTENT, which is not plain JSON. Mend or unset it.`);
  // It searches with ripgrep, which it would download if there is none.
  const downloads = join(env.XDG_CACHE_HOME ?? join(env.HOME ?? '', '.cache'), 'opencode', 'bin');
  const search = findProgramIn('rg', [...(env.PATH ?? '').split(delimiter), downloads]) ? 'allow' : 'deny';
  const permission = { '*': 'deny', read: 'allow', grep: search, glob: search };
  const agent = { [PROFILE]: { mode: 'primary', permission } };
  const config = { ...own, agent, share: 'disabled', snapshot: false, lsp: false, formatter: false };
  return {
    args: ['--pure', '--agent', PROFILE],
    env: {
      OPENCODE_CONFIG_CONTENT: JSON.stringify(config),
      OPENCODE_DISABLE_PROJECT_CONFIG: '1',
      OPENCODE_DISABLE_CLAUDE_CODE: '1',
      OPENCODE_DISABLE_EXTERNAL_SKILLS: '1',
    },
  };
}
