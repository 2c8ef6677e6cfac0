import { delimiter, isAbsolute } from 'node:path';
import type { Environment } from '../../system/environment.js';
import { UserError } from '../../system/errors.js';
import { findProgramIn } from '../../system/find-program.js';
import type { AgentCli } from './agent-cli.js';

/** An agent CLI that is installed, and the whole environment that it gets. */
export interface Agent {
  cli: AgentCli;
  /** The whole spec, for messages. */
  name: string;
  model: string;
  path: string;
  env: Environment;
}

/** What any program needs to find its login, its keychain and the network. */
const GENERAL =
  /^(HOME|USER|LOGNAME|LANG|LC_\w+|TZ|TMPDIR|TE?MP|XDG_(CONFIG|DATA|CACHE|STATE)_HOME|XDG_RUNTIME_DIR|DBUS_SESSION_BUS_ADDRESS|(HTTPS?|ALL|NO)_PROXY|SSL_CERT_(FILE|DIR)|NODE_EXTRA_CA_CERTS|SYSTEMROOT|USERPROFILE|(LOCAL)?APPDATA)$/i;

/** Finds the program, and starts nothing. */
export async function openAgent(cli: AgentCli, from: Pick<Agent, 'name' | 'model' | 'env'>): Promise<Agent> {
  const { name, model } = from;
  // A relative entry would be looked up among the files that the agent is given.
  const folders = (from.env.PATH ?? from.env.Path ?? '').split(delimiter).filter((folder) => isAbsolute(folder));
  const own = cli.variables(model, from.env);
  const kept = Object.entries(from.env).filter(([key, value]) => value && (GENERAL.test(key) || own.test(key)));
  const env = { ...Object.fromEntries(kept), ...cli.quiet, PATH: folders.join(delimiter), NO_COLOR: '1' };
  const path = findProgramIn(cli.program, folders);
  if (path !== undefined) return { cli, name, model, path, env };
  throw new UserError(
    `${name} needs the program \`${cli.program}\`, which is not on PATH. ` +
      `Install it (npm install -g ${cli.npmPackage}), or choose another model.`,
  );
}
