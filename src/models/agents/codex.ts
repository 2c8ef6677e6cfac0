import { realpath } from 'node:fs/promises';
import { dirname } from 'node:path';
import { clipStart, parseJson, runProcess } from '../../system/index.js';
import { ModelError } from '../model.js';
import type { Access, Agent, AgentCli } from './agent-cli.js';
import { at, ofType, sumAt, textAt } from './events.js';

/** Settings of `config.toml`, as arguments. Unlike `--disable`, these are ignored by a version that lacks them. */
export function overrides(...settings: string[]): string[] {
  return settings.flatMap((setting) => ['-c', setting]);
}

const QUIET = overrides(
  'analytics.enabled=false',
  'feedback.enabled=false',
  'check_for_update_on_startup=false',
  'otel.metrics_exporter="none"',
  'features.api_key_model_discovery=false',
  // Each of these fetches a catalogue.
  'features.plugins=false',
  'features.apps=false',
  // A daemon would outlive the run.
  'features.daemon_auto_start=false',
  // With no network, it would try until the deadline and never say why.
  'features.unbounded_connection_retries=false',
);

/** Switched off for a review. */
const FEATURES = [
  'hooks',
  'multi_agent',
  'memories',
  'browser_use',
  'computer_use',
  'image_generation',
  'view_image',
  'shell_snapshot',
];

const PROFILE = 'review-swarm';

export const codex: AgentCli = {
  program: 'codex',
  npmPackage: '@openai/codex',
  login: 'Run `codex login`, or set CODEX_API_KEY.',
  family: () => 'openai',
  variables: () => /^(CODEX_(HOME|API_KEY|CA_CERTIFICATE)|OPENAI_(API_KEY|ORGANIZATION|PROJECT))$/,
  quiet: {},
  args: (model) => [
    'exec',
    '--json',
    '--ephemeral',
    '--skip-git-repo-check',
    ...QUIET,
    ...(model ? [`--model=${model}`] : []),
  ],
  readOnly,
  inherits: [],

  read(events) {
    const turns = ofType(events, 'turn.completed');
    const message = ofType(events, 'item.completed').findLast(
      (event) => textAt(event, 'item.type') === 'agent_message',
    );
    const failure = ofType(events, 'turn.failed').at(-1);
    // It reports each of its retries as an error too.
    const lastError = turns.length === 0 ? textAt(ofType(events, 'error').at(-1), 'message') : '';
    const usage = {
      requests: turns.length,
      inputTokens: sumAt(turns, 'usage.input_tokens'),
      cachedTokens: sumAt(turns, 'usage.cached_input_tokens'),
      outputTokens: sumAt(turns, 'usage.output_tokens'),
    };
    return {
      text: textAt(message, 'item.text'),
      usage: turns.length > 0 ? usage : null,
      error: textAt(failure, 'error.message') || lastError || null,
      finished: turns.length > 0 && failure === undefined,
    };
  },
};

/** It reads files with a shell. Its `--sandbox read-only` would let that read the whole disk, so it gets a profile. */
async function readOnly(agent: Agent, folder: string, signal: AbortSignal): Promise<Access> {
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
    ...FEATURES.map((feature) => `features.${feature}=false`),
  );
  return { args: ['--ignore-rules', ...settings], env: {} };
}

/** The user's servers run outside the sandbox, and can only be switched off by name. */
async function mcpServersOf({ name, path, env }: Agent, cwd: string, signal: AbortSignal): Promise<string[]> {
  const args = [
    'mcp',
    'list',
    '--json',
    ...overrides('project_root_markers=[]', 'features.plugins=false', 'analytics.enabled=false'),
  ];
  const { code, stdout, stderr } = await runProcess(path, args, { cwd, env, signal });
  const servers = code === 0 && parseJson(stdout.toString('utf8'));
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
