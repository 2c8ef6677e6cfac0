// An agent that has read hostile text may ask for anything. These checks keep a call from running a program.
import { existsSync } from 'node:fs';
import { realpath, stat } from 'node:fs/promises';
import { dirname, join, resolve, sep } from 'node:path';
import { findClone } from '../../git/index.js';
import { type ModelSpec, allowedInRepository, modelName, parseModelSpec } from '../../models/index.js';
import { type Environment, UserError } from '../../system/index.js';
import type { McpFlags } from './tool.js';

interface Place {
  cwd: string;
  env: Environment;
  signal: AbortSignal;
}

/** The model that `SPEC` or `LENS=SPEC` names. */
export function specOf(flag: string): ModelSpec {
  return parseModelSpec(flag.replace(/^[^:=]*=/, ''));
}

export function checkPermitted(
  { models = [], prove, env = {} }: { models?: string[]; prove?: boolean; env?: Environment },
  flags: McpFlags,
): void {
  const chosen = flags.model?.map((flag) => modelName(specOf(flag))) ?? [];
  const program = models.map(specOf).find((spec) => !allowedInRepository(spec) && !chosen.includes(modelName(spec)));
  if (program && !flags.allowPrograms)
    throw refusal(`The model ${modelName(program)} is a program`, '--allow-programs');
  if (prove && !flags.allowProve) throw refusal("`prove` runs the change's code", '--allow-prove');
  const variable = Object.keys(env).find((name) => !flags.allowEnv?.includes(name));
  if (variable !== undefined) {
    throw refusal('A variable in `env` can start a program, or send a key elsewhere', `--allow-env ${variable}`);
  }
}

function refusal(why: string, flag: string): UserError {
  return new UserError(
    `${why}, so this call is refused. Leave that out. Only the person who starts the server can allow it, with \`review-swarm mcp ${flag}\`.`,
  );
}

/**
 * The folder that a call works in. A repository's git settings can name programs, and a checkout can hold a whole git
 * folder as ordinary files, under any name but `.git`. Those settings are a stranger's, so such a folder is refused.
 */
export async function chooseFolder(named: string | undefined, flags: McpFlags, server: Place): Promise<string> {
  if (named === undefined) return server.cwd;
  const cwd = resolve(server.cwd, named);
  if (!(await stat(cwd).catch(() => null))?.isDirectory()) {
    throw new UserError(`There is no folder ${cwd}. Give \`cwd\` the path of a git repository.`);
  }
  const clone = flags.allowPrograms ? null : await findClone(cwd, server.env, server.signal);
  for (const folder of clone ? [clone.commonDir, dirname(clone.indexFile)] : []) {
    if (await isInCheckout(await realpath(folder), server)) {
      throw refusal(
        `The git folder ${folder} lies among another repository's files, and its settings can name programs`,
        '--allow-programs',
      );
    }
  }
  return cwd;
}

async function isInCheckout(folder: string, place: Place): Promise<boolean> {
  if (folder.split(sep).includes('.git') || dirname(folder) === folder) return false;
  const parent = dirname(folder);
  const isRoot = existsSync(join(parent, '.git')) && (await findClone(parent, place.env, place.signal))?.workTree;
  return Boolean(isRoot) || isInCheckout(parent, place);
}

/** The errors of a config quote it, so a call may not name just any file. */
export async function chooseConfig(named: string, { cwd, env, signal }: Place): Promise<string> {
  const root = await realpath((await findClone(cwd, env, signal))?.workTree ?? cwd);
  const file = await realpath(resolve(root, named)).catch(() => null);
  if (file?.startsWith(root + sep) && /\.ya?ml$/i.test(file)) return file;
  throw new UserError(`\`config\` must name a YAML file inside ${root}, and ${named} does not.`);
}
