import { realpath } from 'node:fs/promises';
import { delimiter, dirname, join } from 'node:path';
import { findProgramIn } from '../../system/find-program.js';
import { parseJson } from '../../system/parse-json.js';
import { runProcess } from '../../system/run-process.js';
import { clipStart } from '../../system/words.js';
import { ModelError } from '../model-error.js';
import type { Access } from './agent-cli.js';
import { overrides } from './codex.js';
import { at, textAt } from './events.js';
import type { Agent } from './open-agent.js';

/** Works out what lets an agent read `folder`, and do nothing else. The user's own settings cannot widen it. */
export type ReadOnly = (agent: Agent, folder: string, signal: AbortSignal) => Promise<Access>;

const PROFILE = 'review-swarm';

export const readOnlyClaude: ReadOnly = async () => ({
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
});

const CODEX_FEATURES = [
  'hooks',
  'multi_agent',
  'memories',
  'browser_use',
  'computer_use',
  'image_generation',
  'view_image',
  'shell_snapshot',
];

/** It reads files with a shell. Its `--sandbox read-only` would let that read the whole disk, so it gets a profile. */
export const readOnlyCodex: ReadOnly = async (agent, folder, signal) => {
  const readable = [':minimal', folder, installationOf(await realpath(agent.path))];
  const servers = await mcpServersOf(agent, folder, signal);
  const settings = overrides(
    `default_permissions="${PROFILE}"`,
    `permissions.${PROFILE}.filesystem=${table(readable, '"read"')}`,
    'approval_policy="never"',
    'shell_environment_policy.inherit="core"',
    'allow_login_shell=false',
    'web_search="disabled"',
    'project_doc_max_bytes=0',
    'project_root_markers=[]',
    'skills.include_instructions=false',
    'notify=[]',
    `mcp_servers=${table(servers, '{enabled=false}')}`,
    ...CODEX_FEATURES.map((feature) => `features.${feature}=false`),
  );
  return { args: ['--ignore-rules', ...settings], env: {} };
};

/** An agent's own permissions come after the user's, and the last rule that matches wins. */
export const readOnlyOpencode: ReadOnly = async ({ name, env }) => {
  const own = parse(env.OPENCODE_CONFIG_CONTENT ?? '{}');
  if (!own) throw new ModelError(`${name} adds to OPENCODE_CONFIG_CONTENT, which is not plain JSON. Mend or unset it.`);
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
};

/** The user's servers run outside the sandbox, and can only be switched off by name. */
async function mcpServersOf({ name, path, env }: Agent, cwd: string, signal: AbortSignal): Promise<string[]> {
  const args = [
    'mcp',
    'list',
    '--json',
    ...overrides('project_root_markers=[]', 'features.plugins=false', 'analytics.enabled=false'),
  ];
  const { code, stdout, stderr } = await runProcess(path, args, { cwd, env, signal });
  const servers = code === 0 && parse(stdout.toString('utf8'));
  if (Array.isArray(servers))
    return servers.filter((each) => at(each, 'enabled') !== false).map((each) => textAt(each, 'name'));
  throw new ModelError(
    `${name} could not list its MCP servers, which a review switches off (${clipStart(stderr.trim(), 300)}). ` +
      'Check that `codex mcp list --json` works.',
  );
}

/** The sandbox starts each command through the program itself, which npm keeps in a package beside the launcher's. */
function installationOf(program: string): string {
  return /^.*[\\/]node_modules(?=[\\/])/.exec(program)?.[0] ?? dirname(program);
}

/** An inline TOML table. */
function table(keys: readonly string[], value: string): string {
  return `{${keys.map((key) => `${JSON.stringify(key)}=${value}`).join(',')}}`;
}

function parse(json: string): object | null {
  const value = parseJson(json);
  return typeof value === 'object' ? value : null;
}
