import { at, claude, textAt } from '../../../models/index.js';
import type { AgentKind } from '../agent-kind.js';
import { cliAgent, inHome, readLogin } from './cli-agent.js';

const LOGIN_FILE = '.credentials.json';
const CREDENTIAL = /^(ANTHROPIC_(API_KEY|AUTH_TOKEN)|CLAUDE_CODE_(OAUTH_TOKEN|USE_\w+))$/;
/** The tools are allowed by name, because it refuses to skip its permission checks as root. */
const ARGS = [
  '--permission-mode=dontAsk',
  '--allowedTools=Bash,Edit,Write,NotebookEdit,Read,Glob,Grep,WebFetch,WebSearch',
  '--settings={"sandbox":{"enabled":false}}',
  '--strict-mcp-config',
  '--output-format=stream-json',
  '--verbose',
];

export const claudeAgent: AgentKind = cliAgent({
  cli: claude,
  family: 'anthropic',
  credentials: () => ['ANTHROPIC_API_KEY', 'CLAUDE_CODE_OAUTH_TOKEN'],
  folderVariable: 'CLAUDE_CONFIG_DIR',

  grant(env) {
    if (Object.keys(env).some((name) => CREDENTIAL.test(name))) return { args: ARGS };
    // The file holds the logins of the user's MCP servers too.
    const claudeAiOauth = readLogin(env.CLAUDE_CONFIG_DIR ?? inHome(env, '.claude'), LOGIN_FILE)?.claudeAiOauth;
    return claudeAiOauth ? { args: ARGS, login: { file: LOGIN_FILE, content: { claudeAiOauth } } } : null;
  },

  // Each block of a reply is an event of its own, with the reply's id and usage.
  requestIn(event) {
    if (at(event, 'type') !== 'assistant') return null;
    const { usage } = claude.read([{ type: 'result', usage: at(event, 'message.usage') }]);
    const blocks = [at(event, 'message.content')].flat();
    const goesOn = blocks.some((block) => at(block, 'type') === 'tool_use');
    return usage && { id: at(event, 'message.id') ?? event, usage, goesOn };
  },

  describe(event) {
    const blocks = at(event, 'type') === 'assistant' && at(event, 'message.content');
    return (Array.isArray(blocks) ? blocks : []).map((block) =>
      at(block, 'type') === 'tool_use'
        ? `→ ${textAt(block, 'name')} ${JSON.stringify(at(block, 'input'))}`
        : textAt(block, 'text'),
    );
  },
});
