import { type Agent, openAgent } from '../../../models/agents/open-agent.js';
import { type ModelSpec, modelName } from '../../../models/model-spec.js';
import type { Environment } from '../../../system/environment.js';
import { UserError } from '../../../system/errors.js';
import type { CliGrant, SandboxedCli } from './working-cli.js';

export interface OpenCli extends Required<Pick<CliGrant, 'args' | 'env'>>, Pick<CliGrant, 'login'> {
  agent: Agent;
  /** The files that its variables name. */
  readable: string[];
  /** The values of its credential, which the runner's own masking may not know. */
  secrets: string[];
}

const NAMES_A_PATH = /(_FILE|_CREDENTIALS|_CERTIFICATE|^OPENCODE_CONFIG(_DIR)?)$/;
const SECRET_NAME = /key$|token$|secret|^(access|refresh)$/i;
const SHORTEST_SECRET = 12;

/** Finds the program and its credential, and starts nothing. What is missing is a `UserError`. */
export async function openCli(working: SandboxedCli, spec: ModelSpec, runnerEnv: Environment): Promise<OpenCli> {
  const { cli } = working;
  const agent = await openAgent(cli, { name: modelName(spec), model: spec.model, env: runnerEnv });
  const grant = working.grant(agent.env, spec.model);
  if (!grant) {
    throw new UserError(
      `${agent.name} has no credential that a sandbox can be given: a keychain is out of its reach. ${cli.login}`,
    );
  }
  const own = cli.variables(spec.model, runnerEnv);
  const kept = Object.entries(agent.env).flatMap(([name, value = '']): [string, string][] =>
    name !== working.folderVariable && (own.test(name) || name in cli.quiet) ? [[name, value]] : [],
  );
  const env: Record<string, string> = { ...Object.fromEntries(kept), ...grant.env, NO_COLOR: '1' };
  return {
    agent,
    args: [...cli.args(spec.model), ...grant.args],
    env,
    login: grant.login,
    readable: kept.flatMap(([name, value]) => (NAMES_A_PATH.test(name) && value.startsWith('/') ? [value] : [])),
    secrets: secretsIn(JSON.stringify([env, grant.login]) + env.OPENCODE_AUTH_CONTENT),
  };
}

function secretsIn(json: string): string[] {
  return [...json.matchAll(/"(\w+)":\s*"([^"\\]+)"/g)].flatMap(([, name = '', value = '']) =>
    SECRET_NAME.test(name) && value.length >= SHORTEST_SECRET ? [value] : [],
  );
}
