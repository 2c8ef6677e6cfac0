import { delimiter, isAbsolute } from 'node:path';
import { type Environment, UserError, findProgramIn } from '../../system/index.js';
import type { Usage } from '../model.js';

/** How to start an agent CLI for one prompt and read what it prints. */
export interface AgentCli {
  program: string;
  npmPackage: string;
  /** What to do about a failed login. */
  login: string;
  /** Here and below, an empty `model` is the CLI's own choice. */
  family(model: string): string;
  /** The user's variables that hold its credential and settings. */
  variables(model: string, env: Environment): RegExp;
  /** Switches off telemetry, updates and other fetches. */
  quiet: Environment;
  /** Makes it read the prompt from standard input, print JSON, and exit. */
  args(model: string): string[];
  /** Works out what lets it read `folder`, and do nothing else. The user's own settings cannot widen that. */
  readOnly(agent: Agent, folder: string, signal: AbortSignal): Promise<Access>;
  /** What it loads from any folder above its own, whatever it is told. */
  inherits: readonly string[];
  /** `events` are the lines of its output that are JSON. */
  read(events: readonly unknown[]): AgentOutput;
}

export interface AgentOutput {
  /** Its last message. */
  text: string;
  /** Null if it reported none. */
  usage: Usage | null;
  /** Its own words for what went wrong. */
  error: string | null;
  /** Whether it said that the model had finished. */
  finished: boolean;
}

/** The arguments and variables that decide what an agent may do. */
export interface Access {
  args: readonly string[];
  env: Environment;
}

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
