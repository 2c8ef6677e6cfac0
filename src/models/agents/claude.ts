import type { AgentCli } from './agent-cli.js';
import { at, ofType, sumAt, textAt } from './events.js';

const OWN =
  'ANTHROPIC_\\w+|CLAUDE_CONFIG_DIR|CLAUDE_CODE_(OAUTH_TOKEN|MAX_RETRIES|MAX_OUTPUT_TOKENS|USE_(BEDROCK|VERTEX|FOUNDRY))';
/** A cloud's credentials are its own only when it is told to use that cloud. */
const CLOUDS = {
  CLAUDE_CODE_USE_BEDROCK: 'AWS_\\w+',
  CLAUDE_CODE_USE_VERTEX: 'CLOUD_ML_REGION|GOOGLE_APPLICATION_CREDENTIALS|GOOGLE_CLOUD_PROJECT',
};

export const claude: AgentCli = {
  program: 'claude',
  npmPackage: '@anthropic-ai/claude-code',
  login: 'Run `claude auth login`, or set CLAUDE_CODE_OAUTH_TOKEN or ANTHROPIC_API_KEY.',
  family: () => 'anthropic',
  variables(_, env) {
    const clouds = Object.entries(CLOUDS).flatMap(([name, variables]) =>
      /^(1|true)$/i.test(env[name] ?? '') ? variables : [],
    );
    return new RegExp(`^(${[OWN, ...clouds].join('|')})$`);
  },
  quiet: { CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1', DISABLE_AUTOUPDATER: '1', DISABLE_TELEMETRY: '1' },
  args: (model) => [
    '-p',
    '--output-format',
    'json',
    '--no-session-persistence',
    ...(model ? [`--model=${model}`] : []),
  ],
  readOnly: async () => ({
    args: [
      '--tools',
      'Read,Grep,Glob',
      '--permission-mode',
      'dontAsk',
      '--safe-mode',
      '--restricted',
      '--strict-mcp-config',
    ],
    // Otherwise `@path` in the diff attaches that file.
    env: { CLAUDE_CODE_DISABLE_ATTACHMENTS: '1' },
  }),
  inherits: [],

  read(events) {
    const result = ofType(events, 'result').at(-1);
    const count = (...paths: string[]): number => sumAt([result], ...paths);
    const text = textAt(result, 'result');
    const subtype = textAt(result, 'subtype');
    const failed = at(result, 'is_error') === true || subtype.startsWith('error');
    const usage = {
      requests: count('num_turns') || 1,
      inputTokens: count('usage.input_tokens', 'usage.cache_creation_input_tokens', 'usage.cache_read_input_tokens'),
      cachedTokens: count('usage.cache_read_input_tokens'),
      outputTokens: count('usage.output_tokens'),
    };
    return {
      text,
      usage: at(result, 'usage') ? usage : null,
      error: failed ? text || textAt(result, 'errors.0') || subtype : null,
      finished: result !== undefined && !['max_tokens', 'refusal'].includes(textAt(result, 'stop_reason')),
    };
  },
};
