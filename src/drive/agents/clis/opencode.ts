import { at, opencode, textAt } from '../../../models/index.js';
import type { AgentKind } from '../agent-kind.js';
import { cliAgent, inHome, readLogin } from './cli-agent.js';

const ARGS = ['--auto'];
/** The commands that it runs inherit its variables, and they may need to install packages. */
const { npm_config_offline: _, ...quiet } = opencode.quiet;

export const opencodeAgent: AgentKind = cliAgent({
  cli: { ...opencode, quiet },
  family: 'opencode',

  credentials(model) {
    const maker = /^([a-z][\w-]*)\//i.exec(model)?.[1] ?? 'opencode';
    return [`${maker.toUpperCase().replaceAll('-', '_')}_API_KEY`];
  },

  // Some of its providers need no credential, so none is required.
  grant(env, model) {
    const provider = opencode.family(model);
    // The file holds a login for every provider that the user has.
    const login = readLogin(env.XDG_DATA_HOME ?? inHome(env, '.local/share'), 'opencode/auth.json')?.[provider];
    if (!login || env.OPENCODE_AUTH_CONTENT) return { args: ARGS };
    return { args: ARGS, env: { OPENCODE_AUTH_CONTENT: JSON.stringify({ [provider]: login }) } };
  },

  requestIn(event) {
    const { usage, finished } = opencode.read([event]);
    return usage && { id: event, usage, goesOn: !finished };
  },

  describe(event) {
    if (at(event, 'type') === 'text') return [textAt(event, 'part.text')];
    if (at(event, 'type') !== 'tool_use') return [];
    return [`→ ${textAt(event, 'part.tool')} ${JSON.stringify(at(event, 'part.state.input'))}`];
  },
});
